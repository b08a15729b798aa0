"""`Tiles` is a set of small squares of the picture, so that screen passes can leave out what no object touches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats
from vfxrender.gpu.gl.rect import EMPTY, Rect, Size

_SIDE = 16  # pixels
_RUNS_TO_A_ROW = 4  # on average; past this, a draw call for each run costs more than the gaps between them
_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_DIRECTIONS = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]


class Tiles:
    """These are some of a picture's tiles. Iterating gives rectangles that cover exactly those, and do not overlap."""

    def __init__(self, size: Size, mask: NDArray[np.bool_]) -> None:
        self.size, self._mask = size, mask

    @classmethod
    def of(cls, size: Size, rects: Iterable[Rect] = ()) -> Tiles:
        """Gives the tiles that any of the rectangles touches."""
        mask = np.zeros((-(-size[1] // _SIDE), -(-size[0] // _SIDE)), bool)
        for rect in rects:
            if not rect.empty:
                x0, y0, x1, y1 = rect.scaled(1 / _SIDE, 1 / _SIDE, size)
                mask[y0:y1, x0:x1] = True
        return cls(size, mask)

    @classmethod
    def whole(cls, size: Size) -> Tiles:
        return cls.of(size, [Rect.whole(size)])

    @classmethod
    def of_boxes(cls, size: Size, low: Floats, high: Floats) -> Tiles:
        """Does what `of` does for very many boxes. `low` and `high` each have a row of x and a row of y, in pixels."""
        rows, columns = cls.of(size)._mask.shape
        limit = np.array([[columns], [rows]], "f4")
        x0, y0 = np.clip(low / _SIDE, 0, limit).astype(np.intp)
        x1, y1 = np.clip(high / _SIDE + 1, 0, limit).astype(np.intp)

        def count(x: NDArray[np.intp], y: NDArray[np.intp]) -> NDArray[np.intp]:
            return np.bincount(y * (columns + 1) + x, minlength=(rows + 1) * (columns + 1)).reshape(rows + 1, -1)

        # The summed-area table of the boxes' signed corners says how many of them cover each tile.
        corners = count(x0, y0) + count(x1, y1) - count(x0, y1) - count(x1, y0)
        return cls(size, _with_few_runs(corners.cumsum(axis=0).cumsum(axis=1)[:-1, :-1] > 0))

    @classmethod
    def of_texels(cls, size: Size, marked: NDArray[np.bool_]) -> Tiles:
        """Gives the tiles that read a `marked` texel of a smaller target through a bilinear filter."""
        rows, columns = map(_texels_read, size[::-1], marked.shape)
        return cls(size, _with_few_runs(rows @ marked.astype("f4") @ columns.T > 0))

    @classmethod
    def of_hull(cls, size: Size, points: Floats, margin: int) -> Tiles:
        """Gives the tiles within `margin` pixels of the convex hull of `points`, which has a row of x and a row of y.

        The hull is taken as the polygon round the points whose sides face a fixed set of directions (a k-DOP).
        """
        rows, columns = cls.of(size)._mask.shape
        limits = (_DIRECTIONS @ points).max(axis=1) + (margin + _SIDE / 2) * np.abs(_DIRECTIONS).sum(axis=1)
        x, y = (np.arange(columns) + 0.5) * _SIDE, (np.arange(rows) + 0.5) * _SIDE
        across, up = _DIRECTIONS.T
        # Each side limits a row's x from the left or the right. For a level side `across` is tiny, but never 0.
        crossings = (limits - up * y[:, None]) / across
        left, right = crossings[:, across < 0].max(axis=1), crossings[:, across > 0].min(axis=1)
        return cls(size, (left[:, None] <= x) & (x <= right[:, None]))

    @classmethod
    def inside(cls, size: Size, lines: Floats, margin: int) -> Tiles:
        """Gives the tiles where a * x + b * y + c > 0 for each row of `lines`, and also `margin` pixels round them."""
        rows, columns = cls.of(size)._mask.shape
        x, y = (np.arange(columns) + 0.5) * _SIDE, (np.arange(rows)[:, None] + 0.5) * _SIDE
        a, b, c = lines.T[:, :, None, None]
        return cls(size, (a * x + b * y + c > (margin + _SIDE / 2) * (np.abs(a) + np.abs(b))).all(axis=0))

    def __or__(self, other: Tiles | Rect) -> Tiles:
        return Tiles(self.size, self._mask | self._mask_of(other))

    def __and__(self, other: Tiles) -> Tiles:
        return Tiles(self.size, self._mask & other._mask)

    def __sub__(self, other: Tiles | Rect) -> Tiles:
        return Tiles(self.size, self._mask & ~self._mask_of(other))

    def __iter__(self) -> Iterator[Rect]:
        return iter(self._rects)

    @property
    def empty(self) -> bool:
        return not np.count_nonzero(self._mask)

    @cached_property
    def bounds(self) -> Rect:
        rows, columns = (np.flatnonzero(self._mask.any(axis)).tolist() for axis in (1, 0))
        if not rows:
            return EMPTY
        return Rect(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1).scaled(_SIDE, _SIDE, self.size)

    def padded(self, margin: int) -> Tiles:
        return Tiles.of(self.size, (rect.padded(margin, self.size) for rect in self)) if margin else self

    def scaled(self, x: float, y: float, within: Size) -> list[Rect]:
        """Gives the same part of a smaller target. Those rectangles may overlap by a pixel."""
        return [rect.scaled(x, y, within) for rect in self]

    def resized(self, size: Size) -> Tiles:
        """Gives the tiles of a smaller picture that show the same part, with a pixel to spare."""
        scaled = self.scaled(size[0] / self.size[0], size[1] / self.size[1], size)
        return self if size == self.size else Tiles.of(size, (rect.padded(1, size) for rect in scaled))

    def _mask_of(self, other: Tiles | Rect) -> NDArray[np.bool_]:
        return (other if isinstance(other, Tiles) else Tiles.of(self.size, [other]))._mask

    @cached_property
    def _rects(self) -> list[Rect]:
        """Each run of tiles in a row is one rectangle, together with any equal runs straight above it."""
        framed = np.zeros((len(self._mask), self._mask.shape[1] + 2), bool)
        framed[:, 1:-1] = self._mask
        rows, edges = np.divmod(np.flatnonzero(framed[:, 1:] != framed[:, :-1]), framed.shape[1] - 1)
        bottoms: dict[tuple[int, int, int], int] = {}  # by left, right and top
        for row, left, right in zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True):
            bottoms[left, right, row + 1] = bottoms.pop((left, right, row), row)
        width, height = self.size
        return [
            Rect(left * _SIDE, bottom * _SIDE, min(right * _SIDE, width), min(top * _SIDE, height))
            for (left, right, top), bottom in bottoms.items()
        ]


@lru_cache(8)
def _texels_read(pixels: int, texels: int) -> Floats:
    """Gives a row for each tile along one side of a picture, with a 1 for each texel that it reads."""
    edges = np.arange(0, pixels + _SIDE, _SIDE)[:, None] * (texels / pixels)
    centres = np.arange(texels) + 0.5
    return ((centres > edges[:-1] - 1) & (centres < edges[1:] + 1)).astype("f4")


def _with_few_runs(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Fills the gaps within each row of a mask that has too many runs."""
    if np.count_nonzero(mask[:, 1:] > mask[:, :-1]) <= _RUNS_TO_A_ROW * len(mask):
        return mask
    return np.logical_or.accumulate(mask, axis=1) & np.logical_or.accumulate(mask[:, ::-1], axis=1)[:, ::-1]
