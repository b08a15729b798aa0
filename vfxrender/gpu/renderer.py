"""`Renderer`, which evaluates a scene at a frame's time, runs the passes and reads the picture back."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Iterator

from vfxrender.arrays import Pixels
from vfxrender.errors import InputError
from vfxrender.gpu.draw.meshes import MeshDrawer
from vfxrender.gpu.evaluate.evaluator import Evaluator
from vfxrender.gpu.gl.device import open_device
from vfxrender.gpu.gl.readback import Layout, Readback
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.passes.base import PassSetup
from vfxrender.gpu.passes.pipeline import Pipeline
from vfxrender.gpu.quality import QUALITIES
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.resources.scene import SceneResources
from vfxrender.scene.frame import Frame, span
from vfxrender.scene.model import Scene


class Renderer:
    """The `FrameSource` of one scene at one size and frame rate. Each frame is a pure function of its number."""

    def __init__(self, scene: Scene, size: Size | None = None, fps: float | None = None, device: str = "auto") -> None:
        self.scene, self.size, self.timeline = scene, size or scene.size, scene.timeline(fps)
        self.device, self._quality = open_device(device), QUALITIES[scene.quality]
        self.triangles: int | None = None
        self._readback: Readback | None = None  # the one that has the latest frame, and so needs only what changes
        with self.device.current():
            if max(self.size) > (most := self.device.ctx.info["GL_MAX_RENDERBUFFER_SIZE"]):
                raise InputError(f"{self.device.renderer} draws at most {most} pixels a side", scene.where)
            resources = SceneResources(scene, self.device)
            weakref.finalize(self, resources.textures.close)
            self._drawer = MeshDrawer(self.device, resources.buffers)
            self.evaluator = Evaluator(resources, self._drawer, self.timeline, self.size)
            accumulates = self._quality.samples > 1 or bool(span(scene.motion_blur, self.timeline).any())
            facts = self.evaluator.facts
            self.pipeline = Pipeline(
                PassSetup(scene, self.size, self._quality, self.device, self._drawer, facts, accumulates)
            )

    def frame(self, number: int) -> Pixels:
        (pixels,) = self.frames([number])
        return pixels

    def frames(self, numbers: Iterable[int], layout: Layout = "rgba") -> Iterator[Pixels]:
        with self.device.current():
            readback = Readback(self.device, self.size, layout)
        for number in numbers:
            with self.device.current():
                has_last, self._readback = self._readback is readback, None
                samples = self._samples(number)
                self._drawer.triangles = 0 if self.triangles is None else None
                picture, dirty = self.pipeline.draw(samples)
                if self._drawer.triangles is not None:
                    self.triangles = self._drawer.triangles // len(samples)
                ready = readback.push(picture, dirty if has_last else Rect.whole(self.size))
                self._readback = readback
            yield from ready
        with self.device.current():
            ready = readback.drain()
        yield from ready

    def _samples(self, number: int) -> list[FrameState]:
        """Gives the instants that are averaged into a frame. They differ only while the shutter is open."""
        frame = Frame(self.timeline, self.timeline.time_of(number))
        shutter = frame.number(self.scene.motion_blur) * self.timeline.time_of(1)
        if not shutter:
            return [self.evaluator.evaluate(frame)] * self._quality.samples
        count = self._quality.motion_blur_samples
        return [self.evaluator.evaluate(frame, ((index + 0.5) / count - 0.5) * shutter) for index in range(count)]
