"""What layers, translucency and glass cost beside a plain material."""

import json
from collections.abc import Iterator
from pathlib import Path

from measures import VFXRENDER, Command, cpu_seconds

MATERIALS: dict[str, object] = {
    "`car_paint`": "car_paint",
    "`velvet`": "velvet",
    "`opacity: 0.5`": {"opacity": 0.5},
    "`glass`": "glass",
}


def _render(name: str, material: object) -> Command:
    """Writes a scene of a turning knot, which overlaps itself, and gives the command that renders it."""
    knot = {"mesh": "knot", "rotation": {"from": [0, 0, 0], "to": [0, 360, 0]}, "material": material}
    Path(f"{name}.yaml").write_text(json.dumps({"size": "640x360", "duration": 2, "objects": {"knot": knot}}))
    return (*VFXRENDER, "render", f"{name}.yaml", "-o", f"{name}.mp4", "--device", "cpu", "--quiet")


def materials() -> Iterator[tuple[str, str, str, str]]:
    commands = [_render(f"material{number}", one) for number, one in enumerate([{}, *MATERIALS.values()])]
    plain, *others = cpu_seconds(*commands)
    for name, own in zip(MATERIALS, others, strict=True):
        job = f"A knot in {name}, 640x360, 60 frames, CPU time"
        yield job, f"{own:.2f} s", f"plain: {plain:.2f} s", f"{own / plain:.2f}x the time"
