"""Image files as pixels."""

from __future__ import annotations

import io

import numpy as np

from vfxrender.errors import InputError, quoted
from vfxrender.geometry.material import Image

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def decode_image(data: bytes, name: str) -> Image:
    """`name` is what messages call the image."""
    import PIL.Image

    try:
        return Image(np.asarray(PIL.Image.open(io.BytesIO(data)).convert("RGBA")))
    except OSError as error:
        raise InputError(f"cannot read the image {quoted(name)}: {error}") from None
