"""What it costs to play a model's animation."""

import json
from collections.abc import Iterator
from pathlib import Path

from measures import VFXRENDER, Command, seconds

FOX = Path(__file__).absolute().parent.parent / "scenes/assets/fox.glb"


def _render(name: str, size: str, **keys: object) -> Command:
    scene = {"size": size, "duration": 4, "loop": True, "objects": {"fox": {"mesh": str(FOX)} | keys}}
    Path(f"{name}.yaml").write_text(json.dumps(scene))
    return (*VFXRENDER, "render", f"{name}.yaml", "-o", f"{name}.mp4", "--device", "cpu", "--quiet")


def playing() -> Iterator[tuple[str, str, str, str]]:
    """Both turn, so that they cover as much of the picture. Posing counts for most in a small picture."""
    turn = {"from": [0, 0, 0], "to": [0, 360, 0]}
    for size in ("1280x720", "320x180"):
        own, other = seconds(
            _render("running", size, rotation=turn, animation="Run"), _render("resting", size, rotation=turn)
        )
        yield f"The fox running, {size}", f"{own:.2f} s", f"at rest: {other:.2f} s", f"{own / other:.2f}x the time"
