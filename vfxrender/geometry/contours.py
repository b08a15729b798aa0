"""Flattens outlines of lines and Bézier curves into points. A point is a complex number."""

from __future__ import annotations

import cmath
import math
from itertools import pairwise

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import InputError

_TURN = math.radians(12)  # between two pieces of a curve, at most; well below what counts as a corner
_MOST_PIECES = 64


class Pen:
    """Collects contours that stray no more than `tolerance` from their curves."""

    def __init__(self, tolerance: float) -> None:
        self.tolerance = tolerance
        self._contours: list[list[complex]] = []
        self._closed: set[int] = set()
        self._count = 0

    def move(self, point: tuple[float, float]) -> None:
        self._contours.append([complex(*point)])

    def line(self, point: tuple[float, float]) -> None:
        self._add([complex(*point)])

    def quadratic(self, control: tuple[float, float], end: tuple[float, float]) -> None:
        start, middle, last = self._contours[-1][-1], complex(*control), complex(*end)
        self._cubic(start, (start + 2 * middle) / 3, (last + 2 * middle) / 3, last)

    def cubic(self, *points: tuple[float, float]) -> None:
        self._cubic(self._contours[-1][-1], *(complex(*point) for point in points))

    def close(self) -> None:
        self._closed.add(len(self._contours) - 1)

    def taken(self) -> list[tuple[Floats, bool]]:
        """Gives each contour drawn since the last call, as (n, 2), and whether it is closed."""
        found = [
            (np.array(points).view(float).reshape(-1, 2), n in self._closed) for n, points in enumerate(self._contours)
        ]
        self._contours, self._closed = [], set()
        return found

    def _add(self, points: list[complex]) -> None:
        self._count += len(points)
        if self._count > limits.OUTLINE_POINTS:
            raise InputError(f"its outlines have more than {limits.OUTLINE_POINTS:,} points, which is the limit")
        self._contours[-1] += points

    def _cubic(self, a: complex, b: complex, c: complex, d: complex) -> None:
        bend = max(abs(a - 2 * b + c), abs(b - 2 * c + d))
        by_distance = math.sqrt(0.75 * bend / self.tolerance)
        legs = [leg for leg in (b - a, c - b, d - c) if leg]
        by_angle = sum(abs(cmath.phase(after / before)) for before, after in pairwise(legs)) / _TURN
        # A curve too small to see needs no smooth shading.
        pieces = math.ceil(min(max(by_distance, min(by_angle, 3 * by_distance), 1), _MOST_PIECES))
        steps = [step / pieces for step in range(1, pieces)]
        self._add([(1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d for t in steps] + [d])
