"""Implements `rest_on`, by finding how far an object must move up or down to touch another."""

from __future__ import annotations

from functools import cache

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.outline import thinned
from vfxrender.geometry.refine import split_long_edges
from vfxrender.transforms import moved
from vfxrender.world.pose import Pose


class Feet:
    """Gives the points with which objects may touch their supports: their surfaces, posed but without effects."""

    def __init__(self) -> None:
        self._feet = cache(lambda mesh: thinned(split_long_edges(mesh, mesh.box.size / 24, 20_000), 60_000))

    def of(self, mesh: Mesh | None, pose: Pose | None, world_from_object: Floats) -> Floats:
        """Gives the points of an object in the world. One without a mesh is a point."""
        surface = mesh and (pose.of(self._feet(mesh)) if pose else self._feet(mesh))
        return moved(world_from_object, surface.positions if surface else np.zeros((1, 3)))


def lift(feet: Floats, heights: Floats) -> float:
    """`heights` has the support's at each of the `feet`. The lift is 0 where all of them are NaN."""
    gaps = heights - feet[:, 1]
    return 0.0 if np.isnan(gaps).all() else float(np.nanmax(gaps))
