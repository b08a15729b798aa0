"""Defines boxes and affine maps of the plane. x runs right and y down. Both are plain tuples, which hash quickly."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import skia

Point = tuple[float, float]


class Area(NamedTuple):
    """An area is an upright rectangle."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, size: Point, corner: Point = (0, 0)) -> Area:
        return cls(*corner, corner[0] + size[0], corner[1] + size[1])

    @classmethod
    def around(cls, areas: Iterable[Area]) -> Area:
        sides = list(zip(*(area for area in areas if not area.empty), strict=True))
        return cls(min(sides[0]), min(sides[1]), max(sides[2]), max(sides[3])) if sides else NOTHING

    @property
    def size(self) -> Point:
        return self.right - self.left, self.bottom - self.top

    @property
    def center(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def empty(self) -> bool:
        return not (self.right > self.left and self.bottom > self.top)

    @property
    def native(self) -> skia.Rect:
        return skia.Rect(*self)

    def __and__(self, other: Area) -> Area:
        return Area(max(self[0], other[0]), max(self[1], other[1]), min(self[2], other[2]), min(self[3], other[3]))

    def padded(self, margin: float) -> Area:
        return Area(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, x: float, y: float) -> Area:
        return Area(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def rounded_out(self, step: int = 1) -> Area:
        """Gives the pixels that it touches, in whole numbers that are multiples of `step`."""
        low, high = (
            (math.floor(side / step) * step for side in self[:2]),
            (math.ceil(side / step) * step for side in self[2:]),
        )
        return Area(*low, *high)


NOTHING = Area(0, 0, 0, 0)


class Affine(NamedTuple):
    """This map takes (x, y) to (a x + c y + e, b x + d y + f), as SVG's `matrix` does."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    e: float = 0.0
    f: float = 0.0

    @classmethod
    def placing(cls, origin: Point, at: Point, scale: Point = (1, 1), degrees: float = 0.0) -> Affine:
        """Gives the map that scales about `origin`, turns clockwise about it, and takes it to `at`."""
        cos, sin = (round(turn(math.radians(degrees)), 15) for turn in (math.cos, math.sin)) if degrees else (1, 0)
        a, b, c, d = cos * scale[0], sin * scale[0], -sin * scale[1], cos * scale[1]
        return cls(a, b, c, d, at[0] - a * origin[0] - c * origin[1], at[1] - b * origin[0] - d * origin[1])

    @classmethod
    def moving(cls, x: float, y: float, scale: float = 1.0) -> Affine:
        """Gives the map that scales about (0, 0), and then moves."""
        return cls(scale, 0.0, 0.0, scale, x, y)

    def __matmul__(self, inner: Affine) -> Affine:
        if inner is IDENTITY:
            return self
        (a, b, c, d, e, f), (p, q, r, s, t, u) = self, inner
        return Affine(a * p + c * q, b * p + d * q, a * r + c * s, b * r + d * s, a * t + c * u + e, b * t + d * u + f)

    def __call__(self, x: float, y: float) -> Point:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    @property
    def scale(self) -> float:
        """Gives the most by which it stretches either axis."""
        return max(math.hypot(self.a, self.b), math.hypot(self.c, self.d))

    @property
    def inverse(self) -> Affine:
        """A map that flattens the plane has the identity."""
        if not (det := self.a * self.d - self.b * self.c):
            return IDENTITY
        linear = Affine(self.d / det, -self.b / det, -self.c / det, self.a / det)
        return linear @ Affine.moving(-self.e, -self.f)

    @property
    def native(self) -> skia.Matrix:
        return skia.Matrix.MakeAll(self.a, self.c, self.e, self.b, self.d, self.f, 0, 0, 1)

    def bounds(self, area: Area) -> Area:
        """Gives the upright rectangle round an area's image."""
        (x, y), (width, height) = self(*area.center), area.size
        across, down = (
            (abs(self.a) * width + abs(self.c) * height) / 2,
            (abs(self.b) * width + abs(self.d) * height) / 2,
        )
        return Area(x - across, y - down, x + across, y + down)


IDENTITY = Affine()
