"""Times examples as 1080p MP4s on a GPU: each against its length, and the teaser against the commit AGAINST.

The variable EXAMPLES is that of examples.py. Of a scene with variants or rows, the first is timed.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from commits import COMMIT, checkout, with_commit
from examples import example_paths, first_clip
from measures import Command, seconds

from vfxrender.gpu.gl.device import open_device

Row = tuple[str, str, str, str]


def _render(path: Path) -> tuple[Command, float]:
    """Gives the command, and the length of its clip."""
    command, scene = first_clip(path)
    size = "1080x1920" if scene.size[1] > scene.size[0] else "1920x1080"
    return (*command, "--size", size, "--device", "gpu"), scene.duration


def gpu_teaser() -> Iterator[Row]:
    if not open_device().is_software:
        command, _ = _render(example_paths(checkout())["teaser"])
        own, other = seconds((*command, "--no-cache"), with_commit(command))
        yield (
            f"The teaser of {COMMIT}, 1080p",
            f"{own:.2f} s",
            f"{COMMIT}: {other:.2f} s",
            f"{other / own:.2f}x as fast",
        )


def gpu_examples() -> Iterator[Row]:
    paths = {} if open_device().is_software else example_paths(Path(__file__).absolute().parents[1])
    for name in paths and (os.environ.get("EXAMPLES", "").split() or sorted(paths)):
        command, length = _render(paths[name])
        (own,) = seconds((*command, "--no-cache"))
        yield f"`{name}`, 1080p", f"{own:.2f} s", f"it plays for {length:.1f} s", f"{own / length:.2f}x its length"
