"""Defines a table's rows, and says which of them a problem belongs to."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import islice
from typing import NamedTuple

from vfxrender.errors import InputError, Problem, Where, quoted
from vfxrender.frozen import frozen_with_eq
from vfxrender.values.nodes import Scalar

_HEADER_DEPTH = 10  # rows among which the real header is looked for


def variable_name(text: str) -> str:
    """Gives the spelling by which columns and variables are compared."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFC", text.strip().lower()))


@frozen_with_eq
class Cell(Scalar):
    """A cell is a value that comes from a row."""

    plain: bool = False  # so that `null` is a word


def is_empty_cell(value: object) -> bool:
    """Tells whether a value leaves its variable to `vars`."""
    return isinstance(value, Cell) and not value.text


class Row(NamedTuple):
    """A row of a table is one clip."""

    name: str
    where: Where
    cells: dict[str, Cell | Problem]  # by variable. A problem counts only if the scene uses that variable.
    problem: Problem | None = None  # why the whole row cannot be used

    def holds(self, where: Where) -> bool:
        return any(one[:2] == where[:2] for one in (self.where, *(cell.where for cell in self.cells.values())))

    def blamed(self, problem: Problem) -> Problem:
        """Adds the row's place to a problem that lies elsewhere."""
        if self.holds(problem.where):
            return problem
        return Problem(f"{problem.message} (in the row {quoted(self.name)}, {Where(*self.where[:2])})", problem.where)


class Table(NamedTuple):
    """A table has at least one row."""

    columns: tuple[str, ...]  # as variables
    rows: dict[str, Row]  # by name
    where: Where

    def unused(self, wanted: Container[str]) -> Problem:
        """Gives the warning for a scene that wants none of its columns. Raises InputError if a row has their names."""
        for row in islice(self.rows.values(), _HEADER_DEPTH if self.where.column is None else 0):
            for cell in row.cells.values():
                if isinstance(cell, Cell) and cell.text and variable_name(cell.text) in wanted:
                    fault = f"{quoted(cell.text)} looks like a column's name, but line {self.where.line} is the header"
                    raise InputError(f"{fault}; remove the lines above this one", row.where)
        columns = ", ".join(f"${name}" for name in self.columns[:8])
        return Problem(f"every row gives the same clip, as no column is used; they are {columns}", self.where)


def require_distinct_outputs(outputs: Iterable[tuple[str, Where, str]]) -> None:
    """Takes each output with the name and place of its row. Raises InputError for two that some disks hold as one."""
    first: dict[str, tuple[str, Where, str]] = {}
    problems = []
    for row, where, path in outputs:
        other, place, taken = first.setdefault(unicodedata.normalize("NFC", path).casefold(), (row, where, path))
        if other != row:
            theirs = f"the row {quoted(other)}" + (f" on line {place.line}" if place.line else "")
            if taken == path:
                fault = f"is also that of {theirs}; put $id or another column that differs in its path"
            else:
                fault = f"differs only in case from {quoted(taken)} of {theirs}, so many disks would keep only one"
            problems.append(Problem(f"this row's output {quoted(path)} {fault}", where))
    if problems:
        raise InputError({problem.where: problem for problem in problems}.values())
