"""What the screenshots show. A view that has no scene of its name is shown as it opens."""

from dataclasses import dataclass, field

QUERY = ("SELECT name, count(*) AS calls, sum(dur) AS total_dur, max(dur) AS max_dur\r"
         "FROM slice WHERE name NOT GLOB '*[0-9]' GROUP BY name ORDER BY total_dur DESC;\r")


@dataclass(frozen=True)
class Scene:
    view: str
    keys: list[str] = field(default_factory=list)


SCENES = {
    "timeline": Scene("timeline"),
    "slices": Scene("slices", ["e"]),
    "why": Scene("slices", ["Enter"]),
    "heap": Scene("heap"),
    "leaks": Scene("heap", ["L"]),
    "flame": Scene("cpu", ["f"]),
    "console": Scene("sql", [QUERY]),
}


@dataclass(frozen=True)
class Step:
    caption: str
    key: str = ""
    select: str = ""  # Moves down to the row that holds this, before the key.
    milliseconds: int = 2600


DRILL_DOWN = [
    Step("The summary ranks what deserves a look."),
    Step("Which function keeps growing?", "Enter"),
    Step("And who calls it?", "Enter"),
    Step("As a flame graph", "f"),
]
