"""Usage: main.py PROGRAM FOLDER [NAME...]. Renders the screenshots from the demo trace."""

import contextlib
import re
import subprocess
import sys
from pathlib import Path

from paint import paint, save_animation, save_still
from scenes import DRILL_DOWN, SCENES, Scene
from session import KEYS, Session

COLUMNS, ROWS = 124, 32
ANIMATION = "drill-down"
MOVE_MILLISECONDS = 250


def all_scenes(program: Path) -> dict[str, Scene]:
    overview = subprocess.check_output([program, "--help"], text=True)
    views = re.findall(r"^Views:(.*)$", overview, re.MULTILINE)[0].split()
    return {view: Scene(view) for view in views if view != "sql"} | SCENES


def render_still(program: Path, scene: Scene, path: Path) -> None:
    arguments = ["demo", "--view", scene.view]
    with contextlib.closing(Session(program, arguments, COLUMNS, ROWS)) as session:
        for key in scene.keys:
            session.press(key)
        shown = [key for key in scene.keys if len(key) == 1 or key in KEYS]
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
            session.press(step.key)
            caption = step.caption
            images.append(paint(session.grid(), caption, [step.key] if step.key else []))
            milliseconds.append(step.milliseconds)
    save_animation(images, milliseconds, path)


def main() -> None:
    program, folder = Path(sys.argv[1]), Path(sys.argv[2])
    scenes = all_scenes(program)
    for name in sys.argv[3:] or [*scenes, ANIMATION]:
        path = folder / f"{name}.{'gif' if name == ANIMATION else 'png'}"
        if name == ANIMATION:
            render_animation(program, path)
        else:
            render_still(program, scenes[name], path)
        print(f"{path.name}: {path.stat().st_size // 1024} KiB")


if __name__ == "__main__":
    main()
