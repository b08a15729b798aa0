"""Fills flat areas and paints them over one another, with Clipper, so that none overlap."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyclipper

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import InputError
from vfxrender.geometry.material import Texture

GRID = 2.0**22  # Clipper works in whole numbers: this many to a unit
Region = list[list[list[int]]]
"""A region is rings on the grid that do not cross. Outer ones run counter-clockwise, and holes clockwise."""
Paint = tuple[float, float, float, float] | Texture
"""A paint is sRGB and opacity, or a texture whose `transform` takes a point of the patch to its UV."""
_SLIVER = 16  # grid steps: what rounding leaves between two edges that were meant to coincide


class Patch(NamedTuple):
    """A patch is an area with one paint."""

    region: Region
    paint: Paint | None  # None leaves the colour to the scene
    part: int
    seams: frozenset[tuple[int, int]] = frozenset()
    """These are the `edge_keys` of the edges along which a neighbour continues its colour, and which get no bevel."""
    level: int = 0
    """A patch of a higher level stands out from those that it overlaps."""


class Canvas:
    """A canvas cuts each shape out of those under it, so the patches can lie in one plane and never flicker."""

    def __init__(self) -> None:
        self._patches: list[Patch] = []
        self._boxes = np.empty((64, 4))
        self._parts = 0
        self._steps = self._crossings = 0.0

    @property
    def patches(self) -> list[Patch]:
        return [patch for patch in self._patches if patch.region]

    def filled(self, contours: Sequence[Floats]) -> Region:
        rings = [on_grid(contour) for contour in contours if len(contour) > 2]
        return self.combined(rings, [], pyclipper.CT_UNION)

    def paint(self, region: Region) -> None:
        """A shape that overlaps the one before it joins it, since a seam would show otherwise."""
        if not region:
            return
        box, boxes = _box(region), self._boxes[: len(self._patches)]
        under = np.flatnonzero((boxes[:, :2] < box[2:]).all(axis=1) & (boxes[:, 2:] > box[:2]).all(axis=1))
        bare, part = region, self._parts
        for index in under:
            old = self._patches[index]
            if not self.combined(old.region, region, pyclipper.CT_INTERSECTION):
                continue
            if old.part == self._parts - 1:
                bare, part, rest = self.combined(bare, old.region, pyclipper.CT_UNION), old.part, []
            else:
                rest = self.combined(old.region, region, pyclipper.CT_DIFFERENCE)
            self._patches[index] = old._replace(region=rest)
            self._boxes[index] = _box(rest)
        self._append(Patch(bare, None, part))
        self._parts = part + 1

    def combined(self, subject: Region, clip: Region, operation: int) -> Region:
        self._charge(subject + clip)
        clipper = _clipper(subject, clip)
        rings = clipper.Execute(operation, pyclipper.PFT_NONZERO, pyclipper.PFT_NONZERO) if clipper else []
        return [ring for ring in pyclipper.CleanPolygons(rings, _SLIVER) if ring]

    def _append(self, patch: Patch) -> None:
        if len(self._patches) == len(self._boxes):
            self._boxes = np.r_[self._boxes, self._boxes]
        self._boxes[len(self._patches)] = _box(patch.region)
        self._patches.append(patch)

    def _charge(self, rings: Region) -> None:
        """Clipping can take the square of its input's size, so each job is estimated before it runs."""
        points = sum(map(len, rings))
        self._steps += 40 + points
        if points > 300:
            level, crossing = _tangle(rings)
            self._steps += level / 100
            self._crossings += crossing
        if self._steps > limits.OUTLINE_STEPS or self._crossings > limits.OUTLINE_CROSSINGS:
            raise InputError("its outlines overlap and cross more often than the limit allows; simplify them")


def islands(region: Region) -> list[list[Floats]]:
    """Gives each connected area as its outer ring and then its holes, in units."""
    clipper = _clipper(region, [])
    if not clipper:
        return []
    clipper.PreserveCollinear = True  # a seam may end halfway along a straight side
    found, outers = [], list(clipper.Execute2(pyclipper.CT_UNION, pyclipper.PFT_NONZERO, pyclipper.PFT_NONZERO).Childs)
    for outer in outers:
        found.append([np.array(node.Contour) / GRID for node in (outer, *outer.Childs)])
        outers += [inner for hole in outer.Childs for inner in hole.Childs]
    return found


def parted(rings: Sequence[Floats]) -> list[list[Floats]]:
    """Gives the `islands` of an area that is shrunk by a hair, so that rings which touched no longer do."""
    offset = pyclipper.PyclipperOffset(8)
    offset.AddPaths([on_grid(ring) for ring in rings], pyclipper.JT_MITER, pyclipper.ET_CLOSEDPOLYGON)
    return islands(pyclipper.CleanPolygons(offset.Execute(-_SLIVER), 2))


def lies_within(inner: Sequence[Floats], outer: Sequence[Floats], slack: float = 1e-9) -> bool:
    """Tells whether the `inner` rings bound an area without crossing each other or the `outer` ones."""
    rings = [on_grid(ring) for ring in inner]
    clipper = _clipper(rings, [on_grid(ring) for ring in outer])
    kept = clipper.Execute(pyclipper.CT_INTERSECTION, pyclipper.PFT_POSITIVE, pyclipper.PFT_NONZERO) if clipper else []
    before, after = (sum(map(pyclipper.Area, group)) for group in (rings, kept))
    return len(kept) == len(rings) and before > 0 and abs(after - before) < slack * before


def _clipper(subject: Region, clip: Region) -> pyclipper.Pyclipper | None:
    clipper, added = pyclipper.Pyclipper(), False
    for rings, role in ((subject, pyclipper.PT_SUBJECT), (clip, pyclipper.PT_CLIP)):
        try:
            added |= clipper.AddPaths(rings, role)
        except pyclipper.ClipperException:  # none of the rings has an area
            continue
    return clipper if added else None


def edge_keys(ring: Floats) -> list[tuple[int, int]]:
    """Gives for each edge of a ring a value that is the same for both of the rings that share the edge."""
    points = np.array(on_grid(ring))
    return [(x, y) for x, y in (points + np.roll(points, -1, axis=0)).tolist()]


def on_grid(points: Floats) -> list[list[int]]:
    return np.rint(np.clip(points, -1e6, 1e6) * GRID).astype(np.int64).tolist()


def _box(region: Region) -> Floats:
    if not region:
        return np.array([np.inf, np.inf, -np.inf, -np.inf])
    xs, ys = zip(*(point for ring in region for point in ring), strict=True)
    return np.array([min(xs), min(ys), max(xs), max(ys)], float)


def _tangle(rings: Region) -> tuple[float, float]:
    """Counts the pairs of edges that overlap in y, and estimates how many of those cross."""
    starts = np.concatenate([np.array(ring, float) for ring in rings]).view(complex).ravel()
    ends = np.concatenate([np.array(ring[1:] + ring[:1], float) for ring in rings]).view(complex).ravel()
    order = np.argsort(lows := np.minimum(starts.imag, ends.imag))
    starts, ends = starts[order], ends[order]
    partners = np.searchsorted(lows[order], np.maximum(starts.imag, ends.imag)) - np.arange(len(order)) - 1
    totals = np.cumsum(partners.clip(0))
    if totals[-1] < 20_000:
        return float(totals[-1]), 0.0
    pairs = np.random.default_rng(0).integers(totals[-1], size=20_000)
    one = np.searchsorted(totals, pairs, side="right")
    other = one + totals[one] - pairs

    def parts(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        along = (ends[a] - starts[a]).conj()
        return (along * (starts[b] - starts[a])).imag * (along * (ends[b] - starts[a])).imag < 0

    return float(totals[-1]), float((parts(one, other) & parts(other, one)).mean() * totals[-1])
