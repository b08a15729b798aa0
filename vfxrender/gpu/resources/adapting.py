"""Keeps, of the faces that `tessellation: auto` has added, only those that an instant's deformation needs."""

from __future__ import annotations

import math

import numpy as np

from vfxrender.arrays import Floats, Mask
from vfxrender.caching import Cache
from vfxrender.geometry.bisection import Bisection
from vfxrender.gpu.gl.buffers import FaceList
from vfxrender.world.shapes import PointCloud

_TURN = 0.022  # radians by which a normal may be off
_DATA_SHARE = 0.006  # of its range, by which the `data` of an effect may be off
# These add up the outputs of a vertex: its position, its normal and its `data`.
_SUMS = np.array([np.isin(range(16), columns) for columns in (range(3), range(8, 11), range(12, 16))], "f4")
_TARGETS = 6  # of different sizes, into which one instant may be drawn


class AdaptiveFaces:
    """Every vertex has been through the effects, so it is known how far each lies from the edge that it halves."""

    def __init__(self, bisection: Bisection) -> None:
        self._bisection = bisection
        self._errors, self._made = Cache[tuple[Floats, Mask]](), Cache[tuple[FaceList, list[range]]](_TARGETS)

    def within(self, cloud: PointCloud, error: float, *, is_shaded: bool) -> tuple[FaceList, list[range]]:
        """Gives faces that stay this near to the cloud's own, and the run of them that has each material."""
        # In steps, so that a still object keeps its faces, and so its shadow maps, while the camera moves a little.
        return self._made.get(self._faces, cloud, 2 ** (math.floor(2 * math.log2(error)) / 2), is_shaded)

    def _faces(self, cloud: PointCloud, error: float, is_shaded: bool) -> tuple[FaceList, list[range]]:
        squares, shows = self._errors.get(self._measured, cloud)
        needed = ~(squares <= error**2)
        faces, runs = self._bisection.faces_with(needed | shows if is_shaded else needed)
        return FaceList(faces), runs

    def _measured(self, cloud: PointCloud) -> tuple[Floats, Mask]:
        """Gives the square of each added vertex's distance from its edge, and whether shading would miss it."""
        assert cloud.outputs is not None
        middles, starts, ends = self._bisection.around_halves(cloud.outputs)
        means = (starts + ends) / 2
        distances, turns, data = _SUMS @ np.square(middles - means).T
        # The mean of two normals is too short, but the fragment stage makes up for that.
        turns -= np.square(1 - np.sqrt(_SUMS[1] @ np.square(means).T))
        is_kept = middles[:, 3] >= 0
        distances[(is_kept != (starts[:, 3] >= 0)) | (is_kept != (ends[:, 3] >= 0))] = np.inf
        spread = max(np.ptp(cloud.outputs[:, column]) for column in range(12, 16)) if data.any() else 0
        return distances, ~((turns <= _TURN**2) & (data <= (_DATA_SHARE * spread) ** 2))
