"""Turns the tokens of code into marks: at rest, while they are typed or brought in, and while they change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, groupby

import numpy as np

from vfxrender.assets.code.changes import Change
from vfxrender.assets.code.listing import Listing, Token
from vfxrender.assets.text.grid import Grid, Row, Run, mixed
from vfxrender.compose.flat.cells import CellPainter
from vfxrender.compose.flat.marks import Group, Node, Shape
from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.compose.layers.entrances import Passing
from vfxrender.compose.layers.steps.covers import text_cover
from vfxrender.compose.layers.steps.motion import progress, settling
from vfxrender.scene.keys.layers.code import CodeContent

# These are the start and the length of each phase of a change, as shares of it.
_LEAVING, _GLIDING, _COMING = (0, 0.3), (0.05, 0.85), (0.5, 0.5)
_RETURN = 3  # the cells that could be typed in the time of a new row
_NUMBERS = 0.36  # of the way from the paper to the text's colour
_CARET = Area(0.05, 0.12, 0.24, 0.88)  # in a cell


def gliding(share: float) -> float:
    return settling(progress(share, *_GLIDING))


class CodePainter:
    """Each method paints only the `rows` that are in view."""

    def __init__(self, content: CodeContent) -> None:
        self._grid, self._gutter, self._theme = content.grid, content.gutter, content.inks
        self._cell = content.grid.cell

    def resting(self, listing: Listing, rows: range) -> Iterator[Node]:
        yield from self._numbers(self._numbered(listing, rows))
        yield from self._tokens(token for row in listing.by_row[max(rows.start, 0) : rows.stop] for token in row)

    def changing(self, old: Listing, new: Listing, change: Change, rows: range, share: float) -> Iterator[Node]:
        """What goes fades first, what stays glides and takes its new colour, and what is new fades in last."""
        left, glided, come = 1 - progress(share, *_LEAVING), gliding(share), progress(share, *_COMING)
        before, after = self._numbered(old, rows), self._numbered(new, rows)
        yield from self._numbers(before & after)
        for numbers, tokens, opacity in ((before - after, change.leaving, left), (after - before, change.coming, come)):
            marks = (*self._numbers(numbers), *self._tokens(token for token in tokens if token.row in rows))
            yield Group(marks, opacity=opacity * opacity * (3 - 2 * opacity))
        together: dict[tuple[float, float], list[Run]] = defaultdict(list)
        for one, other in change.staying:
            if rows.start - 1 < (row := one.row + (other.row - one.row) * glided) < rows.stop:
                run = (other if glided > 0.5 else one).run
                run = run._replace(column=other.run.column, color=mixed(one.run.color, other.run.color, glided))
                together[(one.run.column - other.run.column) * (1 - glided), row].append(run)
        yield from (self._placed(tuple(runs), self._gutter + x, row) for (x, row), runs in together.items())

    def passing(self, listing: Listing, rows: range, passing: Passing) -> Iterator[Node]:
        if passing.entrance.name == "type":
            yield from self._typed(listing, rows, passing)
            return
        written, numbers = sum(map(bool, listing.lines)), sorted(self._numbered(listing, rows))
        for line, done in enumerate(accumulate(map(bool, listing.lines))):
            top, bottom = listing.tops[line : line + 2]
            if top < rows.stop and bottom > rows.start:
                strut = Shape(Area(*self._grid.box(self._gutter, top, 1, bottom - top)), None)
                marks = *self._numbers(one for one in numbers if one[0] == top), *self._tokens(listing.lines[line])
                yield passing.apply(Group((strut, *marks)), max(done - 1, 0) * len(passing.shares) // written)

    def _typed(self, listing: Listing, rows: range, passing: Passing) -> Iterator[Node]:
        """Indentation takes no time, as in an editor."""
        position = caret_row(listing, passing)
        tokens = listing.by_row[row := min(int(position), listing.rows - 1)]
        first, last = (tokens[0].run.column, tokens[-1].end) if tokens else (0, 0)
        column = min(first + int((position - row) * (last - first + _RETURN)), last)
        yield from self.resting(listing, range(rows.start, min(row, rows.stop)))
        yield from self._numbers(self._numbered(listing, range(row, row + 1)))
        parts = (one.part(0, one.offset + column - one.run.column) for one in tokens)
        yield from self._tokens(part for part in parts if part.run.cells)
        caret = Affine(self._cell[0], 0, 0, self._cell[1]).bounds(_CARET.moved(self._gutter + column, row))
        yield Shape(caret, (*self._theme.faint(1), 255))

    def _numbered(self, listing: Listing, rows: range) -> set[tuple[int, int]]:
        """Gives each row that begins a line, with that line's number."""
        numbered = enumerate(listing.tops[:-1] if self._gutter else (), listing.first)
        return {(row, number) for number, row in numbered if row in rows}

    def _numbers(self, numbers: Iterable[tuple[int, int]]) -> Iterator[Node]:
        for row, number in sorted(numbers):
            run = Run(-len(str(number)), tuple(str(number)), self._theme.faint(_NUMBERS))
            yield self._placed((run,), self._gutter - 2, row)

    def _tokens(self, tokens: Iterable[Token]) -> Iterator[Node]:
        for row, some in groupby(tokens, lambda token: token.row):
            yield self._placed(tuple(token.run for token in some), self._gutter, row)

    def _placed(self, runs: Row, column: float, row: float) -> Node:
        return Group(_row_marks(self._grid, runs), Affine.moving(column * self._cell[0], row * self._cell[1]))


def caret_row(listing: Listing, passing: Passing) -> float:
    """Gives the row that an entrance has reached. The fraction is how much of that row it has done."""
    lengths = [_RETURN + (row[-1].end - row[0].run.column if row else 0) for row in listing.by_row]
    ends = np.cumsum([0, *(lengths if passing.entrance.name == "type" else map(bool, listing.by_row))])
    done = np.clip(passing.shares, 0, 1).mean()
    return float(np.interp(done * ends[-1], ends, np.arange(len(ends))))


@lru_cache(1024)
def _row_marks(grid: Grid, runs: Row) -> tuple[Node, ...]:
    """The text is lowered to the middle of its taller row."""
    text = CellPainter(grid).nodes([tuple(run for run in runs if not run.background)])
    covers = (text_cover(grid.box(run.column, 0, len(run.cells)), run.background) for run in runs if run.background)
    return Group(text, Affine.moving(0, (grid.cell[1] - Grid(grid.fonts).cell[1]) / 2)), *covers
