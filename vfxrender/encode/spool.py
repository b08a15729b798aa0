"""Keeps exact frames on the disk, so that a clip is drawn once however often it is read, in constant memory."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.encode.changes import Area, changed_area

_HEADER = struct.Struct("<4I?7xQ")  # the area that changed, whether it is compressed, and its bytes
_PLAIN_BYTES = 500_000_000  # compressing takes longer than encoding a GIF, so only a long clip pays for it
_MOST = 0.7  # of the picture; a larger change is kept as a whole frame, which is written and read with no copy


class Spool:
    """A spool writes frames to a file, each as the rectangle that changed. `spooled` reads them back."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        self._before: Pixels | None = None

    def write(self, frame: Pixels) -> None:
        area = changed_area(self._before, frame)
        compressed = self._file.tell() > _PLAIN_BYTES
        if not compressed and frame[area.slices].size > _MOST * frame.size:
            area = Area.whole(frame)
        pixels = frame[area.slices].ravel().data
        data = zlib.compress(pixels, 1) if compressed else pixels
        self._file.write(_HEADER.pack(*area, compressed, len(data)))
        self._file.write(data)
        self._before = frame

    def close(self) -> None:
        self._file.close()


def spooled(paths: Sequence[Path], size: tuple[int, int]) -> Iterator[Pixels]:
    """Gives the frames of these spools, in order. Each is made from the last, so none may be altered."""
    before = np.zeros((size[1], size[0], 4), np.uint8)
    for path in paths:
        with path.open("rb") as file:
            while header := file.read(_HEADER.size):
                *sides, compressed, length = _HEADER.unpack(header)
                area = Area(*sides)
                if area.size == size and not compressed:
                    # Each frame has its own mapping, which ends with it, so memory does not grow with the clip.
                    start = file.tell()
                    frame = np.asarray(np.memmap(file, np.uint8, "r", start, before.shape))
                    file.seek(start + length)
                elif area.empty:
                    frame = before
                    file.read(length)
                else:
                    data = zlib.decompress(file.read(length)) if compressed else file.read(length)
                    frame = before.copy()
                    frame[area.slices] = np.frombuffer(data, np.uint8).reshape(frame[area.slices].shape)
                yield frame
                before = frame
