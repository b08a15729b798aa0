"""Dust, outlines and particles, each against the same scene without them. The camera moves, so every frame is drawn."""

import json
from collections.abc import Iterator
from pathlib import Path

from measures import VFXRENDER, Command, cpu_seconds

LOGO = {"mesh": str(Path(__file__).absolute().parents[1] / "scenes" / "assets" / "logo.svg")}
TITLE = {"mesh": {"text": "Farewell"}}


def _render(name: str, objects: dict, size: str = "720p") -> Command:
    scene = {"size": size, "duration": 2, "camera": {"orbit": {"from": -10, "to": 10}}, "objects": objects}
    Path(f"{name}.yaml").write_text(json.dumps(scene))
    return (*VFXRENDER, "render", f"{name}.yaml", "-o", "own.mp4", "--device", "cpu", "--quiet")


def _against(plain: dict, others: dict[str, dict], size: str) -> Iterator[tuple[str, str, str, str]]:
    commands = (_render(f"other{number}", one, size) for number, one in enumerate(others.values()))
    base, *times = cpu_seconds(_render("plain", plain, size), *commands)
    for title, own in zip(others, times, strict=True):
        yield f"{title}, {size}, 2 s", f"{own:.2f} CPU s", f"without: {base:.2f} CPU s", f"{own / base:.2f}x the time"


def particles() -> Iterator[tuple[str, str, str, str]]:
    yield from _against({"it": TITLE}, {"`dust` on a title": {"it": TITLE | {"effects": ["dust"]}}}, "640x360")
    others = {f"`{name}` on a logo": {"it": LOGO | {"effects": [name]}} for name in ("dust", "draw", "glint")}
    for name in ("confetti", "sparks", "snow", "bubbles"):
        others[f"A logo with `{name}`"] = {"it": LOGO, "air": {"particles": name}}
    yield from _against({"it": LOGO}, others, "720p")
