"""Makes text that counts, from a template with `{value}` in it and the animated number that fills it."""

from __future__ import annotations

import math
import re

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import InputError, quoted
from vfxrender.frozen import frozen, frozen_with_eq
from vfxrender.values.instant import Instant
from vfxrender.values.ranges import peaks
from vfxrender.values.reading import Reading
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track

VALUE_DOC = "A number, usually animated, that replaces `{value}` or `{value:FORMAT}` in the text."
_BRACES = re.compile(r"(\{\{|\}\}|\{[^{}]*\}|[{}])")
_FORMAT = re.compile(
    r"(?:.?[<>=^])?[-+ ]?z?#?0?(?P<width>[0-9]*)[,_]?(?:\.(?P<precision>[0-9]+))?(?P<type>[bdeEfFgGnoxX%]?)"
)
_FULL_OF_DIGITS = np.array([1.234567898765432, 9.123456789876543])


@frozen_with_eq
class NumberFormat:
    """This is one of Python's format specifications for a number."""

    spec: str
    is_whole: bool

    @classmethod
    def parse(cls, spec: str) -> NumberFormat:
        examples = "write one such as {value:,d}, {value:.1f} or {value:.0%}"
        refusal = InputError(f"{quoted(spec)} is not a format for a number; {examples}")
        if not (found := _FORMAT.fullmatch(spec)):
            raise refusal
        if max(float(found["width"] or 0), float(found["precision"] or 0)) > limits.FORMAT_DIGITS:
            raise InputError(f"the format {quoted(spec)} asks for too many digits; the limit is {limits.FORMAT_DIGITS}")
        rounds = found["type"] in ("", "n") and found["precision"] is None
        number_format = cls(spec, rounds or found["type"] in tuple("bdoxX"))
        try:
            number_format.apply(1.0)
        except ValueError:
            raise refusal from None
        return number_format

    def apply(self, value: float) -> str:
        """What rounds to zero has no minus sign, and padding is as wide as the digits that it stands for."""
        text = format(round(value) if self.is_whole else value, self.spec)
        if not self.is_whole and not re.search("[1-9]", text):
            text = format(abs(value), self.spec)
        return text.replace(" ", "\N{FIGURE SPACE}")


@frozen
class Counter:
    """A counter gives the text of a mesh or a caption that has a `value`, at any time."""

    template: tuple[str | NumberFormat, ...]
    value: Track
    samples: tuple[str, ...] = ()
    """This has one text of each pattern that the clip may show, such as "7", "70" and "7,000"."""

    def text_at(self, instant: Instant) -> str:
        return self.text_of(instant.number(self.value))

    def text_of(self, value: float) -> str:
        return "".join(part if isinstance(part, str) else part.apply(value) for part in self.template)


def read_counter(text: str, value: Track, reading: Reading) -> Counter:
    """Parses `text` as the template for `value`."""
    counter = Counter(tuple(_part(piece) for piece in _BRACES.split(text) if piece), value)
    formats = [part for part in counter.template if isinstance(part, NumberFormat)]
    if len(formats) > limits.FORMATS:
        raise InputError(f"the text has {{value}} {len(formats):,} times; the limit is {limits.FORMATS}")
    if not formats:
        reading.log.warn("value does nothing until the text has {value} in it", value.where)
    clip = Timeline.without_frames(reading.scope.duration or 1, reading.scope.loop)
    texts = map(counter.text_of, _telling_values(value, clip).tolist())
    return Counter(counter.template, value, tuple({re.sub("[0-9a-fA-F]", "0", one): one for one in texts}.values()))


def _telling_values(value: Track, timeline: Timeline) -> Floats:
    """Gives its least and greatest values, and between them some of each sign and order of magnitude."""
    low, high = peaks(value, timeline).values[:, 0]
    largest = math.ceil(math.log10(max(-low, high, 1e-300)))
    between = np.outer(10.0 ** np.arange(min(largest, 0) - 6, largest), np.r_[_FULL_OF_DIGITS, -_FULL_OF_DIGITS])
    return np.unique(np.clip(np.r_[low, high, 0, between.ravel()], low, high))


def _part(piece: str) -> str | NumberFormat:
    if piece in ("{{", "}}"):
        return piece[0]
    if piece == "{value}" or piece.startswith("{value:"):
        return NumberFormat.parse(piece[len("{value:") : -1])
    if piece[0] in "{}":
        hint = "write {value} or {value:FORMAT} for the number, and {{ or }} for a brace"
        raise InputError(f"the text has {quoted(piece)}, which means nothing beside value; {hint}")
    return piece
