"""Sets lines of code as tokens on a grid. A long line wraps, and goes on indented."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from vfxrender.assets.text.grid import Rgb, Row, Run, Stretch, found, row_cells
from vfxrender.caching import Immutable
from vfxrender.frozen import frozen

_HANGING = 4  # cells by which the rest of a long line is indented


class Token(NamedTuple):
    """A token is a word or a sign in one colour. One that has a background is the cover of hidden text."""

    line: int  # counted from the first that shows
    offset: int  # in its line, before that wraps
    row: int
    run: Run

    @property
    def text(self) -> str:
        return "".join(self.run.cells)

    @property
    def end(self) -> int:
        return self.run.column + len(self.run.cells)

    def part(self, start: int, end: int) -> Token:
        """Gives its cells between two offsets of its line. It may have none."""
        first, last = max(start - self.offset, 0), max(end - self.offset, 0)
        run = self.run._replace(column=self.run.column + first, cells=self.run.cells[first:last])
        return self._replace(offset=self.offset + first, run=run)


@frozen
class Listing(Immutable):
    """This is one version of some code, as it shows. In a `Stretch` of it, `row` is a line and `column` an offset."""

    first: int  # the number of its first line in its file
    lines: tuple[tuple[Token, ...], ...]
    tops: tuple[int, ...]  # the first row of each line, and then the number of rows

    @classmethod
    def of(cls, lines: Sequence[Row], first: int, columns: int) -> Listing:
        """The indentation that all the lines share is taken off."""
        words = [list(_words(line)) for line in lines]
        margin = min((line[0].column for line in words if line), default=0)
        tokens, tops = [], [0]
        for number, line in enumerate(words):
            tokens.append(tuple(_wrapped(line, margin, number, tops[-1], columns)))
            tops.append(tokens[-1][-1].row + 1 if line else tops[-1] + 1)
        return cls(first, tuple(tokens), tuple(tops))

    @property
    def rows(self) -> int:
        return self.tops[-1]

    @cached_property
    def columns(self) -> int:
        return max((token.end for line in self.lines for token in line), default=0)

    @cached_property
    def texts(self) -> list[str]:
        """Gives each line without its spacing, to compare it by."""
        return [" ".join(token.text for token in line) for line in self.lines]

    def find(self, text: str) -> list[list[Stretch]]:
        """A text of several lines is found whatever their indentation is."""
        starts = [line[0].offset if line else 0 for line in self.lines]
        rows = [
            tuple(token.run._replace(column=token.offset - start) for token in line)
            for line, start in zip(self.lines, starts, strict=True)
        ]
        matches = found(rows, "\n".join(line.strip() for line in text.strip().splitlines()))
        return [[one._replace(column=one.column + starts[one.row]) for one in match] for match in matches]

    def whole(self, lines: Iterable[int]) -> list[Stretch]:
        return [
            Stretch(0, line, sum(one.offset + len(one.run.cells) for one in self.lines[line][-1:])) for line in lines
        ]

    def box(self, stretches: Sequence[Stretch]) -> tuple[int, int, int, int]:
        """Gives the first column and row that they take, and those after the last."""
        parts = [token for one in stretches for token in _within(self.lines[one.row], one)]
        blank = [self.tops[one.row] for one in stretches if not self.lines[one.row]]
        rows = [token.row for token in parts] + blank or [self.tops[stretches[0].row]]
        left = min((token.run.column for token in parts), default=0)
        return left, min(rows), max((token.end for token in parts), default=self.columns), max(rows) + 1

    def covered(self, stretches: Iterable[tuple[Stretch, Rgb]]) -> Listing:
        """Puts a cover of its colour in the place of each stretch. No token keeps anything of what was there."""
        lines = list(self.lines)
        for stretch, color in stretches:
            tokens, end = lines[stretch.row], stretch.column + stretch.columns
            before = [token.part(0, stretch.column) for token in tokens]
            after = [token.part(end, token.offset + len(token.run.cells)) for token in tokens]
            covers = []
            for _, group in groupby(_within(tokens, stretch), lambda token: token.row):
                parts = list(group)
                left = parts[0].run.column
                covers.append(parts[0]._replace(run=Run(left, ("\0",) * (parts[-1].end - left), color, color)))
            lines[stretch.row] = tuple(token for token in (*before, *covers, *after) if token.run.cells)
        return replace(self, lines=tuple(lines))

    @cached_property
    def by_row(self) -> list[tuple[Token, ...]]:
        rows = defaultdict(list)
        for token in (token for line in self.lines for token in line):
            rows[token.row].append(token)
        return [tuple(rows[row]) for row in range(self.rows)]


def line_texts(lines: Sequence[Row]) -> list[str]:
    return ["".join(row_cells(line)).strip() for line in lines]


def _within(tokens: Sequence[Token], stretch: Stretch) -> list[Token]:
    parts = (token.part(stretch.column, stretch.column + stretch.columns) for token in tokens)
    return [part for part in parts if part.run.cells]


def _words(line: Row) -> Iterator[Run]:
    """Cuts runs into words and single signs, and leaves out the spaces."""
    for run in line:
        start = 0
        for end in range(1, len(run.cells) + 1):
            cell = run.cells[end] if end < len(run.cells) else " "
            if cell and not (_is_letter(cell) and _is_letter(run.cells[start]) and run.cells[end - 1]):
                if not run.cells[start].isspace():
                    yield run._replace(column=run.column + start, cells=run.cells[start:end])
                start = end


def _is_letter(cell: str) -> bool:
    return cell[0].isalnum() or cell == "_"


def _wrapped(words: list[Run], margin: int, line: int, row: int, columns: int) -> Iterator[Token]:
    """A row ends at a space if that leaves it half full, or else between tokens, or else within a word."""
    tokens = [Token(line, run.column - margin, row, run) for run in words]
    indent = min(tokens[0].offset + _HANGING, columns // 2) if tokens else 0
    shift, start = max(tokens[0].offset - columns // 2, 0) if tokens else 0, 0
    while start < len(tokens):
        end = start
        while end < len(tokens) and tokens[end].offset + len(tokens[end].run.cells) - shift <= columns:
            end += 1
        if end == start:
            long, cut = tokens[start], columns + shift
            tokens[start : (end := start + 1)] = long.part(0, cut), long.part(cut, long.offset + len(long.run.cells))
        elif end < len(tokens):
            late = (one for one in range(end, start, -1) if tokens[one].offset - shift > columns / 2)
            end = next((one for one in late if tokens[one].run.column > tokens[one - 1].end), end)
        for token in tokens[start:end]:
            yield token._replace(row=row, run=token.run._replace(column=token.offset - shift))
        if (start := end) < len(tokens):
            row, shift = row + 1, tokens[start].offset - indent
