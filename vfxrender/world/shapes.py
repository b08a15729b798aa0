"""Describes the shape of an object at one instant, as far as the CPU knows it: by its vertices."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.caching import Immutable
from vfxrender.frozen import frozen
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.geometry.outline import extremes, kept_points

NO_FACES = np.empty((0, 3), int)


@frozen
class PointCloud(Immutable):
    """A point cloud is the vertices of a mesh after some or all of its effects."""

    points: Floats
    faces: Ints
    clips: Floats | None = None  # the surface is cut away where these are negative
    outputs: Floats | None = None  # of an inspected mesh: the rows of pipeline/deform/emit.glsl, but for hidden pieces

    @classmethod
    def of(cls, mesh: Mesh, matrix: Floats) -> PointCloud:
        """Gives the vertices of a mesh under a transform."""
        return cls((matrix[:3, :3] @ mesh.positions.T).T + matrix[:3, 3], mesh.faces)

    @cached_property
    def box(self) -> Box:
        return Box.around(self.points)

    @cached_property
    def corners(self) -> Floats:
        return self.box.corners

    @cached_property
    def is_intact(self) -> bool:
        """Tells whether it is known that its effects have neither cut any of it away nor turned any inside out."""
        return self.outputs is not None and bool((self.outputs[:, 3] >= 0).all() and (self.outputs[:, 11] > 0).all())

    @cached_property
    def kept(self) -> Floats:
        """Gives the points without what is cut away. There may be none."""
        return self.points if self.clips is None else kept_points(self.points, self.clips, self.faces)

    @cached_property
    def outline(self) -> Floats:
        """Gives a few dozen of the kept points, which stand for their convex hull."""
        return self.kept[extremes(self.kept)].astype(float)


class Shape(Protocol):
    """A shape is an object's vertices before its effects, and after them."""

    @property
    def mesh(self) -> Mesh:
        """Gives the mesh that the effects were run on. It is posed, and in object space."""

    @property
    def cloud(self) -> PointCloud:
        """Gives that mesh's vertices in the world, or those of all its pieces."""


class Figure(NamedTuple):
    """A figure is one thing that an object shows: its own body, or a copy or a prop that an effect adds."""

    kind: str  # body, copies or props
    cloud: PointCloud
    growth_heights: tuple[float, ...] = ()  # of what each effect grows on it


def longest_side(mesh: Mesh, world_from_object: Floats) -> float:
    """Gives the size of a mesh in the world. It is never 0."""
    linear = world_from_object[:3, :3]
    return float((mesh.box.extent * np.sqrt((linear * linear).sum(axis=0))).max()) or 1e-20
