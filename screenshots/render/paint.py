"""Screens as pictures of a terminal window."""

import subprocess
from pathlib import Path

from PIL import Image, ImageDraw

from glyphs import HEIGHT, WIDTH, font, mask
from session import Cell, Grid

INK, PAPER, TITLE_BAR, MUTED, ACCENT = "#d8dee9", "#14171c", "#252a33", "#98a1b0", "#87d7ff"
MARGIN, TITLE_HEIGHT = 16, 48


def colours(cell: Cell) -> tuple[str, str]:
    ink = INK if cell.foreground == "default" else f"#{cell.foreground}"
    paper = PAPER if cell.background == "default" else f"#{cell.background}"
    return (paper, ink) if cell.reverse else (ink, paper)


def paint_cell(image: Image.Image, cell: Cell, x: int, y: int) -> None:
    ink, paper = colours(cell)
    box = (x, y, x + WIDTH, y + HEIGHT)
    image.paste(paper, box)
    image.paste(ink, box, mask(cell.text, cell.bold))
    if cell.underline:
        image.paste(ink, (x, y + HEIGHT - 3, x + WIDTH, y + HEIGHT - 2))


def paint_title(image: Image.Image, title: str, keys: list[str]) -> None:
    image.paste(TITLE_BAR, (0, 0, image.width, TITLE_HEIGHT))
    draw = ImageDraw.Draw(image)
    middle = TITLE_HEIGHT // 2
    draw.text((MARGIN + WIDTH, middle), title, INK, font(False), anchor="lm")
    right = image.width - MARGIN - WIDTH
    for key in reversed(keys):
        left = right - (len(key) + 2) * WIDTH
        draw.rounded_rectangle((left, 8, right, TITLE_HEIGHT - 8), 7, outline=MUTED, width=2)
        draw.text(((left + right) / 2, middle), key, ACCENT, font(True), anchor="mm")
        right = left - WIDTH


def paint(grid: Grid, title: str, keys: list[str]) -> Image.Image:
    """The title bar shows `keys` as the ones that were just pressed."""
    size = (len(grid[0]) * WIDTH + 2 * MARGIN, len(grid) * HEIGHT + 2 * MARGIN + TITLE_HEIGHT)
    image = Image.new("RGB", size, PAPER)
    paint_title(image, title, keys)
    for y, line in enumerate(grid):
        for x, cell in enumerate(line):
            paint_cell(image, cell, MARGIN + x * WIDTH, TITLE_HEIGHT + MARGIN + y * HEIGHT)
    return image


def indexed(images: list[Image.Image]) -> list[Image.Image]:
    """The images in one palette, so that an animation stores only what changes."""
    width, height = images[0].size
    strip = Image.new("RGB", (width, height * len(images)))
    for at, image in enumerate(images):
        strip.paste(image, (0, at * height))
    strip = strip.quantize(127, kmeans=1)
    return [strip.crop((0, at * height, width, (at + 1) * height)) for at in range(len(images))]


def save_still(image: Image.Image, path: Path) -> None:
    indexed([image])[0].save(path, optimize=True)


def save_animation(images: list[Image.Image], milliseconds: list[int], path: Path) -> None:
    first, *rest = indexed(images)
    first.save(path, save_all=True, append_images=rest, duration=milliseconds, loop=0)
    subprocess.run(["gifsicle", "--batch", "-O3", path], check=True)
