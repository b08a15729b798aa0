"""Makes normals for a mesh whose file gives none, or bad ones."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.geometry.mesh import Mesh, face_normals, unit
from vfxrender.geometry.seams import corner_angles

CREASE = 40  # degrees between two faces: a 45-degree chamfer stays hard, and a ten-sided hole is round
_UP = np.array([0, 1, 0], "f4")
_CHUNK = 1 << 17  # faces; keeps the temporary arrays of a large mesh small


def usable(normals: Floats) -> Mask:
    """Tells which of these normalised vectors were finite and not zero."""
    return np.abs(np.einsum("...i,...i->...", normals, normals) - 1) < 1e-3


def picked(mesh: Mesh, vertices: Ints, faces: Ints) -> Mesh:
    """Gives the mesh with only these of its vertices, which `faces` index."""
    names = ("positions", "normals", "uvs", "uvs2", "colors", "tangents", "parts")
    arrays: dict[str, Any] = {name: old[vertices] for name in names if (old := getattr(mesh, name)) is not None}
    return replace(mesh, faces=faces, **arrays)


def used_vertices(faces: Ints) -> tuple[Ints, Ints]:
    """Gives the vertices that the faces use, in order, and the faces as indices into those."""
    if (count := int(faces.max()) + 1) > faces.size:
        vertices, renumbered = np.unique(faces, return_inverse=True)
        return vertices, renumbered.reshape(faces.shape)
    used = np.zeros(count, bool)
    used[faces] = True
    return np.flatnonzero(used), faces if used.all() else (np.cumsum(used) - 1)[faces]


def only_used(mesh: Mesh) -> Mesh:
    vertices, faces = used_vertices(mesh.faces)
    return mesh if len(vertices) == len(mesh.positions) else picked(mesh, vertices, faces)


def distinct(*columns: Ints) -> tuple[Ints, Ints]:
    """Groups equal rows of whole numbers from 0. Gives the index of one row of each group, and each row's group."""
    key = columns[0].astype(np.int64)
    for column in columns[1:]:
        if (int(key.max()) + 1) * (span := int(column.max()) + 1) >= 2**63:
            key = np.unique(key, return_inverse=True)[1]
        key = key * span + column
    order = np.argsort(key)
    key = key[order]
    new = np.r_[True, key[1:] != key[:-1]]
    key[order] = np.cumsum(new) - 1
    return order[new], key


def flat(mesh: Mesh, keep: Mask) -> Mesh:
    """Each corner takes its face's normal, unless its vertex is one to `keep`."""
    corners = mesh.faces.ravel()
    own = np.repeat(_or_up(unit(face_normals(mesh.positions, mesh.faces)).astype("f4")), 3, axis=0)
    apart = ~keep[corners]
    faces = np.where(apart, len(keep) + np.cumsum(apart) - 1, corners).reshape(-1, 3)
    grown = picked(mesh, np.r_[np.arange(len(keep)), corners[apart]], faces)
    return only_used(replace(grown, normals=np.r_[mesh.normals, own[apart]].astype("f4")))


def places(positions: Floats) -> tuple[Ints, Ints]:
    """Does `distinct` for points, which count as one only if they are equal in single precision."""
    exact = (positions - positions[0]).astype("f4") + np.float32(0)  # the sum turns -0 into 0
    bits = exact.view(np.uint32)
    return distinct(bits[:, 0] >> 1, bits[:, 1], bits[:, 2].astype(np.int64) << 1 | bits[:, 0] & 1)


def creased(mesh: Mesh, place: Ints | None = None, groups: Ints | None = None) -> Mesh:
    """Fills in the normals that are not usable: smooth, but across a crease or between two `groups` of faces.

    `place` has a number for each vertex that is shared by those at the same place, if that is already known.
    """
    keep = usable(mesh.normals)
    if keep.all():
        return mesh
    place = places(mesh.positions)[1] if place is None else place
    directions, weights = np.empty((2, len(mesh.faces), 3), "f4")
    scaled = (mesh.positions - mesh.box.low) / (mesh.box.size or 1)
    for start in range(0, len(mesh.faces), _CHUNK):
        faces = mesh.faces[rows := slice(start, start + _CHUNK)]
        areas = face_normals(scaled, faces)
        directions[rows] = unit(areas)
        # By area as well as angle, so that a large flat face stays flat beside a narrow fillet.
        weights[rows] = corner_angles(scaled, faces) * np.linalg.norm(areas, axis=1, keepdims=True)
    corners = mesh.faces.ravel()
    fans = _fans(place.astype(np.int32)[mesh.faces], directions, groups)
    summed = np.stack(
        [np.bincount(fans, (weights * axis[:, None]).ravel()) for axis in directions.T], axis=1, dtype=float
    )
    first, vertices = distinct(corners, np.where(keep[corners], 0, fans))
    split = picked(mesh, corners[first], vertices.reshape(-1, 3))
    made = _or_up(unit(summed[fans[first]]).astype("f4"))
    return replace(split, normals=np.where(keep[corners[first], None], split.normals, made))


def _fans(faces: Ints, directions: Floats, groups: Ints | None) -> Ints:
    """Gives each corner a number that it shares with those reached round its vertex without crossing a hard edge."""
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    edges = np.minimum(starts, ends).astype(np.int64) << 32 | np.maximum(starts, ends)
    order = np.argsort(edges).astype(np.int32)
    order = order[usable(directions)[order // 3]]  # a face without area must not come between two neighbours
    edges = edges[order]
    paired = edges[1:] == edges[:-1]
    one, other = order[:-1][paired], order[1:][paired]
    smooth = np.einsum("ij,ij->i", directions[one // 3], directions[other // 3]) > math.cos(math.radians(CREASE))
    smooth &= starts[one] == ends[other]
    if groups is not None:
        smooth &= groups[one // 3] == groups[other // 3]
    one, other = one[smooth], other[smooth]
    # Each corner points to the next one round its vertex; every step doubles how far it has looked for the least.
    onward = np.arange(len(starts), dtype=np.int32)
    least = onward.copy()
    onward[one], onward[other] = other + np.where(other % 3 == 2, -2, 1), one + np.where(one % 3 == 2, -2, 1)
    is_last = onward == least
    for _ in range(len(starts).bit_length()):
        ahead = least[onward]
        if (is_last[onward] | (ahead == least)).all():
            break
        least, onward = np.minimum(least, ahead), onward[onward]
    # An open fan is known by its last corner, and a closed one by its least.
    return np.where(is_last[onward], onward, least)


def _or_up(normals: Floats) -> Floats:
    return np.where(usable(normals)[:, None], normals, _UP)
