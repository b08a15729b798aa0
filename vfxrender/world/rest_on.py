"""Implements `rest_on`, by finding how far an object must move up or down to touch another."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.outline import thinned
from vfxrender.geometry.refine import split_long_edges
from vfxrender.scene.keys.objects import Object
from vfxrender.transforms import moved, rotation
from vfxrender.values.instant import Instant
from vfxrender.world.pose import Pose


class Feet:
    """Gives the points with which objects may touch their supports: their surfaces, posed but without effects."""

    def __init__(self) -> None:
        self._feet = cache(lambda mesh: thinned(split_long_edges(mesh, mesh.box.size / 24, 20_000), 60_000))

    def of(self, mesh: Mesh, pose: Pose | None, world_from_object: Floats) -> Floats:
        """Gives the points of an object in the world."""
        return moved(world_from_object, (pose.of(self._feet(mesh)) if pose else self._feet(mesh)).positions)


def lowest_rider(children: Iterable[Object], instant: Instant) -> float:
    """Gives the y, in their parent's space, with which a parent without a mesh touches its support.

    That is its origin, unless `fit` has centred a child on it, which would bury the child's lower half. The child's
    own moves are left out, so that it can leap. One that starts at another height was put there on purpose.
    """
    start, lowest = Instant(instant.timeline, 0.0), 0.0
    for child in children:
        if child.mesh and child.fit and abs(start.value(child.position)[1]) < 1e-9:
            scale = instant.value(child.scale) * instant.number(child.fit) / child.fitted
            up = rotation(start.value(child.rotation))[1] * scale
            lowest = min(lowest, float((child.mesh.positions @ up).min()))
    return lowest


def lift(feet: Floats, heights: Floats) -> float:
    """`heights` has the support's at each of the `feet`. The lift is 0 where all of them are NaN."""
    gaps = heights - feet[:, 1]
    return 0.0 if np.isnan(gaps).all() else float(np.nanmax(gaps))
