"""Copies pixels between targets without drawing them. It needs a driver whose profile `copies_textures`."""

from __future__ import annotations

from vfxrender.gpu.gl.entry_points import entry_point
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.targets import RenderTarget

_TEXTURE_2D, _TEXTURE_2D_MULTISAMPLE = 0x0DE1, 0x9100


def copy_pixels(
    source: RenderTarget, rect: Rect, target: RenderTarget, corner: tuple[int, int], level: int = 0
) -> None:
    """Puts `rect` of the source at `corner` in a mip level of the target. Both need textures of the same formats."""
    x, y, width, height = rect.viewport
    copy = entry_point("glCopyImageSubData", 15)
    for one, other in zip(source.textures, target.textures, strict=True):
        kind = _TEXTURE_2D_MULTISAMPLE if one.samples else _TEXTURE_2D
        copy(one.glo, kind, 0, x, y, 0, other.glo, kind, level, *corner, 0, width, height, 1)
