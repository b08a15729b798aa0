"""Unpacks a glTF file's container, and checks each value of its JSON as it is taken."""

from __future__ import annotations

import json
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.assets.models.source import Source
from vfxrender.errors import InputError, quoted


class Entry:
    """An entry is a JSON object with getters that check. One that the file leaves out is empty, and false."""

    def __init__(self, values: Any, path: str, source: Source, root: Entry | None = None, index: int = 0) -> None:
        self.values: dict[str, Any] = values
        self.path, self.source, self.index = path, source, index
        self.root: Entry = self if root is None else root
        if not isinstance(values, dict):
            raise source.error(f"is not valid glTF: {path or 'its JSON'} must be an object")

    def __bool__(self) -> bool:
        return bool(self.values)

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def invalid(self, key: str, predicate: str) -> InputError:
        return self.source.error(f"is not valid glTF: {self._path(key)} {predicate}")

    def child(self, key: str) -> Entry:
        return Entry(self._get(key, {}), self._path(key), self.source, self.root)

    def extension(self, name: str) -> Entry:
        return self.child("extensions").child(name)

    def children(self, key: str) -> list[Entry]:
        return [self._item(key, index) for index in range(len(self._list(key)))]

    def target(self, key: str, table: str) -> Entry:
        """Gives the entry of a top-level table whose index is under `key`."""
        return self._lookup(key, self._get(key, None), table)

    def targets(self, key: str, table: str) -> list[Entry]:
        return [self._lookup(key, index, table) for index in self._list(key)]

    def whole(self, key: str, default: int | None = None) -> int:
        value = self._get(key, default)
        if not _is_number(value, 2**63) or value < 0 or value % 1:
            raise self.invalid(key, "must be a whole number from 0")
        return int(value)

    def number(self, key: str, default: float) -> float:
        if not _is_number(value := self._get(key, default)):
            raise self.invalid(key, f"must be a number of at most {limits.MAGNITUDE:g}")
        return float(value)

    def numbers(self, key: str, default: Sequence[float]) -> Floats:
        values = self._list(key) if key in self else default
        if len(values) != len(default) or not all(map(_is_number, values)):
            raise self.invalid(key, f"must be {len(default)} numbers of at most {limits.MAGNITUDE:g}")
        return np.array(values, float)

    def text(self, key: str, default: str | None = None) -> str:
        if not isinstance(value := self._get(key, default), str):
            raise self.invalid(key, "must be text")
        return value

    def texts(self, key: str) -> list[str]:
        if not all(isinstance(value, str) for value in self._list(key)):
            raise self.invalid(key, "must be a list of names")
        return self._list(key)

    def choice(self, key: str, options: dict[Any, Any], default: int | str | None = None) -> Any:
        value = self._get(key, default)
        if isinstance(value, list | dict) or value not in options:
            raise self.invalid(key, f"cannot be {quoted(str(value))}")
        return options[value]

    def _path(self, key: str) -> str:
        return ".".join(filter(None, (self.path, key)))

    def _get(self, key: str, default: Any) -> Any:
        if (value := self.values.get(key)) is None and default is None:
            raise self.invalid(key, "is missing")
        return default if value is None else value

    def _list(self, key: str) -> list[Any]:
        if not isinstance(values := self._get(key, []), list):
            raise self.invalid(key, "must be a list")
        return values

    def _item(self, key: str, index: int) -> Entry:
        return Entry(self.values[key][index], f"{self._path(key)}[{index}]", self.source, self.root, index)

    def _lookup(self, key: str, index: Any, table: str) -> Entry:
        if type(index) is not int or not 0 <= index < len(self.root._list(table)):
            raise self.invalid(key, f"refers to {table}[{str(index)[:20]}], which is not there")
        return self.root._item(table, index)


def _is_number(value: Any, most: float = limits.MAGNITUDE) -> bool:
    return type(value) in (int, float) and abs(value) <= most


def unpack(source: Source) -> tuple[Entry, memoryview | None]:
    """Gives the file's JSON, and the binary chunk if it is a GLB file."""
    text, binary = source.data, None
    if text.startswith(b"glTF"):
        chunks = _chunks(source)
        if b"JSON" not in chunks:
            raise source.error("is not valid glTF: it has no JSON chunk")
        text, binary = bytes(chunks[b"JSON"]).rstrip(b"\0"), chunks.get(b"BIN\0")
    try:
        root = Entry(json.loads(text), "", source)
    except (ValueError, RecursionError) as error:
        raise source.error(f"is cut off or is not glTF: its JSON does not parse ({error})") from None
    if not (version := root.child("asset").text("version", "2.0")).startswith("2"):
        raise source.error(f"is glTF {version[:10]}; export it as glTF 2.0")
    return root, binary


def _chunks(source: Source) -> dict[bytes, memoryview]:
    data = memoryview(source.data)
    if len(data) < 20:
        raise source.error("is cut off in its header")
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise source.error(f"is glTF {version}; export it as glTF 2.0")
    if length > len(data):
        raise source.error(f"is cut off: it has {len(data):,} of its {length:,} bytes")
    chunks, start = {}, 12
    for _ in range(2):  # any further chunk belongs to an extension
        if start + 8 <= length:
            size, kind = struct.unpack_from("<I4s", data, start)
            if start + 8 + size > len(data):
                raise source.error(f"is cut off: a chunk of {size:,} bytes runs past its end")
            chunks[kind] = data[start + 8 : start + 8 + size]
            start += 8 + size
    return chunks
