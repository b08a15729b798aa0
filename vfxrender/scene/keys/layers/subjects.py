"""Reads what a step is about: a region or a point of a picture, or some of the text of a terminal or code."""

from __future__ import annotations

from dataclasses import field
from typing import TYPE_CHECKING, Literal, NamedTuple

from vfxrender.errors import NOWHERE, InputError, Where
from vfxrender.frozen import frozen_keywords
from vfxrender.values.kinds import Kind, Number, Schema, Text
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, canonical
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record, key

if TYPE_CHECKING:
    from vfxrender.assets.terminal.secrets import Exposure
    from vfxrender.assets.text.grid import Stretch

Whole = Literal["out"]


class LineRange(Kind[range]):
    """Reads the numbers of a first and a last line, or of one line, and gives all the numbers between."""

    wanted = "a line's number, or two as [from, to], counted from 1"
    _number = Number(1, whole=True)

    def read(self, node: Node, name: str, reading: Reading) -> range:
        items = node.items if isinstance(node, Sequence) else (node,)
        if not 1 <= len(items) <= 2:
            raise self.refusal(node, name)
        try:
            first, last = (int(self._number.read(item, name, reading)) for item in (items[0], items[-1]))
        except InputError:
            raise InputError(f"{name} must be {self.wanted}", node.where) from None
        if last < first:
            raise InputError(f"{name} runs from {first} back to {last}; give the first line first", node.where)
        return range(first, last + 1)

    def schema(self) -> Schema:
        one = self._number.schema()
        return {"anyOf": [one, {"type": "array", "items": one, "minItems": 1, "maxItems": 2}]}


def require_lines(wanted: range, there: range, owner: str, where: Where = NOWHERE) -> None:
    """Raises InputError unless all the lines that are `wanted` are `there`."""
    if wanted.start < there.start or wanted.stop > there.stop:
        asked = f"line {wanted.start}" if len(wanted) == 1 else f"lines {wanted.start} to {wanted[-1]}"
        raise InputError(f"{owner} has lines {there.start} to {there.stop - 1}, so not {asked}", where)


class Sighting(NamedTuple):
    """From this time on, a subject takes these cells of a terminal: its left, top, right and bottom."""

    time: float
    cells: tuple[int, int, int, int]


@frozen_keywords
class Subject:
    """In a terminal or code, a region or a point has one of these keys."""

    lines: range | None = key(LineRange(), None, "A line, or `[from, to]`, counted from 1.")
    find: str | None = key(Text(), None, "The text to look for, exactly as written.")
    box: tuple[float, ...] = ()  # in a picture: its left, top, right and bottom
    stretches: dict[int, tuple[Stretch, ...]] = field(default_factory=dict)  # in code: by the index of the version
    sightings: tuple[Sighting, ...] = ()  # in a terminal
    exposures: tuple[Exposure, ...] = ()  # likewise, for `hide`
    has_text_after: bool = False  # in its row, so that a label had better stand elsewhere
    where: Where = NOWHERE


TEXT_SUBJECT = Record(Subject, "a place in a text")


class SubjectEntry(Kind[Subject | Whole]):
    """Reads a region of four numbers or a point of two, or else a place in a text."""

    def __init__(self, numbers: int, *, may_be_whole: bool = False) -> None:
        self._numbers, self._may_be_whole = numbers, may_be_whole
        listed = "[x, y, width, height]" if numbers == 4 else "[x, y]"
        self.wanted = f"{'out, ' * may_be_whole}{listed} in the source's pixels, {{lines: ...}} or {{find: ...}}"

    def read(self, node: Node, name: str, reading: Reading) -> Subject | Whole:
        if self._may_be_whole and isinstance(node, Scalar) and canonical(node.text) == "out":
            return "out"
        if isinstance(node, Mapping):
            before, subject = len(reading.log.problems), TEXT_SUBJECT.read(node, name, reading)
            if bool(subject.lines) == bool(subject.find):
                is_noted = len(reading.log.problems) > before
                raise InputError(() if is_noted else f"{name} takes either lines or find", node.where)
            return subject
        if not isinstance(node, Sequence) or len(node.items) != self._numbers:
            raise self.refusal(node, name)
        x, y, *size = reading.log.each(lambda item: Number().read(item, f"each number of {name}", reading), node.items)
        if size and min(size) <= 0:
            raise InputError(f"{name} is [x, y, width, height], so its last two numbers must be above 0", node.where)
        width, height = size or (0, 0)
        return Subject(lines=None, find=None, box=(x, y, x + width, y + height), where=node.where)

    def schema(self) -> Schema:
        numbers = {"type": "array", "items": {"type": "number"}, "minItems": self._numbers, "maxItems": self._numbers}
        return {"anyOf": [numbers, TEXT_SUBJECT.schema(), *[{"enum": ["out"]}] * self._may_be_whole]}
