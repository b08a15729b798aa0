"""Breaks text into lines and sets them. Layers, captions, subtitles and text meshes are all laid out by this.

A unit is one em. Each line starts at x = 0 on its own baseline, and whoever shows the lines aligns and stacks them.
"""

from __future__ import annotations

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from vfxrender.assets.text.fonts import FontStack
from vfxrender.assets.text.shaping import Clusters, Glyph, bidi_levels, shape

ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
_MOST_BALANCED = 6  # lines; a longer paragraph is body text, whose lines should be full
_SLACK = 1e-6
_WORD = re.compile(r"[\S\xa0\u202f]+")  # a no-break space holds a word together
_NEWLINE = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
# Thai, Lao, Myanmar and Khmer have no spaces, and finding their words would take a dictionary.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")


class StyledText(NamedTuple):
    """This is a text with all that decides its shapes and their order."""

    spans: tuple[tuple[str, FontStack], ...]
    tracking: float = 0.0
    tabular: bool = False  # whether all digits have one width
    ligatures: bool = True

    @property
    def plain(self) -> str:
        return "".join(text for text, _ in self.spans)


class TextLine(NamedTuple):
    """This is one line that has been set. A glyph's `source` is its index in the whole text."""

    glyphs: tuple[Glyph, ...]
    width: float
    characters: range


@lru_cache(512)
def set_lines(
    text: StyledText, width: float = math.inf, *, balanced: bool = False, keeps_spaces: bool = False
) -> tuple[TextLine, ...]:
    """Wraps the text at `width` by the Unicode rules (UAX #14). A word is never broken, so a line may be wider.

    `balanced` evens out the lines of a short paragraph. Spaces at a paragraph's end count only with `keeps_spaces`.
    """
    lines = []
    for paragraph in _paragraphs(text):
        stretches = paragraph.broken(width, balanced)
        lines += [paragraph.line(one, keeps_spaces and one is stretches[-1]) for one in stretches]
    return tuple(lines)


def narrowest(text: StyledText) -> float:
    """Gives the width of the widest stretch that cannot be broken."""
    return max((paragraph.narrowest for paragraph in _paragraphs(text)), default=0.0)


def fitting_size(
    text: StyledText, size: float, width: float, fits: Callable[[float, int], bool], least: float
) -> float:
    """Gives the largest size from `least` to `size` at which no line is wider than `width` and `fits(size, lines)`."""

    def is_possible(size: float) -> bool:
        return fits(size, sum(len(paragraph.broken(width / size, False)) for paragraph in _paragraphs(text)))

    low, high = min(least, size), min(size, width / max(narrowest(text), _SLACK))
    if high <= low or is_possible(high):
        return max(high, low)
    while high - low > 0.002 * high:
        low, high = (middle, high) if is_possible(middle := (low + high) / 2) else (low, middle)
    return low


def units_of(text: str, lines: tuple[TextLine, ...], by: str) -> list[list[tuple[int, Glyph]]]:
    """Groups the glyphs into "letters", "words" or "lines", in reading order, each with its line's number.

    Spaces belong to none.
    """
    words = [word.start() for word in _WORD.finditer(text)]
    units: dict[tuple[int, int], list[tuple[int, Glyph]]] = {}
    for row, line in enumerate(lines):
        for glyph in (one for one in line.glyphs if not text[one.source].isspace()):
            within = {"letters": glyph.source, "words": bisect_right(words, glyph.source), "lines": row}[by]
            units.setdefault((within, row if by == "lines" else 0), []).append((row, glyph))
    return [units[place] for place in sorted(units)]


class _Paragraph:
    """This is the text between two line feeds. Its indices count from its own first character."""

    def __init__(self, whole: StyledText, start: int, end: int) -> None:
        self._whole, self._start, self._text = whole, start, whole.plain[start:end]
        self._span_ends = list(accumulate(len(text) for text, _ in whole.spans))
        self._clusters: Clusters = [
            cluster
            for (text, fonts), stop in zip(whole.spans, self._span_ends, strict=True)
            for cluster in fonts.clusters(text[max(start - stop + len(text), 0) : max(end - stop + len(text), 0)])
        ]
        self._edges = [0, *accumulate(len(cluster) for cluster, _ in self._clusters)]
        self._levels = bidi_levels(self._text)

    def line(self, stretch: range, keeps_spaces: bool) -> TextLine:
        first, last = stretch.start, stretch.stop if keeps_spaces else self._trimmed(stretch.start, stretch.stop)
        clusters, whole = self._clusters[bisect_left(self._edges, first) : bisect_left(self._edges, last)], self._whole
        options = {"tabular": whole.tabular, "ligatures": whole.ligatures}
        glyphs, width = shape(clusters, self._levels[first:last], tracking=whole.tracking, **options)
        shift = self._start + first
        placed = (
            g._replace(source=g.source + shift, span=bisect_right(self._span_ends, g.source + shift)) for g in glyphs
        )
        return TextLine(tuple(placed), width, range(shift, self._start + stretch.stop))

    def broken(self, width: float, balanced: bool) -> list[range]:
        """Balanced lines are those of the least width that needs no more of them."""
        if math.isinf(width):
            return [range(len(self._text))]
        lines = self._filled(width)
        if balanced and 1 < len(lines) <= _MOST_BALANCED:
            low, high = width / len(lines) / 2, width
            while high - low > 0.05:
                tried = self._filled(middle := (low + high) / 2)
                low, high, lines = (low, middle, tried) if len(tried) <= len(lines) else (middle, high, lines)
        return lines

    @cached_property
    def narrowest(self) -> float:
        return max((self._width(start, end) for start, end in pairwise([0, *self._breaks])), default=0.0)

    def _filled(self, width: float) -> list[range]:
        lines = [range(0)]
        for end in self._breaks:
            last = lines[-1]
            if last and self._width(last.start, end) > width + _SLACK:
                lines.append(range(last.stop, end))
            else:
                lines[-1] = range(last.start, end)
        return lines

    @cached_property
    def _breaks(self) -> list[int]:
        """Gives the indices before which a line may end, and the paragraph's end."""
        from unicode_segmentation_rs import line_break_units

        allowed = set(accumulate(map(len, line_break_units(self._text))))
        return [
            edge
            for edge in self._edges[1:]
            if edge in allowed or (_UNSPACED.match(self._text, edge) and _UNSPACED.match(self._text, edge - 1))
        ]

    @cached_property
    def _offsets(self) -> list[float]:
        """Gives the width of the text before each index, as it is when the paragraph is one line."""
        advances, tracked = [0.0] * len(self._text), set[int]()
        for glyph in self.line(range(len(self._text)), True).glyphs:
            advances[glyph.source - self._start] += glyph.advance + self._whole.tracking * (glyph.source not in tracked)
            tracked.add(glyph.source)
        return [0.0, *accumulate(advances)]

    def _width(self, start: int, end: int) -> float:
        return self._offsets[self._trimmed(start, end)] - self._offsets[start] - self._whole.tracking

    def _trimmed(self, start: int, end: int) -> int:
        while end > start and self._text[end - 1] in " \u3000":
            end -= 1
        return end


@lru_cache(512)
def _paragraphs(text: StyledText) -> tuple[_Paragraph, ...]:
    return tuple(_Paragraph(text, start, end) for start, end in _between_line_feeds(text.plain))


def _between_line_feeds(text: str) -> Iterator[tuple[int, int]]:
    """A line feed at the very end, as YAML's block scalars have, begins no further line."""
    start = 0
    for found in _NEWLINE.finditer(text):
        yield start, found.start()
        start = found.end()
    if start < len(text):
        yield start, len(text)
