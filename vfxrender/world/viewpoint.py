"""A viewpoint says from where the world is seen, and how much of it."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import Value
from vfxrender.frozen import frozen
from vfxrender.transforms import facing

STAND_IN_AXES = facing(np.array([0.45, 0.33, 0.83]))
"""Effects see a camera with these axes while objects are placed and framed, since the real one depends on that."""
_BEYOND = 0.05  # how far outside the picture a point that is out of sight is put, as a share of it


@frozen
class Viewpoint(Value):
    """A viewpoint is a position, an orientation and a field of view."""

    eye: Floats
    axes: Floats  # the rows right, up and back
    half: tuple[float, float]  # of the width and height: at a distance of 1 in perspective
    perspective: bool

    @property
    def sides(self) -> Floats:
        """Gives the four planes round what it sees, with unit normals that point inward."""
        inward, half = np.r_[self.axes[:2], -self.axes[:2]], np.tile(self.half, 2)
        normals = inward - half[:, None] * self.axes[2] * self.perspective
        planes = np.c_[normals, half * (not self.perspective) - normals @ self.eye]
        return planes / np.linalg.norm(normals, axis=1, keepdims=True)

    def local(self, points: Floats) -> Floats:
        """Gives the points as three rows: right, up, and the distance ahead."""
        return (self.axes * [[1], [1], [-1]]) @ np.subtract(points.T, self.eye[:, None], order="C")

    def in_picture(self, points: Floats, size: tuple[int, int]) -> Floats:
        """Gives the points in pixels from the top left. One that is out of sight lies just past the edge."""
        right, up, ahead = self.local(points)
        flat = np.c_[right, -up] / self.half
        if self.perspective:
            flat /= np.maximum(ahead, 1e-9)[:, None]
        flat /= np.maximum(np.abs(flat).max(axis=1, keepdims=True) / (1 + 2 * _BEYOND), 1)
        return (flat + 1) / 2 * size
