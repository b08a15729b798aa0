"""Text as pixels, on a rounded plate."""

from __future__ import annotations

import io
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.assets.text.fonts import default_font


class Label(NamedTuple):
    """How much of each pixel is covered. Rows run from the top."""

    ink: Floats
    plate: Floats


def label(text: str, font_file: bytes | None, size: float, widest: int, position: str = "center") -> Label:
    """`size` and `widest` are in pixels. Lines wrap, and keep to the left or right if `position` has that word."""
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.truetype(io.BytesIO(font_file or default_font()), max(size, 4))
    side, above, leading = round(0.62 * size), round(0.3 * size), round(1.28 * size) or 1
    lines: list[str] = []
    for paragraph in text.strip("\n").splitlines():
        lines.append("")
        for word in paragraph.expandtabs(1).split(" "):
            # A word that no line can hold, as in a script without spaces, breaks between its letters.
            pieces = list(word) if font.getlength(word) > widest - 2 * side else [word]
            for index, piece in enumerate(pieces):
                longer = lines[-1] + " " * (index == 0 and bool(lines[-1])) + piece
                if lines[-1] and font.getlength(longer) > widest - 2 * side:
                    lines.append(piece)
                else:
                    lines[-1] = longer
    lengths = [font.getlength(line) for line in lines]
    width, height = round(max(lengths, default=0)) + 2 * side + 1, leading * len(lines) + 2 * above + 1
    image = Image.new("L", (width, height))
    for row, (line, length) in enumerate(zip(lines, lengths, strict=True)):
        x = side if "left" in position else width - side - length if "right" in position else (width - length) / 2
        ImageDraw.Draw(image).text((round(x), above + row * leading + round(0.99 * size)), line, 255, font, "ls")

    radius = 0.42 * size
    y, x = (
        np.maximum(np.abs(np.arange(count) - (count - 1) / 2) - (count / 2 - radius), 0) for count in (height, width)
    )
    return Label(np.asarray(image, "f4") / 255, np.clip(radius + 0.5 - np.hypot(y[:, None], x), 0, 1).astype("f4"))
