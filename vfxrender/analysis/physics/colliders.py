"""Chooses the shapes with which things collide: a ball, a convex hull, several hulls, or the very triangles."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from vfxrender.analysis.physics import shapes
from vfxrender.arrays import Floats, Ints
from vfxrender.caching import Cache
from vfxrender.geometry.fracture.shards import fractured
from vfxrender.geometry.mesh import Box, Mesh, face_normals
from vfxrender.geometry.outline import extremes
from vfxrender.geometry.shapes import grouped
from vfxrender.values.randomness import Dice

_FLAT = 0.01  # as a share of a mesh's longest side
_ALL_CORNERS = 400  # up to here a hull keeps every corner, so that a cylinder rolls smoothly
_CONVEX = 0.97  # a mesh that fills this much of its hull is that hull
_HOLLOW = 0.75  # a free body that fills less is several hulls
_HULLS = 10
_MOST_DIVIDED_FACES = 100_000
_ROUND = 0.01
_BALL = 0.85  # the least share of a ball that the hull of a sphere fills, which has only some of its corners


class Collider:
    """Makes the engine's shapes of one mesh, centred on the mesh's bounds, for any stretch of it."""

    def __init__(self, mesh: Mesh, *, is_exact: bool, may_divide: bool) -> None:
        """An exact collider keeps its hollows, and cannot be a free body."""
        self._mesh, self._is_exact, self._may_divide = mesh, is_exact, may_divide
        self.center = (box := Box.around(mesh.positions)).center
        self._size = box.size or 1.0
        self._points = (mesh.positions - self.center) / self._size
        self._shapes = Cache[shapes.Shape](64)

    def shape(self, stretch: Floats) -> shapes.Shape:
        scale = float(np.abs(stretch).max())
        return self._shapes.get(self._shape, (stretch / scale).round(5) + 0.0, float(f"{scale * self._size:.6g}"))

    def radius(self, stretch: Floats) -> Floats:
        """Gives the radius of a sphere round it under each stretch."""
        return np.linalg.norm(self._outline @ stretch, axis=-1).max(axis=-1) * self._size

    def _shape(self, proportions: Floats, scale: float) -> shapes.Shape:
        radii = np.linalg.norm(self._outline @ proportions, axis=1)
        if self._fullness > _CONVEX and len(radii) > 80 and np.ptp(radii) < _ROUND * radii.max():
            # All the corners of a slightly rounded box are equally far out too, but it fills little of the ball.
            volume = self._hull_volume * abs(np.linalg.det(proportions))
            if volume > _BALL * 4 / 3 * np.pi * radii.max() ** 3:
                return shapes.ball(float(radii.max()) * scale)
        # Things would hover over the padded hull of a wide, thin table.
        if self._is_exact and (self._fullness < _CONVEX or len(shapes.paddings(self._outline @ proportions))):
            return shapes.surface(self._points @ proportions * scale, self._mesh.faces)
        return shapes.hulls([points @ proportions * scale for points in self._hulls])

    @cached_property
    def _outline(self) -> Floats:
        return self._points[extremes(self._points)]

    @cached_property
    def _hull(self) -> Floats:
        return _hull_points(self._points)

    @cached_property
    def _hull_volume(self) -> float:
        return shapes.hulls([self._hull]).volume

    @cached_property
    def _fullness(self) -> float:
        """Gives the share of its hull that it fills. A surface that is open counts as empty."""
        faces = self._mesh.faces
        normals, corners = face_normals(self._points, faces), self._points[faces[:, 0]]
        volumes = [np.vdot(normals, corners + shift) / 6 for shift in (0, np.array([0.7, 1.1, 1.3]))]
        return float(min(np.abs(volumes))) / self._hull_volume * (np.ptp(volumes) < 0.02)

    @cached_property
    def _hulls(self) -> list[Floats]:
        mesh = self._mesh
        is_flat = mesh.box.extent.min() < _FLAT * self._size
        if is_flat or not self._may_divide or len(mesh.faces) > _MOST_DIVIDED_FACES or self._fullness > _HOLLOW:
            return [self._hull]
        parts, numbers = fractured(mesh, np.eye(3), _HULLS, None, Dice(0))
        points = (parts.positions - self.center) / self._size
        return [_hull_points(points[rows]) for rows in grouped(numbers)]


def _hull_points(points: Floats) -> Floats:
    """Gives the corners of a hull. Of very many it picks some, most densely round the faces that it may stand on."""
    if len(corners := shapes.hull_corners(points)) <= _ALL_CORNERS:
        return corners
    return corners[np.unique(np.concatenate([extremes(corners * scale) for scale in (1, *(1 + 60 * np.eye(3)))]))]


def outlines_of(points: Floats, numbers: Ints) -> list[Floats]:
    """Gives points that stand for the hull of each numbered group. A sliver gets as many as a lump."""
    outlines = []
    for own in (points[rows] for rows in grouped(numbers)):
        evened = np.linalg.svd(own - own.mean(axis=0), full_matrices=False)[0]
        outlines.append(np.unique(own[extremes(evened)], axis=0))
    return outlines
