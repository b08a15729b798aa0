"""Fills a texture's mip levels.

llvmpipe keeps our compiled shaders on the disk, but not those that it uses for `glGenerateMipmap`. Compiling them takes
a tenth of a second in every process, so there the levels are drawn with a shader of ours, which filters the same way.
"""

from __future__ import annotations

from collections.abc import Sequence

import moderngl

from vfxrender.arrays import Pixels
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.entry_points import entry_point
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.state import Region, RenderState

RGBA8, RGBA16, RGBA16F, SRGB8_ALPHA8 = 0x8058, 0x805B, 0x881A, 0x8C43
_TEXTURE_2D, _RGBA, _UNSIGNED_BYTE, _COLOR_ATTACHMENT = 0x0DE1, 0x1908, 0x1401, 0x8CE0
_MAX_LEVEL = 0x813D
_SRGB_DECODE, _DECODE, _SKIP_DECODE = 0x8A48, 0x8A49, 0x8A4A


def level_sizes(size: Size) -> list[Size]:
    """Gives the sizes of the levels after the first, down to one texel."""
    return [(max(size[0] >> level, 1), max(size[1] >> level, 1)) for level in range(1, max(size).bit_length())]


def allocate_levels(device: Device, texture: moderngl.Texture, internal_format: int, sizes: Sequence[Size]) -> None:
    """Makes room for smaller levels without filling them. moderngl does not know of them, and cannot write them."""
    texture.use(device.ctx.default_texture_unit)
    allocate = entry_point("glTexImage2D", 8, pointer=True)
    for level, size in enumerate(sizes, 1):
        allocate(_TEXTURE_2D, level, internal_format, *size, 0, _RGBA, _UNSIGNED_BYTE, None)
    entry_point("glTextureParameteri", 3)(texture.glo, _MAX_LEVEL, len(sizes))


def write_levels(device: Device, texture: moderngl.Texture, internal_format: int, levels: Sequence[Pixels]) -> None:
    """Gives a texture all its smaller levels, as RGBA arrays. Nothing is drawn, so it may be done while it is bound."""
    if not device.profile.compiles_mipmaps_slowly:
        texture.build_mipmaps()  # moderngl has no other way to make room for them
        for level, pixels in enumerate(levels, 1):
            texture.write(pixels, level=level)
        return
    texture.use(device.ctx.default_texture_unit)
    upload = entry_point("glTexImage2D", 8, pointer=True)
    for level, pixels in enumerate(levels, 1):
        upload(_TEXTURE_2D, level, internal_format, *pixels.shape[1::-1], 0, _RGBA, _UNSIGNED_BYTE, pixels.ctypes.data)


def build_levels_from_codes(device: Device, texture: moderngl.Texture) -> None:
    """Has the driver fill a texture's smaller levels by averaging its codes, where it would average sRGB as light."""
    set_parameter = entry_point("glTexParameteri", 3)
    texture.use(device.ctx.default_texture_unit)
    set_parameter(_TEXTURE_2D, _SRGB_DECODE, _SKIP_DECODE)
    texture.build_mipmaps()
    set_parameter(_TEXTURE_2D, _SRGB_DECODE, _DECODE)


class MipChain:
    """A mip chain is the smaller levels of an RGBA texture, down to `last_level` or else to one texel."""

    def __init__(
        self, device: Device, texture: moderngl.Texture, internal_format: int = RGBA8, last_level: int | None = None
    ) -> None:
        self._device, self._texture = device, texture
        self._sizes = level_sizes(texture.size)[:last_level]
        self._levels: list[Region] = []
        if device.profile.compiles_mipmaps_slowly:
            self._program = device.programs.get(("passes/screen.vert", "passes/resample/mip_level.frag"), {})
            self._triangle = device.ctx.vertex_array(self._program.native, [])
            self._levels = self._allocated(internal_format)

    def build(self) -> None:
        """Fills the levels from the first. The caller sets the texture's filter afterwards."""
        if not self._levels:
            self._texture.build_mipmaps(max_level=len(self._sizes))
            return
        self._texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        for larger, region in enumerate(self._levels):
            self._program.bind(source=self._texture, level=larger)
            self._device.state.apply(region, RenderState(srgb=True))
            self._triangle.render(moderngl.TRIANGLES, 3)

    def _allocated(self, internal_format: int) -> list[Region]:
        """Makes room for each level, and gives it a framebuffer. moderngl can only attach the first."""
        texture, regions = self._texture, []
        allocate_levels(self._device, texture, internal_format, self._sizes)
        for level, size in enumerate(self._sizes, 1):
            framebuffer = self._device.ctx.framebuffer(texture)
            entry_point("glNamedFramebufferTexture", 4)(framebuffer.glo, _COLOR_ATTACHMENT, texture.glo, level)
            regions.append(Region(framebuffer, Rect.whole(size), Rect.whole(size)))
        return regions
