"""Reads finished pictures back from the device into arrays, as RGBA or as NV12 for a video encoder."""

from __future__ import annotations

from collections import deque
from typing import Literal

import moderngl
import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.caching import may_reuse
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.gl.tiles import Tiles

Layout = Literal["rgba", "nv12"]


class Readback:
    """Keeps a copy of the picture, and reads only the part of each frame that changed."""

    def __init__(self, device: Device, size: Size, layout: Layout, shared: bool = False) -> None:
        """With `shared`, a frame in which nothing has changed is the same array as the one before."""
        self._device, self._shared, (width, height) = device, shared, size
        self._last: Pixels | None = None
        self._packing: tuple[ScreenShader, RenderTarget] | None = None
        if layout == "rgba":
            self._shown = frame = np.zeros((height, width, 4), np.uint8)
            planes = [frame]
        else:
            blocks = -(-width // 4), height // 2  # as in pipeline/passes/picture/yuv.frag
            frame = np.zeros((3 * blocks[1], blocks[0], 4), np.uint8)
            self._shown = frame.reshape(len(frame), -1)[:, :width]
            planes = [frame[1:height:2], frame[0:height:2], frame[height:]]
            target = RenderTarget(device, device.ctx.framebuffer([device.ctx.texture(blocks, 4) for _ in planes]))
            self._packing = ScreenShader(device, "picture/yuv.frag"), target
        self._planes = [plane[::-1] for plane in planes]  # one for each colour attachment, bottom row first
        self._pending: deque[tuple[moderngl.Buffer, Rect]] = deque()
        self._spare: list[moderngl.Buffer] = []
        self._landing = np.empty(frame.nbytes, np.uint8)

    def push(self, picture: RenderTarget, dirty: Tiles) -> list[Pixels]:
        """Takes the picture as it is now, and gives the frames that have arrived."""
        dirty = dirty if may_reuse() else Tiles.whole(picture.size)
        source, rect = picture, dirty.bounds
        if self._packing:
            shader, source = self._packing
            own_filter, picture.texture.filter = picture.texture.filter, (moderngl.NEAREST, moderngl.NEAREST)
            area, rect = dirty.scaled(1 / 4, 1 / 2, source.size), rect.scaled(1 / 4, 1 / 2, source.size)
            shader.draw(source, area, picture=picture, pixel=1 / np.array(picture.size))
            picture.texture.filter = own_filter  # a transition may read the same picture in a later frame
        if not (in_flight := self._device.profile.frames_in_flight):
            self._read(source, self._landing, rect)
            return [self._pasted(rect)]
        ctx = self._device.ctx
        buffer = self._spare.pop() if self._spare else ctx.buffer(reserve=len(self._landing), dynamic=True)
        self._read(source, buffer, rect)
        self._pending.append((buffer, rect))
        return self.drain(in_flight)

    def drain(self, leave: int = 0) -> list[Pixels]:
        frames = []
        while len(self._pending) > leave:
            buffer, rect = self._pending.popleft()
            if not rect.empty:
                buffer.read_into(self._landing, len(self._planes) * _bytes(rect))
            self._spare.append(buffer)
            frames.append(self._pasted(rect))
        return frames

    def _read(self, source: RenderTarget, into: moderngl.Buffer | Pixels, rect: Rect) -> None:
        for index in range(0 if rect.empty else len(self._planes)):
            source.framebuffer.read_into(into, rect.viewport, 4, attachment=index, write_offset=index * _bytes(rect))

    def _pasted(self, rect: Rect) -> Pixels:
        if rect.empty and self._last is not None:
            return self._last
        for index, plane in enumerate(self._planes):
            part = plane[rect.y0 : rect.y1, rect.x0 : rect.x1]
            part[:] = self._landing[index * part.size : (index + 1) * part.size].reshape(part.shape)
        frame = self._shown.copy()
        self._last = frame if self._shared else None
        return frame


def _bytes(rect: Rect) -> int:
    return 4 * rect.viewport[2] * rect.viewport[3]
