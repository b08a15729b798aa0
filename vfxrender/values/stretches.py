"""Reads the times that videos and sounds share: when one starts in the clip, and which stretch of its file plays."""

from __future__ import annotations

import math

from vfxrender.errors import InputError, Where, quoted
from vfxrender.values.kinds import Kind, Number, Schema, Time
from vfxrender.values.nodes import Node, Scalar, Sequence
from vfxrender.values.reading import Reading

_ROUNDED_UP = 0.05  # seconds by which a trim may pass the end of its file, since people round a length


def _seconds(node: Node, name: str, reading: Reading, number: Number) -> float:
    """Reads `1.5` or `1.5s`."""
    bare = Scalar(node.text.strip().removesuffix("s"), node.where) if isinstance(node, Scalar) else node
    return number.read(bare, name, reading)


class Moment(Kind[float]):
    """Reads a time of the clip that, unlike a `Time`, may lie before its start or after its end."""

    wanted = Time.wanted

    def __init__(self, low: float = -math.inf) -> None:
        self._number = Number(low)

    def read(self, node: Node, name: str, reading: Reading) -> float:
        if self.text(node, name).strip().endswith("%"):
            return Time().read(node, name, reading)
        return _seconds(node, name, reading, self._number)


class Trim(Kind[tuple[float, float]]):
    """Reads the times, in seconds, at which a stretch of a file begins and ends."""

    wanted = "two times in seconds, as [from, to]"

    def read(self, node: Node, name: str, reading: Reading) -> tuple[float, float]:
        if not isinstance(node, Sequence) or len(node.items) != 2:
            raise self.refusal(node, name)
        begin, end = reading.log.each(lambda item: _seconds(item, name, reading, Number(0)), node.items)
        if end <= begin:
            raise InputError(f"{name} runs from {begin:g} s to {end:g} s, so nothing is left; give a later end")
        return begin, end

    def schema(self) -> Schema:
        return {"type": "array", "items": {"type": ["number", "string"]}, "minItems": 2, "maxItems": 2}


def trimmed(trim: tuple[float, float] | None, duration: float, file: str, where: Where) -> tuple[float, float]:
    """Gives the stretch of a file that plays. Raises InputError if the file does not hold it."""
    begin, end = trim or (0.0, duration)
    if begin >= duration or end > duration + _ROUNDED_UP:
        fault = f"the trim from {begin:g} s to {end:g} s is outside {quoted(file)}"
        raise InputError(f"{fault}, which lasts {round(duration, 3):g} s", where)
    return begin, min(end, duration)
