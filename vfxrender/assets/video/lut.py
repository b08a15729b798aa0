"""Converts video that is not sRGB through a 3D look-up table (LUT), since every ffmpeg can apply one.

The table gives linear light, which interpolates well even where a colour leaves sRGB's gamut. NumPy then encodes it.
"""

from __future__ import annotations

import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.assets.colorimetry import ColorSpace
from vfxrender.color import srgb_from_linear
from vfxrender.errors import WorkError
from vfxrender.workers.scratch import scratch_folder

_POINTS = 49  # along each side
_WHITE = 255 * 256 / 65535  # where ffmpeg's conversion to 16-bit RGB puts it


def write_lut(space: ColorSpace) -> Path:
    """Writes the table as a temporary `.cube` file, whose name needs no quoting in a filter."""
    try:
        with tempfile.NamedTemporaryFile(suffix=".cube", dir=scratch_folder(), delete=False) as file:
            file.write(_cube(space))
    except OSError as error:
        raise WorkError(f"cannot write a temporary file: {error.strerror}; set TMPDIR to another folder") from None
    return Path(file.name)


def srgb_pixels(data: bytes, size: tuple[int, int]) -> Pixels:
    """Gives RGBA from 16-bit planes of linear green, blue and red, and then of alpha if there is any."""
    planes = np.frombuffer(data, "<u2").reshape(-1, size[1], size[0])
    pixels = np.empty((size[1], size[0], 4), np.uint8)
    for channel, plane in zip((1, 2, 0), planes, strict=False):
        pixels[..., channel] = _srgb_codes().take(plane)
    pixels[..., 3] = planes[3] >> 8 if len(planes) > 3 else 255
    return pixels


@cache
def _cube(space: ColorSpace) -> bytes:
    blue, green, red = np.indices((_POINTS,) * 3).reshape(3, -1) / (_POINTS - 1)
    light = space.linear_srgb(np.column_stack([red, green, blue]) / _WHITE)
    return (f"LUT_3D_SIZE {_POINTS}\n" + "%.6f %.6f %.6f\n" * len(light) % tuple(light.ravel().tolist())).encode()


@cache
def _srgb_codes() -> Pixels:
    return np.rint(255 * srgb_from_linear(np.linspace(0, 1, 65536))).astype(np.uint8)
