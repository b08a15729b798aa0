"""Paints rows of cells: their backgrounds and blocks, their box drawing and lines, and their glyphs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import skia

from vfxrender.assets.text.grid import DRAWN, Grid, Rgb, Row, Run, mixed
from vfxrender.assets.text.shaping import Glyph
from vfxrender.caching import may_reuse
from vfxrender.compose.flat.box_drawing import HEIGHT, WIDTH, Rect, block, figure, is_block
from vfxrender.compose.flat.glyphs import Glyphs
from vfxrender.compose.flat.marks import Group, Mark, Node, Rgba, code, native_paint
from vfxrender.compose.flat.plane import Affine, Area

_UNDERLINE, _STRIKE = (77, 82), (47, 52)  # the top and the bottom of each, in a cell of `HEIGHT`


class Piece(NamedTuple):
    """A piece is a rectangle of a row, or the path of a `figure` in the cell that the rectangle gives."""

    rect: Rect
    color: Rgba
    character: str = ""


@dataclass(frozen=True)
class Mosaic(Mark):
    """These are the pieces of neighbouring rows. Those of one colour are joined, so that no seam shows between them."""

    rows: tuple[tuple[Piece, ...], ...]
    is_tiling: bool  # no pieces overlap, so what they cover of a pixel is added up, which hides seams between colours

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.rows)

    @cached_property
    def _bounds(self) -> Area:
        lefts, _, rights, _ = zip(*(piece.rect for row in self.rows for piece in row), strict=True)
        return Area(min(lefts), 0, max(rights), HEIGHT * len(self.rows)).padded(0 if self.is_tiling else 4)

    def bounds(self) -> Area:
        return self._bounds

    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        rects: dict[Rgba, list[skia.IRect]] = defaultdict(list)
        paths: dict[Rgba, skia.Path] = defaultdict(skia.Path)
        for number, row in enumerate(self.rows):
            for (left, top, right, bottom), color, character in row:
                if character:
                    paths[color].addPath(figure(character).path, left, number * HEIGHT)
                else:
                    rects[color].append(skia.IRect(left, top + number * HEIGHT, right, bottom + number * HEIGHT))
        mode = skia.BlendMode.kPlus if self.is_tiling else skia.BlendMode.kSrcOver
        for color, some in rects.items():
            (region := skia.Region()).setRects(some)
            region.getBoundaryPath(outline := skia.Path())
            canvas.drawPath(outline, native_paint(color, BlendMode=mode))
        for color, path in paths.items():
            canvas.drawPath(path, native_paint(color))


class _RowArt(NamedTuple):
    fills: tuple[Piece, ...]
    lines: tuple[Piece, ...]
    glyphs: tuple[Glyphs, ...]


class CellPainter:
    """Turns rows into marks, in the grid's units. It keeps those of the last rows, since most stay or only scroll."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._kept: dict[Row, _RowArt] = {}

    def nodes(self, rows: Sequence[Row]) -> tuple[Node, ...]:
        earlier = self._kept if may_reuse() else {}
        self._kept = {row: earlier.get(row) or _row_art(self._grid, row) for row in dict.fromkeys(rows)}
        arts, height = [self._kept[row] for row in rows], self._grid.cell[1]
        return (
            *self._mosaics((art.fills for art in arts), is_tiling=True),
            *self._mosaics((art.lines for art in arts), is_tiling=False),
            *(Group(art.glyphs, Affine.moving(0, number * height)) for number, art in enumerate(arts) if art.glyphs),
        )

    def _mosaics(self, rows: Iterable[tuple[Piece, ...]], *, is_tiling: bool) -> Iterator[Node]:
        width, height = self._grid.cell
        for has_pieces, band in groupby(enumerate(rows), lambda row: bool(row[1])):
            numbers, pieces = zip(*band, strict=True)
            if has_pieces:
                matrix = Affine(width / WIDTH, 0, 0, height / HEIGHT, 0, numbers[0] * height)
                yield Group((Mosaic(pieces, is_tiling),), matrix)


def run_marks(grid: Grid, run: Run) -> tuple[Node, ...]:
    """Paints one run, in the first row."""
    return CellPainter(grid).nodes([(run,)])


def _row_art(grid: Grid, row: Row) -> _RowArt:
    glyphs: dict[tuple[float, Rgb], list[Glyph]] = defaultdict(list)
    for run in row:
        for size, some in grid.glyphs(run).items():
            glyphs[size, run.color] += some
    return _RowArt(
        _joined(piece for run in row for piece in _fills(run)),
        _joined(piece for run in row for piece in _lines(run)),
        tuple(Glyphs(tuple(some), size, (*color, 255)) for (size, color), some in glyphs.items()),
    )


def _fills(run: Run) -> Iterator[Piece]:
    for column, cell in enumerate(run.cells, run.column):
        if is_block(cell):
            for rect, share in block(cell):
                if run.background:
                    yield Piece(_in_column(rect, column), (*mixed(run.background, run.color, share), 255))
                elif share:
                    yield Piece(_in_column(rect, column), (*run.color, code(share)))
        elif run.background:
            yield Piece((column * WIDTH, 0, (column + 1) * WIDTH, HEIGHT), (*run.background, 255))


def _lines(run: Run) -> Iterator[Piece]:
    color = (*run.color, 255)
    for column, cell in enumerate(run.cells, run.column):
        if cell in DRAWN and not is_block(cell):
            rects, path = figure(cell)
            yield from (Piece(_in_column(rect, column), color) for rect in rects)
            if path is not None:
                yield Piece(_in_column((0, 0, WIDTH, HEIGHT), column), color, cell)
    for top, bottom in [_UNDERLINE] * run.underline + [_STRIKE] * run.strike:
        yield Piece((run.column * WIDTH, top, (run.column + len(run.cells)) * WIDTH, bottom), color)


def _in_column(rect: Rect, column: int) -> Rect:
    return rect[0] + column * WIDTH, rect[1], rect[2] + column * WIDTH, rect[3]


def _joined(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """Makes one rectangle of those that continue one another."""
    joined: list[Piece] = []
    for piece in pieces:
        left, top, right, bottom = piece.rect
        last = joined[-1] if joined and not piece.character else None
        if last and last[1:] == piece[1:] and last.rect[1:] == (top, left, bottom):
            joined[-1] = Piece((last.rect[0], top, right, bottom), piece.color)
        else:
            joined.append(piece)
    return tuple(joined)
