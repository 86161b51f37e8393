"""Usage: main.py PROGRAM FOLDER [NAME...]. Renders the screenshots from the demo trace."""

import contextlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from paint import paint, save_animation, save_still
from scenes import DRILL_DOWN, EARLIER, SCENES, Scene
from session import Session

COLUMNS, ROWS = 124, 28
ANIMATION = "drill-down"
MOVE_MILLISECONDS, KEY_MILLISECONDS = 250, 600


def all_scenes(program: Path) -> dict[str, Scene]:
    overview = subprocess.check_output([program, "--help"], text=True)
    views = re.findall(r"^Views:(.*)$", overview, re.MULTILINE)[0].split()
    return {view: Scene(view) for view in views if view != "sql"} | SCENES


def write_earlier(program: Path) -> None:
    """Keeps the demo's first packets. Each is a tag byte, a varint and that many bytes."""
    subprocess.run([program, "demo", EARLIER], check=True)
    trace, end = Path(EARLIER).read_bytes(), 0
    while end < len(trace) * 2 // 3:
        length = shift = 0
        while not shift or trace[end] >= 0x80:
            end += 1
            length |= (trace[end] & 0x7F) << shift
            shift += 7
        end += 1 + length
    Path(EARLIER).write_bytes(trace[:end])


def render_still(program: Path, scene: Scene, path: Path) -> None:
    arguments = ["demo", "--view", scene.view, *scene.flags]
    with contextlib.closing(Session(program, arguments, COLUMNS, scene.rows)) as session:
        for key in scene.keys:
            session.press(key)
        shown = [key for key in scene.keys if len(key) == 1 or key == "Enter"]
        save_still(paint(session.grid(), " ".join(["$ tracedig", *arguments]), shown), path)


def render_animation(program: Path, path: Path) -> None:
    images, milliseconds, caption = [], [], ""
    with contextlib.closing(Session(program, ["demo"], COLUMNS, ROWS)) as session:
        for step in DRILL_DOWN:
            for _ in range(ROWS):
                if step.select in session.selection():
                    break
                session.press("Down")
                images.append(paint(session.grid(), caption, ["↓"]))
                milliseconds.append(MOVE_MILLISECONDS)
            else:
                raise LookupError(f"no row holds {step.select!r}")
            caption = step.caption
            for key in step.keys or [""]:
                session.press(key)
                images.append(paint(session.grid(), caption, [key] if key else []))
                milliseconds.append(KEY_MILLISECONDS)
            milliseconds[-1] = step.milliseconds
    save_animation(images, milliseconds, path)


def render(program: Path, folder: Path, names: list[str]) -> None:
    write_earlier(program)
    scenes = all_scenes(program)
    for name in names or [*scenes, ANIMATION]:
        path = folder / f"{name}.{'gif' if name == ANIMATION else 'png'}"
        if name == ANIMATION:
            render_animation(program, path)
        else:
            render_still(program, scenes[name], path)
        print(f"{path.name}: {path.stat().st_size // 1024} KiB")


def main() -> None:
    program, folder = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        render(program, folder, sys.argv[3:])


if __name__ == "__main__":
    main()
