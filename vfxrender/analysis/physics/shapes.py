"""Makes the engine's collision shapes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
from rapier3d import (
    ConvexPolyhedron,
    Isometry3,
    MassProperties,
    MeshConversionError,
    Rotation3,
    SharedShape,
    TriMeshFlags,
)

from vfxrender.arrays import Floats, Ints
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import Box, face_normals, unit

_THINNEST = 0.01  # as a share of a hull's longest side
_COPLANAR = 0.9995  # the engine joins triangles whose normals agree about this well into one face
_BROAD = 0.04  # a face with this share of a hull's area is one to lie on
_MOST_SOLES = 4
_BLOCK = 40  # half the side of the block under the floor, in sizes of a body
_BLOCK_GAP = 0.004  # from the floor down to the block, in the same sizes
_LEAST_WIDTH = 0.98  # a hull with a smaller share of its points' width along a diagonal has lost a corner
_DIAGONALS = np.array([(1, 1, 1), (1, 1, -1), (1, -1, 1), (-1, 1, 1)]).T
_GRIDS = 2048, 1024, 512, 256, 128, 64  # cells along each side


class Shape(NamedTuple):
    """A shape is what a body touches others with, and what gives it its mass and its inertia."""

    touching: SharedShape
    filled: Sequence[SharedShape]

    @property
    def volume(self) -> float:
        return self.mass_properties(1.0).mass

    def mass_properties(self, density: float) -> MassProperties:
        return reduce(add, (part.mass_properties(density) for part in self.filled))


def ball(radius: float) -> Shape:
    return Shape(shape := SharedShape.ball(radius), [shape])


def floor(length: float) -> Shape:
    """Gives a half-space, with a block just under its surface. `length` is about the size of the smallest bodies.

    A half-space touches only the face of a hull that looks most nearly down, so a tip that is not on that face would
    sink in. The block stops those round the origin. A far larger one would be too imprecise in 32 bits, and a thin one
    would trap a body that begins in the floor.
    """
    plane, block = SharedShape.halfspace((0.0, 1.0, 0.0)), SharedShape.cuboid(*[_BLOCK * length] * 3)
    under = Isometry3((0.0, -(_BLOCK + _BLOCK_GAP) * length, 0.0), Rotation3(1.0, 0.0, 0.0, 0.0))
    return Shape(SharedShape.compound([(Isometry3(), plane), (under, block)]), [plane])


def surface(points: Floats, faces: Ints) -> Shape:
    """Gives a shape that may be hollow or open. Only what follows its keys can have it."""
    flags = TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags.DELETE_DEGENERATE_TRIANGLES
    shape = SharedShape.trimesh(np.ascontiguousarray(points, "f4"), np.ascontiguousarray(faces, "u4"), flags)
    return Shape(shape, [shape])


def hulls(groups: Sequence[Floats]) -> Shape:
    """Gives the union of the convex hulls of some groups of points."""
    parts = [_hull(points) for points in groups]
    return Shape(_union([*parts, *(sole for hull in parts for sole in _soles(hull))]), [*map(_filled, parts)])


def hull_corners(points: Floats) -> Floats:
    return polyhedron.points if (polyhedron := _hull(points).as_convex_polyhedron()) else np.unique(points, axis=0)


def _union(shapes: Sequence[SharedShape]) -> SharedShape:
    return shapes[0] if len(shapes) == 1 else SharedShape.compound([(Isometry3(), shape) for shape in shapes])


def paddings(points: Floats) -> Floats:
    """Gives what a hull of the points is given on both sides, for each axis along which they have hardly any extent."""
    offsets = points - points.mean(axis=0)
    axes = np.linalg.eigh(offsets.T @ offsets)[1].T
    extents = np.ptp(offsets @ axes.T, axis=0)
    half = _THINNEST * (extents.max() or 1e-6) / 2
    return axes[extents < half] * half


def _hull(points: Floats) -> SharedShape:
    """Gives the convex hull, padded where it is too thin. The corners of a box give the engine's own cuboid."""
    for padding in paddings(points):
        points = np.r_[points - padding, points + padding]
    half = np.abs(points).max(axis=0)
    if (np.abs(points) >= 0.9999 * half).all() and len(np.unique(points > 0, axis=0)) == 8:
        return SharedShape.cuboid(*half.tolist())
    return _convex_hull(points)


def _filled(hull: SharedShape) -> SharedShape:
    """Gives a shape with the hull's true mass and inertia.

    The engine joins neighbouring faces that are nearly coplanar, and so cuts off the bulge of a flattened cone or
    sphere. Here the faces are found after the corners have been stretched to spread equally in all directions.
    """
    if not (polyhedron := hull.as_convex_polyhedron()):
        return hull
    center = polyhedron.points.mean(axis=0)
    evened, spreads, axes = np.linalg.svd(polyhedron.points - center, full_matrices=False)
    points, faces = _polyhedron(_convex_hull(evened, closed=True)).to_trimesh()
    return SharedShape.trimesh(points * spreads @ axes + center, faces)


def _convex_hull(points: Floats, *, closed: bool = False) -> SharedShape:
    """Gives the engine's hull of the points, moved onto a grid if that is needed to get a sound one.

    Where points are as close as on a finely rounded box, the engine can fail, lose a corner or give a face twice.
    The last matters only to a hull that must be `closed`.
    """
    widths = np.ptp(points @ _DIAGONALS, axis=0)
    for attempt in _ever_coarser(points):
        with suppress(MeshConversionError):
            hull = SharedShape.convex_hull(np.ascontiguousarray(attempt, "f4"))
            has_corners = (np.ptp(_polyhedron(hull).points @ _DIAGONALS, axis=0) > _LEAST_WIDTH * widths).all()
            if has_corners and not (closed and _has_face_twice(hull)):
                return hull
    raise InputError("the physics engine cannot make a convex hull of a mesh; try a simpler one")


def _has_face_twice(hull: SharedShape) -> bool:
    """On a closed surface, the normals weighted by area add up to nothing."""
    normals = face_normals(*_polyhedron(hull).to_trimesh())
    return bool(np.linalg.norm(normals.sum(axis=0)) > 0.01 * np.linalg.norm(normals, axis=1).sum())


def _polyhedron(hull: SharedShape) -> ConvexPolyhedron:
    polyhedron = hull.as_convex_polyhedron()
    assert polyhedron
    return polyhedron


def _ever_coarser(points: Floats) -> Iterator[Floats]:
    """Yields the points, and then the same on coarser and coarser grids over their bounds."""
    yield points
    box = Box.around(points)
    for cells in _GRIDS:
        cell = box.extent / cells
        yield np.unique(np.round((points - box.center) / cell), axis=0) * cell + box.center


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
        base = first, second, *corners[[across.argmin(), across.argmax()]]
        yield _convex_hull(np.array([*base, points.mean(axis=0)]))
