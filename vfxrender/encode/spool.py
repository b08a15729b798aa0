"""Exact frames kept on disk, so that a clip is drawn once however often it is read, in constant memory."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.encode.changes import Area, changed_area

_HEADER = struct.Struct("<4I?Q")  # the area that changed, whether it is compressed, and its bytes
_PLAIN_BYTES = 500_000_000  # compressing takes longer than encoding a GIF, so only a long clip pays for it


class Spool:
    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        self._before: Pixels | None = None

    def write(self, frame: Pixels) -> None:
        area = changed_area(self._before, frame)
        compressed = self._file.tell() > _PLAIN_BYTES
        data = frame[area.slices].tobytes()
        data = zlib.compress(data, 1) if compressed else data
        self._file.write(_HEADER.pack(*area, compressed, len(data)))
        self._file.write(data)
        self._before = frame

    def close(self) -> None:
        self._file.close()


def spooled(paths: Sequence[Path], size: tuple[int, int]) -> Iterator[Pixels]:
    """The frames of these spools, one spool after another."""
    frame = np.zeros((size[1], size[0], 4), np.uint8)
    for path in paths:
        with path.open("rb") as file:
            while header := file.read(_HEADER.size):
                *sides, compressed, length = _HEADER.unpack(header)
                data = zlib.decompress(file.read(length)) if compressed else file.read(length)
                part = frame[Area(*sides).slices]
                part[:] = np.frombuffer(data, np.uint8).reshape(part.shape)
                yield frame.copy()
