"""Finds which faces a peeled layer has, so that a CPU need not shade the others only to discard them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import moderngl
import numpy as np

from vfxrender.arrays import Mask
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target

_RUNS, _FACES_TO_A_RUN = 64, 32  # faces are tested in up to this many runs, each of at least this many


class RunTest:
    """Draws faces in short runs, with an occlusion query for each."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx

    @cached_property
    def _queries(self) -> list[moderngl.Query]:
        return [self._ctx.query(samples=True) for _ in range(_RUNS)]

    def passing(self, faces: range, draw: Callable[[Iterable[range]], None]) -> Mask:
        """Tells for each of `faces` whether any sample of its run passes. `draw` must draw each run as it gets it."""
        step = max(-(-len(faces) // _RUNS), _FACES_TO_A_RUN)
        queries = self._queries[: -(-len(faces) // step)]

        def each_in_a_query() -> Iterator[range]:
            for number, query in enumerate(queries):
                with query:
                    yield faces[number * step : (number + 1) * step]

        draw(each_in_a_query())
        return np.repeat([query.samples > 0 for query in queries], step)[: len(faces)]


class FaceNumbers:
    """This is a visibility buffer: for each MSAA sample it holds the number of the nearest face, from 1."""

    def __init__(self, device: Device, size: Size, msaa_samples: int) -> None:
        self._device, self._texture = device, device.ctx.texture(size, 1, samples=msaa_samples, dtype="f4")
        self._own = RenderTarget(device, device.ctx.framebuffer(self._texture))
        self._side_by_side = color_target(device, size, 4, "f4", smooth=False)
        self._shader = ScreenShader(device, "objects/samples.frag", {"MSAA_SAMPLES": msaa_samples})
        self._targets: dict[RenderTarget, RenderTarget] = {}

    def cleared_with(self, depth: RenderTarget, rect: Rect) -> RenderTarget:
        """Gives a target in which to draw the numbers. It has the depth buffer of `depth`, which is left as it is."""
        if depth not in self._targets:
            framebuffer = self._device.ctx.framebuffer(self._texture, depth.framebuffer.depth_attachment)
            self._targets[depth] = RenderTarget(self._device, framebuffer)
        self._own.clear(rect)
        return self._targets[depth]

    def shown(self, rect: Rect, count: int) -> Mask:
        """Tells for each of `count` faces whether any sample holds its number."""
        self._shader.draw(self._side_by_side, rect, source=self._texture)
        numbers = np.frombuffer(self._side_by_side.framebuffer.read(rect.viewport, 4, dtype="f4"), "f4")
        found = np.zeros(count + 1, bool)
        found[numbers.astype(np.intp)] = True
        return found[1:]
