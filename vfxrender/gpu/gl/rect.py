"""Defines rectangles of pixels. As in OpenGL, row 0 is the bottom one in every target."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

Size = tuple[int, int]


class Rect(NamedTuple):
    """A rectangle covers the pixels from the low corner up to, but without, the high one."""

    x0: int
    y0: int
    x1: int
    y1: int

    @classmethod
    def whole(cls, size: Size) -> Rect:
        return cls(0, 0, *size)

    @classmethod
    def around(cls, rects: Iterable[Rect]) -> Rect:
        sides = list(zip(*(rect for rect in rects if not rect.empty), strict=True))
        return cls(min(sides[0]), min(sides[1]), max(sides[2]), max(sides[3])) if sides else EMPTY

    @property
    def empty(self) -> bool:
        return self.x1 <= self.x0 or self.y1 <= self.y0

    @property
    def viewport(self) -> tuple[int, int, int, int]:
        """Gives the low corner, the width and the height, as OpenGL takes them."""
        return self.x0, self.y0, max(self.x1 - self.x0, 0), max(self.y1 - self.y0, 0)

    def __and__(self, other: Rect) -> Rect:
        return Rect(max(self.x0, other.x0), max(self.y0, other.y0), min(self.x1, other.x1), min(self.y1, other.y1))

    def scaled(self, x: float, y: float, within: Size, margin: int = 0) -> Rect:
        """Gives the pixels that it touches in a target of the size `within`, and `margin` more all round."""
        return Rect(
            max(math.floor(self.x0 * x) - margin, 0),
            max(math.floor(self.y0 * y) - margin, 0),
            min(math.ceil(self.x1 * x) + margin, within[0]),
            min(math.ceil(self.y1 * y) + margin, within[1]),
        )

    def padded(self, margin: int, within: Size) -> Rect:
        return EMPTY if self.empty else self.scaled(1, 1, within, margin)

    def flipped(self, height: int) -> Rect:
        return Rect(self.x0, height - self.y1, self.x1, height - self.y0)


EMPTY = Rect(0, 0, 0, 0)


def reduced(size: Size, rows: int, step: float = 1) -> Size:
    """Gives the size of a target for something soft, which needs no more than about `rows` rows.

    It is smaller by a multiple of `step`.
    """
    factor = max(1, round(size[1] / rows / step) * step)
    return math.ceil(size[0] / factor), math.ceil(size[1] / factor)
