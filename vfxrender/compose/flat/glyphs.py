"""Paints glyphs. HarfBuzz rasterises them by exact area, so they keep their weight at any place and scale."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np
import skia

from vfxrender.assets.text.fonts import Font
from vfxrender.assets.text.outlines import glyph_outline, joined
from vfxrender.assets.text.raster import color_glyph, coverage
from vfxrender.assets.text.shaping import Glyph
from vfxrender.compose.flat.marks import BILINEAR, Mark, Paint, native_image, native_paint
from vfxrender.compose.flat.plane import NOTHING, Affine, Area
from vfxrender.geometry.contours import Pen
from vfxrender.geometry.routes import Route

_LARGEST_EMOJI = 1024  # pixels to the em at which a colour glyph is rasterised


@dataclass(frozen=True)
class Glyphs(Mark):
    """These are glyphs of one size and colour. Their places are in the mark's units, with y down."""

    glyphs: tuple[Glyph, ...]
    size: float
    color: Paint

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.glyphs, self.size, self.color))

    def bounds(self) -> Area:
        return self._bounds

    @cached_property
    def _bounds(self) -> Area:
        inks = (Affine.moving(one.x, one.y, self.size).bounds(_ink(one.font, one.id)) for one in self.glyphs)
        return Area.around(inks)

    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        clip = canvas.getDeviceClipBounds()
        mask = coverage(self.glyphs, self.size, (clip.right(), clip.bottom()), matrix[:4], matrix[4:])
        for glyph in (one for one in self.glyphs if one.font.is_colored(one.id)):
            self._paint_picture(canvas, glyph, min(self.size * matrix.scale, _LARGEST_EMOJI))
        canvas.resetMatrix()
        stencil = skia.Image.fromarray(mask, skia.kAlpha_8_ColorType, skia.kPremul_AlphaType, copy=False)
        canvas.drawImage(stencil, 0, 0, paint=native_paint(self.color, matrix))

    def _paint_picture(self, canvas: skia.Canvas, glyph: Glyph, pixels: float) -> None:
        if found := color_glyph(glyph.font, glyph.id, pixels):
            (picture, left, bottom), unit = found, self.size / pixels
            area = Area.of(picture.size, (left, -bottom - picture.height))
            image = native_image(np.asarray(picture)[::-1], opaque=False)
            canvas.drawImageRect(image, Affine.moving(glyph.x, glyph.y, unit).bounds(area).native, BILINEAR)

    def outlines(self) -> tuple[Route, ...]:
        return tuple(
            Route(contour * (self.size, -self.size) + (glyph.x, glyph.y), closed=True)
            for glyph in self.glyphs
            for contour in _contours(glyph.font, glyph.id)
        )


def colored(glyphs: Iterable[Glyph], size: float, paints: Sequence[Paint | None]) -> tuple[Glyphs, ...]:
    """Gives a mark for each run of glyphs whose spans have one paint."""
    runs = groupby(glyphs, lambda glyph: paints[glyph.span])
    return tuple(Glyphs(tuple(run), size, paint) for paint, run in runs if paint)


@lru_cache(8192)
def _ink(font: Font, glyph: int) -> Area:
    """Gives the bounds of a glyph in ems. The margin is for a colour glyph's rounding."""
    if not glyph or not (extents := font.native.get_glyph_extents(glyph)) or not extents.width:
        return NOTHING
    left, top, width, height = (side / font.units for side in extents)
    return Area(min(left, left + width), -top, max(left, left + width), -top - height).padded(0.02)


@lru_cache(512)
def _contours(font: Font, glyph: int) -> tuple[np.ndarray, ...]:
    """A variable font builds its letters of strokes that overlap, so those are joined."""
    return tuple(joined(list(glyph_outline(font, glyph, Pen(1e-3))))) if glyph else ()
