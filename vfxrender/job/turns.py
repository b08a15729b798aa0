"""Lets worker processes take turns with this one at drawing a clip's frames, which then all go to one encoder.

The frames of a clip can differ greatly in cost. With a stretch for each process, one is left to finish alone.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import TYPE_CHECKING

from vfxrender.scene.clips.scene import Scene
from vfxrender.source import open_source
from vfxrender.workers.pool import Progress, Worker
from vfxrender.workers.threads import cores

if TYPE_CHECKING:
    from vfxrender.arrays import Pixels
    from vfxrender.gpu.gl.readback import Layout
    from vfxrender.job.division import FrameSet


def draw_on_one_thread() -> None:
    """Keeps llvmpipe from starting threads, which only compete where every core has a process that draws.

    It must be called before the device is opened.
    """
    os.environ.setdefault("LP_NUM_THREADS", "0")


def start_turns(
    workers: Sequence[Worker], scene: Scene, frame_set: FrameSet, device: str, layout: Layout
) -> list[Iterator[Pixels]]:
    """Sets the workers drawing, and gives the frames of each. The first turn of each round is left to the caller."""
    shares = (frame_set.frames[turn :: len(workers) + 1] for turn in range(1, len(workers) + 1))
    source = scene, frame_set.size, frame_set.fps, device
    fills_the_cores = len(workers) + 1 >= cores()
    return [
        worker.stream(f"{__name__}:draw_share", source, share, layout, fills_the_cores)
        for worker, share in zip(workers, shares, strict=True)
    ]


def in_turns(shares: Sequence[Iterator[Pixels]], count: int) -> Iterator[Pixels]:
    """Gives `count` frames, one from each share in turn."""
    yield from map(next, islice(cycle(shares), count))
    for share in shares:
        yield from share  # nothing is left, but this lets each finish


def draw_share(
    source: tuple[Scene, tuple[int, int], float, str],
    numbers: range,
    layout: Layout,
    on_one_thread: bool,
    progress: Progress,
) -> Iterator[Pixels]:
    """This runs in a worker. `source` has the arguments of `open_source`."""
    if on_one_thread:
        draw_on_one_thread()
    return open_source(*source).frames(numbers, layout)
