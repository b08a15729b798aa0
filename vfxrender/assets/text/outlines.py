"""Gives the outlines of glyphs as polygons."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from fontTools.pens.recordingPen import RecordingPen

from vfxrender.arrays import Floats
from vfxrender.assets.text.fonts import Font
from vfxrender.geometry.contours import Pen


def glyph_outline(font: Font, glyph: int, pen: Pen) -> Iterator[Floats]:
    """Gives a glyph's contours in ems, with y up."""
    # HarfBuzz swallows what its callbacks raise, so they only record, and the pen draws afterward.
    recording = RecordingPen()
    font.native.draw_glyph_with_pen(glyph, recording)
    methods: dict[str, Callable[..., None]] = {
        "moveTo": pen.move,
        "lineTo": pen.line,
        "qCurveTo": pen.quadratic,
        "curveTo": pen.cubic,
        "closePath": pen.close,
    }
    for name, points in recording.value:
        methods[name](*((x / font.units, y / font.units) for x, y in points))
    return (contour for contour, _ in pen.taken())


def joined(contours: Sequence[Floats]) -> list[Floats]:
    """Gives the rings round what the contours fill. Outer ones run counter-clockwise."""
    from vfxrender.geometry.regions import GRID, Canvas

    return [np.array(ring) / GRID for ring in Canvas().filled(contours)] if contours else []
