"""How near `quality: standard` comes to `high`, here and in another commit.

    python benchmarks/fidelity.py SCENE [FLAG...]

The flags go to `vfxrender render`, such as `--size 720p`, or `--frames 40:47` for other frames than 10 to 13.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
from commits import COMMIT, with_commit
from measures import VFXRENDER, Command, psnr, run
from PIL import Image

_ROLLING = Path(__file__).absolute().parents[1] / "scenes/tessellation/rolling.yaml"


def decibels(scene: str, *flags: str, through: Callable[[Command], Command] = tuple) -> tuple[float, float]:
    """Gives the PSNR of the frames, and that of the changes from each to the next, which shimmer would lower."""
    clips = []
    for quality in ("high", "standard"):
        with tempfile.TemporaryDirectory() as folder:
            own = ("-o", f"{folder}/{{frame}}.png", "--frames", "10:13", "--set", f"quality={quality}", "--quiet")
            run(through((*VFXRENDER, "render", scene, *own, *flags)))
            clips.append(np.array([Image.open(path).convert("RGB") for path in sorted(Path(folder).iterdir())], "i2"))
    return psnr(*map(list, clips)), psnr(*(list(np.diff(clip, axis=0)) for clip in clips))


def compared(scene: str, *flags: str) -> Iterator[tuple[str, str, str, str]]:
    """Each commit is measured against its own `high`, so that a change of look does not count as an error."""
    own, other = decibels(scene, *flags), decibels(scene, *flags, through=with_commit)
    for what, ours, theirs in zip(("frames", "changes between frames"), own, other, strict=True):
        job = f"`{Path(scene).stem}` against `high`: {what}"
        yield job, f"{ours:.2f} dB", f"{COMMIT}: {theirs:.2f} dB", f"{ours - theirs:+.2f} dB"


def fidelity() -> Iterator[tuple[str, str, str, str]]:
    for scene in ("first.yaml", "turntable.yaml", "grass.yaml", "meadow.yaml", str(_ROLLING)):
        yield from compared(scene)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    path = str(Path(sys.argv[1]).absolute())
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for row in compared(path, *sys.argv[2:]):
            print(f"| {' | '.join(row)} |")
