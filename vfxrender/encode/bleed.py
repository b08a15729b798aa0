"""Gives fully transparent pixels a colour, as a lossy encoder would otherwise mix black into every edge."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.encode.changes import words

_ALPHA = np.uint32(0xFF000000)


def bled(frame: Pixels) -> Pixels:
    """Spreads the nearest visible colours under the transparent pixels of `frame`. The picture looks the same."""
    return _filled(frame, 5) if frame[..., 3].min() == 0 else frame


def _filled(frame: Pixels, levels: int) -> Pixels:
    from PIL import Image

    if not levels:
        return frame
    height, width = frame.shape[:2]
    # Pillow weights by alpha in 8 bits, which only keeps the colours of opaque pixels.
    solid = np.where(words(frame) & _ALPHA, words(frame) | _ALPHA, np.uint32(0))
    half = np.asarray(Image.fromarray(solid[..., None].view(np.uint8)).reduce(2))
    spread = (words(_filled(half, levels - 1)) & ~_ALPHA).repeat(2, axis=0).repeat(2, axis=1)[:height, :width]
    return np.where(solid, words(frame), spread)[..., None].view(np.uint8)
