"""Packs a scene for a cluster's worker, as a pickle and the large things that it refers to.

Each of those *loads* is named by its contents or its path, so a worker gets it once, however many scenes use it.
"""

from __future__ import annotations

import hashlib
import io
import mmap
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vfxrender import limits
from vfxrender.errors import InputError, quoted
from vfxrender.files import LocalFile, reading_errors

_LARGE = 1 << 14  # bytes of an array, or of a font

Load = LocalFile | memoryview


class Parcel(NamedTuple):
    """A parcel names the loads of one value."""

    pickled: str
    arrays: tuple[str, ...]  # in the order in which the pickle takes them
    others: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys((self.pickled, *self.arrays, *self.others)))


def packed(value: object, loads: dict[str, Load]) -> Parcel:
    """Adds to `loads`, without copying or reading any."""
    arrays, others = list[str](), list[str]()

    def added(load: Load) -> str:
        name = f"file {load.path}" if isinstance(load, LocalFile) else hashlib.sha256(load).hexdigest()
        loads.setdefault(name, load)
        return name

    class Packer(pickle.Pickler):
        def persistent_id(self, one: object) -> tuple[str, str | None] | None:
            if isinstance(one, LocalFile):
                if one.size > limits.PARCEL_BYTES:
                    most = f"the limit for a cluster is {limits.PARCEL_BYTES:,}"
                    raise InputError(f"{quoted(one.name)} has {one.size:,} bytes; {most}")
                others.append(added(one))
                return others[-1], one.name
            if type(one) is bytes and len(one) >= _LARGE:
                others.append(added(memoryview(one)))
                return others[-1], None
            return None

    def stays_in_pickle(buffer: pickle.PickleBuffer) -> bool:
        if is_large := buffer.raw().nbytes >= _LARGE:
            arrays.append(added(buffer.raw()))
        return not is_large

    Packer(pickled := io.BytesIO(), 5, buffer_callback=stays_in_pickle).dump(value)
    return Parcel(added(pickled.getbuffer()), tuple(arrays), tuple(others))


def contents_of(load: Load) -> bytes:
    if not isinstance(load, LocalFile):
        return bytes(load)
    with reading_errors(Path(load.name)):
        data = load.path.read_bytes()
    load.require_unchanged()
    return data


def unpacked(parcel: Parcel, copies: Mapping[str, Path]) -> Any:
    """`copies` has a file for each of the parcel's names."""
    read: dict[str, bytes] = {}

    def mapped(name: str) -> memoryview:
        with copies[name].open("rb") as file:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, one: tuple[str, str | None]) -> object:
            path, title = copies[one[0]], one[1]
            if title is not None:
                return LocalFile(path, title, path.stat().st_size)
            return read.get(one[0]) or read.setdefault(one[0], path.read_bytes())

    return Unpacker(io.BytesIO(copies[parcel.pickled].read_bytes()), buffers=map(mapped, parcel.arrays)).load()
