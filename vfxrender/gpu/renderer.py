"""A scene's frames. Each is a pure function of its number."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import cycle

import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.errors import InputError
from vfxrender.gpu.captions import Captions
from vfxrender.gpu.compositor import Compositor
from vfxrender.gpu.device import Device, open_device
from vfxrender.gpu.painting import Painter
from vfxrender.gpu.quality import QUALITIES
from vfxrender.gpu.readback import Layout, Readback
from vfxrender.gpu.staging import Stage
from vfxrender.gpu.stock import Stock
from vfxrender.gpu.targets import Size, Window
from vfxrender.scene.frame import Frame, span
from vfxrender.scene.model import Scene

# With four samples a pixel in each pass, these give sixteen different rows and columns.
_JITTER = np.array([(-3, -1), (1, -3), (3, 1), (-1, 3)]) / 32


class Renderer:
    """For one size and frame rate."""

    def __init__(self, scene: Scene, size: Size | None = None, fps: float | None = None, device: str = "auto") -> None:
        self.scene, self.size, self.timeline = scene, size or scene.size, scene.timeline(fps)
        self.device: Device = open_device(device)
        self.quality = QUALITIES[scene.quality]
        self.triangles: int | None = None
        """What the device counted in one colour pass of the first frame that was drawn."""
        with self.device.current():
            if max(self.size) > (most := self.device.ctx.info["GL_MAX_RENDERBUFFER_SIZE"]):
                raise InputError(f"{self.device.renderer} draws at most {most} pixels a side", scene.where)
            self.stage = Stage(Stock(scene, self.device), self.timeline, self.size)
            self.painter = Painter(self.stage, self.quality)
            self.captions = Captions(self.device, scene.captions, self.size)
            accumulates = self.quality.passes > 1 or bool(span(scene.motion_blur, self.timeline).any())
            self.compositor = Compositor(self.painter, self.quality.samples, accumulates)

    def frames(self, numbers: Iterable[int], layout: Layout = "rgba") -> Iterator[Pixels]:
        """A new array for each frame: (height, width, 4) for rgba, or (height * 3 / 2, width) for nv12."""
        with self.device.current():
            readback = Readback(self.device, self.compositor.picture, layout)
        self.compositor.forget()
        for number in numbers:
            with self.device.current():
                ready = readback.push(self._draw(self.timeline.time_of(number)))
            yield from ready
        with self.device.current():
            ready = readback.drain()
        yield from ready

    def _draw(self, time: float) -> Window:
        """Gives the part of the picture that was drawn again."""
        frame = Frame(self.timeline, time)
        shutter = frame.number(self.scene.motion_blur) * self.timeline.time_of(1)
        count = self.quality.blur_passes if shutter else self.quality.passes
        offsets = ((np.arange(count) + 0.5) / count - 0.5) * shutter
        shots = [self.stage.shot(time + offset) for offset in offsets[: count if shutter else 1].tolist()]
        grounds = [self.painter.ground_window(shot) for shot in shots]
        caption_window, captions = self.captions.at(frame)
        shaded = [self.painter.ground.pixels(ground) for ground in grounds] if self.painter.ground else []
        touched = Window.around([*(shot.window for shot in shots), *shaded]).flipped(self.size[1])
        dirty = self.compositor.begin(shots, Window.around([touched, caption_window]))
        for index, (shot, ground) in zip(range(count), cycle(zip(shots, grounds, strict=True))):
            jitter = 2 * _JITTER[index % 4] / self.size if count > 1 else (0, 0)
            self.stage.drawer.counted = 0 if self.triangles is None else None
            pictures = self.painter.paint(shot, ground, {"jitter": jitter, "pass_chance": index * 0.618034 % 1 / 4})
            self.triangles = self.stage.drawer.counted if self.triangles is None else self.triangles
            self.compositor.add(shot, dirty, pictures | captions, 1 / count)
        self.compositor.finish(dirty, captions)
        return dirty
