"""Scenes with hundreds of separate objects."""

import json
from collections.abc import Iterator
from pathlib import Path

from commits import COMMIT, with_commit
from measures import VFXRENDER, Command, peak_megabytes, seconds


def _render(name: str, count: int, **keys: object) -> Command:
    """Writes a scene of `count` boxes in rows of twenty, and gives the command that renders five frames of it."""
    objects = {}
    for index in range(count):
        x, z = 1.5 * (index % 20), 1.5 * (index // 20)
        moves = {"rotation": {"from": [0, index, 0], "to": [0, index + 360, 0]}}
        objects[f"box{index}"] = {"mesh": "box", "position": [x, 0, z]} | (keys or moves)
    Path(f"{name}.yaml").write_text(json.dumps({"size": "160x90", "duration": 0.5, "fps": 10, "objects": objects}))
    return (*VFXRENDER, "render", f"{name}.yaml", "-o", f"{name}.gif", "--device", "cpu", "--quiet")


def crowds() -> Iterator[tuple[str, str, str, str]]:
    fewer, more = (peak_megabytes(_render("squashed", count, effects=["squash"])) for count in (200, 400))
    each = f"{(more - fewer) / 200:.2f} MB for each further one"
    yield "Peak memory, 200 boxes with `squash`, 160x90", f"{fewer:.0f} MB", f"400: {more:.0f} MB", each
    command = _render("turning", 400)
    own, other = seconds(command, with_commit(command))
    yield (
        "400 turning boxes, 5 frames",
        f"{own:.2f} s",
        f"{COMMIT}: {other:.2f} s",
        f"{own / other:.2f}x the time",
    )
