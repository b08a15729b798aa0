"""Flat scenes: against MoviePy, against their own length, and as they grow."""

import json
from collections.abc import Iterator
from pathlib import Path

from measures import VFXRENDER, Command, peak_megabytes, seconds

HERE = Path(__file__).absolute().parent
RECORDING = HERE.parent / "scenes" / "assets" / "recording.mp4"


def _render(name: str, scene: dict, *more: str) -> Command:
    Path(f"{name}.yaml").write_text(json.dumps({"size": "1080p"} | scene))
    return (*VFXRENDER, "render", f"{name}.yaml", "-o", "own.mp4", "--device", "cpu", "--quiet", *more)


def _walkthrough() -> dict:
    """A recording on a gradient, with a caption. It grows, holds and shrinks again, as in `moviepy_peer.py`."""
    scale = {"keys": {1: 1, 2: 1.8, 4: 1.8, 5: 1}, "ease": "in_out_cubic"}
    screen = {"video": str(RECORDING), "height": 900, "radius": 27, "scale": scale, "loop": True}
    background = {"top": "#4f6bff", "bottom": "#1b2140"}
    return {"duration": 6, "background": background, "layers": {"screen": screen}, "captions": "Write four lines."}


def _titles(count: int) -> dict:
    """One title follows another every two seconds, each with another entrance."""
    entrances = {"rise": {"by": "words"}}, "blur", {"fade": {"by": "letters", "stagger": 0.02}}, "grow", "wipe"
    layers = {
        f"t{n}": {"text": f"Chapter {n} begins here", "size": 140, "weight": 700, "start": 2 * n, "end": 2 * n + 2}
        | {"enter": entrances[n % len(entrances)], "exit": "fade"}
        for n in range(count)
    }
    return {"duration": 2 * count, "background": {"top": "#1b2140", "bottom": "#0b0d12"}, "layers": layers}


def _crowd(count: int) -> dict:
    """Every layer moves in every frame."""
    layers = {
        f"l{n}": {"text": str(n), "size": 24, "at": {"expr": [f"{n * 47 % 1800} + 30 * t", str(40 + n * 131 % 1000)]}}
        for n in range(count)
    }
    return {"duration": 2, "background": "#0b0d12", "layers": layers}


def layers() -> Iterator[tuple[str, str, str, str]]:
    peer = (HERE.parent / ".venv-moviepy" / "bin" / "python", HERE / "moviepy_peer.py", RECORDING, "peer.mp4")
    own, other = seconds(_render("walkthrough", _walkthrough()), peer)
    yield (
        "A zoom into a recording, 1080p, 6 s",
        f"{own:.2f} s",
        f"MoviePy: {other:.2f} s",
        f"{other / own:.2f}x as fast",
    )
    (own,) = seconds(_render("titles", _titles(5)))
    yield "Five titles, 1080p", f"{own:.2f} s", "they play for 10 s", f"{own / 10:.2f}x the time"
    many, few = seconds(_render("many", _crowd(1000)), _render("few", _crowd(250)))
    yield "1,000 moving layers, 1080p, 2 s", f"{many:.2f} s", f"250 layers: {few:.2f} s", f"{many / few:.2f}x the time"
    long, short = (peak_megabytes(_render("titles", _titles(count))) for count in (50, 5))
    yield "Peak memory, 100 s of titles", f"{long:.0f} MB", f"10 s: {short:.0f} MB", f"{long / short:.2f}x"
