"""Makes a multisampled sRGB texture that blends in linear light, but whose codes a shader can read undecoded.

That takes a texture view, which moderngl does not offer. It needs a driver whose profile `decodes_srgb_slowly`.
"""

from __future__ import annotations

import ctypes
import weakref

import moderngl

from vfxrender.gpu.gl.entry_points import entry_point
from vfxrender.gpu.gl.mipmaps import RGBA8, SRGB8_ALPHA8
from vfxrender.gpu.gl.rect import Size

_TEXTURE_2D_MULTISAMPLE = 0x9100


class _Names:
    """These are the names of two textures. The context's garbage collection deletes them with `release`."""

    def __init__(self) -> None:
        self.both = (ctypes.c_uint * 2)()
        entry_point("glGenTextures", 1, pointer=True)(2, self.both)

    def release(self) -> None:
        entry_point("glDeleteTextures", 1, pointer=True)(2, self.both)


def srgb_texture_and_codes(
    ctx: moderngl.Context, size: Size, samples: int
) -> tuple[moderngl.Texture, moderngl.Texture]:
    """Gives the texture, and a view of it as plain RGBA8 that lasts as long as the texture does."""
    names = _Names()
    texture, codes = (ctx.external_texture(name, size, 4, samples, "f1") for name in names.both)
    weakref.finalize(texture, ctx.objects.append, names)
    texture.use(0)
    entry_point("glTexStorage2DMultisample", 6)(_TEXTURE_2D_MULTISAMPLE, samples, SRGB8_ALPHA8, *size, True)
    entry_point("glTextureView", 8)(codes.glo, _TEXTURE_2D_MULTISAMPLE, texture.glo, RGBA8, 0, 1, 0, 1)
    return texture, codes
