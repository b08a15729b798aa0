"""Decodes panoramas: Radiance `.hdr` files here, and OpenEXR files through `exr`."""

from __future__ import annotations

import re

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.assets import exr
from vfxrender.assets.images import check_size
from vfxrender.errors import InputError, quoted

_SIZE = re.compile(rb"\s*([-+])Y +(\d{1,9}) +([-+])X +(\d{1,9}) *\r?\n")
_BRIGHTEST = 1e12  # sums over the whole sphere must stay finite in single precision


def decode_panorama(data: bytes, name: str) -> Floats:
    """Gives (height, width, 3) of linear light, top row first. `name` is what messages call the file."""
    if data.startswith(exr.SIGNATURE):
        return exr.decode_exr(data, name, _BRIGHTEST)
    if not data.startswith(b"#?"):
        raise InputError(f"{quoted(name)} is not a Radiance .hdr or OpenEXR file")
    blank = re.search(rb"\n\r?\n", data)
    size = blank and _SIZE.match(data, blank.end())
    if not blank or not size or not (height := int(size[2])) or not (width := int(size[4])):
        raise InputError(f'{quoted(name)} has no size such as "-Y 512 +X 1024" after its header')
    if b"FORMAT=32-bit_rle_xyze" in data[: blank.start()]:
        raise InputError(f"{quoted(name)} holds XYZ colours; save it as RGB")
    check_size(width, height, name)
    rows, start = bytearray(), size.end()
    try:
        for _ in range(height):
            start = _read_row(data, start, width, rows)
    except IndexError:
        raise InputError(f"{quoted(name)} is damaged or cut off in row {len(rows) // (4 * width) + 1}") from None
    planes = np.frombuffer(rows, np.uint8).reshape(height, 4, width)
    planes = planes[:: 1 if size[1] == b"-" else -1, :, :: 1 if size[3] == b"+" else -1]
    scales = np.r_[0, np.minimum(2.0 ** np.arange(-135, 120), _BRIGHTEST / 256)].astype("f4")
    return np.multiply(planes[:, :3].transpose(0, 2, 1), scales[planes[:, 3], None], order="C")


def _read_row(data: bytes, start: int, width: int, rows: bytearray) -> int:
    """Appends the row's reds, greens, blues and exponents, and returns where the next row starts."""
    if data[start : start + 4] != bytes([2, 2, width >> 8, width & 255]) or width < 8:
        return _read_old_row(data, start, width, rows)
    row, start = bytearray(), start + 4
    while len(row) < 4 * width:
        count = data[start]
        if count > 128:
            row += data[start + 1 : start + 2] * (count - 128)
            start += 2
        else:
            row += data[start + 1 : start + 1 + count]
            start += 1 + count
    if len(row) > 4 * width:
        raise IndexError
    rows += row
    return start


def _read_old_row(data: bytes, start: int, width: int, rows: bytearray) -> int:
    """Reads whole pixels, among which (1, 1, 1, n) repeats the last one n times, or 256 n after another such."""
    pixels = np.frombuffer(data, np.uint8, min(width, (len(data) - start) // 4) * 4, start).reshape(-1, 4)
    is_run, places = (pixels[:, :3] == 1).all(axis=1), np.arange(len(pixels))
    latest = np.maximum.accumulate(np.where(is_run, -1, places))  # of the pixels that are not runs
    counts = np.where(is_run, pixels[:, 3].astype(int) << 8 * (places - latest - 1).clip(0, 3), 1)
    used = int(np.searchsorted(ends := np.cumsum(counts), width)) + 1
    if ends[used - 1] != width:
        raise IndexError
    above = np.frombuffer(rows[-3 * width - 1 :: width] or bytes(4), np.uint8)  # which a row may begin by repeating
    rows += np.r_[pixels, [above]][np.repeat(latest[:used], counts[:used])].T.tobytes()
    return start + 4 * used
