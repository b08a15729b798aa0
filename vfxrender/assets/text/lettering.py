"""Text set in a font, as flat patches. A unit is one em."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from typing import Any

import uharfbuzz
from fontTools.pens.recordingPen import RecordingPen

from vfxrender.arrays import Floats
from vfxrender.assets.text.fonts import missing_characters, named_characters, shaper
from vfxrender.errors import InputError
from vfxrender.geometry.contours import Pen
from vfxrender.geometry.regions import Canvas, Patch

_TOLERANCE = 4e-4  # of an em: a third of a pixel when one letter fills a 1080p picture
_SHORT_TEXT = 500  # characters; the letters of a longer text are smaller in the picture, and get coarser curves
_ANCHORS = {"left": 0.0, "center": 0.5, "right": 1.0}


def lettering(
    text: str, font_file: bytes | None, align: str, spacing: float, warn: Callable[[str], None]
) -> list[Patch]:
    """`spacing` is from one baseline to the next."""
    if missing := missing_characters(font_file, text):
        whose = "its font" if font_file else "the default font"
        raise InputError(f"{whose} has no {named_characters(missing)}; give a font that does")
    font = shaper(font_file)
    em = font.face.upem
    pen, canvas = Pen(_TOLERANCE * max(1, len(text) / _SHORT_TEXT) * em), Canvas()
    for row, line in enumerate(text.expandtabs(4).splitlines()):
        directions = {unicodedata.bidirectional(letter) for letter in line}
        if directions & {"R", "AL"} and directions & {"L", "EN", "AN"}:
            warn("a line that mixes right-to-left letters with others or with digits is set in one direction")
        glyphs, width = _shaped(line, font)
        for glyph, x, y in glyphs:
            origin = x - _ANCHORS[align] * width, y - row * spacing * em
            canvas.paint(canvas.filled([(contour + origin) / em for contour in _outline(font, glyph, pen)]))
    return canvas.patches


def _shaped(line: str, font: Any) -> tuple[list[tuple[int, float, float]], float]:
    """Each glyph with its place, after kerning, ligatures and the rules of the script; and the line's width."""
    buffer = uharfbuzz.Buffer()
    buffer.add_str(line)
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer)
    glyphs, x = [], 0
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        if info.codepoint:  # glyph 0 is the box for a missing character, which here can only be a blank one
            glyphs.append((info.codepoint, x + position.x_offset, position.y_offset))
        x += position.x_advance
    return glyphs, x


def _outline(font: Any, glyph: int, pen: Pen) -> list[Floats]:
    # HarfBuzz swallows what its callbacks raise, so they only record, and the pen draws afterward.
    recording = RecordingPen()
    font.draw_glyph_with_pen(glyph, recording)
    methods: dict[str, Callable[..., None]] = {
        "moveTo": pen.move,
        "lineTo": pen.line,
        "qCurveTo": pen.quadratic,
        "curveTo": pen.cubic,
        "closePath": pen.close,
    }
    for name, points in recording.value:
        methods[name](*points)
    return [contour for contour, _ in pen.taken()]
