"""Remembers how a mesh's edges were halved, so that any of those steps can be left out without opening a crack.

This is the tree of Duchaineau et al. 1997, "ROAMing Terrain", for any mesh.
"""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.geometry.seams import places

NONE = -1  # in place of a vertex


class Bisection:
    """This holds every face that there was on the way from a mesh to a finer one, whose vertices they all use."""

    def __init__(self, faces: Ints, batches: Ints, made_by: Ints, split_by: Ints, ends: Ints, points: Floats) -> None:
        """Each face has the number of its batch, that of the vertex which made it, and that of the one which split it.

        `ends` has the two ends of the edge that each of the last of `points` halves. The batches are in order.
        """
        self._faces, self._bounds = faces.astype("u4"), np.searchsorted(batches, np.arange(batches[-1] + 2))
        self._first, (self._starts, self._ends) = len(points) - len(ends), np.ascontiguousarray(ends.T)
        # The vertices at one place come and go together, so that both sides of a seam do.
        self._steps = places(points[self._first :])
        self._never = int(self._steps.max()) + 1
        steps = np.r_[np.zeros(self._first, int), self._steps]
        self._made_by = np.where(made_by == NONE, self._never + 1, steps[made_by])
        self._split_by = np.where(split_by == NONE, self._never, steps[split_by])
        depends = (self._split_by != self._never) & (self._made_by <= self._never)
        self._later, self._earlier = self._split_by[depends], self._made_by[depends]

    def around_halves(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Gives the values, which have a row for each vertex, at each added vertex and at both ends of its edge."""
        return values[self._first :], values.take(self._starts, axis=0), values.take(self._ends, axis=0)

    def faces_with(self, needed: Mask) -> tuple[Ints, list[range]]:
        """Gives the fewest faces that have the `needed` ones among the added vertices, and each batch's run."""
        taken = np.zeros(self._never + 2, bool)
        taken[self._steps[needed]] = taken[-1] = True
        while len(missing := self._earlier[taken[self._later] > taken[self._earlier]]):
            taken[missing] = True
        kept = np.flatnonzero(taken[self._made_by] > taken[self._split_by])
        bounds = np.searchsorted(kept, self._bounds).tolist()
        return self._faces.take(kept, axis=0), list(map(range, bounds, bounds[1:]))
