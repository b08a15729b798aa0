"""Joins the strokes of a variable font's glyph, which overlap so that they can be interpolated.

HarfBuzz adds up coverage, so it would count an edge twice where two strokes share it. Its bindings rasterise only
glyphs of fonts, so the joined outline is put in a font of its own.
"""

from __future__ import annotations

import struct
from functools import lru_cache

import numpy as np
import uharfbuzz

from vfxrender.arrays import Floats
from vfxrender.assets.text.fonts import Font
from vfxrender.assets.text.outlines import glyph_outline, joined
from vfxrender.geometry.contours import Pen

UNITS = 8192  # to the em, in the fonts that are made here
_TOLERANCE = 2e-4  # ems
_LEAST_OVERLAP = 2e-4  # square ems


@lru_cache(4096)
def without_overlaps(font: Font, glyph: int) -> uharfbuzz.Font | None:
    """Gives a font whose glyph 0 has the same shape, or None if the glyph needs none."""
    if not font.native.face.has_var_data:
        return None
    contours = list(glyph_outline(font, glyph, Pen(_TOLERANCE)))
    rings = joined(contours)
    overlap = abs(sum(map(_area, contours))) - abs(sum(map(_area, rings)))
    is_storable = 0 < sum(map(len, rings)) < 2**15 and max(np.abs(ring).max() for ring in rings) < 2
    return _font_of(rings) if overlap > _LEAST_OVERLAP and is_storable else None


def _area(ring: Floats) -> float:
    return float(ring[:, 0] @ np.roll(ring[:, 1], -1) - ring[:, 1] @ np.roll(ring[:, 0], -1)) / 2


def _font_of(rings: list[Floats]) -> uharfbuzz.Font:
    """Writes the TrueType tables that an outline needs. Its rings run clockwise there, as in other fonts."""
    points = np.rint(np.concatenate([ring[::-1] for ring in rings]) * UNITS).astype(int)
    ends, steps = np.cumsum([len(ring) for ring in rings]) - 1, np.diff(points, axis=0, prepend=0)
    header = struct.pack(f">5h{len(rings) + 1}H", len(rings), *points.min(axis=0), *points.max(axis=0), *ends, 0)
    outline = header + b"\1" * len(points) + steps.T.astype(">i2").tobytes()  # every point is on the curve
    tables = {
        "glyf": outline,
        "loca": struct.pack(">2I", 0, len(outline)),
        "head": struct.pack(">I8xI2xH30xH2x", 0x10000, 0x5F0F3CF5, UNITS, 1),
        "maxp": struct.pack(">IH", 0x5000, 1),
        "hhea": struct.pack(">I30xH", 0x10000, 1),
        "hmtx": struct.pack(">Hh", 0, points[:, 0].min()),
    }
    return uharfbuzz.Font(uharfbuzz.Face.create_for_tables(lambda face, tag, _: tables.get(tag), None))
