"""Traces outlines round the areas of a picture, to a fraction of a pixel.

A point is a complex number, in pixels from the top left corner. The border between two areas is traced once and given
to both, so that they meet without a gap. Its points are simplified to straight pieces, and each corner is put back
where the lines on its two sides meet.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats, Ints

Points = NDArray[np.complex128]

_TOLERANCE = 0.22  # pixels by which a straight piece may stray from the border
_SEAM_TOLERANCE = 0.7  # where both sides have one colour, the border is known only to the nearest pixel
_LONG = 7  # points; fewer do not give a line's direction well
_CORNER_POINTS = 20  # at most this many may lie between two lines that meet in a corner
_NEAR = 0.55  # pixels, from each of those points to one of the lines
_FARTHEST = 10  # pixels that a corner may move, which only a sharp tip does


class Cracks(NamedTuple):
    """Cracks are the pixel edges that part two areas. Pixels are numbered row by row, and none is on the rim."""

    before: Ints  # the pixel to the left of the edge, or above it
    after: Ints  # the pixel to the right of it, or below it

    @classmethod
    def of(cls, labels: Ints) -> Cracks:
        flat, width = labels.ravel(), labels.shape[1]
        across, down = np.flatnonzero(flat[:-1] != flat[1:]), np.flatnonzero(flat[:-width] != flat[width:])
        return cls(np.r_[across, down], np.r_[across + 1, down + width])


class Border(NamedTuple):
    """A border is a line between two areas, from one junction to the next."""

    points: list[complex]
    junctions: tuple[int, int]
    labels: tuple[int, int]  # on its one side, and on the other
    is_seam: bool


class _Line(NamedTuple):
    center: complex
    direction: complex
    first: int  # the indices of its two ends among the traced points
    last: int

    def distances(self, points: Points) -> Floats:
        return np.abs(((points - self.center) / self.direction).imag)

    def projected(self, point: complex) -> complex:
        return self.center + self.direction * ((point - self.center) / self.direction).real

    def reversed(self) -> _Line:
        return self._replace(direction=-self.direction)


def borders(labels: Ints, cracks: Cracks, shifts: Floats, is_seam: NDArray[np.bool_]) -> list[Border]:
    """Traces every border.

    For each crack, `shifts` says how far toward its `after` pixel the border really lies, and `is_seam` whether the
    colour is the same on both sides.
    """
    width, is_upright = labels.shape[1], cracks.after - cracks.before == 1
    # Crack n is the two half-edges 2n and 2n + 1. A corner has the number of the pixel whose top left it is.
    starts = np.c_[cracks.after, cracks.after + np.where(is_upright, width, 1)].ravel()
    one, other = np.where(is_upright, cracks.before, cracks.after), np.where(is_upright, cracks.after, cracks.before)
    sides = labels.ravel()[np.stack([one, other], axis=1).ravel()]
    middles = _corners(cracks.after, width) + np.where(is_upright, 0.5j + shifts, 0.5 + 1j * shifts)
    chains = list(_chains(starts, middles))
    sizes, traced = np.array([len(chain) for chain in chains]), np.concatenate(chains) // 2
    points, firsts = middles[traced], np.cumsum(sizes) - sizes
    seams = np.add.reduceat(is_seam[traced].astype(int), firsts) > sizes / 2
    smooth = _smoothed(points, np.r_[firsts, firsts + sizes - 1])
    kept = _simplified(smooth, firsts, sizes, np.repeat(np.where(seams, _SEAM_TOLERANCE, _TOLERANCE), sizes))
    lines = _fitted(points, kept)

    arrivals: dict[int, list[_Line]] = defaultdict(list)
    found = []
    for chain, first, seam in zip(chains, firsts.tolist(), seams.tolist(), strict=True):
        low, high = np.searchsorted(kept, [first, first + len(chain)]).tolist()
        vertices, end_lines = _vertices(points, smooth, kept[low:high], lines[low : high - 1])
        junctions = int(starts[chain[0]]), int(starts[chain[-1] ^ 1])
        for junction, line in zip(junctions, end_lines, strict=True):
            arrivals[junction] += [line] if line else []
        found.append(Border(vertices, junctions, (int(sides[chain[0]]), int(sides[chain[0] ^ 1])), seam))
    places = {}
    for junction, arriving in arrivals.items():
        corner = complex(junction % width, junction // width)
        places[junction] = _meeting(arriving, corner) or corner
    return [b._replace(points=[places[b.junctions[0]], *b.points, places[b.junctions[1]]]) for b in found]


def rings(traced: Sequence[Border]) -> dict[int, list[list[complex]]]:
    """Joins borders into the closed rings round each label's area. A hole runs the other way from its outer ring."""
    leaving: dict[tuple[int, int], list[tuple[list[complex], int]]] = defaultdict(list)
    for points, (start, end), (label, other), _ in traced:
        leaving[label, start].append((points[:-1], end))
        leaving[other, end].append((points[:0:-1], start))
    found: dict[int, list[list[complex]]] = defaultdict(list)
    for (label, start), ways in leaving.items():
        while ways:
            ring, junction = ways.pop()
            while junction != start:
                more, junction = leaving[label, junction].pop()
                ring += more
            found[label].append(ring)
    return found


def _corners(numbers: Ints, width: int) -> Points:
    return numbers % width + 1j * (numbers // width)


def _chains(starts: Ints, middles: Points) -> Iterator[list[int]]:
    """Gives the half-edges of each border in order. A border that meets no other begins at its outermost point."""
    order = np.argsort(starts, kind="stable")
    _, firsts, degrees = np.unique(starts[order], return_index=True, return_counts=True)
    one, other = order[firsts[degrees == 2]], order[firsts[degrees == 2] + 1]
    following = np.full(len(starts), -1)
    following[one ^ 1], following[other ^ 1] = other, one
    onward, seen = following.tolist(), bytearray(len(middles))
    for edge in (*order[np.repeat(degrees > 2, degrees)].tolist(), *range(0, len(starts), 2)):
        chain = []
        while edge >= 0 and not seen[edge >> 1]:
            seen[edge >> 1] = 1
            chain.append(edge)
            edge = onward[edge]
        if chain and edge >= 0:
            points = middles[np.array(chain) >> 1]
            outermost = int(np.abs(points - points.mean()).argmax())
            chain = chain[outermost:] + chain[:outermost]
        if chain:
            yield chain


def _smoothed(points: Points, fixed: Ints) -> Points:
    """Antialiasing places an edge to a quarter of a pixel, and this evens out those steps."""
    smooth = (np.roll(points, 1) + 2 * points + np.roll(points, -1)) / 4
    smooth[fixed] = points[fixed]
    return smooth


def _simplified(points: Points, firsts: Ints, sizes: Ints, tolerances: Floats) -> Ints:
    """Gives the indices that the Douglas-Peucker algorithm keeps, working on all the borders at once."""
    is_kept = np.zeros(len(points), bool)
    is_kept[firsts] = is_kept[firsts + sizes - 1] = True
    pending = np.flatnonzero(~is_kept)
    while len(pending):
        kept = np.flatnonzero(is_kept)
        piece = np.searchsorted(kept, pending)
        start = points[kept[piece - 1]]
        chord, offset = points[kept[piece]] - start, points[pending] - start
        along = ((offset * chord.conj()).real / np.maximum(np.abs(chord) ** 2, 1e-9)).clip(0, 1)
        excess = np.abs(offset - along * chord) - tolerances[pending]
        _, begins, member = np.unique(piece, return_index=True, return_inverse=True)
        worst = np.maximum.reduceat(excess, begins)[member]
        farthest = np.flatnonzero((excess == worst) & (worst > 0))
        is_kept[pending[farthest[np.unique(piece[farthest], return_index=True)[1]]]] = True
        pending = pending[(worst > 0) & ~is_kept[pending]]
    return np.flatnonzero(is_kept)


def _fitted(points: Points, kept: Ints) -> list[_Line | None]:
    """Fits a line by least squares to each long piece, less its two ends, which a corner may have rounded."""
    lines: list[_Line | None] = [None] * len(kept)
    pieces = np.flatnonzero(np.diff(kept) >= _LONG)
    first, last = kept[pieces], kept[pieces + 1]
    totals = (np.r_[0, np.cumsum(values)] for values in (points, points**2))
    centers, squares = ((total[last - 1] - total[first + 2]) / (last - first - 3) for total in totals)
    directions = np.exp(0.5j * np.angle(squares - centers**2))
    directions *= np.where(((points[last] - points[first]) / directions).real < 0, -1, 1)
    for piece, *fields in zip(*(values.tolist() for values in (pieces, centers, directions, first, last)), strict=True):
        lines[piece] = _Line(*fields)
    return lines


def _vertices(
    points: Points, smooth: Points, kept: Ints, pieces: Sequence[_Line | None]
) -> tuple[list[complex], tuple[_Line | None, _Line | None]]:
    """Gives one border's vertices between its junctions, and the line, if any, by which it leaves each of those."""

    def between(first: int, last: int) -> list[complex]:
        return smooth[kept[np.searchsorted(kept, first, "right") : np.searchsorted(kept, last)]].tolist()

    def follows(first: int, last: int, *lines: _Line) -> bool:
        if last - first > _CORNER_POINTS:
            return False
        return bool(np.min([line.distances(points[first : last + 1]) for line in lines], axis=0).max() < _NEAR)

    def start_of(line: _Line) -> complex:
        return line.projected(smooth[line.first])

    def end_of(line: _Line) -> complex:
        return line.projected(smooth[line.last])

    if not (lines := _merged([line for line in pieces if line], smooth)):
        return between(kept[0], kept[-1]), (None, None)
    head, tail = lines[0], lines[-1]
    leaves, arrives = follows(kept[0], head.first, head), follows(tail.last, kept[-1], tail)
    vertices = [] if leaves else [*between(kept[0], head.first), start_of(head)]
    for one, other in pairwise(lines):
        middle = smooth[(one.last + other.first) // 2]
        meets = one.last == other.first or follows(one.last, other.first, one, other)
        if meets and (corner := _meeting([one.reversed(), other], middle)):
            vertices.append(corner)
        else:
            vertices += [end_of(one), *between(one.last, other.first), start_of(other)]
    vertices += [] if arrives else [end_of(tail), *between(tail.last, kept[-1])]
    return vertices, (head if leaves else None, tail.reversed() if arrives else None)


def _merged(lines: list[_Line], smooth: Points) -> list[_Line]:
    """A rounded corner tilts the chord of a straight side, which then gets split. This joins such pieces again."""
    merged = lines[:1]
    for line in lines[1:]:
        last = merged[-1]
        longer, shorter = sorted((last, line), key=lambda piece: piece.first - piece.last)
        is_close = line.first - last.last < _LONG and (line.direction / last.direction).real > 0.99
        if is_close and longer.distances(smooth[shorter.first + 2 : shorter.last - 1]).max() < _TOLERANCE:
            merged[-1] = longer._replace(first=last.first, last=line.last)
        else:
            merged.append(line)
    return merged


def _meeting(lines: Sequence[_Line], near: complex) -> complex | None:
    """Gives the point nearest to all the lines that leave it, unless that is far from `near`."""
    # Lines that nearly continue one another could meet anywhere, so their point is held close to `near`.
    turns = any((one.direction / other.direction).real > -0.9 for one, other in combinations(lines, 2))
    weight = len(lines) / 2 + (1e-4 if turns else 0.1)
    skew = -sum(line.direction**2 for line in lines) / 2
    pull = sum(line.projected(near) - near for line in lines)
    # The normal equations, in complex numbers, are: weight * move + skew * conj(move) = pull.
    move = (weight * pull - skew * pull.conjugate()) / (weight**2 - abs(skew) ** 2)
    return complex(near + move) if abs(move) < _FARTHEST else None
