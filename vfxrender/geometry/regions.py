"""Flat areas: filled, stroked, and painted over one another so that none overlap."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyclipper

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import InputError

GRID = 2.0**22  # Clipper works in whole numbers: this many to a unit
Region = list[list[list[int]]]
"""Rings on the grid that do not cross: outer ones counter-clockwise, holes clockwise."""
Paint = tuple[float, float, float, float]  # sRGB and opacity
_SLIVER = 16  # grid steps: what rounding leaves between two edges that were meant to coincide
_JOINS = {"round": pyclipper.JT_ROUND, "bevel": pyclipper.JT_SQUARE}
_CAPS = {"round": pyclipper.ET_OPENROUND, "square": pyclipper.ET_OPENSQUARE}


class Patch(NamedTuple):
    region: Region
    paint: Paint | None  # None leaves the colour to the scene
    part: int


class Canvas:
    """What is painted last hides what is under it, so the patches can lie in one plane and never flicker."""

    def __init__(self) -> None:
        self._patches: list[Patch] = []
        self._boxes = np.empty((64, 4))
        self._parts = 0
        self._steps = self._crossings = 0.0

    @property
    def patches(self) -> list[Patch]:
        return [patch for patch in self._patches if patch.region]

    def filled(self, contours: Sequence[Floats], even_odd: bool = False) -> Region:
        rings = [_on_grid(contour) for contour in contours if len(contour) > 2]
        return self.combined(rings, [], pyclipper.CT_UNION, even_odd)

    def stroked(
        self, contours: Sequence[tuple[Floats, bool]], width: float, join: str, cap: str, miter: float, nib: Floats
    ) -> Region:
        """`nib` is a 2 by 2 matrix of determinant 1 that stretches the round pen."""
        if not np.allclose(nib, np.eye(2), atol=1e-3):
            unstretched = [(contour @ np.linalg.inv(nib), closed) for contour, closed in contours]
            rings = self.stroked(unstretched, width, join, cap, miter, np.eye(2))
            return self.filled([np.array(ring) @ nib / GRID for ring in rings])
        offset = pyclipper.PyclipperOffset(miter, max(min(width * 0.002, 3e-4) * GRID, 1))
        paths = [(_on_grid(contour), closed) for contour, closed in contours if len(contour) > 1]
        self._charge([path for path, _ in paths], reach=width * GRID)
        for path, closed in paths:
            end = pyclipper.ET_CLOSEDLINE if closed else _CAPS.get(cap, pyclipper.ET_OPENBUTT)
            if all(point == path[0] for point in path):  # a dot is all cap, but Clipper shapes it by the join
                if cap in _CAPS:
                    offset.AddPath(path, _JOINS.get(cap, pyclipper.JT_MITER), _CAPS[cap])
            else:
                offset.AddPath(path, _JOINS.get(join, pyclipper.JT_MITER), end)
        return offset.Execute(width / 2 * GRID)

    def cropped(self, region: Region, frame: Region) -> Region:
        return self.combined(region, frame, pyclipper.CT_INTERSECTION)

    def paint(self, region: Region, paint: Paint | None = None) -> None:
        """A shape that overlaps the one before it, in the same solid colour, joins it: a seam would show otherwise."""
        if not region:
            return
        box, boxes = _box(region), self._boxes[: len(self._patches)]
        under = np.flatnonzero((boxes[:, :2] < box[2:]).all(axis=1) & (boxes[:, 2:] > box[:2]).all(axis=1))
        bare, part, solid = region, self._parts, paint is None or paint[3] == 1
        for index in under:
            old = self._patches[index]
            if not (shared := self.cropped(old.region, region)):
                continue
            if solid and old.paint == paint and old.part == self._parts - 1:
                bare, part, rest = self.combined(bare, old.region, pyclipper.CT_UNION), old.part, []
            else:
                rest = self.combined(old.region, region, pyclipper.CT_DIFFERENCE)
            self._patches[index] = old._replace(region=rest)
            self._boxes[index] = _box(rest)
            if not solid and paint and old.paint:
                bare = self.combined(bare, old.region, pyclipper.CT_DIFFERENCE)
                self._append(Patch(shared, _over(paint, old.paint), part))
        self._append(Patch(bare, paint, part))
        self._parts = part + 1

    def combined(self, subject: Region, clip: Region, operation: int, even_odd: bool = False) -> Region:
        self._charge(subject + clip)
        rule = pyclipper.PFT_EVENODD if even_odd else pyclipper.PFT_NONZERO
        clipper = _clipper(subject, clip)
        rings = clipper.Execute(operation, rule, rule) if clipper else []
        return [ring for ring in pyclipper.CleanPolygons(rings, _SLIVER) if ring]

    def _append(self, patch: Patch) -> None:
        if len(self._patches) == len(self._boxes):
            self._boxes = np.r_[self._boxes, self._boxes]
        self._boxes[len(self._patches)] = _box(patch.region)
        self._patches.append(patch)

    def _charge(self, rings: Region, reach: float = 0) -> None:
        """Clipping can take the square of its input's size, so each job is estimated before it runs."""
        points = sum(map(len, rings))
        self._steps += 40 + points
        if points > 300:
            level, crossing = _tangle(rings, reach)
            self._steps += level / 100
            self._crossings += crossing
        if self._steps > limits.OUTLINE_STEPS or self._crossings > limits.OUTLINE_CROSSINGS:
            raise InputError("its outlines overlap and cross more often than the limit allows; simplify them")


def islands(region: Region) -> list[list[Floats]]:
    """Each connected area as its outer ring and then its holes, in units."""
    clipper = _clipper(region, [])
    if not clipper:
        return []
    found, outers = [], list(clipper.Execute2(pyclipper.CT_UNION, pyclipper.PFT_NONZERO, pyclipper.PFT_NONZERO).Childs)
    for outer in outers:
        found.append([np.array(node.Contour) / GRID for node in (outer, *outer.Childs)])
        outers += [inner for hole in outer.Childs for inner in hole.Childs]
    return found


def parted(rings: Sequence[Floats]) -> list[list[Floats]]:
    """The `islands` of an area that is shrunk by a hair, so that rings which touched no longer do."""
    offset = pyclipper.PyclipperOffset(8)
    offset.AddPaths([_on_grid(ring) for ring in rings], pyclipper.JT_MITER, pyclipper.ET_CLOSEDPOLYGON)
    return islands(pyclipper.CleanPolygons(offset.Execute(-_SLIVER), 2))


def lies_within(inner: Sequence[Floats], outer: Sequence[Floats]) -> bool:
    """Whether the `inner` rings bound an area without crossing each other or the `outer` ones."""
    rings = [_on_grid(ring) for ring in inner]
    clipper = _clipper(rings, [_on_grid(ring) for ring in outer])
    kept = clipper.Execute(pyclipper.CT_INTERSECTION, pyclipper.PFT_POSITIVE, pyclipper.PFT_NONZERO) if clipper else []
    before, after = (sum(map(pyclipper.Area, group)) for group in (rings, kept))
    return len(kept) == len(rings) and before > 0 and abs(after - before) < 1e-9 * before


def _clipper(subject: Region, clip: Region) -> pyclipper.Pyclipper | None:
    clipper, added = pyclipper.Pyclipper(), False
    for rings, role in ((subject, pyclipper.PT_SUBJECT), (clip, pyclipper.PT_CLIP)):
        try:
            added |= clipper.AddPaths(rings, role)
        except pyclipper.ClipperException:  # none of the rings has an area
            continue
    return clipper if added else None


def _on_grid(points: Floats) -> list[list[int]]:
    return np.rint(np.clip(points, -1e6, 1e6) * GRID).astype(np.int64).tolist()


def _box(region: Region) -> Floats:
    if not region:
        return np.array([np.inf, np.inf, -np.inf, -np.inf])
    xs, ys = zip(*(point for ring in region for point in ring), strict=True)
    return np.array([min(xs), min(ys), max(xs), max(ys)], float)


def _over(top: Paint, under: Paint) -> Paint:
    """Blended as SVG does it: in sRGB."""
    opacity = top[3] + under[3] * (1 - top[3])
    red, green, blue = (
        below + (above - below) * top[3] / opacity for above, below in zip(top[:3], under[:3], strict=True)
    )
    return red, green, blue, opacity


def _tangle(rings: Region, reach: float) -> tuple[float, float]:
    """How many pairs of edges are level with each other, and about how many of those cross."""
    starts = np.concatenate([np.array(ring, float) for ring in rings]).view(complex).ravel()
    ends = np.concatenate([np.array(ring[1:] + ring[:1], float) for ring in rings]).view(complex).ravel()
    order = np.argsort(lows := np.minimum(starts.imag, ends.imag))
    starts, ends = starts[order], ends[order]
    partners = np.searchsorted(lows[order], np.maximum(starts.imag, ends.imag) + reach) - np.arange(len(order)) - 1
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
