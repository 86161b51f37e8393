"""One cell's shape. Blocks and lines are drawn, as terminals do, so that they join."""

import functools
import subprocess

from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT, BASELINE = 12, 26, 20
FONT_SIZE = 20  # JetBrains Mono's characters are 0.6 of it wide.
THIN, THICK = 2, 6

Box = tuple[int, int, int, int]  # Left, top, right, bottom; the last two are outside.

SHADES = {"░": 70, "▒": 135, "▓": 200}
# The weight of the arms to the left, right, top and bottom.
ARMS = {
    "─": "1100", "━": "2200", "│": "0011", "┃": "0022", "┌": "0101", "┐": "1001", "└": "0110",
    "┘": "1010", "├": "0111", "┤": "1011", "┬": "1101", "┴": "1110", "┼": "1111", "╴": "1000",
    "╶": "0100", "╵": "0010", "╷": "0001", "╸": "2000", "╺": "0200", "╾": "2100", "╼": "1200",
}


@functools.cache
def font(bold: bool, code: int = ord("a")) -> ImageFont.FreeTypeFont:
    pattern = f"JetBrains Mono,DejaVu Sans Mono:weight={200 if bold else 80}"
    listing = subprocess.check_output(["fc-match", "-s", "-f", "%{file}\t%{charset}\n", pattern])
    for line in listing.decode().splitlines():
        path, charset = line.split("\t")
        spans = ([int(end, 16) for end in span.split("-")] for span in charset.split())
        if any(span[0] <= code <= span[-1] for span in spans):
            return ImageFont.truetype(path, FONT_SIZE)
    raise LookupError(f"no font has U+{code:04X}")


def arm_boxes(weights: str) -> list[Box]:
    x, y = WIDTH // 2, HEIGHT // 2
    left, right, top, bottom = ((0, THIN, THICK)[int(weight)] // 2 for weight in weights)
    return [(0, y - left, x + 1, y + left), (x - 1, y - right, WIDTH, y + right),
            (x - top, 0, x + top, y + 1), (x - bottom, y - 1, x + bottom, HEIGHT)]


def boxes(character: str) -> list[Box] | None:
    code, x, y = ord(character), WIDTH // 2, HEIGHT // 2
    if character in ARMS:
        return arm_boxes(ARMS[character])
    if "▁" <= character <= "█":
        return [(0, HEIGHT - round(HEIGHT * (code - 0x2580) / 8), WIDTH, HEIGHT)]
    if "▉" <= character <= "▏":
        return [(0, 0, round(WIDTH * (0x2590 - code) / 8), HEIGHT)]
    return {
        "▀": [(0, 0, WIDTH, y)],
        "▔": [(0, 0, WIDTH, 3)],
        "▐": [(x, 0, WIDTH, HEIGHT)],
        "▕": [(WIDTH - 2, 0, WIDTH, HEIGHT)],
        "▞": [(x, 0, WIDTH, y), (0, y, x, HEIGHT)],
    }.get(character)


@functools.cache
def mask(text: str, bold: bool) -> Image.Image:
    image = Image.new("L", (WIDTH, HEIGHT), SHADES.get(text, 0))
    if text in SHADES or not text.strip():
        return image
    drawn = boxes(text[0])
    for box in drawn or []:
        image.paste(255, box)
    if drawn is None:
        face = font(bold, max(ord(text[0]), ord("~")))
        ImageDraw.Draw(image).text((WIDTH / 2, BASELINE), text, 255, face, anchor="ms")
    return image
