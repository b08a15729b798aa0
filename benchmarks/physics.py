"""What breaking and simulating add to a job, and what shards cost to draw beside the whole object."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from measures import VFXRENDER, Command, cpu_seconds, seconds

from vfxrender.geometry.primitives import knot
from vfxrender.geometry.refine import split_long_edges

_LOGO = {"mesh": str(Path(__file__).absolute().parents[1] / "scenes" / "assets" / "logo.svg")}
_CAMERA = {"position": [1.2, 0.6, 2.8], "target": [0, -0.1, 0]}


def _render(name: str, item: dict[str, object], output: str, **keys: object) -> Command:
    Path(f"{name}.yaml").write_text(json.dumps({"camera": _CAMERA, "objects": {"it": item}} | keys))
    return (*VFXRENDER, "render", f"{name}.yaml", "-o", f"{name}.{output}", "--device", "cpu", "--quiet", "--no-cache")


def _model() -> tuple[dict[str, object], int]:
    """Writes a knot of at least 50,000 triangles, with holes in it."""
    mesh = split_long_edges(knot(), 0.0172, 100_000)
    faces = mesh.faces[np.arange(len(mesh.faces)) % 500 > 0]
    lines = [f"v {x} {y} {z}" for x, y, z in mesh.positions.tolist()] + [f"f {a} {b} {c}" for a, b, c in faces + 1]
    Path("knot.obj").write_text("\n".join(lines))
    return {"mesh": "knot.obj"}, len(faces)


def physics() -> Iterator[tuple[str, str, str, str]]:
    breaks, (model, triangles) = {"shatter": {"at": 0, "shards": 100}}, _model()
    heap = {"mesh": "box", "scale": 0.2, "position": [0, 2.5, 0], "repeat": {"grid": [10, 10, 10], "spacing": 1.6}}
    heap["each"] = {"rotation": {"expr": ["90 * random(i)", "90 * random(i + 0.5)", 0]}}
    for job, item, added, keys in (
        ("A logo in 100 shards, 4 s", _LOGO, breaks, {"duration": 4}),
        (f"A model of {triangles:,} triangles in 100 shards, 4 s", model, breaks, {"duration": 4}),
        ("1,000 boxes that fall in a heap, 5 s", heap, {"physics": True}, {"duration": 5, "ground": {"y": 0}}),
    ):
        stills = (_render(name, one, "png", size="160x90", **keys) for name, one in (("a", item | added), ("b", item)))
        own, other = seconds(*stills)
        yield f"{job}: a small still", f"{own:.2f} s", f"Without: {other:.2f} s", f"Adds {own - other:.2f} s"

    variants = {"variants": {f"v{fov}": {"camera.fov": fov} for fov in (20, 30, 40)}, "size": "160x90", "duration": 4}
    three = _render("a", _LOGO | breaks, "png", **variants)
    own, other = seconds(three, (*three, "--variant", "v20"))
    yield "The logo in three variants of the camera", f"{own:.2f} s", f"One: {other:.2f} s", f"{own / other:.2f}x"

    # Time is slowed so that the shards are in the air throughout. The whole logo turns, so every frame is drawn.
    keys = {"size": "1280x720", "duration": 2, "time": {"from": 0, "to": 0.5}}
    turning = _LOGO | {"rotation": {"expr": [0, "60 * t", 0]}}
    own, other = cpu_seconds(_render("a", _LOGO | breaks, "mp4", **keys), _render("b", turning, "mp4", **keys))
    job = "Those 100 shards in flight, 720p, 60 frames"
    yield job, f"{own:.2f} CPU s", f"The whole logo: {other:.2f} CPU s", f"{own / other:.2f}x"
