"""How the time that labels take to find their places grows with their number."""

import json
from collections.abc import Iterator
from pathlib import Path

from measures import VFXRENDER, Command, cpu_seconds


def _first_frame(count: int) -> Command:
    """Writes a scene whose camera circles `count` labelled boxes, and gives the command that renders one frame."""
    objects = {f"o{n}": {"mesh": "box", "position": [2 * (n % 8), 0, 2 * (n // 8)]} for n in range(count)}
    captions = [{"text": f"part {n}", "points_at": name} for n, name in enumerate(objects)]
    scene = {"size": "160x90", "duration": 16, "camera": {"orbit": {"from": 0, "to": 360}}}
    Path(f"labels{count}.yaml").write_text(json.dumps(scene | {"objects": objects, "captions": captions}))
    return (*VFXRENDER, "render", f"labels{count}.yaml", "-o", "labels.png", "--at", "0", "--device", "cpu", "--quiet")


def labels() -> Iterator[tuple[str, str, str, str]]:
    many, few = cpu_seconds(_first_frame(64), _first_frame(16))
    yield "First frame of 64 moving labels", f"{many:.2f} CPU s", f"16 labels: {few:.2f} CPU s", f"{many / few:.2f}x"
