"""What the screenshots show. A view that has no scene of its name is shown as it opens."""

from dataclasses import dataclass, field

QUERY = ("SELECT thread_name, name, count(*) AS calls, round(max(dur) / 1e6, 1) AS longest_ms "
         "FROM thread_slice GROUP BY 1, 2 ORDER BY longest_ms DESC;\r"
         "SELECT name, count(*) AS calls, sum(dur) AS total\r"
         "FROM thread_slice WHERE is_main_thread AND dur > time_from_ms(16)\r"
         "GROUP BY name ORDER BY total DESC")


@dataclass(frozen=True)
class Scene:
    view: str
    keys: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    rows: int = 32


# The first part of the demo, for a view that compares two traces.
EARLIER = "earlier.pftrace"

SCENES = {
    "summary": Scene("summary", rows=28),
    "timeline": Scene("timeline", ["=", "s", "d"], rows=36),
    "slices": Scene("slices", ["e"]),
    "changes": Scene("changes", ["\\", "^[a-z]+[A-Z]\r"], ["--base", EARLIER], rows=26),
    "why": Scene("slices", ["Enter"]),
    "leaks": Scene("heap", ["L"], rows=24),
    "flame": Scene("cpu", ["f"], rows=20),
    "dmabuf": Scene("dmabuf", ["Down"] * 7),
    "android": Scene("android", ["]"]),
    "heap": Scene("heap", rows=26),
    "cpu": Scene("cpu", rows=26),
    "processes": Scene("processes", ["Down"]),
    "memory": Scene("memory", rows=20),
    "console": Scene("sql", ["INCLUDE PERFETTO MODULE slices.with_context;\r", QUERY]),
}


@dataclass(frozen=True)
class Step:
    caption: str
    keys: list[str] = field(default_factory=list)
    select: str = ""  # Moves down to the row that holds this, before the keys.
    milliseconds: int = 3000


DRILL_DOWN = [
    Step("The summary ranks what deserves a look."),
    Step("The app misses frames. Here is the worst.", ["Enter"], select="jank"),
    Step("Why? It waited for a lock that DatabaseWorker held.", ["Enter"]),
    Step("The proof: the frame is one long wait for that lock.",
         ["T", "s", "s", "PgUp"], milliseconds=5000),
]
