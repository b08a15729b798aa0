"""Reads finished pictures back from the device into arrays, as RGBA or as NV12 for a video encoder."""

from __future__ import annotations

from collections import deque
from typing import Literal, NamedTuple

import moderngl
import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.gpu.gl.tiles import Tiles

Layout = Literal["rgba", "nv12"]
_IN_FLIGHT = 2  # on a GPU: how many frames are still on their way while the next is drawn


class _Plane(NamedTuple):
    size: Size
    packing: tuple[ScreenShader, RenderTarget] | None  # how the picture is converted for it, and into what
    step: tuple[int, int]  # the picture's pixels to a texel
    pixels: Pixels  # (rows, texels, 4): the latest frame, top row first


class Readback:
    """Keeps a copy of the picture, and reads only the part of each frame that changed."""

    def __init__(self, device: Device, size: Size, layout: Layout) -> None:
        self.device, (width, height) = device, size
        if layout == "rgba":
            self.frame = np.zeros((height, width, 4), np.uint8)
            self.shown = self.frame
            self.planes = [_Plane(size, None, (1, 1), self.frame)]
        else:
            texels = -(-width // 4)
            self.frame = np.zeros((height * 3 // 2, texels, 4), np.uint8)
            self.shown = self.frame.reshape(len(self.frame), -1)[:, :width]
            self.planes = [
                _Plane(
                    (texels, len(rows)),
                    (ScreenShader(device, "yuv.frag", {"CHROMA": half}), color_target(device, (texels, len(rows)))),
                    (4, 1 + half),
                    rows,
                )
                for half, rows in enumerate((self.frame[:height], self.frame[height:]))
            ]
        self.pending: deque[tuple[moderngl.Buffer, list[Rect]]] = deque()
        self.spare: list[moderngl.Buffer] = []
        self.landing = np.empty(self.frame.nbytes, np.uint8)

    def push(self, picture: RenderTarget, dirty: Tiles) -> list[Pixels]:
        """Takes the picture as it is now, and gives the frames that have arrived."""
        rects = [dirty.bounds.scaled(1 / plane.step[0], 1 / plane.step[1], plane.size) for plane in self.planes]
        for plane in self.planes:
            if plane.packing:
                shader, target = plane.packing
                picture.texture.filter = (moderngl.LINEAR if plane.step[1] > 1 else moderngl.NEAREST,) * 2
                area = dirty.scaled(1 / plane.step[0], 1 / plane.step[1], plane.size)
                shader.draw(target, area, picture=picture, pixel=1 / np.array(picture.size))
        if self.device.is_cpu:
            self._read(picture, self.landing, rects)
            return [self._pasted(rects)]
        buffer = self.spare.pop() if self.spare else self.device.ctx.buffer(reserve=self.frame.nbytes, dynamic=True)
        self._read(picture, buffer, rects)
        self.pending.append((buffer, rects))
        return self.drain(_IN_FLIGHT)

    def drain(self, leave: int = 0) -> list[Pixels]:
        frames = []
        while len(self.pending) > leave:
            buffer, rects = self.pending.popleft()
            if size := sum(map(_bytes, rects)):
                buffer.read_into(self.landing, size)
            self.spare.append(buffer)
            frames.append(self._pasted(rects))
        return frames

    def _read(self, picture: RenderTarget, into: moderngl.Buffer | Pixels, rects: list[Rect]) -> None:
        offset = 0
        for plane, rect in zip(self.planes, rects, strict=True):
            if not rect.empty:
                source = plane.packing[1] if plane.packing else picture
                source.framebuffer.read_into(into, rect.viewport, 4, write_offset=offset)
            offset += _bytes(rect)

    def _pasted(self, rects: list[Rect]) -> Pixels:
        offset = 0
        for plane, rect in zip(self.planes, rects, strict=True):
            part = plane.pixels[::-1][rect.y0 : rect.y1, rect.x0 : rect.x1]
            part[:] = self.landing[offset : offset + part.size].reshape(part.shape)
            offset += part.size
        return self.shown.copy()


def _bytes(rect: Rect) -> int:
    return 4 * rect.viewport[2] * rect.viewport[3]
