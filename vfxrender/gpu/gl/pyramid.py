"""Builds the pyramid from which `gaussian_blur` in lib/blur.glsl reads a picture blurred by any amount."""

from __future__ import annotations

import moderngl

from vfxrender.gpu.gl.copying import copy_pixels
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.mipmaps import RGBA16F, allocate_levels, level_sizes
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target

_REACH = 2  # texels of a level: how far past its own place the filter of one may read


class BlurPyramid:
    """This is a target of half floats whose mip levels are filtered more smoothly than the driver's own would be.

    Either draw into `target` and call `build`, or call `of`.
    """

    def __init__(self, device: Device, size: Size, *, wraps: bool = False) -> None:
        """With `wraps` its left and right edges meet, as those of a panorama do."""
        self.target, sizes = color_target(device, size, 4, "f2"), level_sizes(size)
        # moderngl cannot write levels that it has not allocated itself, so only a driver that copies is spared that.
        if device.profile.compiles_mipmaps_slowly and device.profile.copies_textures:
            allocate_levels(device, self.target.texture, RGBA16F, sizes)
        else:
            self.target.texture.build_mipmaps()  # only to allocate them
        self._transfer: moderngl.Buffer | None = None
        if not device.profile.copies_textures:
            self._transfer = device.ctx.buffer(reserve=8 * max(size[0] // 2, 1) * max(size[1] // 2, 1))
        self.target.texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        self._levels = [color_target(device, one, 4, "f2") for one in sizes]
        for level in (self.target, *self._levels):
            level.texture.repeat_x = wraps
        self._halve, self._copy = (
            ScreenShader(device, "resample/halve.frag"),
            ScreenShader(device, "resample/copy.frag"),
        )

    def of(self, picture: RenderTarget) -> RenderTarget:
        """Gives the pyramid of a picture of the same size."""
        self._copy.draw(self.target, None, source=picture)
        self.build()
        return self.target

    def build(self, changed: Rect | None = None) -> None:
        """Fills the smaller levels from what has been drawn.

        If only a rectangle has `changed` since they were last filled, it leaves the rest of them as it is.
        """
        source, rect = self.target, changed or Rect.whole(self.target.size)
        for number, level in enumerate(() if rect.empty else self._levels, 1):
            (width, height), larger = level.size, source.size
            rect = rect.scaled(width / larger[0], height / larger[1], level.size, _REACH)
            self._halve.draw(level, rect, source=source, reach=(0.375 / width, 0.375 / height))
            # moderngl cannot draw into a mip level, so each is copied there, without leaving the device.
            if self._transfer:
                level.framebuffer.read_into(self._transfer, rect.viewport, components=4, dtype="f2")
                self.target.texture.write(self._transfer, rect.viewport, level=number)
            else:
                copy_pixels(level, rect, self.target, (rect.x0, rect.y0), number)
            source = level
