"""Divides a picture of a drawing into areas, each of one shape and with no sudden change of colour inside it."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import PIL.Image

from vfxrender import limits
from vfxrender.arrays import Floats, Ints, Mask, Pixels
from vfxrender.errors import InputError
from vfxrender.geometry.components import components
from vfxrender.geometry.tracing import Cracks

_EDGE = 8  # a greater step between two pixels, in any channel, is an edge and not a gradient
_SAME = 2  # a step of at most this is one colour to the eye
_FAINTEST = 2  # the alpha from which a pixel is visible
_SPECK = 5  # pixels; a smaller area joins a neighbour
_FEW = 60  # pixels: as many as a few sharp tips account for


class Areas:
    """This divides one picture into areas. They are numbered from 0, and those that are empty have the shape -1.

    The pictures are given an empty rim of one pixel, and all but `labels` are kept flat, so that the pixel below
    another is always `width` further on.
    """

    def __init__(self, crisp: Pixels, shapes: Ints) -> None:
        """`crisp` is painted without antialiasing, and `shapes` has the number of the top shape at each pixel."""
        self.pixels = np.pad(crisp, ((1, 1), (1, 1), (0, 0)))
        self.width = self.pixels.shape[1]
        self._colors = _premultiplied(self.pixels)
        owners = np.where(self._colors[:, 3] < _FAINTEST, -1, np.pad(shapes, 1).ravel())
        steps = (1, self.width)
        inside = [owners[:-step] == owners[step:] for step in steps]
        edges = [_differ(self._colors[:-step], self._colors[step:], _EDGE) for step in steps]
        edges = [edge & same for edge, same in zip(edges, inside, strict=True)]
        is_grainy = _grainy(owners, edges, steps)[owners]
        joined = [same & (is_grainy[: len(same)] | ~edge) for edge, same in zip(edges, inside, strict=True)]
        labels, firsts = _connected(joined[0], joined[1], self.width)

        self.firsts: Ints = firsts
        """This is the index of each area's first pixel."""
        self.shapes: Ints = owners[firsts]
        self.colors: Pixels = self.pixels.reshape(-1, 4)[firsts]
        """This is the colour of each area's first pixel, which is that of all of it if it `is_flat`."""
        self.sizes: Ints = np.bincount(labels)
        packed, varying, detail = self._colors.view("u4")[:, 0], np.zeros(len(firsts), bool), np.zeros(len(firsts))
        for step, edge in zip(steps, edges, strict=True):
            within = labels[:-step] == labels[step:]
            varying[labels[:-step][within & (packed[:-step] != packed[step:])]] = True
            detail += np.bincount(labels[:-step][within & edge], minlength=len(firsts))
        self.is_flat: Mask = ~varying
        self.has_detail: Mask = (detail > _FEW) & varying
        """This tells whether each has edges inside it, as a photograph or a pattern does."""
        self.own_labels: Ints = labels.reshape(-1, self.width)
        """This is the area of each pixel, before specks joined their neighbours."""
        self.labels, self.cracks = self.own_labels, Cracks.of(self.own_labels)
        self._absorb_specks()

    def is_coarse(self, smooth: Pixels) -> bool:
        """Tells whether the drawing has finer things than this picture resolves. `smooth` is it with antialiasing."""
        flat, near = self.labels.ravel(), np.zeros(self.labels.size, bool)
        near[self.cracks.before] = near[self.cracks.after] = True
        near |= np.roll(near, 1) | np.roll(near, -1)
        lost = _differ(self._colors, self._smooth(smooth), 4 * _EDGE) & ~near & ~self.has_detail[flat]
        outlines = np.bincount(flat[np.concatenate(self.cracks)], minlength=len(self.sizes))
        narrow = outlines[(self.sizes < 2 * outlines) & (self.shapes >= 0)].sum() + 10 * (self.sizes < _SPECK).sum()
        return bool(lost.sum() > len(self.cracks.before) / 100 or narrow > len(self.cracks.before) / 8)

    def overlaps(self, may_fuse: Mask, layers: Callable[[], Pixels]) -> Ints:
        """Gives the pairs of flat areas that overlap in the same colour.

        `may_fuse` is by shape. `layers` paints a picture whose alpha changes where one shape begins to cover another.
        """
        one, other = self.labels.ravel()[np.array(self.cracks)]
        able = (self.shapes >= 0) & may_fuse[self.shapes] & self.is_flat & (self.colors[:, 3] == 255)
        touching = able[one] & able[other] & (self.colors[one] == self.colors[other]).all(axis=1)
        if not touching.any():
            return np.empty((0, 2), int)
        before, after = np.pad(layers()[..., 3], 1).ravel()[np.array(self.cracks)[:, touching]]
        pairs, pair = np.unique(np.sort(np.c_[one, other][touching], axis=1), axis=0, return_inverse=True)
        return pairs[np.bincount(pair.ravel(), before != after) > np.bincount(pair.ravel()) / 4]

    def fuse(self, pairs: Ints) -> None:
        """Makes one area of each pair."""
        self._relabel(components(len(self.sizes), *pairs.T))

    def shifts(self, smooth: Pixels) -> Floats:
        """Gives how far from each crack the edge really is, by how much of each side's colour `smooth` has there."""
        pixels = np.array(self.cracks)
        before, after = self._colors[pixels].astype("f4")
        contrast = ((before - after) ** 2).sum(axis=1)
        shares = ((self._smooth(smooth)[pixels] - after) * (before - after)).sum(axis=2) / np.maximum(contrast, 1)
        return np.where(self.seams(), 0, (shares.clip(0, 1).sum(axis=0) - 1).clip(-0.7, 0.7)).astype(float)

    def seams(self) -> Mask:
        """Tells for each crack whether the colour is the same on both sides."""
        return ~_differ(self._colors[self.cracks.before], self._colors[self.cracks.after], _SAME)

    def _smooth(self, smooth: Pixels) -> Pixels:
        return _premultiplied(np.pad(smooth, ((1, 1), (1, 1), (0, 0))))

    def _absorb_specks(self) -> None:
        """Each speck joins its largest neighbour."""
        order = np.argsort(self.sizes, kind="stable")
        ranks, (one, other) = np.argsort(order), self.labels.ravel()[np.array(self.cracks)]
        best = ranks.copy()
        np.maximum.at(best, np.r_[one, other], ranks[np.r_[other, one]])
        targets = np.where(self.sizes < _SPECK, order[best], np.arange(len(order)))
        while (targets != targets[targets]).any():
            targets = targets[targets]
        self._relabel(targets)
        if len(self.cracks.before) > limits.OUTLINE_POINTS or len(np.unique(targets)) > limits.SVG_AREAS:
            most = f"{limits.SVG_AREAS:,} areas and {limits.OUTLINE_POINTS:,} points of outline"
            raise InputError(f"it is too intricate: the limit is {most}; simplify it, or show it as an image")

    def _relabel(self, targets: Ints) -> None:
        if (targets != np.arange(len(targets))).any():
            self.labels = targets.astype(np.int32)[self.labels]
            self.cracks = Cracks.of(self.labels)


def _premultiplied(pixels: Pixels) -> Pixels:
    return np.asarray(PIL.Image.fromarray(pixels).convert("RGBa")).reshape(-1, 4)


def _differ(one: Pixels, other: Pixels, by: int) -> Mask:
    return (np.maximum(one, other) - np.minimum(one, other) > by).view("u4")[:, 0] != 0


def _grainy(owners: Ints, edges: list[Mask], steps: tuple[int, int]) -> Mask:
    """Tells for each shape whether many edges inside it are a pixel apart, which no outline could follow."""
    count = int(owners.max()) + 2  # the last is for -1
    total, close = np.zeros((2, count))
    for edge, step in zip(edges, steps, strict=True):
        total += np.bincount(owners[:-step][edge] % count, minlength=count)
        close += np.bincount(owners[: -2 * step][edge[:-step] & edge[step:]] % count, minlength=count)
    return (close > _FEW) & (close > total / 20)


def _connected(across: Mask, down: Mask, width: int) -> tuple[Ints, Ints]:
    """Labels the pixels that are joined to their right or lower neighbours, and gives each label's first pixel."""
    begins = np.r_[True, ~across]
    runs = np.cumsum(begins, dtype=np.int32) - 1
    # One link is enough for each pair of runs.
    links = np.flatnonzero(down & (begins[:-width] | begins[width:] | ~np.r_[False, down[:-1]]))
    roots, labels = np.unique(components(int(runs[-1]) + 1, runs[links], runs[links + width]), return_inverse=True)
    return labels.astype(np.int32)[runs], np.flatnonzero(begins)[roots]
