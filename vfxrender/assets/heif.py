"""Reads what Pillow does not of the two formats in a HEIF container: HEIC's pixels, and AVIF's colour space."""

from __future__ import annotations

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from vfxrender.arrays import Ints
from vfxrender.assets.colorimetry import ColorSpace
from vfxrender.errors import InputError, quoted

if TYPE_CHECKING:
    from pillow_heif import HeifFile

_HEIC_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx"}


def is_heic(data: bytes) -> bool:
    """The first box lists the formats that the file conforms to."""
    end = min(int.from_bytes(data[:4]), 256)
    return data[4:8] == b"ftyp" and any(data[start : start + 4] in _HEIC_BRANDS for start in range(8, end, 4))


@contextmanager
def opened_heic(data: bytes, name: str) -> Iterator[HeifFile]:
    """Gives the file with only its header read. libheif turns and crops the picture as the container says."""
    try:
        import pillow_heif
    except ImportError:
        cure = 'install vfxrender with its extra "heic", or save the image as JPEG'
        raise InputError(f"{quoted(name)} is a HEIC image; {cure}") from None
    try:
        yield pillow_heif.open_heif(io.BytesIO(data), convert_hdr_to_8bit=False, hdr_to_16bit=False)
    except (ValueError, EOFError, SyntaxError, RuntimeError, OSError, IndexError) as error:
        raise InputError(f"the image {quoted(name)} is damaged or cut off: {str(error).strip()}") from None


def heic_pixels(file: HeifFile) -> Ints:
    """Gives (height, width, 4) with straight alpha. More than 8 bits are scaled to 16."""
    values = np.atleast_3d(np.asarray(file))
    white = np.iinfo(values.dtype).max
    pixels = np.full((*values.shape[:2], 4), white, values.dtype)
    if values.itemsize > 1:
        levels = np.linspace(0, white, 1 << file.info["bit_depth"]).round().astype(values.dtype)
        values = levels.take(values, mode="clip")
    pixels[..., :3] = values[..., :3] if values.shape[2] > 2 else values[..., :1]
    if values.shape[2] in (2, 4):
        pixels[..., 3] = values[..., -1]
    if file.premultiplied_alpha:
        scale = white / pixels[..., 3:].clip(1).astype("f4")
        pixels[..., :3] = (pixels[..., :3] * scale).round().clip(0, white)
    return pixels


def heic_color_space(file: HeifFile) -> ColorSpace | None:
    codes = file.info.get("nclx_profile")
    return ColorSpace(codes["color_primaries"], codes["transfer_characteristics"]) if codes else None


def avif_color_space(data: bytes) -> ColorSpace | None:
    """Gives that of the primary picture. The file may hold others with their own, such as a gain map."""
    meta = dict(_boxes(dict(_boxes(data)).get(b"meta", b"")[4:]))
    if b"pitm" not in meta or b"iprp" not in meta:
        return None
    boxes = dict(_boxes(meta[b"iprp"]))
    properties = dict(enumerate(_boxes(boxes[b"ipco"]), 1))
    for number in _property_numbers(boxes[b"ipma"], int.from_bytes(meta[b"pitm"][4:])):
        kind, content = properties.get(number, (b"", b""))
        if kind == b"colr" and content.startswith(b"nclx"):
            return ColorSpace(*struct.unpack_from(">HH", content, 4))
    return None


def _boxes(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Yields the kind and the content of each box."""
    from vfxrender.assets.containers import boxes

    for kind, contents in boxes(lambda start, length: data[start : start + length], range(len(data))):
        yield kind, data[contents.start : contents.stop]


def _property_numbers(table: bytes, item: int) -> list[int]:
    """Reads an item's row of an `ipma` box. The top bit of each number says only whether a reader may ignore it."""
    item_bytes, number_bytes = 4 if table[0] else 2, 1 + (table[3] & 1)
    rows = io.BytesIO(table[8:])
    while name := rows.read(item_bytes):
        numbers = [int.from_bytes(rows.read(number_bytes)) for _ in range(int.from_bytes(rows.read(1)))]
        if int.from_bytes(name) == item:
            return [number % (1 << 8 * number_bytes - 1) for number in numbers]
    return []
