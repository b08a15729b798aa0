"""Lays out a caption: wraps its text into lines, on a plate with margins. Lengths are in pixels."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from vfxrender.assets.text.fonts import FontStack
from vfxrender.assets.text.shaping import Glyph, bidi_levels, shape

# In ems: the plate's margins, the distance between baselines, and the first baseline below the top margin.
_SIDE, _ABOVE, _LEADING, _ASCENT = 0.62, 0.3, 1.28, 0.99
_WORD = re.compile("[^ ]+")
_LONGEST_WORD = 24  # characters; a longer one is more like an address or a sentence, which may break anywhere


class Label(NamedTuple):
    """A label is a caption's text with all that decides its shape."""

    text: str
    fonts: FontStack
    size: float  # of an em
    widest: float  # that the plate may be
    align: float = 0.5  # 0 keeps the lines to the left, and 1 to the right
    tabular: bool = False  # whether all digits have one width

    def extent(self) -> tuple[int, int]:
        """Gives the plate's width and height."""
        widths = [width for paragraph in self._paragraphs() for _, width in self._wrapped(paragraph)]
        side, above, leading = self._margins()
        return round(max(widths, default=0) * self.size) + 2 * side + 1, leading * len(widths) + 2 * above + 1

    def word_width(self) -> float:
        """Gives the width that the plate needs so that no ordinary word is broken."""
        words = (word for word in self.text.split() if len(word) <= _LONGEST_WORD and not _is_ideographic(word))
        return max(map(self._width, words), default=0) * self.size + 2 * self._margins()[0] + 1

    def glyphs(self) -> Iterator[Glyph]:
        """Gives the glyphs, placed from the plate's bottom left. Each line starts on a whole pixel."""
        (width, height), (side, above, leading) = self.extent(), self._margins()
        baseline = height - above - round(_ASCENT * self.size)
        for paragraph in self._paragraphs():
            levels = bidi_levels(paragraph)
            for span, _ in self._wrapped(paragraph):
                line = shape(paragraph[span], self.fonts, levels[span], tabular=self.tabular)
                left = round(side + self.align * (width - 2 * side - line.width * self.size))
                for glyph in line.glyphs:
                    yield glyph._replace(x=left + glyph.x * self.size, y=baseline + glyph.y * self.size)
                baseline -= leading

    def _margins(self) -> tuple[int, int, int]:
        return round(_SIDE * self.size), round(_ABOVE * self.size), round(_LEADING * self.size) or 1

    def _paragraphs(self) -> list[str]:
        return self.text.strip("\n").replace("\t", " ").splitlines()

    def _width(self, text: str) -> float:
        return _width(text, self.fonts, self.tabular)

    def _wrapped(self, paragraph: str) -> list[tuple[slice, float]]:
        """Gives each line of the paragraph, with its width in ems."""
        room = (self.widest - 2 * self._margins()[0]) / self.size
        lines = [(slice(0, 0), 0.0)]
        for start, end in self._unbreakable(paragraph, room):
            (span, width), own = lines[-1], self._width(paragraph[start:end])
            longer = width + (start - span.stop) * self._width(" ") + own
            if not span.stop:
                lines[-1] = slice(start, end), own
            elif longer > room:
                lines.append((slice(start, end), own))
            else:
                lines[-1] = slice(span.start, end), longer
        return lines

    def _unbreakable(self, paragraph: str, room: float) -> Iterator[tuple[int, int]]:
        """A word that no line can hold, as in a script without spaces, breaks between its letters."""
        for word in _WORD.finditer(paragraph):
            if self._width(word[0]) <= room:
                yield word.span()
            else:
                lengths = (len(cluster) for cluster, _ in self.fonts.clusters(word[0]))
                yield from pairwise(accumulate(lengths, initial=word.start()))


@lru_cache(4096)
def _width(text: str, fonts: FontStack, tabular: bool) -> float:
    return shape(text, fonts, tabular=tabular).width


def _is_ideographic(word: str) -> bool:
    return all(unicodedata.east_asian_width(letter) in "WF" for letter in word)
