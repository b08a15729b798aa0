"""Rasterises glyphs with HarfBuzz. There is no hinting, so that every machine draws the same."""

from __future__ import annotations

import io
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import PIL.Image
import uharfbuzz
from numpy.typing import NDArray

from vfxrender.assets.text.fonts import Font
from vfxrender.assets.text.shaping import Glyph

_LARGEST_BITMAP = 2048  # pixels a side; a font's bitmaps have a few hundred at most


class Raster(NamedTuple):
    """A raster is the pixels of some glyphs. Its rows run from the bottom, as OpenGL has them."""

    ink: NDArray[np.uint8]  # (height, width): how much of each pixel the plain glyphs cover
    emoji: NDArray[np.uint8] | None  # (height, width, 4): the colour glyphs, in premultiplied sRGB


def rasterize(glyphs: Iterable[Glyph], size: float, extent: tuple[int, int]) -> Raster:
    """Draws glyphs whose places are in pixels, at `size` pixels to the em, into a picture of that `extent`."""
    outlines, colored = uharfbuzz.RasterDraw(), []
    outlines.extents = uharfbuzz.RasterExtents(0, 0, *extent, 0)
    for glyph in glyphs:
        if glyph.id and glyph.font.is_colored(glyph.id):
            colored.append(glyph)
        elif glyph.id:
            scale = size / glyph.font.units
            outlines.transform = scale, 0, 0, scale, glyph.x, glyph.y
            outlines.draw_glyph(glyph.font.native, glyph.id)
    ink = _pixels(outlines.render(), 1)[..., 0]
    if not colored:
        return Raster(ink, None)
    layer = PIL.Image.new("RGBA", extent)
    for glyph in colored:
        if picture := _picture(glyph.font, glyph.id, size):
            image, left, bottom = picture
            layer.alpha_composite(image, (round(glyph.x + left), round(glyph.y + bottom)))
    return Raster(ink, np.asarray(layer.convert("RGBa")))


@lru_cache(16)
def _picture(font: Font, glyph: int, size: float) -> tuple[PIL.Image.Image, float, float] | None:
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
