"""Measures polylines by length, for whatever is drawn or travels along one."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats

_STEPS = 32  # to each stretch of a smooth route


class Route:
    """A route is a polyline in the plane. Routes through the same points are equal."""

    def __init__(self, points: Floats, *, closed: bool = False) -> None:
        """A `closed` one goes on from its last point to its first."""
        self.points, self.closed = np.asarray([*points, points[0]] if closed else points, float), closed
        self._state = self.points.tobytes()

    @classmethod
    def through(cls, points: Floats) -> Route:
        """Gives a smooth route through the points: a centripetal Catmull-Rom spline, which makes no loops."""
        points = points[np.r_[True, np.diff(points, axis=0).any(axis=1)]]
        if len(points) < 3:
            return cls(points)
        rises = np.diff(points, axis=0)
        runs = np.linalg.norm(rises, axis=1, keepdims=True) ** 0.5
        chords, is_closed = rises / runs, np.array_equal(points[0], points[-1])
        before, early = np.roll(chords, 1, axis=0), np.roll(runs, 1, axis=0)
        slopes = (before * runs + chords * early) / (early + runs)
        slopes = np.r_[slopes, slopes[:1]]
        if not is_closed:  # its ends do not bend
            slopes[0], slopes[-1] = 1.5 * chords[0] - slopes[1] / 2, 1.5 * chords[-1] - slopes[-2] / 2
        x = (np.arange(_STEPS) / _STEPS)[:, None, None]
        bend = (slopes[:-1] * runs - rises) * (1 - x) - (slopes[1:] * runs - rises) * x
        curve = points[:-1] + x * rises + x * (1 - x) * bend
        return cls(np.r_[curve.swapaxes(0, 1).reshape(-1, 2), points[-1:]])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Route) and (self._state, self.closed) == (other._state, other.closed)

    def __hash__(self) -> int:
        return hash(self._state)

    @cached_property
    def distances(self) -> Floats:
        """Gives the length from its start to each of its points."""
        return np.r_[0, np.cumsum(np.linalg.norm(np.diff(self.points, axis=0), axis=1))]

    @property
    def length(self) -> float:
        return float(self.distances[-1])

    def at(self, distance: float) -> Floats:
        """Gives the point at that length from its start, or the nearer end."""
        return np.array([np.interp(distance, self.distances, along) for along in self.points.T])

    def between(self, start: float, end: float) -> Route:
        """Gives the stretch between two lengths from its start."""
        if start <= 0 and end >= self.length:
            return self
        inside = self.points[(self.distances > start) & (self.distances < end)]
        return Route(np.array([self.at(start), *inside, self.at(end)]))
