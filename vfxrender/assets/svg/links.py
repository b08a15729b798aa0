"""Reads what a drawing links to or embeds, so that resvg has no reason to open a file."""

from __future__ import annotations

import base64
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from vfxrender import limits
from vfxrender.arrays import Pixels
from vfxrender.assets.images import decode_image
from vfxrender.errors import InputError
from vfxrender.files import Files, local_path

_RASTERS = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}


def linked_bytes(link: str, folder: Path, files: Files) -> bytes:
    if link.startswith("data:"):
        return decoded(link)
    path = unquote(link.removeprefix("file://"))
    return files.read(local_path(path, folder), limits.SVG_IMAGE_BYTES)


def raster_kind(data: bytes) -> str | None:
    return next((kind for signature, kind in _RASTERS.items() if data.startswith(signature)), None)


def pixels(data: bytes, name: str = "") -> Pixels:
    """Decodes a raster image as 8-bit RGBA."""
    codes = decode_image(data, name).pixels
    return (codes >> 8 * (codes.itemsize - 1)).astype("u1")


def decoded(link: str) -> bytes:
    """Gives the bytes of a `data:` link. Any other link is refused."""
    kind, _, content = link.partition(",")
    if not kind.startswith("data:"):
        raise InputError("a drawing that is shown as an image follows no links")
    try:
        return base64.b64decode(unquote(content) + "==") if kind.endswith("base64") else unquote_to_bytes(content)
    except ValueError:
        raise InputError("its data is cut off or is not base64") from None


def encoded(data: bytes) -> str:
    """Gives the `data:` link of an image or a drawing."""
    return f"data:image/{raster_kind(data) or 'svg+xml'};base64,{base64.b64encode(data).decode()}"
