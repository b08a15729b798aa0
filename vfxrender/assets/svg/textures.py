"""Makes textures for the areas of a drawing that are not one flat colour."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats, Ints, Mask, Pixels
from vfxrender.assets.svg.areas import Areas
from vfxrender.geometry.material import Image, Texture

_DETAIL_SIDE = 4096  # an area with edges inside it is painted as if the whole drawing were this many pixels a side
_SMOOTH_SIDE = 512  # a gradient needs only this many
_MARGIN = 4  # pixels round an area

Repaint = Callable[[Ints, Ints, int], Pixels]
"""Paints the pixels from one corner to another again, that many times larger."""


def textures(areas: Areas, outlines: dict[int, Floats], repaint: Repaint, largest: float) -> dict[int, Texture]:
    """Gives each area a texture of its own, whose `transform` takes the (x, y) of a pixel to its UV.

    The colours at an area's edge go on outward, so that its sides have them, and so that no neighbour bleeds in.
    `largest` is the most pixels a side at which the drawing may be painted again.
    """
    if not outlines:
        return {}
    size, side = np.array(areas.labels.shape[::-1]), math.sqrt(areas.labels.size)
    boxes = {
        label: (np.array([points.min(axis=0) - _MARGIN, points.max(axis=0) + _MARGIN]).astype(int).clip(0, size))
        for label, points in outlines.items()
    }
    detailed = [label for label in boxes if areas.has_detail[label]]
    share = limits.SVG_TEXTURE_PIXELS / 2  # half for each kind
    zoom = min(round(_DETAIL_SIDE / side), int(math.sqrt(share / _pixels([boxes[label] for label in detailed]))))
    zoom = min(zoom, int(largest / side), limits.IMAGE_SIDE // int(size.max()))
    if detailed and zoom > 1:
        corners = np.concatenate([boxes[label] for label in detailed])
        origin = corners.min(axis=0)
        large = repaint(origin, corners.max(axis=0), zoom)
    least_stride = math.ceil(math.sqrt(_pixels(list(boxes.values())) / share))
    made = {}
    for label, (low, high) in boxes.items():
        crop = slice(low[1], high[1]), slice(low[0], high[0])
        if areas.has_detail[label] and zoom > 1:
            (left, top), (right, bottom) = (low - origin) * zoom, (high - origin) * zoom
            mask = _eroded(areas.own_labels[crop] == label).repeat(zoom, 0).repeat(zoom, 1)
            pixels, texel, corner = large[top:bottom, left:right], 1 / zoom, low.astype(float)
        else:
            is_broad = areas.sizes[label] > 0.1 * (high - low).prod() and not areas.has_detail[label]
            stride = max(least_stride, min(round(side / _SMOOTH_SIDE), (high - low).min() // 64) if is_broad else 1)
            mask = areas.own_labels[crop][::stride, ::stride] == label
            pixels, texel, corner = areas.pixels[crop][::stride, ::stride], stride, low + (1 - stride) / 2
        if mask.any():
            wide, high = np.array(mask.shape[::-1]) * texel
            transform = np.array([[1 / wide, 0, -corner[0] / wide], [0, -1 / high, 1 + corner[1] / high], [0, 0, 1]])
            made[label] = Texture(Image(_extended(pixels, mask)), ("clamp", "clamp"), transform=transform)
    return made


def _pixels(boxes: list[Ints]) -> int:
    return max(1, sum(int((high - low).prod()) for low, high in boxes))


def _eroded(mask: Mask) -> Mask:
    """Leaves out the outermost pixels, part of which a larger picture gives to the neighbours."""
    inner = mask
    for axis in (0, 1):
        inner = inner & np.roll(inner, 1, axis) & np.roll(inner, -1, axis)
    return inner if inner.sum() > mask.sum() / 2 else mask


def _extended(pixels: Pixels, mask: Mask) -> Pixels:
    """Gives each pixel outside the mask the colour of a near one inside, going along rows and columns in turn."""
    colors = np.ascontiguousarray(pixels).view("u4")[..., 0].copy()
    for reach in (2, 2, 16, 16, limits.IMAGE_SIDE, limits.IMAGE_SIDE):
        # Each gap in a row is filled from its two ends.
        rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=True, append=True))
        rows, starts, stops, width = rows[::2], columns[::2], columns[1::2], mask.shape[1]
        has_left, has_right, lengths = starts > 0, stops < width, stops - starts
        from_left = np.minimum(np.where(has_right, lengths // 2, lengths) * has_left, reach)
        from_right = np.minimum((lengths - from_left) * has_right, reach)
        counts, firsts = np.r_[from_left, from_right], np.r_[starts, stops - from_right] + np.r_[rows, rows] * width
        places = np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
        sources = colors[np.r_[rows, rows], np.r_[starts - 1, stops].clip(0, width - 1)]
        mask = mask.copy()
        colors.ravel()[places], mask.ravel()[places] = np.repeat(sources, counts), True
        colors, mask = np.ascontiguousarray(colors.T), mask.T
    return colors[..., None].view(np.uint8)
