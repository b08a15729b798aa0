"""PNG stills."""

from __future__ import annotations

from io import BytesIO

from PIL import Image

from vfxrender.arrays import Pixels


def png_bytes(pixels: Pixels, *, alpha: bool | None = None, level: int = 4) -> bytes:
    """Of an RGB or RGBA picture. Unless `alpha` says, the file has an alpha channel if a pixel needs one."""
    if alpha is None:
        alpha = pixels.shape[2] == 4 and bool(pixels[..., 3].min() < 255)
    file = BytesIO()
    Image.fromarray(pixels).convert("RGBA" if alpha else "RGB").save(file, "PNG", compress_level=level)
    return file.getvalue()
