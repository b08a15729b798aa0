"""A clip of shots, beside those shots rendered one by one."""

import json
from collections.abc import Iterator
from pathlib import Path

from measures import VFXRENDER, Command, peak_megabytes, seconds
from PIL import Image

MESHES = ("knot", "torus", "sphere")


def _render(name: str, **keys: object) -> Command:
    Path(f"{name}.yaml").write_text(json.dumps({"size": "640x360"} | keys))
    return (*VFXRENDER, "render", f"{name}.yaml", "-o", f"{name}.mp4", "--device", "cpu", "--quiet")


def _textured(index: int) -> dict[str, object]:
    """Gives a short shot with a large picture that no other shot has."""
    ramp = Image.radial_gradient("L").resize((4096, 4096)).point(lambda value: value + index)
    ramp.convert("RGB").save(f"skin{index}.jpg")
    return {"duration": 0.4, "objects": {"it": {"mesh": "knot", "material": {"texture": f"skin{index}.jpg"}}}}


def shots() -> Iterator[tuple[str, str, str, str]]:
    scenes = [{"duration": 3, "objects": {"it": {"mesh": mesh, "effects": ["twist"]}}} for mesh in MESHES]
    joins = ("cut", "fade", "fold")
    clips = [_render(join, shots=scenes, transition=join) for join in joins]
    times = seconds(*clips, *(_render(f"alone{index}", **scene) for index, scene in enumerate(scenes)))
    apart = sum(times[len(joins) :])
    for join, own in zip(joins, times, strict=False):
        job = f"Three shots of 3 s, 640x360, joined by `{join}`"
        yield job, f"{own:.2f} s", f"one by one: {apart:.2f} s", f"{own / apart:.2f}x the time"
    scenes = [_textured(index) for index in range(12)]
    many, few = (peak_megabytes(_render("textured", shots=scenes[:count])) for count in (12, 2))
    job = "Peak memory, 12 shots with a 4096x4096 texture each"
    yield job, f"{many:.0f} MB", f"2 shots: {few:.0f} MB", f"{many / few:.2f}x"
