"""A scene's frames. Each is a pure function of its number; only the pixels that can have changed are drawn again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import cycle

import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.errors import InputError
from vfxrender.gpu.captions import Captions
from vfxrender.gpu.device import Device, open_device
from vfxrender.gpu.painting import Painter
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.quality import QUALITIES
from vfxrender.gpu.readback import Layout, Readback
from vfxrender.gpu.shot import Shot
from vfxrender.gpu.staging import Stage
from vfxrender.gpu.stock import Stock
from vfxrender.gpu.targets import ScreenPass, Size, Window, begin, color_target, texture_of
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
            self.picture = color_target(self.device, self.size)
            self._prepare_compositing()
        self._last: tuple[Window, list[bytes]] | None = None

    def _prepare_compositing(self) -> None:
        scene, finish = self.scene, {"CAPTIONS": bool(self.scene.captions)}
        accumulates = self.quality.passes > 1 or bool(span(scene.motion_blur, self.timeline).any())
        defines = self.painter.lights | finish | {"BACKDROP": self.stage.lighting.backdrop, "BLOOM": bool(scene.bloom)}
        defines |= {"GROUND": bool(self.painter.ground), "SOLID_FLOOR": bool(scene.ground and scene.ground.color)}
        defines |= {"SAMPLES": self.quality.samples, "ACCUMULATES": accumulates}
        self._composite = ScreenPass(self.device, "composite.frag", defines)
        # Half floats would drift by whole codes over a few dozen passes.
        self._sum = color_target(self.device, self.size, 4, "f4") if accumulates else None
        self._resolve = ScreenPass(self.device, "resolve.frag", finish) if accumulates else None

    def frames(self, numbers: Iterable[int], layout: Layout = "rgba") -> Iterator[Pixels]:
        """A new array for each frame: (height, width, 4) for rgba, or (height * 3 / 2, width) for nv12."""
        with self.device.current():
            readback = Readback(self.device, self.picture, layout)
        self._last = None
        for number in numbers:
            with self.device.current():
                ready = readback.push(self._draw(self.timeline.time_of(number)))
            yield from ready
        with self.device.current():
            ready = readback.drain()
        yield from ready

    def _draw(self, time: float) -> Window:
        """Gives the part of `picture` that was drawn again."""
        frame = Frame(self.timeline, time)
        shutter = frame.number(self.scene.motion_blur) * self.timeline.time_of(1)
        count = self.quality.blur_passes if shutter else self.quality.passes
        offsets = ((np.arange(count) + 0.5) / count - 0.5) * shutter
        shots = [self.stage.shot(time + offset) for offset in offsets[: count if shutter else 1].tolist()]
        grounds = [self.painter.ground_window(shot) for shot in shots]
        backdrops = [self._backdrop(shot) for shot in shots]
        caption_window, captions = self.captions.at(frame)

        touched = Window.around([*(shot.window for shot in shots), *grounds]).flipped(self.size[1])
        touched = Window.around([touched, caption_window])
        state = [np.asarray(value, float).tobytes() for backdrop in backdrops for value in backdrop.values()]
        steady = self._last is not None and self._last[1] == state and not self.scene.bloom
        dirty = Window.around([touched, self._last[0]]) if steady and self._last else Window.whole(self.size)
        self._last = touched, state

        if self._sum:
            begin(self._sum, dirty, clear=True)
        for index, (shot, ground, backdrop) in zip(range(count), cycle(zip(shots, grounds, backdrops, strict=True))):
            jitter = 2 * _JITTER[index % 4] / self.size if count > 1 else (0, 0)
            self.stage.drawer.counted = 0 if self.triangles is None else None
            pictures = self.painter.paint(shot, ground, {"jitter": jitter, "pass_chance": index * 0.618034 % 1 / 4})
            self.triangles = self.stage.drawer.counted if self.triangles is None else self.triangles
            uniforms = shot.uniforms | backdrop | pictures | captions | {"floor_y": shot.floor_y, "weight": 1 / count}
            self._composite.run(self._sum or self.picture, dirty, uniforms, add=bool(self._sum))
        if self._sum and self._resolve:
            self._resolve.run(self.picture, dirty, captions | {"sum": texture_of(self._sum)})
        return dirty

    def _backdrop(self, shot: Shot) -> Uniforms:
        """All that decides the pixels which no object or shadow touches."""
        uniforms = self.stage.lighting.backdrop_uniforms(shot.frame, shot.lamps)
        if (ground := self.scene.ground) and ground.color:
            center, far = self.stage.survey.first_box.center, self.stage.rig.focus + self.stage.survey.first_box.radius
            uniforms |= {"floor_color": shot.frame.value(ground.color), "floor_y": shot.floor_y}
            uniforms["floor_fade"] = (center[0], center[2], 1.2 * far, 7 * far)
            lit_by = ("light_", "dome_", "fog_", "exposure", "panorama_from", "panorama_scale")
            uniforms |= {name: value for name, value in shot.uniforms.items() if name.startswith(lit_by)}
        if self.scene.background == "sky" or "floor_color" in uniforms:
            names = ("camera.position", "camera.right", "camera.up", "camera.half_view")
            uniforms |= {name: shot.uniforms[name] for name in names}
        return uniforms
