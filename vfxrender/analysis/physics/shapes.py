"""Makes the engine's collision shapes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapier3d import Isometry3, SharedShape, TriMeshFlags

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.mesh import face_normals, unit

_THINNEST = 0.01  # as a share of a hull's longest side
_COPLANAR = 0.9995  # the engine joins triangles whose normals agree about this well into one face
_BROAD = 0.04  # a face with this share of a hull's area is one to lie on
_MOST_SOLES = 4


class Shape(NamedTuple):
    """A shape is what a body touches others with, and what gives it its mass and its inertia."""

    touching: SharedShape
    filled: SharedShape

    @property
    def volume(self) -> float:
        return self.filled.mass_properties(1.0).mass


def ball(radius: float) -> Shape:
    return Shape(shape := SharedShape.ball(radius), shape)


def floor() -> Shape:
    return Shape(shape := SharedShape.halfspace((0.0, 1.0, 0.0)), shape)


def surface(points: Floats, faces: Ints) -> Shape:
    """Gives a shape that may be hollow or open. Only what follows its keys can have it."""
    flags = TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags.DELETE_DEGENERATE_TRIANGLES
    shape = SharedShape.trimesh(np.ascontiguousarray(points, "f4"), np.ascontiguousarray(faces, "u4"), flags)
    return Shape(shape, shape)


def hulls(groups: Sequence[Floats]) -> Shape:
    """Gives the union of the convex hulls of some groups of points."""
    filled = [_hull(points) for points in groups]
    return Shape(_union([*filled, *(sole for hull in filled for sole in _soles(hull))]), _union(filled))


def hull_corners(points: Floats) -> Floats:
    return polyhedron.points if (polyhedron := _hull(points).as_convex_polyhedron()) else np.unique(points, axis=0)


def _union(shapes: Sequence[SharedShape]) -> SharedShape:
    return shapes[0] if len(shapes) == 1 else SharedShape.compound([(Isometry3(), shape) for shape in shapes])


def _hull(points: Floats) -> SharedShape:
    """Along an axis on which the points have no extent it is given a little. A box is known by its corners."""
    offsets = points - points.mean(axis=0)
    axes = np.linalg.eigh(offsets.T @ offsets)[1].T
    extents = np.ptp(offsets @ axes.T, axis=0)
    least = _THINNEST * (extents.max() or 1e-6)
    for axis in axes[extents < least / 2]:
        points = np.r_[points - axis * least / 2, points + axis * least / 2]
    half = np.abs(points).max(axis=0)
    if (np.abs(points) >= 0.9999 * half).all() and len(np.unique(points > 0, axis=0)) == 8:
        return SharedShape.cuboid(*half.tolist())
    return SharedShape.convex_hull(np.ascontiguousarray(points, "f4"))


def _soles(hull: SharedShape) -> Iterator[SharedShape]:
    """Gives a pyramid inside the hull on each broad face that has more than four corners.

    The engine makes its contacts from only four neighbouring corners of a face, so a cylinder that stood on its own
    cap would totter and walk away. The base of a pyramid has four corners from all round the face.
    """
    if not (polyhedron := hull.as_convex_polyhedron()):
        return
    points, faces = polyhedron.to_trimesh()
    areas = np.linalg.norm(normals := face_normals(points, faces), axis=1)
    are_coplanar = unit(normals) @ unit(normals).T > _COPLANAR
    shares = are_coplanar @ areas / areas.sum() * (are_coplanar.sum(axis=1) > 2)
    for _ in range(_MOST_SOLES):
        if shares[face := int(shares.argmax())] < _BROAD:
            return
        corners, shares = points[np.unique(faces[are_coplanar[face]])], shares * ~are_coplanar[face]
        first = corners[np.linalg.norm(corners - corners.mean(axis=0), axis=1).argmax()]
        second = corners[np.linalg.norm(corners - first, axis=1).argmax()]
        across = corners @ np.cross(second - first, normals[face])
        yield _hull(np.array([first, second, *corners[[across.argmin(), across.argmax()]], points.mean(axis=0)]))
