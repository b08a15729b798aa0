"""Writes animated PNG. Each frame replaces the rectangle that changed."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from pathlib import Path

from vfxrender.arrays import Pixels
from vfxrender.encode.changes import Area, with_changes
from vfxrender.encode.footage import Footage
from vfxrender.encode.marks import PNG_TEXT
from vfxrender.encode.png import coarsened, levels, png_bytes
from vfxrender.workers.threads import side_by_side

FASTEST = 90  # frames a second; browsers show a frame of 10 ms or less for 100 ms


def write_apng(clip: Footage, path: Path, loss: float = 0) -> str:
    def encoded(change: tuple[Pixels, Area]) -> tuple[Area, bytes]:
        area = change[1].or_a_pixel()
        return area, png_bytes(change[0][area.slices], alpha=clip.alpha, level=6 if loss else 4)

    delay = Fraction(min(1 / clip.fps, 0xFFFF)).limit_denominator(max(1, int(0xFFFF * min(1, clip.fps))))
    serial = count()
    with path.open("wb") as file:
        for index, (area, png) in enumerate(side_by_side(encoded, with_changes(coarsened(clip, loss)))):
            if not index:
                file.write(png[:33] + _chunk(b"acTL", struct.pack(">II", clip.count, 0)))  # 33: signature and IHDR
                file.write(_chunk(b"tEXt", "\0".join(PNG_TEXT).encode()))
            place = struct.pack(">5I", next(serial), *area.size, area.left, area.top)
            file.write(_chunk(b"fcTL", place + struct.pack(">HHxx", delay.numerator, delay.denominator)))
            data = b"".join(_image_data(png))
            file.write(_chunk(b"fdAT", struct.pack(">I", next(serial)) + data) if index else _chunk(b"IDAT", data))
        file.write(_chunk(b"IEND", b""))
    return f"{levels(loss)} levels a channel"


def _image_data(png: bytes) -> Iterator[bytes]:
    start = 8
    while start < len(png):
        length, name = struct.unpack_from(">I4s", png, start)
        if name == b"IDAT":
            yield png[start + 8 : start + 8 + length]
        start += 12 + length


def _chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
