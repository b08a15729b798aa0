"""Turns a line of characters into placed glyphs, by bidirectional ordering, font fallback and HarfBuzz's shaping.

A unit is one em, and a line starts at x = 0 on its baseline.
"""

from __future__ import annotations

import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from vfxrender.assets.text.fonts import Font

FIGURE_SPACE = "\N{FIGURE SPACE}"
_FIGURES = frozenset(string.digits + FIGURE_SPACE)
_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI"}  # without these bidi classes, a line is in its written order
_TABULAR = {"tnum": True, "kern": False, "liga": False, "calt": False}
_NO_LIGATURES = {"liga": False, "clig": False}
_JOINED_SCRIPTS = ("Arab", "Syrc", "Mong", "Nkoo")
_CONTEXT = 5  # characters on either side of a run that HarfBuzz looks at, to join letters across fonts


class Glyph(NamedTuple):
    """This is a glyph of a font, with the place of its origin."""

    font: Font
    id: int  # 0 is blank
    x: float
    y: float
    source: int  # the index in the line of the first character that it stands for
    cell: float | None = None  # for a tabular figure, where its cell begins
    advance: float = 0.0
    span: int = 0  # which of a text's spans it belongs to


Clusters = Sequence[tuple[str, Font]]
"""These are the grapheme clusters of a text, each with its font, as `FontStack.clusters` gives them."""


class Line(NamedTuple):
    """A line is glyphs from left to right, with the distance that they advance."""

    glyphs: list[Glyph]
    width: float


class _Run(NamedTuple):
    """A run is a stretch of a line that is shaped in one go."""

    start: int
    end: int
    font: Font
    level: int
    is_tabular: bool
    is_joined: bool = False  # tracking would tear its letters apart


def shape(
    clusters: Clusters,
    levels: Sequence[int] | None = None,
    *,
    tracking: float = 0.0,
    tabular: bool = False,
    ligatures: bool = True,
) -> Line:
    """Sets one line. If it is part of a wrapped paragraph, `levels` is its part of the paragraph's `bidi_levels`.

    With `tabular`, every digit of a font takes a cell of the same width, so that a changing number stands still.
    """
    text, x = "".join(cluster for cluster, _ in clusters), 0.0
    glyphs: list[Glyph] = []
    for run in _in_visual_order(list(_runs(clusters, levels or bidi_levels(text), tabular))):
        features = _TABULAR if run.is_tabular else {} if ligatures and not tracking else _NO_LIGATURES
        for glyph in _shaped(text, run, features):
            if glyphs and glyph.source != glyphs[-1].source and not run.is_joined:
                x += tracking
            if run.is_tabular:
                cell = figure_width(run.font)
                glyphs.append(glyph._replace(x=x + (cell - glyph.advance) / 2, cell=x, advance=cell))
            else:
                glyphs.append(glyph._replace(x=x + glyph.x))
            x += glyphs[-1].advance
    return Line(glyphs, x)


@lru_cache(16)
def figure_width(font: Font) -> float:
    """Gives the advance of the widest digit."""
    return max(glyph.advance for glyph in _shaped(string.digits, _Run(0, 10, font, 0, True), _TABULAR))


def bidi_levels(paragraph: str) -> list[int]:
    """Gives each character's embedding level by the Unicode Bidirectional Algorithm (UAX #9). Odd is right to left."""
    if _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, paragraph)):
        return [0] * len(paragraph)
    from bidi import get_display

    # The library gives levels only in its debugging report, and there one for each byte of UTF-8.
    report = str(get_display(paragraph, debug=True)).rpartition("levels: [")[2]
    by_byte = re.findall(r"Level\(\s*(\d+)", report)
    return [int(level) for level, byte in zip(by_byte, paragraph.encode(), strict=False) if byte & 0xC0 != 0x80]


def _runs(clusters: Clusters, levels: Sequence[int], tabular: bool) -> Iterator[_Run]:
    """Cuts the line wherever the font, the direction or the script changes."""
    kinds, start, script = [], 0, ""
    for cluster, font in clusters:
        script = _script(cluster[0]) or script
        kinds.append(((font, levels[start], tabular and cluster in _FIGURES), script, start, start + len(cluster)))
        start += len(cluster)
    first_script = next((script for _, script, _, _ in kinds if script), "")
    for ((font, level, is_tabular), script), group in groupby(kinds, lambda kind: (kind[0], kind[1] or first_script)):
        members = list(group)
        yield _Run(members[0][2], members[-1][3], font, level, is_tabular, script in _JOINED_SCRIPTS)


def _script(letter: str) -> str:
    """Gives the character's script, or nothing for one that takes its neighbours', such as a space or a digit."""
    if letter.isascii():
        return "Latn" if letter.isalpha() else ""
    from fontTools.unicodedata import script

    return "" if (found := script(letter)) in ("Zyyy", "Zinh", "Zzzz") else found


def _in_visual_order(runs: list[_Run]) -> list[_Run]:
    """Rule L2 of UAX #9: from the highest level down to 1, each stretch at that level or above is reversed."""
    for level in range(max((run.level for run in runs), default=0), 0, -1):
        runs = _reversed_from(level, runs)
    return runs


def _reversed_from(level: int, runs: list[_Run]) -> list[_Run]:
    stretches = groupby(runs, lambda run: run.level >= level)
    return [run for is_high, some in stretches for run in list(some)[:: -1 if is_high else 1]]


def _shaped(text: str, run: _Run, features: dict[str, bool]) -> Iterator[Glyph]:
    """Gives the run's glyphs from left to right, each with its offset as its place."""
    import uharfbuzz

    first, buffer, units = max(run.start - _CONTEXT, 0), uharfbuzz.Buffer(), run.font.units
    buffer.add_codepoints(list(map(ord, text[first : run.end + _CONTEXT])), run.start - first, run.end - run.start)
    buffer.direction = "rtl" if run.level % 2 else "ltr"
    buffer.guess_segment_properties()
    uharfbuzz.shape(run.font.native, buffer, features)
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        x, y = place.x_offset / units, place.y_offset / units
        yield Glyph(run.font, info.codepoint, x, y, first + info.cluster, advance=place.x_advance / units)
