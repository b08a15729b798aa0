"""Parses the tables of a PLY file, text or binary, into arrays."""

from __future__ import annotations

import re
import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender import limits
from vfxrender.arrays import Ints
from vfxrender.assets.models.numerals import numbers
from vfxrender.assets.models.source import Source
from vfxrender.errors import quoted

_TYPES = dict(zip(["char", "uchar", "short", "ushort", "int", "uint", "float", "double"], "bBhHiIfd", strict=True))
_TYPES |= zip(["int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"], "bBhHiIfd", strict=True)
_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_WANTED = ("vertex", "face")


class Column(NamedTuple):
    """A column holds one property's values for all the rows of an element."""

    values: NDArray[Any]  # of a list: every row's values in turn
    sizes: Ints | None  # of a list
    declared: np.dtype[Any]


class _Property(NamedTuple):
    name: str
    code: str  # as `struct` spells types
    count_code: str  # of a list; else empty


Table = dict[str, Column]


def read_elements(source: Source) -> tuple[dict[str, Table], list[str]]:
    """Gives the tables of vertices and of faces, and the header's comments."""
    end = re.search(rb"[\r\n]end_header[ \t]*(\r\n|\n|\r)", source.data)
    header = source.data[: end.start() if end else 16].decode("utf-8-sig", "surrogateescape").splitlines()
    if not header or header[0].strip().lower() != "ply":
        raise source.error('is not PLY: it does not begin with "ply"')
    if not end:
        raise source.error('is cut off: it has no "end_header"')
    order, elements = _declarations(header[1:], source)
    counts = {name: count for name, count, _ in elements}
    source.check_count(counts.get("vertex", 0), limits.MODEL_VERTICES, "vertices")
    source.check_count(counts.get("face", 0), limits.MODEL_TRIANGLES, "triangles or larger faces")
    if not counts.get("face") or not counts.get("vertex"):
        raise source.error("has no faces; a point cloud must be made into a mesh first")
    body = _Body(source.data[end.end() :], order, source)
    tables: dict[str, Table] = {}
    for name, count, properties in elements:
        if not all(wanted in tables for wanted in _WANTED):
            tables[name] = body.table(name, count, properties) if count and properties else {}
    return tables, [line.strip()[8:].strip() for line in header if line.strip().startswith("comment")]


def _declarations(header: list[str], source: Source) -> tuple[str, list[tuple[str, int, list[_Property]]]]:
    order, elements = None, list[tuple[str, int, list[_Property]]]()
    for line in header:
        match line.split():
            case ["format", name, *_] if name in _ORDERS:
                order = _ORDERS[name]
            case ["element", name, count] if count.isdecimal() and len(count) < 30:
                elements.append((name, int(count), []))
            case ["property", kind, name] if elements and kind in _TYPES:
                elements[-1][2].append(_Property(name, _TYPES[kind], ""))
            case ["property", "list", counter, kind, name] if elements and {counter, kind} <= set(_TYPES):
                elements[-1][2].append(_Property(name, _TYPES[kind], _TYPES[counter]))
            case ["format" | "element" | "property", *_]:
                raise source.error(f"is not valid PLY: its header has {quoted(line)}")
    if order is None:
        raise source.error("is not valid PLY: its header has no format")
    return order, elements


class _Body:
    """Text is read as numbers first, and from then on like a binary file in which every value is a double."""

    def __init__(self, data: bytes, order: str, source: Source) -> None:
        self.data, self.order, self.source, self.start = memoryview(data), order, source, 0
        if order == "=":
            if (values := numbers(data.rstrip(b"\0\x1a"))) is None:
                raise source.error("is damaged: it has a word that is not a number after its header")
            self.data = values.view(np.uint8).data

    def table(self, name: str, count: int, properties: list[_Property]) -> Table:
        try:
            if self.start + count * sum(self._size(p.count_code or p.code) for p in properties) > len(self.data):
                raise ValueError
            return self._regular(count, properties) or self._ragged(count, properties)
        except (ValueError, OverflowError, struct.error):
            raise self.source.error(f"is cut off or damaged: it claims {count:,} {name} rows and has fewer") from None

    def _stored(self, code: str) -> str:
        return "=d" if self.order == "=" else self.order + code

    def _size(self, code: str) -> int:
        return struct.calcsize(self._stored(code))

    def _lengths(self, count: int, properties: list[_Property]) -> tuple[Ints, int]:
        """Gives how many values each property has in each of the next `count` rows, and where those rows end."""
        steps = [
            (struct.Struct(self._stored(p.count_code)) if p.count_code else None, self._size(p.code))
            for p in properties
        ]
        lengths, at, data = [], self.start, self.data
        for _ in range(count):
            for counter, size in steps:
                length = 1
                if counter:
                    length = int(counter.unpack_from(data, at)[0])
                    at += counter.size
                lengths.append(length)
                at += length * size
        if at > len(data) or min(lengths) < 0:
            raise ValueError
        return np.array(lengths).reshape(count, -1), at

    def _regular(self, count: int, properties: list[_Property]) -> Table | None:
        """If every row is laid out like the first, the columns are views."""
        lengths, end = self._lengths(1, properties)
        table, at, stride = {}, self.start, end - self.start
        if self.start + count * stride > len(self.data):
            return None
        for (name, code, count_code), length in zip(properties, lengths[0].tolist(), strict=True):
            if count_code:
                if (np.ndarray(count, self._stored(count_code), self.data, at, (stride,)) != length).any():
                    return None
                at += self._size(count_code)
            values: NDArray[Any] = np.ndarray(
                (count, length), self._stored(code), self.data, at, (stride, self._size(code))
            )
            table[name] = Column(values.reshape(-1), np.full(count, length) if count_code else None, np.dtype(code))
            at += length * self._size(code)
        self.start += count * stride
        return table

    def _ragged(self, count: int, properties: list[_Property]) -> Table:
        lengths, end = self._lengths(count, properties)
        spans = lengths * [self._size(p.code) for p in properties]
        ends = np.cumsum(spans + [self._size(p.count_code) if p.count_code else 0 for p in properties]) + self.start
        table = {}
        for (name, code, is_list), sizes, starts in zip(
            properties, lengths.T, (ends.reshape(count, -1) - spans).T, strict=True
        ):
            size = self._size(code)
            offsets = np.repeat(starts - (np.cumsum(sizes) - sizes) * size, sizes) + np.arange(sizes.sum()) * size
            at_each_byte: NDArray[Any] = np.ndarray(len(self.data) - size + 1, self._stored(code), self.data, 0, (1,))
            table[name] = Column(at_each_byte[offsets], sizes if is_list else None, np.dtype(code))
        self.start = end
        return table
