"""Finds the part of a picture that differs from the one before."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Mask, Pixels


class Area(NamedTuple):
    """An area is a rectangle of pixels, from the top left. It leaves out `right` and `bottom` themselves."""

    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0

    @classmethod
    def around(cls, mask: Mask) -> Area:
        rows = np.flatnonzero(mask.any(axis=1))
        if not len(rows):
            return cls()
        columns = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(axis=0))
        return cls(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)

    @classmethod
    def whole(cls, picture: NDArray[Any]) -> Area:
        return cls(0, 0, picture.shape[1], picture.shape[0])

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    @property
    def empty(self) -> bool:
        return self.right == self.left

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def or_a_pixel(self) -> Area:
        """Gives a single pixel in place of an empty area, because no format can store an empty frame."""
        return Area(0, 0, 1, 1) if self.empty else self


def words(frame: Pixels) -> NDArray[np.uint32]:
    """Gives one 32-bit number for each RGBA pixel, with red in its lowest byte."""
    return frame.view("<u4")[..., 0]


def changed_area(before: Pixels | None, frame: Pixels) -> Area:
    if before is frame:  # as a frame in which nothing has changed is handed on
        return Area()
    return Area.whole(frame) if before is None else Area.around(words(before) != words(frame))


def with_previous(frames: Iterable[Pixels]) -> Iterator[tuple[Pixels | None, Pixels]]:
    before = None
    for frame in frames:
        yield before, frame
        before = frame


def with_changes(frames: Iterable[Pixels]) -> Iterator[tuple[Pixels, Area]]:
    return ((frame, changed_area(before, frame)) for before, frame in with_previous(frames))
