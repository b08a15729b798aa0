"""`DeviceSource` is the base of everything that draws a clip's frames on a device."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.errors import InputError
from vfxrender.gpu.gl.device import open_device
from vfxrender.gpu.gl.readback import Layout, Readback
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.scene.clips.scene import Scene


class Drawn(NamedTuple):
    """This is a frame that is still on the device. It is good until its source draws again."""

    picture: RenderTarget  # 8 bits of sRGB, with straight alpha
    dirty: Tiles  # where it differs from the frame that the source drew before
    depth: RenderTarget | None = None  # distances along the view, if the source was asked to keep them


class Part(NamedTuple):
    """This is a frame of another source, from which a source makes its own."""

    source: DeviceSource
    number: float
    path: str = ""  # of a shot or a pane, such as shots.2
    corner: tuple[int, int] = (0, 0)  # in pixels from the top left


def pixels_of(picture: RenderTarget) -> Pixels:
    """Reads a whole RGBA target back, and waits for it. The top row comes first."""
    pixels = np.empty((*picture.size[::-1], 4), np.uint8)
    picture.framebuffer.read_into(pixels, picture.region().viewport.viewport, 4)
    return pixels[::-1]


class DeviceSource(ABC):
    """This `FrameSource` reads back what `draw` leaves on the device. One can be built on the `draw` of others."""

    def __init__(self, scene: Scene, size: Size | None, fps: float | None, device: str) -> None:
        self.scene, self.size, self.timeline = scene, size or scene.size, scene.timeline(fps)
        self.device = open_device(device)
        self.triangles: int | None = None
        self._readback: Readback | None = None  # the one that has the latest frame, and so needs only what changes
        with self.device.current():
            if max(self.size) > (most := self.device.ctx.info["GL_MAX_RENDERBUFFER_SIZE"]):
                raise InputError(f"{self.device.renderer} draws at most {most} pixels a side", scene.where)

    @abstractmethod
    def draw(self, number: float) -> Drawn:
        """Draws one frame. The device's context must be current."""

    def parts(self, number: float) -> list[Part]:
        """Gives what the frame that it has just drawn was made from."""
        return []

    def frame(self, number: int) -> Pixels:
        (pixels,) = self.frames([number])
        return pixels

    def frames(self, numbers: Iterable[int], layout: Layout = "rgba", *, shared: bool = False) -> Iterator[Pixels]:
        with self.device.current():
            readback = Readback(self.device, self.size, layout, shared)
        for number in numbers:
            with self.device.current():
                has_last, self._readback = self._readback is readback, None
                ready = self._read(readback, self.draw(number), has_last)
                self._readback = readback
            yield from ready
        with self.device.current():
            ready = readback.drain()
        yield from ready

    def _read(self, readback: Readback, drawn: Drawn, has_last: bool) -> list[Pixels]:
        return readback.push(drawn.picture, drawn.dirty if has_last else Tiles.whole(self.size))
