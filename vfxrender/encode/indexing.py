"""Frames as places in a palette. Dither is fixed to the pixel grid, and what stands still is never touched."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from vfxrender.arrays import Floats, Pixels
from vfxrender.encode.changes import Area, Mask, changed_area, words
from vfxrender.encode.clip import Clip
from vfxrender.encode.palette import OPAQUE, REACH, Words, channels, nearest

CLEAR = 0  # the place that shows nothing, or what was there before
_RGB = np.uint32(0xFFFFFF)
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.uint8)
_BANDED = 10  # codes over twice the reach; a steeper gradient has bands too narrow to see
_VISIBLE_STEP, _GRAINY_STEP = 2, 24  # codes between two colours: the range in which mixing them looks better


class Palette:
    def __init__(self, chosen: Floats) -> None:
        self.colors: Floats = np.vstack([chosen[:1], chosen])
        # By 24-bit colour, filled as colours turn up: the pages of those that never do take no memory.
        self._places = np.zeros(1 << 24, np.uint8)
        self._blends = np.zeros(1 << 24, np.uint16)  # a second place, and above it the sixteenths that it gets

    def places(self, colors: Words) -> Pixels:
        found = self._places.take(colors)
        if not found.all():
            new = np.unique_counts(colors[found == 0]).values
            self._places[new] = 1 + nearest(channels(new), self.colors[1:])
            found = self._places.take(colors)
        return found

    def dithered(self, colors: Words, thresholds: Pixels) -> Pixels:
        found = self._blends.take(colors)
        if not found.all():
            new = np.unique_counts(colors[found == 0]).values
            wanted, first = channels(new), self.colors[self.places(new)]
            second = 1 + nearest(first + 3 * (wanted - first), self.colors[1:])
            step = self.colors[second] - first
            length = (step * step).sum(axis=1)
            share = ((wanted - first) * step).sum(axis=1) / np.maximum(length, 1)
            share *= (length > 3 * _VISIBLE_STEP**2) & (length < 3 * _GRAINY_STEP**2)
            self._blends[new] = second | np.round(16 * share.clip(0, 0.5)).astype(int) << 8
            found = self._blends.take(colors)
        return np.where(thresholds < found >> 8, found.astype(np.uint8), self.places(colors))


def indexed(clip: Clip, palette: Palette, dither: bool) -> Iterator[Pixels]:
    """A new array of places for each frame. Only pixels whose colour changed get another place."""
    width, height = clip.size
    canvas = np.zeros((height, width), np.uint8)
    thresholds = np.tile(_BAYER, (height // 4 + 1, width // 4 + 1))[:height, :width]
    before = None
    for frame in clip.frames():
        area = changed_area(before, frame)
        if not area.empty:
            pixels = words(frame)[area.slices]
            changed = np.ones(pixels.shape, bool) if before is None else pixels != words(before)[area.slices]
            colors, canvas = pixels & _RGB, canvas.copy()
            places = canvas[area.slices]
            places[changed] = palette.places(colors[changed])
            if dither:
                gentle = changed & _gentle(frame, area)
                places[gentle] = palette.dithered(colors[gentle], thresholds[area.slices][gentle])
            if clip.alpha:
                places[pixels < OPAQUE] = CLEAR
        yield canvas
        before = frame


def _gentle(frame: Pixels, area: Area) -> Mask:
    """Where the picture changes so slowly that steps between colours would show as wide bands."""
    rows = np.arange(area.top - REACH, area.bottom + REACH).clip(0, frame.shape[0] - 1)
    columns = np.arange(area.left - REACH, area.right + REACH).clip(0, frame.shape[1] - 1)
    green = frame[..., 1][rows][:, columns].astype(np.int16)
    middle, span = slice(REACH, -REACH), 2 * REACH
    across, down = green[middle, span:] - green[middle, :-span], green[span:, middle] - green[:-span, middle]
    return np.abs(across) + np.abs(down) <= _BANDED
