"""Radiance `.hdr` panoramas."""

from __future__ import annotations

from vfxrender.arrays import Floats
from vfxrender.errors import InputError, quoted


def decode_panorama(data: bytes, name: str) -> Floats:
    """(height, width, 3) of linear light, top row first. `name` is what messages call the file."""
    raise InputError(f"cannot read {quoted(name)}: panoramas are not supported yet")
