"""Finds where a named part of an object is and how it has turned, after posing and effects."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats, Mask
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.geometry.rig import rest_centers
from vfxrender.scene.keys.objects import Object
from vfxrender.transforms import affine, inverse, moved, nearest_rotation
from vfxrender.world.pose import Pose
from vfxrender.world.shapes import Shape

_PROBE = 0.02 * np.array([[0, 0, 0], [1, 0, 0], [0, 0, -1]])  # a small face, as shares of the object's size


def vertices_under(mesh: Mesh, part: int) -> Mask:
    """Tells which vertices belong to a part, or to the parts within it."""
    assert mesh.parts is not None
    return (mesh.parts >= part) & (mesh.parts < mesh.parts_under(part).stop)


def points_under(shape: Shape, part: int) -> tuple[Floats, Floats]:
    """Gives a part's vertices in object space before the effects, and in the world after them."""
    mesh, cloud = shape.mesh, shape.cloud
    sources = np.arange(len(mesh.positions)) if cloud.faces is mesh.faces else mesh.faces.ravel()
    chosen = vertices_under(mesh, part)[sources]
    return mesh.positions[sources[chosen]], cloud.points[chosen].astype(float)


class Anchor:
    """Follows one part. A part with vertices is the centre of their bounds, and a joint or an empty node its origin."""

    def __init__(self, item: Object, part: int) -> None:
        mesh = item.mesh
        assert mesh is not None
        self._mesh, self._part, nodes = mesh, part, mesh.hierarchy
        self._vertices = np.flatnonzero(vertices_under(mesh, part))
        self._is_point = not len(self._vertices) or bool(nodes and nodes.is_joint[part])
        self._rest_turn = (
            nearest_rotation((nodes.object_from_model @ nodes.model_from_node[part])[:3, :3]) if nodes else np.eye(3)
        )

    @cached_property
    def _at_rest(self) -> Floats:
        return affine(np.eye(3), rest_centers(self._mesh, [self._part])[0])

    def posed(self, pose: Pose | None) -> Floats:
        """Gives a matrix into object space, with the part's centre and its turn since it was at rest."""
        if pose is None:
            return self._at_rest
        matrix = pose.object_from_part[self._part]
        turn = nearest_rotation(matrix[:3, :3]) @ self._rest_turn.T
        return affine(
            turn, matrix[:3, 3] if self._is_point else _center(pose.vertices["positions"][self._vertices], turn)
        )

    def deformed(self, posed: Floats, matrix: Floats, shape: Shape, deform: Callable[[Mesh], Floats]) -> Floats:
        """Gives the rigid motion, in the world, that the object's effects add to `posed`.

        `matrix` is its world_from_object, and `deform` gives where its effects put the vertices of another mesh.
        """
        before, after = points_under(shape, self._part)
        if is_probed := self._is_point or not len(before):  # a hidden part has no vertices either
            probe = _probe(shape.mesh, posed[:3, 3], self._mesh.box.size)
            before, after = probe.positions, deform(probe).astype(float)
        before, world_from_part = moved(matrix, before), matrix @ posed
        # The Kabsch algorithm. The small pull toward no turn settles it for a part that is a line or a point.
        products = (after - after.mean(axis=0)).T @ (before - before.mean(axis=0))
        turn = nearest_rotation(products + (1e-9 * np.abs(products).max() + 1e-300) * np.eye(3), proper=True)
        center = after[0] if is_probed else _center(after, turn @ world_from_part[:3, :3])
        return affine(turn, center - turn @ world_from_part[:3, 3])


def _center(points: Floats, axes: Floats) -> Floats:
    """Gives the centre of the points' bounds along axes that turn with them, so that it does not wander."""
    own_from_outer = inverse(outer_from_own := affine(axes, points.mean(axis=0, dtype=float)))
    return moved(outer_from_own, Box.around(moved(own_from_outer, points)).center)


def _probe(mesh: Mesh, point: Floats, size: float) -> Mesh:
    """Gives a small face with its first corner on the point, and the other attributes of the nearest vertex."""
    nearest = np.full(3, np.linalg.norm(mesh.positions - point, axis=1).argmin())
    face = mesh.remade(np.array([[0, 1, 2]]), np.zeros(1, int), lambda values: values[nearest])
    positions = point + size * _PROBE
    if face.unposed is None:
        return replace(face, positions=positions)
    gradients = np.eye(3) if face.rest_gradients is None else face.rest_gradients[0].reshape(3, 3)
    rest = face.unposed.positions + (positions - face.positions) @ gradients
    return replace(face, positions=positions, unposed=replace(face.unposed, positions=rest))
