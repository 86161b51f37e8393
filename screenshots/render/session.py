"""The real program, in a terminal emulator."""

import os
import pty
import select
import subprocess
import termios
import time
from dataclasses import dataclass
from pathlib import Path

import pyte  # type: ignore[import]  # It has no type stubs.

KEYS = {"Enter": "\r", "Esc": "\x1b", "Space": " ", "Down": "\x1bOB", "Up": "\x1bOA",
        "Right": "\x1bOC", "Left": "\x1bOD", "PgUp": "\x1b[5~"}
CLEAR, FRAME_END = b"\x1b[H\x1b[J", b"\x1b[?2026l"
PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Cell:
    text: str
    foreground: str  # "default", or RRGGBB.
    background: str
    bold: bool
    underline: bool
    reverse: bool


Grid = list[list[Cell]]


class Session:
    def __init__(self, program: Path, arguments: list[str], columns: int, rows: int) -> None:
        self.screen = pyte.Screen(columns, rows)
        self.terminal, program_side = pty.openpty()
        termios.tcsetwinsize(self.terminal, (rows, columns))
        self.process = subprocess.Popen(
            [str(program), *arguments], stdin=program_side, stdout=program_side,
            env={"TERM": "screen-256color", "LANG": "C.UTF-8"})
        os.close(program_side)
        self.read_frame(after=b"")
        self.settle()

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()
        os.close(self.terminal)

    def read_frame(self, after: bytes) -> bytes:
        output = b""
        while after not in output or not output.endswith(FRAME_END):
            if not select.select([self.terminal], [], [], PATIENCE_SECONDS)[0]:
                raise TimeoutError("the program drew nothing")
            output += os.read(self.terminal, 1 << 16)
        return output

    def settle(self) -> None:
        """Asks for whole frames, with Ctrl-L, until one has no spinner in its corner."""
        while True:
            while select.select([self.terminal], [], [], 0.05)[0]:
                os.read(self.terminal, 1 << 16)
            os.write(self.terminal, b"\f")
            frame = self.read_frame(after=CLEAR)
            self.screen.reset()
            pyte.ByteStream(self.screen).feed(frame[frame.rindex(CLEAR):])
            if self.screen.display[0][-1] == " ":
                return
            time.sleep(0.05)

    def press(self, key: str) -> None:
        """`key` is a name from KEYS, or text to type."""
        os.write(self.terminal, KEYS.get(key, key).encode())
        self.settle()

    def selection(self) -> str:
        return next((str(line) for line in self.screen.display if line.startswith(">")), "")

    def grid(self) -> Grid:
        lines = (self.screen.buffer[y] for y in range(self.screen.lines))
        return [[Cell(c.data, c.fg, c.bg, c.bold, c.underscore, c.reverse)
                 for c in (line[x] for x in range(self.screen.columns))] for line in lines]
