"""Rasterises glyphs with HarfBuzz. There is no hinting, so that every machine draws the same."""

from __future__ import annotations

import io
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import PIL.Image
import uharfbuzz
from numpy.typing import NDArray

from vfxrender.assets.text.fonts import Font
from vfxrender.assets.text.overlaps import UNITS, without_overlaps
from vfxrender.assets.text.shaping import Glyph

_LARGEST_BITMAP = 2048  # pixels a side; a font's bitmaps have a few hundred at most


Point = tuple[float, float]
Linear = tuple[float, float, float, float]
"""These are the numbers a, b, c and d that take (x, y) to (a x + c y, b x + d y)."""


def coverage(
    glyphs: Iterable[Glyph], size: float, extent: tuple[int, int], linear: Linear = (1, 0, 0, 1), offset: Point = (0, 0)
) -> NDArray[np.uint8]:
    """Gives how much of each pixel the glyphs' outlines cover, as (height, width), by their exact areas.

    `size` is their em, and their y runs down. `linear` and `offset` take their places to pixels.
    """
    outlines, (a, b, c, d) = uharfbuzz.RasterDraw(), linear
    outlines.extents = uharfbuzz.RasterExtents(0, 0, *extent, 0)
    for font, number, x, y, *_ in glyphs:
        if number and not font.is_colored(number):
            own = without_overlaps(font, number)
            scale, origin = (
                size / (UNITS if own else font.units),
                (a * x + c * y + offset[0], b * x + d * y + offset[1]),
            )
            outlines.transform = a * scale, b * scale, -c * scale, -d * scale, *origin
            outlines.draw_glyph(*((own, 0) if own else (font.native, number)))
    return _pixels(outlines.render(), 1)[..., 0]


@lru_cache(64)
def color_glyph(font: Font, glyph: int, size: float) -> tuple[PIL.Image.Image, float, float] | None:
    """Gives a colour glyph's pixels, bottom row first, and where their corner lies from its origin."""
    scale, extents = size / font.units, font.native.get_glyph_extents(glyph)
    if not extents or not 0 < min(extents.width, -extents.height) <= max(map(abs, extents)) <= 4 * font.units:
        return None
    if png := font.png(glyph):
        try:
            bitmap = PIL.Image.open(io.BytesIO(png), formats=["PNG"])
            if max(bitmap.size) > _LARGEST_BITMAP:
                return None
            sides = max(round(extents.width * scale), 1), max(round(-extents.height * scale), 1)
            image = bitmap.convert("RGBA").resize(sides, PIL.Image.Resampling.LANCZOS)
        except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError):
            return None  # as a damaged outline is blank too
        flipped = image.transpose(PIL.Image.Transpose.FLIP_TOP_BOTTOM)
        return flipped, extents.x_bearing * scale, (extents.y_bearing + extents.height) * scale
    painter = uharfbuzz.RasterPaint()
    painter.transform = scale, 0, 0, scale, 0, 0
    painter.set_glyph_extents(extents)
    painter.paint_glyph(font.native, glyph)
    if (painted := painter.render()) is None:
        return None
    rgba = np.ascontiguousarray(_pixels(painted, 4)[..., [2, 1, 0, 3]])
    image = PIL.Image.frombytes("RGBa", rgba.shape[1::-1], rgba.tobytes()).convert("RGBA")
    return image, painted.extents.x_origin, painted.extents.y_origin


def _pixels(image: Any, channels: int) -> NDArray[np.uint8]:
    _, _, width, height, stride = image.extents
    rows = np.frombuffer(image.buffer, np.uint8).reshape(height, stride)
    return np.ascontiguousarray(rows[:, : width * channels]).reshape(height, width, channels)
