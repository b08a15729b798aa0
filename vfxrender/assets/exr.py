"""Decodes the colours of an OpenEXR file."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.assets.colorimetry import srgb_matrix
from vfxrender.assets.images import check_size
from vfxrender.errors import InputError, quoted

SIGNATURE = b"\x76\x2f\x31\x01"
_MOST_VALUES = 4 * limits.IMAGE_PIXELS  # in all the channels of all the parts, since the library reads every one


def decode_exr(data: bytes, name: str, brightest: float) -> Floats:
    """Gives the first part as (height, width, 3) of linear sRGB from 0 to `brightest`, top row first."""
    import OpenEXR

    headers = [part.header for part in _parts(data, name, header_only=True)]
    header = headers[0]
    if any(one["type"] in (OpenEXR.deepscanline, OpenEXR.deeptile) for one in headers):
        raise InputError(f"{quoted(name)} holds deep pixels; save it as a flat RGB image")
    if header.get("envmap") == OpenEXR.ENVMAP_CUBE:
        raise InputError(f"{quoted(name)} is a cube map; convert it to an equirectangular panorama")
    words = _color_channels([channel.name for channel in header["channels"]], name)
    check_size(*_size(header["displayWindow"]), name)
    values = 0
    for one in headers:
        width, height = _size(one["dataWindow"])
        check_size(width, height, name)
        values += width * height * len(one["channels"])
    if values > _MOST_VALUES:
        raise InputError(f"{quoted(name)} has {values:,} values in all its channels; the limit is {_MOST_VALUES:,}")

    parts = _parts(data, name, separate_channels=True)
    if len(parts) < len(headers):
        raise _damaged(name)
    planes = [parts[0].channels[word].pixels for word in words]
    if any(plane.shape[::-1] != _size(header["dataWindow"]) for plane in planes):
        raise InputError(f"{quoted(name)} has subsampled colours; save it as RGB")
    # A sun that was too bright for half floats is stored as infinity.
    light = np.stack([np.nan_to_num(plane) for plane in planes], axis=2, dtype="f4").clip(-brightest, brightest)
    primaries = header.get("chromaticities") or OpenEXR.colorInteropIDToChromaticities(
        str(header.get("colorInteropID"))
    )
    if primaries:
        light = light @ _matrix(primaries, name).T
    return _displayed(light.clip(0, brightest, out=light), header)


def _parts(data: bytes, name: str, **options: bool) -> list[Any]:
    import OpenEXR

    try:
        with _silenced():
            parts = OpenEXR.File(io.BytesIO(data), **options).parts
    except Exception:  # its errors are of many classes, and speak of its own workings
        raise _damaged(name) from None
    if not parts:
        raise _damaged(name)
    return parts


@contextmanager
def _silenced() -> Iterator[None]:
    """The library prints its complaints, with raw text from the file: some from Python, and some from C."""
    stderr = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


def _damaged(name: str) -> InputError:
    return InputError(f"the image {quoted(name)} is damaged or cut off")


def _size(window: Any) -> tuple[int, int]:
    width, height = np.subtract(window[1], window[0], dtype=int) + 1
    return int(width), int(height)


def _color_channels(channels: list[str], name: str) -> list[str]:
    """Gives the names of red, green and blue. They may stand in a group, as in `ViewLayer.Combined.R`."""
    names = set(channels)
    groups = [word[:-1] for word in channels if word[-1:] == "R" and {word[:-1] + "G", word[:-1] + "B"} <= names]
    chosen = [""] if "" in groups else [group for group in groups if group.endswith("Combined.")] or groups
    if len(chosen) == 1:
        return [chosen[0] + letter for letter in "RGB"]
    if names - {"A"} == {"Y"}:
        return ["Y"] * 3
    raise InputError(f"{quoted(name)} has the channels {quoted(', '.join(channels))}; save it with one R, G and B")


def _matrix(chromaticities: Any, name: str) -> Floats:
    try:
        with np.errstate(all="raise"):
            matrix = srgb_matrix(chromaticities).astype("f4")
        if np.abs(matrix).max() < 1000:
            return matrix
    except (ValueError, TypeError, FloatingPointError):
        pass
    raise InputError(f"the chromaticities of {quoted(name)} describe no colour space")


def _displayed(light: Floats, header: dict[str, Any]) -> Floats:
    """The stored pixels may cover less than the picture, which is black elsewhere, or reach beyond it."""
    shown, stored = np.array(header["displayWindow"], int), np.array(header["dataWindow"], int)
    if np.array_equal(shown, stored):
        return light
    low = np.maximum(shown[0], stored[0])
    high = np.maximum(np.minimum(shown[1], stored[1]) + 1, low)
    target, source = (tuple(map(slice, (low - start)[::-1], (high - start)[::-1])) for start in (shown[0], stored[0]))
    picture = np.zeros((*_size(shown)[::-1], 3), "f4")
    picture[target] = light[source]
    return picture
