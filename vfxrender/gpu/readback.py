"""Finished pictures, from the device to arrays."""

from __future__ import annotations

from collections import deque
from typing import Literal, NamedTuple

import moderngl
import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.gpu.device import Device
from vfxrender.gpu.targets import ScreenPass, Window, color_target, texture_of

Layout = Literal["rgba", "nv12"]
_IN_FLIGHT = 2  # on a GPU: how many frames are still on their way while the next is drawn


class _Plane(NamedTuple):
    target: moderngl.Framebuffer
    packing: ScreenPass | None
    step: tuple[int, int]  # the picture's pixels to a texel
    pixels: Pixels  # (rows, texels, 4): the latest frame


class Readback:
    """Reads only the part of each frame that changed."""

    def __init__(self, device: Device, picture: moderngl.Framebuffer, layout: Layout) -> None:
        self.device, self.picture = device, picture
        width, height = picture.size
        if layout == "rgba":
            self.frame = np.zeros((height, width, 4), np.uint8)
            self.shown = self.frame
            self.planes = [_Plane(picture, None, (1, 1), self.frame)]
        else:
            texels = -(-width // 4)
            self.frame = np.zeros((height * 3 // 2, texels, 4), np.uint8)
            self.shown = self.frame.reshape(len(self.frame), -1)[:, :width]
            self.planes = [
                _Plane(
                    color_target(device, (texels, len(rows))),
                    ScreenPass(device, "yuv.frag", {"CHROMA": half}),
                    (4, 1 + half),
                    rows,
                )
                for half, rows in enumerate((self.frame[:height], self.frame[height:]))
            ]
        self.pending: deque[tuple[moderngl.Buffer, list[Window]]] = deque()
        self.spare: list[moderngl.Buffer] = []
        self.landing = np.empty(self.frame.nbytes, np.uint8)

    def push(self, dirty: Window) -> list[Pixels]:
        """Takes the picture as it is now, and gives the frames that have arrived."""
        windows = [dirty.scaled(1 / plane.step[0], 1 / plane.step[1], plane.target.size) for plane in self.planes]
        for plane, window in zip(self.planes, windows, strict=True):
            if plane.packing:
                picture = texture_of(self.picture)
                picture.filter = (moderngl.LINEAR if plane.step[1] > 1 else moderngl.NEAREST,) * 2
                plane.packing.run(plane.target, window, {"picture": picture, "pixel": 1 / np.array(picture.size)})
        if self.device.is_cpu:
            self._read(self.landing, windows)
            return [self._pasted(windows)]
        buffer = self.spare.pop() if self.spare else self.device.ctx.buffer(reserve=self.frame.nbytes, dynamic=True)
        self._read(buffer, windows)
        self.pending.append((buffer, windows))
        return self.drain(_IN_FLIGHT)

    def drain(self, leave: int = 0) -> list[Pixels]:
        frames = []
        while len(self.pending) > leave:
            buffer, windows = self.pending.popleft()
            if size := sum(map(_bytes, windows)):
                buffer.read_into(self.landing, size)
            self.spare.append(buffer)
            frames.append(self._pasted(windows))
        return frames

    def _read(self, into: moderngl.Buffer | Pixels, windows: list[Window]) -> None:
        offset = 0
        for plane, window in zip(self.planes, windows, strict=True):
            if not window.empty:
                plane.target.read_into(into, window.viewport, 4, write_offset=offset)
            offset += _bytes(window)

    def _pasted(self, windows: list[Window]) -> Pixels:
        offset = 0
        for plane, window in zip(self.planes, windows, strict=True):
            part = plane.pixels[window.y0 : window.y1, window.x0 : window.x1]
            part[:] = self.landing[offset : offset + part.size].reshape(part.shape)
            offset += part.size
        return self.shown.copy()


def _bytes(window: Window) -> int:
    return 4 * window.viewport[2] * window.viewport[3]
