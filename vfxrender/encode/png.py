"""Writes PNG stills, and makes lossless formats smaller by reducing the levels of each channel."""

from __future__ import annotations

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from vfxrender.arrays import Pixels
from vfxrender.encode.changes import words
from vfxrender.encode.footage import Footage
from vfxrender.encode.marks import PNG_TEXT
from vfxrender.encode.palette import flat_colors


def png_bytes(pixels: Pixels, *, alpha: bool | None = None, level: int = 4) -> bytes:
    """Encodes an RGB or RGBA picture. Unless `alpha` says, the file has an alpha channel if a pixel needs one."""
    if alpha is None:
        alpha = pixels.shape[2] == 4 and bool(pixels[..., 3].min() < 255)
    file, metadata = BytesIO(), PngInfo()
    metadata.add_text(*PNG_TEXT)
    Image.fromarray(pixels).convert("RGBA" if alpha else "RGB").save(
        file, "PNG", compress_level=level, pnginfo=metadata
    )
    return file.getvalue()


def write_png(clip: Footage, path: Path, loss: float = 0) -> str:
    (frame,) = coarsened(clip, loss)
    path.write_bytes(png_bytes(frame, alpha=clip.alpha, level=9))
    return f"{levels(loss)} levels a channel"


def levels(loss: float) -> int:
    """Gives the number of levels that each channel keeps at this loss."""
    return round(256 / 32**loss)


def coarsened(clip: Footage, loss: float) -> Iterator[Pixels]:
    """Yields the frames with fewer levels in each channel. Flat colours stay exact."""
    if not loss:
        yield from clip.frames()
        return
    step, flat = 255 / (levels(loss) - 1), flat_colors(clip, 4)
    table = np.round(np.round(np.arange(256) / step) * step).astype(np.uint8)
    for frame in clip.frames():
        coarse = table[frame]
        for color in flat:
            words(coarse)[words(frame) == color] = color
        yield coarse
