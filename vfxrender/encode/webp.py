"""Writes animated WebP. Each frame replaces the rectangle that changed, so no earlier frame shows through."""

from __future__ import annotations

import struct
from io import BytesIO
from pathlib import Path

from PIL import Image

from vfxrender.arrays import Pixels
from vfxrender.encode.bleed import bled
from vfxrender.encode.changes import Area, with_changes
from vfxrender.encode.footage import Footage
from vfxrender.encode.marks import XMP
from vfxrender.workers.threads import side_by_side

FASTEST = 90  # frames a second; browsers show a frame of 10 ms or less for 100 ms
_BLOCK = 16  # on the encoder's own grid a still background comes out alike in every frame
_ANIMATED, _HAS_XMP, _HAS_ALPHA, _REPLACES = 0x02, 0x04, 0x10, 0x02


def write_webp(clip: Footage, path: Path, loss: float = 0) -> str:
    quality = 92 * (1 - loss)

    def encoded(change: tuple[Pixels, Area]) -> tuple[Area, bytes]:
        frame, area = change[0], _on_grid(change[1].or_a_pixel(), clip.size)
        part, file = frame[area.slices], BytesIO()
        picture = Image.fromarray(bled(part)) if clip.alpha else Image.fromarray(part).convert("RGB")
        picture.save(file, "WEBP", quality=quality, method=3, exact=True)
        data = file.getvalue()[12:]
        return area, data[18:] if data.startswith(b"VP8X") else data

    with path.open("wb") as file:
        flags = _ANIMATED | _HAS_XMP | (_HAS_ALPHA if clip.alpha else 0)
        file.write(b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", struct.pack("<I", flags) + _sides(clip.size)))
        file.write(_chunk(b"ANIM", bytes(6)))  # a clear canvas, and an endless loop
        pictures = side_by_side(encoded, with_changes(clip.frames()))
        for (area, data), delay in zip(pictures, clip.delays(1000), strict=True):
            place = _triples(area.left // 2, area.top // 2) + _sides(area.size)
            file.write(_chunk(b"ANMF", place + _triples(min(delay, 0xFFFFFF)) + bytes([_REPLACES]) + data))
        file.write(_chunk(b"XMP ", XMP))
        length = file.tell() - 8
        if length >= 1 << 32:
            raise OSError("a WebP file holds at most 4 GB")
        file.seek(4)
        file.write(struct.pack("<I", length))
    return f"quality {quality:.0f}"


def _on_grid(area: Area, size: tuple[int, int]) -> Area:
    right, bottom = (min(edge + -edge % _BLOCK, side) for edge, side in zip(area[2:], size, strict=True))
    return Area(area.left - area.left % _BLOCK, area.top - area.top % _BLOCK, right, bottom)


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _sides(size: tuple[int, int]) -> bytes:
    return _triples(size[0] - 1, size[1] - 1)


def _chunk(name: bytes, data: bytes) -> bytes:
    return name + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)
