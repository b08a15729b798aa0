"""Turns frames into indices of a palette. Dither is fixed to the pixel grid, so what stands still never changes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Ints, Mask, Pixels
from vfxrender.encode.changes import Area, with_previous, words
from vfxrender.encode.footage import Footage
from vfxrender.encode.palette import OPAQUE, Nearest, Words, channels
from vfxrender.workers.threads import side_by_side

CLEAR = 0  # the index that shows nothing, or what was there before
THREADS = 6  # for indexing, and as many for compressing; more only queue for the GIL
_RGB = np.uint32(0xFFFFFF)
_LEVELS = 8  # the colours of one dither pattern
_BAYER = np.array([[0, 4, 1, 5], [6, 2, 7, 3], [1, 5, 0, 4], [7, 3, 6, 2]], np.uint8)
_LUMA = np.array([3, 6, 1], np.float32)
_GRAIN = 12  # codes: the farthest from a colour that its pattern looks for others to mix
_UNKNOWN, _PLAIN, _MIXED = range(3)


class Dither(NamedTuple):
    """Says which pixels are dithered: those in a gentle gradient whose colour the palette lacks."""

    tolerance: float  # codes; a colour that is nearer than this to one of the palette's is not dithered
    reach: int  # pixels to each side, over which the slope is taken
    slope: int  # codes over twice the reach; a steeper gradient has bands too narrow to see


class Palette:
    """Looks colours up in tables that are filled as colours turn up.

    An entry depends only on its colour, so threads share the tables without a lock, and in any order.
    """

    def __init__(self, chosen: Floats, dither: Dither | None, metric: Floats | None = None) -> None:
        self.colors: Floats = np.vstack([chosen[:1], chosen])
        self.dither, self._nearest = dither, Nearest(chosen, metric)
        self._indices = np.zeros(1 << 24, np.uint8)
        # These two are by cell: a colour with 7 bits in each channel.
        self._kinds = np.zeros(1 << 21, np.uint8)
        self._patterns = np.zeros((1 << 21, _LEVELS), np.uint8)

    def indices(self, colors: Words) -> Pixels:
        """Gives the index of the nearest colour to each of these 24-bit ones."""
        found = self._indices.take(colors)
        if not found.all():
            missing = np.flatnonzero(found == 0)
            wanted = colors.take(missing)
            new = np.unique_counts(wanted).values
            self._indices[new] = 1 + self._nearest(channels(new))
            found.put(missing, self._indices.take(wanted))
        return found

    def dithered(self, colors: Words, thresholds: Pixels, plain: Pixels) -> Pixels:
        """Gives the index that each colour's pattern has at its threshold, or `plain` where it needs no pattern."""
        cells = colors >> 1 & 0x7F | colors >> 2 & 0x3F80 | colors >> 3 & 0x1FC000
        kinds = self._kinds.take(cells)
        if not kinds.all():
            self._make_patterns(np.unique_counts(cells[kinds == _UNKNOWN]).values)
            kinds = self._kinds.take(cells)
        return _blended(plain, self._patterns.take(cells * _LEVELS + thresholds), kinds == _MIXED)

    def _make_patterns(self, cells: Words) -> None:
        """This is Knoll's pattern dither: each colour of a pattern makes up for the error of those before it."""
        assert self.dither
        wanted = channels((cells << 1 & 0xFE | cells << 2 & 0xFE00 | cells << 3 & 0xFE0000).astype(np.uint32)) + 0.5
        is_mixed = ((wanted - self.colors[self._near(wanted)]) ** 2).sum(axis=1) > self.dither.tolerance**2
        wanted = wanted[is_mixed]
        error, patterns = np.zeros_like(wanted), np.empty((len(wanted), _LEVELS), np.uint8)
        for column in patterns.T:
            column[:] = self._near(wanted + (error / 2).clip(-_GRAIN, _GRAIN))
            error += wanted - self.colors.take(column, axis=0)
        order = (self.colors @ _LUMA).take(patterns).argsort(axis=1, kind="stable")
        self._patterns[cells[is_mixed]] = np.take_along_axis(patterns, order, axis=1)
        self._kinds[cells] = np.where(is_mixed, _MIXED, _PLAIN)  # last, since it tells other threads that all is there

    def _near(self, points: Floats) -> Ints:
        return 1 + self._nearest(points.round())


def indexed(clip: Footage, palette: Palette) -> Iterator[Pixels]:
    """Gives an array of indices for each frame. Only pixels whose colour changed get another index."""
    width, height = clip.size
    thresholds = np.tile(_BAYER, (height // 4 + 1, width // 4 + 1))[:height, :width]

    def changes(pair: tuple[Pixels | None, Pixels]) -> tuple[Area, Mask, Pixels] | None:
        before, frame = pair
        if before is frame:
            return None
        changed = np.ones((height, width), bool) if before is None else words(frame) != words(before)
        area = Area.around(changed)
        pixels, changed = words(frame)[area.slices], changed[area.slices]
        colors = pixels & _RGB
        indices = palette.indices(colors)
        if palette.dither and not area.empty:
            at = np.flatnonzero(changed & _gentle(frame, area, palette.dither))
            indices.ravel()[at] = palette.dithered(colors.take(at), thresholds[area.slices].take(at), indices.take(at))
        return area, changed, indices * (pixels >= OPAQUE) if clip.alpha else indices

    canvas = np.zeros((height, width), np.uint8)
    for change in side_by_side(changes, with_previous(clip.frames()), THREADS):
        if change and not change[0].empty:
            area, changed, indices = change
            canvas = canvas.copy()
            canvas[area.slices] = _blended(canvas[area.slices], indices, changed)
        yield canvas


def _blended(old: Pixels, new: Pixels, is_new: Mask) -> Pixels:
    """This is `np.where`, but many times faster for bytes under a mask with no regular shape."""
    return old + (new - old) * is_new.view(np.uint8)


def _gentle(frame: Pixels, area: Area, dither: Dither) -> Mask:
    """Finds where the picture changes so slowly that steps between colours would show as bands."""
    reach, (height, width) = dither.reach, frame.shape[:2]
    rows = slice(max(area.top - reach, 0), area.bottom + reach)
    columns = slice(max(area.left - reach, 0), area.right + reach)
    beyond = reach - np.array([[area.top, height - area.bottom], [area.left, width - area.right]])
    green = np.pad(frame[rows, columns, 1].astype(np.int16), beyond.clip(0), "edge")
    middle, span = slice(reach, -reach), 2 * reach
    across, down = green[middle, span:] - green[middle, :-span], green[span:, middle] - green[:-span, middle]
    return np.abs(across) + np.abs(down) <= dither.slope
