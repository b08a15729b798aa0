"""Thousands of moving boxes as pieces, beside one mesh that holds them all."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from measures import VFXRENDER, Command, cpu_seconds, peak_megabytes

from vfxrender.geometry.primitives import PRIMITIVES

_SPACING = 1.2
_WAVE = {"position": [0, {"expr": "sin(tau * phase - 0.4 * hypot(x, z))"}, 0]}


def _render(name: str, item: dict[str, object], duration: float) -> Command:
    Path(f"{name}.yaml").write_text(json.dumps({"size": "1280x720", "duration": duration, "objects": {"it": item}}))
    return (*VFXRENDER, "render", f"{name}.yaml", "-o", f"{name}.mp4", "--device", "cpu", "--quiet")


def _grid(columns: int, rows: int) -> dict[str, object]:
    return {"mesh": "box", "repeat": {"grid": [columns, 1, rows], "spacing": _SPACING}, "each": _WAVE}


def _merged(side: int) -> dict[str, object]:
    """Writes the same boxes, as they are at one instant, into one file. It bobs, so that every frame is drawn."""
    box = PRIMITIVES["box"]()
    x, z = (np.indices((side, side)).reshape(2, -1) - (side - 1) / 2) * _SPACING
    places = np.c_[x, np.sin(-0.4 * np.hypot(x, z)), z]
    vertices = np.c_[(places[:, None] + box.positions).reshape(-1, 3), np.tile(box.normals, (side**2, 1))]
    faces = (box.faces + len(box.positions) * np.arange(side**2)[:, None, None]).reshape(-1, 3)
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(vertices)}"]
    header += [f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")]
    header += [f"element face {len(faces)}", "property list int int vertex_indices", "end_header\n"]
    body = vertices.astype("<f4").tobytes() + np.c_[np.full(len(faces), 3), faces].astype("<i4").tobytes()
    Path("merged.ply").write_bytes("\n".join(header).encode() + body)
    return {"mesh": "merged.ply", "position": [0, {"expr": "0.1 * sin(tau * phase)"}, 0]}


def pieces() -> Iterator[tuple[str, str, str, str]]:
    own, other = cpu_seconds(_render("pieces", _grid(50, 50), 1), _render("merged", _merged(50), 1))
    yield (
        "2,500 moving boxes, 720p, 30 frames, CPU time",
        f"{own:.2f} s",
        f"one mesh: {other:.2f} s",
        f"{own / other:.2f}x the time",
    )
    many, few = (peak_megabytes(_render("many", _grid(*sides), 0.2)) for sides in ((400, 250), (50, 50)))
    yield "Peak memory, 100,000 moving boxes", f"{many:.0f} MB", f"2,500: {few:.0f} MB", f"{many / few:.2f}x"
