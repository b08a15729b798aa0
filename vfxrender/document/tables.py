"""Reads a scene's `table`: a CSV, TSV or JSON file, or a list of mappings."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from vfxrender import limits
from vfxrender.caching import Cache
from vfxrender.document.rows import Cell, Row, Table, variable_name
from vfxrender.document.variables import written_value
from vfxrender.errors import InputError, Problem, Where, quoted
from vfxrender.files import Files, local_path
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence

_SUFFIXES = (".csv", ".tsv", ".json")
_DELIMITERS = "\t;,"  # where two fit equally, the rarer in text is meant
_NO_DELIMITER = "\x1f"
_MOST_BROKEN_LINES = 20  # each may make the reader look to the end of the file for a closing quote
_NOT_A_ROW = re.compile(r"\Asep=.$|\A```\w*$|^```\s*\Z", re.MULTILINE)  # Excel's hint, and a pasted fence
_SPACE = re.compile(r"\s*")
_PARSED = Cache[Table]()  # a batch's worker reads the same table for one row after another


def read_table(node: Node, files: Files) -> Table:
    """Raises InputError if the table as a whole is wrong. What is wrong with one row is kept in that row."""
    if isinstance(node, Sequence):
        return _table(map(_written_row, node.items), node.where)
    if not isinstance(node, Scalar):
        raise InputError("table is a file's path, or a list of mappings with a dash before each", node.where)
    try:
        path = local_path(node.text, node.where.folder)
        if path.suffix.lower() not in _SUFFIXES:
            raise InputError(f"a table is a .csv, .tsv or .json file, unlike {quoted(node.text)}; save it as CSV")
        data = files.read(path, limits.TABLE_BYTES)
    except InputError as error:
        raise InputError(error.located(node.where)) from None
    where = Where(str(path), 1, None, str(path.parent))
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError('this is not UTF-8 text; save the table as "CSV UTF-8"', where._replace(line=line)) from None
    if "\0" in text:
        where = where._replace(line=text.count("\n", 0, text.index("\0")) + 1)
        raise InputError('this line holds a zero byte, which text does not; save the table as "CSV UTF-8"', where)
    return _PARSED.get(_parsed, text, where, path.suffix.lower())


def _parsed(text: str, where: Where, suffix: str) -> Table:
    return (_of_json if suffix == ".json" else _of_csv)(text, where)


def _table(rows: Iterable[Row], where: Where, columns: Iterable[str] = ()) -> Table:
    """Names the rows, and leaves out those that are blank."""
    named: dict[str, Row] = {}
    known, problems = dict.fromkeys(columns), list[Problem]()
    filled = (row for row in rows if row.problem or any(getattr(cell, "text", True) for cell in row.cells.values()))
    for number, row in enumerate(filled, 1):
        if number > limits.TABLE_ROWS:
            raise InputError(f"the table has more than {limits.TABLE_ROWS:,} rows, which is the limit", row.where)
        known |= dict.fromkeys(row.cells)
        _check_width(len(known), row.where)
        row = _with_name(row, number)
        if (first := named.setdefault(row.name, row)) is not row:
            place = f"the row on line {first.where.line}" if first.where.line else "an earlier row"
            problems.append(Problem(f"the id {quoted(row.name)} is also that of {place}; give each its own", row.where))
    if problems:
        raise InputError(problems[: limits.PROBLEMS])
    if not named:
        raise InputError("the table has no rows" + "; its first line names the columns" * bool(known), where)
    return Table(tuple(known), named, where)


def _with_name(row: Row, number: int) -> Row:
    cell = row.cells.get("id")
    if isinstance(cell, Problem):
        return row._replace(name=str(number), problem=cell)
    if not cell or not cell.text:
        return row._replace(name=str(number))
    if not cell.text.isprintable() or any(mark in cell.text for mark in "/\\"):
        fault = "so it cannot hold a slash or a character that does not print"
    elif len(cell.text.encode()) > limits.ROW_NAME_BYTES:
        fault = f"so it may take at most {limits.ROW_NAME_BYTES} bytes"
    else:
        return row._replace(name=cell.text)
    problem = Problem(f"the id {quoted(cell.text)} becomes part of a file's name, {fault}", cell.where)
    return row._replace(name=cell.text, problem=row.problem or problem)


def _check_width(columns: int, where: Where) -> None:
    if columns > limits.TABLE_COLUMNS:
        raise InputError(f"the table has more than {limits.TABLE_COLUMNS} columns, which is the limit", where)


def _ambiguous(first: str, second: str, where: Where) -> Problem:
    both = f"the columns {quoted(first)} and {quoted(second)} are both ${variable_name(first)}"
    return Problem(f"{both}; rename one", where)


def _row(pairs: Iterable[tuple[str, Cell | Problem]], where: Where) -> Row:
    cells, titles = dict[str, Cell | Problem](), dict[str, str]()
    for title, cell in pairs:
        name = variable_name(title)
        cells[name] = _ambiguous(titles[name], title, where) if name in titles else cell
        titles[name] = title
    return Row("", where, cells)


def _written_row(node: Node) -> Row:
    def cell(title: str, value: Node) -> Cell | Problem:
        found = written_value(title, value)
        return found if isinstance(found, Problem) else Cell(found.text, found.where)

    if isinstance(node, Mapping):
        return _row(((name.text, cell(name.text, value)) for name, value in node.entries), node.where)
    if isinstance(node, Scalar) and node.empty:
        return Row("", node.where, {})
    return Row("", node.where, {}, Problem("a row is a mapping from column to value, such as {city: Oslo}", node.where))


def _of_json(text: str, where: Where) -> Table:
    try:
        return _table(_json_rows(text, where), where)
    except json.JSONDecodeError as error:
        place = where._replace(line=error.lineno, column=error.colno)
        raise InputError(f"this is not valid JSON: {error.msg[0].lower()}{error.msg[1:]}", place) from None
    except RecursionError:
        raise InputError("this JSON is nested too deeply for a table", where) from None


def _json_rows(text: str, where: Where) -> Iterator[Row]:
    """Decodes one row at a time, so that each has its line. Numbers stay as they are written."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=tuple)

    def after_space(start: int) -> int:
        return start + len(_SPACE.match(text, start)[0])  # type: ignore[index]

    def cell(title: str, value: object, place: Where) -> Cell | Problem:
        if isinstance(value, list | tuple):
            return Problem(f"{quoted(title)} must be text or a number here, not a list or an object", place)
        return Cell(value.strip() if isinstance(value, str) else "" if value is None else json.dumps(value), place)

    if not isinstance(items := decoder.decode(text), list):
        raise InputError('a JSON table is a list of objects, such as [{"city": "Oslo"}]', where)
    end, counted, line = after_space(0), 0, 1
    for item in items:
        start = after_space(end + 1)
        end = after_space(decoder.raw_decode(text, start)[1])
        line, counted = line + text.count("\n", counted, start), start
        place = where._replace(line=line)
        if isinstance(item, tuple):
            yield _row(((title, cell(title, value, place)) for title, value in item), place)
        elif item is not None:
            yield Row("", place, {}, Problem('a row is an object, such as {"city": "Oslo"}', place))


class _Line(NamedTuple):
    """This is one record of a CSV file. With quotes it may take several lines, and `number` is the first."""

    number: int
    cells: list[str]
    fault: str = ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def _of_csv(text: str, where: Where) -> Table:
    source = _NOT_A_ROW.sub("", re.sub(r"\r\n?", "\n", text)).split("\n")
    lines = max((_from_header(_lines(source, mark)) for mark in _DELIMITERS), key=_fit)
    if not _fit(lines):
        lines = list(_lines(source, _NO_DELIMITER))
    if not lines:
        return _table((), where)
    header, where = lines[0], where._replace(line=lines[0].number)
    if broken := next((line for line in lines[:1] + lines[-1:] if line.fault and not line.cells), None):
        raise InputError(broken.fault, where._replace(line=broken.number))
    if header.fault:
        raise InputError(header.fault, where)
    _check_width(header.filled, where)
    columns: dict[str, list[int]] = {}
    for index, title in enumerate(header.cells):
        if title:
            columns.setdefault(variable_name(title), []).append(index)
    twice = {
        name: _ambiguous(header.cells[at[0]], header.cells[at[1]], where) for name, at in columns.items() if at[1:]
    }
    width = max(at[-1] for at in columns.values()) + 1

    def row(line: _Line) -> Row:
        place, fault = where._replace(line=line.number), line.fault
        present = ((name, at[0]) for name, at in columns.items() if at[0] < len(line.cells) and not line.fault)
        cells = {name: twice.get(name) or Cell(line.cells[index], place) for name, index in present}
        if any(line.cells[width:]) and len(line.cells) > len(header.cells):
            count = f"this row has {len(line.cells)} cells, and the header {len(header.cells)}"
            fault = fault or f"{count}; put a value that holds the separator in double quotes"
        return Row("", place, cells, Problem(fault, place) if fault else None)

    return _table((row(line) for line in lines[1:] if line.cells != header.cells or len(columns) == 1), where, columns)


def _lines(source: list[str], delimiter: str) -> Iterator[_Line]:
    """Gives the records that are not blank. After one whose quotes are wrong, it goes on with the next line."""
    start, broken, count = 0, 0, 0
    while start < len(source):
        first = start
        lines = (f"{line}\n" for line in islice(source, first, None))
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if any(cells := [cell.strip() for cell in cells]):
                    yield _Line(start + 1, cells)
                    if (count := count + 1) > 2 * limits.TABLE_ROWS:
                        return
                start = first + reader.line_num
        except csv.Error as error:
            fault = 'the quotes in this row do not close round a whole cell; inside quotes, write a quote as ""'
            if "limit" in str(error):
                fault = f"a cell here has more than {csv.field_size_limit():,} characters, or its quote never closes"
            broken, start = broken + 1, start + 1
            if broken > _MOST_BROKEN_LINES:
                yield _Line(start, [], fault)
                return
            yield _Line(start, [source[start - 1]], fault)


def _from_header(lines: Iterable[_Line]) -> list[_Line]:
    """Leaves out the titles above the header, if the table has several columns."""
    lines = list(lines)
    return lines[next((index for index, line in enumerate(lines) if line.filled > 1), 0) :]


def _fit(lines: list[_Line]) -> int:
    """Counts the lines that a delimiter cuts, or gives 0 if it only occurs in some values of a single column."""
    whole = [line for line in lines if not line.fault]
    cut = sum(len(line.cells) > 1 for line in whole)
    begins_the_file = bool(lines) and lines[0].number == 1 and len(lines[0].cells) > 1
    return cut if begins_the_file or cut > max(len(whole) / 2, 1) else 0
