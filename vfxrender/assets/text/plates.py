"""Lays out a caption: its lines, on a plate with margins. Lengths are in pixels, from the plate's top left."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from vfxrender.assets.text.layout import StyledText, TextLine, narrowest, set_lines
from vfxrender.assets.text.shaping import Glyph

# In ems: the plate's margins, the distance between baselines, and the first baseline below the top margin.
_SIDE, _ABOVE, _LEADING, _ASCENT = 0.62, 0.3, 1.28, 0.99


class Plate(NamedTuple):
    """A plate is a caption's text with all that decides its shape."""

    text: StyledText
    size: float  # of an em
    widest: float  # that the plate may be
    align: float = 0.5  # 0 keeps the lines to the left, and 1 to the right

    def extent(self) -> tuple[int, int]:
        """Gives the plate's width and height."""
        widths, (side, above, leading) = [line.width for line in self._lines()], self._margins()
        return round(max(widths, default=0) * self.size) + 2 * side + 1, leading * len(widths) + 2 * above + 1

    def word_width(self) -> float:
        """Gives the width that the plate needs for its longest word."""
        return narrowest(self.text) * self.size + 2 * self._margins()[0] + 1

    def glyphs(self) -> Iterator[Glyph]:
        """Gives the glyphs in their places. Each line starts on a whole pixel."""
        width, (side, above, leading) = self.extent()[0], self._margins()
        for row, line in enumerate(self._lines()):
            left = round(side + self.align * (width - 2 * side - line.width * self.size))
            baseline = above + round(_ASCENT * self.size) + row * leading
            for glyph in line.glyphs:
                yield glyph._replace(x=left + glyph.x * self.size, y=baseline - glyph.y * self.size)

    def _margins(self) -> tuple[int, int, int]:
        return round(_SIDE * self.size), round(_ABOVE * self.size), round(_LEADING * self.size) or 1

    def _lines(self) -> tuple[TextLine, ...]:
        return set_lines(self.text, (self.widest - 2 * self._margins()[0]) / self.size)
