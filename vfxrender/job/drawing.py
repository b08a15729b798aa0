"""One process's part of the work: drawing its shares into their sinks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import zip_longest
from typing import NamedTuple

from vfxrender.job.division import Share
from vfxrender.job.sinks import open_sinks, takes_nv12
from vfxrender.scene.model import Scene


class Task(NamedTuple):
    scene: Scene
    shares: list[Share]
    device: str
    ffmpeg: str


def draw(task: Task, drawn: Callable[[], None]) -> int:
    """Calls `drawn` after each frame. Gives the triangles of the first."""
    from vfxrender.gpu.readback import Layout
    from vfxrender.gpu.renderer import Renderer

    renderers: dict[object, Renderer] = {}
    triangles = []
    for share in task.shares:
        take = share.take
        with ExitStack() as stack:
            # First, so that the encoders start up while the shaders compile.
            lanes = [open_sinks(stack, task.scene, share, frames, task.ffmpeg) for frames in share.stretches]
            if (key := (take.size, take.fps)) not in renderers:
                renderers.clear()
                renderers[key] = Renderer(task.scene, take.size, take.fps, task.device)
            layout: Layout = "nv12" if takes_nv12(task.scene, take) else "rgba"
            frames = renderers[key].frames((number for _, number in _turns(share)), layout)
            for (lane, number), frame in zip(_turns(share), frames, strict=True):
                for sink in lanes[lane]:
                    sink.put(number, frame)
                drawn()
            sinks = [sink for lane in lanes for sink in lane]
            for sink in sinks:
                sink.end()
            for sink in sinks:
                sink.finish()
            triangles.append(renderers[key].triangles or 0)
    return triangles[0]


def _turns(share: Share) -> Iterator[tuple[int, int]]:
    """Each frame's lane and number, in the order of drawing."""
    for numbers in zip_longest(*share.stretches):
        yield from ((lane, number) for lane, number in enumerate(numbers) if number is not None)
