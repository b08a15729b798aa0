"""Finds the connected components of a graph."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Ints


def components(count: int, starts: Ints, ends: Ints) -> Ints:
    """Gives, for each of `count` nodes, the least node that edges from `starts` to `ends` connect it with."""
    roots = np.arange(count)
    while (apart := roots[starts] != roots[ends]).any():
        starts, ends = starts[apart], ends[apart]
        np.minimum.at(roots, np.maximum(roots[starts], roots[ends]), np.minimum(roots[starts], roots[ends]))
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return roots
