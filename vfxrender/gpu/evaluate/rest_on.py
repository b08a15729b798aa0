"""Implements `rest_on`, by finding how far an object must move up or down to touch another."""

from __future__ import annotations

from functools import cache

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.outline import thinned
from vfxrender.geometry.refine import split_long_edges
from vfxrender.gpu.queries.heights import HeightQuery
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.pose import Pose
from vfxrender.transforms import moved


class RestOn:
    """Compares points on an object's surface, posed but without its effects, with the heights of its support."""

    def __init__(self, query: HeightQuery) -> None:
        self._query = query
        self._feet = cache(lambda mesh: thinned(split_long_edges(mesh, mesh.box.size / 24, 20_000), 60_000))

    def feet(self, mesh: Mesh | None, pose: Pose | None, world_from_object: Floats) -> Floats:
        """Gives the points of an object in the world. One without a mesh is a point."""
        surface = mesh and (pose.of(self._feet(mesh)) if pose else self._feet(mesh))
        return moved(world_from_object, surface.positions if surface else np.zeros((1, 3)))

    def lift(self, feet: Floats, support: DrawItem) -> float:
        """The lift is 0 where nothing of the support is above or below the `feet`."""
        gaps = self._query.heights(support, feet) - feet[:, 1]
        return 0.0 if np.isnan(gaps).all() else float(np.nanmax(gaps))
