"""Defines `random` and `noise` for expressions. Both are hashes, so they keep no state and agree everywhere."""

from __future__ import annotations

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from vfxrender.arrays import Floats

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def random(*keys: ArrayLike) -> Floats:
    """Gives a number from 0 to 1 that only the keys decide. They are numbers, or arrays that broadcast together."""
    state = np.zeros(1, np.uint64)
    for key in keys:
        # Adding zero turns -0 into 0, whose bits differ. The rest is the mixing step of SplitMix64.
        state = (state ^ np.atleast_1d(np.asarray(key, float) + 0.0).view(np.uint64)) + _GOLDEN
        state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return (state >> np.uint64(11)) / 2.0**53


def noise(seed: int, *place: Floats) -> Floats:
    """Gives smooth value noise from 0 to 1, with features about 1 across, in as many dimensions as `place` has."""
    cells = [np.floor(along) for along in place]
    inside = [along - cell for along, cell in zip(place, cells, strict=True)]
    shares = [x * x * x * (x * (6 * x - 15) + 10) for x in inside]
    total: Floats = np.zeros(1)
    # The corners are hashed together, with an axis for each dimension in front of those of `place`.
    steps = np.indices((2,) * len(place) + (1,) * max(1, *map(np.ndim, cells)), sparse=True)
    values = random(seed, len(place), *(cell + step for cell, step in zip(cells, steps, strict=False)))
    for corner in product((0, 1), repeat=len(place)):
        value = values[corner]
        for share, step in zip(shares, corner, strict=True):
            value = value * (share if step else 1 - share)
        total = total + value
    return np.clip(total, 0, 1)


class Dice:
    """Gives a run of random numbers from -1 to 1 that only the seeds decide, so many at each call."""

    def __init__(self, *seeds: int) -> None:
        self._seeds, self._used = seeds, 0

    def __call__(self, count: int) -> Floats:
        self._used += count
        return 2 * random(*self._seeds, np.arange(self._used - count, self._used)) - 1
