"""Builds the pyramid from which `gaussian_blur` in lib/blur.glsl reads a picture blurred by any amount."""

from __future__ import annotations

import moderngl

from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target


class BlurPyramid:
    """This is a target of half floats whose mip levels are filtered more smoothly than the driver's own would be.

    Either draw into `target` and call `build`, or call `of`.
    """

    def __init__(self, device: Device, size: Size, *, wraps: bool = False) -> None:
        """With `wraps` its left and right edges meet, as those of a panorama do."""
        self.target = color_target(device, size, 4, "f2")
        self.target.texture.build_mipmaps()  # only to allocate them
        self.target.texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        sizes = [(max(size[0] >> level, 1), max(size[1] >> level, 1)) for level in range(1, max(size).bit_length())]
        self._levels = [color_target(device, one, 4, "f2") for one in sizes]
        for level in (self.target, *self._levels):
            level.texture.repeat_x = wraps
        self._halve, self._copy = (
            ScreenShader(device, "resample/halve.frag"),
            ScreenShader(device, "resample/copy.frag"),
        )
        self._transfer = device.ctx.buffer(reserve=8 * max(size[0] // 2, 1) * max(size[1] // 2, 1))

    def of(self, picture: RenderTarget) -> RenderTarget:
        """Gives the pyramid of a picture of the same size."""
        self._copy.draw(self.target, None, source=picture)
        self.build()
        return self.target

    def build(self) -> None:
        """Fills the smaller levels from what has been drawn."""
        source = self.target
        for number, level in enumerate(self._levels, 1):
            self._halve.draw(level, None, source=source, reach=(0.375 / level.size[0], 0.375 / level.size[1]))
            # moderngl cannot draw into a mip level, so each is copied there, without leaving the device.
            level.framebuffer.read_into(self._transfer, components=4, dtype="f2")
            self.target.texture.write(self._transfer, level=number)
            source = level
