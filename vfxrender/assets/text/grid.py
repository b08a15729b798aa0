"""Sets text on a grid of equal cells, as a terminal or a code editor does. (0, 0) is the first cell's top left."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from vfxrender.assets.text.fonts import Family, Font, FontStack, Style, font_stack
from vfxrender.assets.text.shaping import Glyph, shape
from vfxrender.frozen import frozen_with_eq

EM = 20.0
"""This is the font's size, in the units of a grid."""
_LINE = 1.32  # ems
_BASELINE = 1.0  # ems from the top of a cell, which about centres the capitals
_BOLD = 700
DRAWN = frozenset(map(chr, (*range(0x2500, 0x25A0), *range(0x2800, 0x2900), *range(0xE0B0, 0xE0B8))))
"""Box drawing, blocks, Braille and Powerline's separators are drawn to fit the cell, and come from no font."""

Rgb = tuple[int, int, int]
Box = tuple[float, float, float, float]
"""These are the left, the top, the right and the bottom."""


class Run(NamedTuple):
    """A run is neighbouring cells of one style. Each cell is a grapheme cluster, or empty after a wide one."""

    column: int
    cells: tuple[str, ...]
    color: Rgb
    background: Rgb | None = None
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strike: bool = False


Row = tuple[Run, ...]


@frozen_with_eq
class Grid:
    """A grid takes the width of its cells from its font. What that lacks comes from the bundled ones."""

    fonts: tuple[Family, ...] = ()

    def stack(self, bold: bool = False, italic: bool = False) -> FontStack:
        return font_stack((*self.fonts, "mono"), Style(_BOLD if bold else None, italic), color=True)

    @property
    def cell(self) -> tuple[float, float]:
        return _cell_width(self.stack()), _LINE * EM

    @property
    def baseline(self) -> float:
        return _BASELINE * EM

    def box(self, column: float, row: float, columns: float, rows: float = 1) -> Box:
        width, height = self.cell
        return column * width, row * height, (column + columns) * width, (row + rows) * height

    def glyphs(self, run: Run) -> dict[float, list[Glyph]]:
        """Places a run's glyphs in the first row, by their size, since one that is too wide for its cells shrinks."""
        stack, (width, _) = self.stack(run.bold, run.italic), self.cell
        by_size: dict[float, list[Glyph]] = {}
        for index, cluster in enumerate(run.cells):
            if cluster.strip() and cluster not in DRAWN:
                room = width * (1 + (run.cells[index + 1 : index + 2] == ("",)))
                size, glyphs = _fitted(stack, cluster, room)
                left = (run.column + index) * width
                by_size.setdefault(size, []).extend(Glyph(font, id, left + x, y, index) for font, id, x, y in glyphs)
        return by_size


@lru_cache(16)
def _cell_width(stack: FontStack) -> float:
    return round(EM * min(max(shape(stack.clusters("0")).width, 0.3), 1), 6)


@lru_cache(8192)
def _fitted(stack: FontStack, cluster: str, room: float) -> tuple[float, tuple[tuple[Font, int, float, float], ...]]:
    """Centres a cluster in its cells. One that no font has is shown as a hollow box."""
    # A symbol in one cell is text, which takes the cell's colour, even if an emoji font has it too.
    font = stack.font_for(cluster + ("\N{VARIATION SELECTOR-16}" if room > EM else "\N{VARIATION SELECTOR-15}"))
    parts = [(cluster, font)] if font else stack.clusters("\N{WHITE SQUARE}" if stack.missing(cluster) else cluster)
    line = shape(parts)
    # A symbol may reach a little into its neighbours, as it does in a terminal.
    size = min(EM, 1.2 * room / line.width, (EM + room) / 2 / line.width if room > EM else EM) if line.width else EM
    left, baseline = (room - line.width * size) / 2, _BASELINE * EM - 0.36 * (EM - size)
    return size, tuple((one.font, one.id, left + one.x * size, baseline - one.y * size) for one in line.glyphs)


def width_of(cluster: str) -> int:
    """Gives how many cells a grapheme cluster takes: 0, 1 or 2."""
    if unicodedata.category(cluster[0]) in ("Mn", "Me", "Cf") and cluster != "\N{SOFT HYPHEN}":
        return 0
    is_flag = len(cluster) > 1 and "\U0001f1e6" <= cluster[0] <= "\U0001f1ff"
    is_emoji = "\N{VARIATION SELECTOR-16}" in cluster or "\U0001fa70" <= cluster[0] <= "\U0001faff"
    is_wide = unicodedata.east_asian_width(cluster[0]) in "WF" and unicodedata.category(cluster[0]) != "Cn"
    has_vowel_sign = any(unicodedata.category(letter) == "Mc" for letter in cluster[1:])
    return 2 if is_flag or is_emoji or is_wide or has_vowel_sign else 1


def cells_of(text: str) -> tuple[str, ...]:
    """Cuts one line of text, without tabs or control characters, into cells."""
    if text.isascii():
        return tuple(text)
    from unicode_segmentation_rs import graphemes

    return tuple(cell for cluster in graphemes(text, True) for cell in (cluster, "")[: width_of(cluster)])


def row_cells(row: Row) -> list[str]:
    """Gives every cell up to the end of the last run."""
    cells: list[str] = []
    for run in row:
        cells += [*" " * (run.column - len(cells)), *run.cells]
    return cells


class Stretch(NamedTuple):
    """These are neighbouring cells of one row."""

    column: int
    row: int
    columns: int


def found(rows: Sequence[Row], text: str, wraps_at: int | None = None) -> list[list[Stretch]]:
    """Finds a text wherever it stands. A match may go on in the next row from one that has `wraps_at` cells."""
    letters: list[str] = []
    places: list[Stretch | None] = []
    for number, cells in enumerate(map(row_cells, rows)):
        cells += " " * ((wraps_at or 0) - len(cells))
        for column, cell in enumerate(cells):
            letters.append(cell := unicodedata.normalize("NFC", cell))
            places += [Stretch(column, number, 1 + (cells[column + 1 : column + 2] == [""]))] * len(cell)
        if wraps_at is None:
            letters.append("\n")
            places.append(None)
    whole, text, matches, end = "".join(letters), unicodedata.normalize("NFC", text), [], 0
    while text and (start := whole.find(text, end)) >= 0:
        matches.append(_joined(filter(None, places[start : (end := start + len(text))])))
    return matches


def _joined(cells: Iterable[Stretch]) -> list[Stretch]:
    rows: dict[int, Stretch] = {}
    for cell in cells:
        first = rows.get(cell.row, cell).column
        rows[cell.row] = Stretch(first, cell.row, cell.column + cell.columns - first)
    return list(rows.values())


def mixed(one: Rgb, other: Rgb, share: float) -> Rgb:
    """Gives the colour that lies a `share` of the way from one to the other, in sRGB codes."""
    red, green, blue = (round(first + (second - first) * share) for first, second in zip(one, other, strict=True))
    return red, green, blue
