"""Copies pixels between targets without drawing them. It needs a driver whose profile `copies_textures`."""

from __future__ import annotations

import moderngl

from vfxrender.gpu.gl.entry_points import entry_point
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.targets import RenderTarget

_TEXTURE_2D, _TEXTURE_2D_MULTISAMPLE = 0x0DE1, 0x9100


def copy_pixels(
    source: RenderTarget, rect: Rect, target: RenderTarget, corner: tuple[int, int], level: int = 0
) -> None:
    """Puts `rect` of the source at `corner` in a mip level of the target. Both need textures of the same formats."""
    for one, other in zip(source.textures, target.textures, strict=True):
        copy_texels(one, rect, other, corner, level)


def copy_texels(
    source: moderngl.Texture, rect: Rect, target: moderngl.Texture, corner: tuple[int, int] = (0, 0), level: int = 0
) -> None:
    """Does the same for one texture. The bits are copied as they are, so only one of the two need be sRGB."""
    x, y, width, height = rect.viewport
    kind = _TEXTURE_2D_MULTISAMPLE if source.samples else _TEXTURE_2D
    copy = entry_point("glCopyImageSubData", 15)
    copy(source.glo, kind, 0, x, y, 0, target.glo, kind, level, *corner, 0, width, height, 1)
