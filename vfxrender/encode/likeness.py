"""Measures how unlike two pictures are, apart from what encoders and drivers do to them.

Both move edges by up to a pixel, halve the resolution of colour, and add noise that averages out. So a pixel only
counts by how far it lies outside the range of its neighbours in the other picture, averaged over a small patch. The
worst patch decides, not the mean of the picture, which a small object would hardly move.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image

from vfxrender.arrays import Floats, Pixels

_WIDE = 32  # pixels a side of a patch in which noise has averaged out, so that a faint shift counts for more
_WIDE_WEIGHT = 3
_ANY_PIXEL_WEIGHT = 0.01  # so that only equal pictures differ by 0


class Difference(NamedTuple):
    """This is how much the worst patch of two pictures differs, and where it is."""

    amount: float  # from 0 to 1
    x: int
    y: int


def difference(one: Pixels, other: Pixels) -> Difference:
    if np.array_equal(one, other):
        return Difference(0, 0, 0)
    amounts = difference_map(one, other)
    y, x = np.unravel_index(amounts.argmax(), amounts.shape)
    return Difference(float(amounts[y, x]), 2 * int(x), 2 * int(y))


def difference_map(one: Pixels, other: Pixels) -> Floats:
    """Gives the difference at each place, from 0 to 1, at half the pictures' size."""
    translucent = min(one[..., 3].min(), other[..., 3].min()) < 255
    height, width = (-(-side // 2) for side in one.shape[:2])
    near, wide, largest = np.zeros((height, width), np.float32), np.zeros(1, np.float32), 0
    for a, b in zip(_planes(one, translucent), _planes(other, translucent), strict=True):
        halved = a.size != (one.shape[1], one.shape[0])
        first, second = np.asarray(a, np.int16), np.asarray(b, np.int16)
        there, back = _outside(first, second), _outside(second, first)
        for excess in (there, back):
            near = np.maximum(near, np.abs(_patches(excess.astype(np.float32) if halved else _mean(excess, 2))))
        wide = np.maximum(wide, np.abs(_mean(there - back, _WIDE // (1 + halved))) / 2)
        largest = max(largest, int(np.abs(first - second).max()))
    shift = _WIDE_WEIGHT * wide.repeat(_WIDE // 2, axis=0).repeat(_WIDE // 2, axis=1)[:height, :width]
    shown_alike = not largest and translucent  # the colour under a clear pixel is nobody's business
    floor = 0 if shown_alike or np.array_equal(one, other) else _ANY_PIXEL_WEIGHT * max(largest, 1)
    return np.clip(np.maximum(near, shift), floor, 255) / 255


def illustration(one: Pixels, other: Pixels, tolerance: float) -> Pixels:
    """Puts the two pictures side by side, and then a pale copy of the first with what differs in red."""
    amounts = difference_map(one, other).repeat(2, axis=0).repeat(2, axis=1)[: one.shape[0], : one.shape[1]]
    red = np.where(amounts > tolerance, 1, 0.4 * amounts / max(tolerance, 1e-6))[..., None]
    grey = np.asarray(_flattened(one).convert("L"))[..., None] / 4 + 191
    marked = np.dstack([grey * (1 - red) + np.array([230, 0, 0]) * red, np.full(amounts.shape, 255)])
    return np.hstack([one, other, marked.astype(np.uint8)])


def _flattened(pixels: Pixels) -> Image.Image:
    picture = Image.fromarray(pixels)
    return Image.alpha_composite(Image.new("RGBA", picture.size, "gray"), picture)


def _planes(pixels: Pixels, translucent: bool) -> list[Image.Image]:
    picture = _flattened(pixels) if translucent else Image.fromarray(pixels)
    luma, *chroma = picture.convert("RGB").convert("YCbCr").split()
    return [luma, *(plane.reduce(2) for plane in chroma), *([Image.fromarray(pixels[..., 3])] if translucent else [])]


def _outside(plane: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Gives how far each value lies outside the range of the other plane's values at and next to its place."""
    return plane - np.minimum(np.maximum(plane, _around(other, np.minimum)), _around(other, np.maximum))


def _around(plane: np.ndarray, pick: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
    plane = np.pad(plane, 1, mode="edge")
    plane = pick(pick(plane[:-2], plane[1:-1]), plane[2:])
    return pick(pick(plane[:, :-2], plane[:, 1:-1]), plane[:, 2:])


def _mean(plane: np.ndarray, side: int) -> Floats:
    return np.asarray(Image.fromarray(plane.astype(np.float32)).reduce(side))


def _patches(plane: Floats) -> Floats:
    """Gives the mean of every 2 by 2 values, which stand for 4 by 4 pixels."""
    plane = np.pad(plane, (0, 1), mode="edge")
    plane = plane[:-1] + plane[1:]
    return (plane[:, :-1] + plane[:, 1:]) / 4
