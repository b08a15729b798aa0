"""Mends closed surfaces whose faces are wound inward, or some one way and some the other."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.geometry.components import components
from vfxrender.geometry.mesh import Mesh, face_normals, sums
from vfxrender.geometry.seams import places

_MOST_CAVITIES = 32  # that are tested exactly; any further shell counts as one if its box lies within the solid's


def wound_outward(mesh: Mesh, place: Ints) -> Mesh:
    """Turns the faces of each closed shell outward. Open surfaces, and the walls of a cavity, stay as they are.

    `place` has a number for each vertex that is shared by those at the same place. A normal that contradicts a turned
    face is set to zero, to be made again.
    """
    shells, turned, is_open = shells_of(place.astype(np.int32)[mesh.faces])
    if is_open.all():
        return mesh
    points = ((mesh.positions - mesh.box.center) / (mesh.box.size or 1)).astype("f4")
    normals = face_normals(points, mesh.faces)
    normals[turned] *= -1
    count, anchors = len(is_open), points[mesh.faces[:, 0]]
    areas = np.bincount(shells, np.sqrt(np.einsum("ij,ij->i", normals, normals)))
    # Where more than two faces meet at an edge, a shell can lack a boundary and still not enclose anything.
    encloses = ~is_open & (np.linalg.norm(sums(shells, normals, count), axis=1) < 1e-3 * areas)
    anchors -= (sums(shells, anchors, count) / np.bincount(shells)[:, None]).astype("f4")[shells]
    volumes = np.bincount(shells, np.einsum("ij,ij->i", anchors, normals))
    is_inward = encloses & (volumes < -1e-6 * areas**1.5)
    if is_inward.any():
        is_uniform = np.bincount(shells, turned) == 0
        is_inward &= ~_cavities(points, mesh.faces, shells, is_inward & is_uniform, encloses & is_uniform & ~is_inward)
    turned = (turned ^ is_inward[shells]) & encloses[shells]
    if not turned.any():
        return mesh
    faces = np.where(turned[:, None], mesh.faces[:, ::-1], mesh.faces)
    corners, kept = faces[turned], mesh.normals.copy()
    kept[corners[np.einsum("fci,fi->fc", kept[corners], face_normals(points, corners)) < 0]] = 0
    return replace(mesh, faces=faces, normals=kept)


def is_closed(faces: Ints) -> bool:
    """Tells whether as many faces run along each edge one way as the other."""
    starts = faces.astype(np.int64)
    ends = np.roll(starts, -1, axis=1)
    return np.array_equal(np.sort(starts << 32 | ends, axis=None), np.sort(ends << 32 | starts, axis=None))


def encloses_solids(mesh: Mesh) -> bool:
    """Tells whether each connected piece of each of its parts is closed, and wound outward."""
    place = places(mesh.positions)
    for group in (one for one in (mesh.parts, mesh.shapes) if one is not None):
        place = np.unique(place << 32 | group.ravel().astype(np.int64), return_inverse=True)[1]
    faces = place[mesh.faces]
    if not is_closed(faces):
        return False
    shells = components(place.max() + 1, faces[:, :2].ravel(), faces[:, 1:].ravel())[faces[:, 0]]
    points = mesh.positions - mesh.box.center
    volumes = np.einsum("ij,ij->i", points[mesh.faces[:, 0]], face_normals(points, mesh.faces))
    return bool((np.bincount(shells, volumes)[shells] > 1e-12 * mesh.box.size**3).all())


def shells_of(faces: Ints) -> tuple[Ints, Mask, Mask]:
    """Gives each face's shell, whether it must turn to agree with that shell's first face, and the open shells."""
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    edges = np.minimum(starts, ends).astype(np.int64) << 32 | np.maximum(starts, ends)
    order = np.argsort(edges).astype(np.int32)
    order = order[(starts != ends).reshape(-1, 3).all(axis=1)[order // 3]]  # a collapsed face has no side
    edges = edges[order]
    new = np.r_[True, edges[1:] != edges[:-1], True, True]
    lone, paired = order[(new[:-2] & new[1:-1])[: len(order)]], np.flatnonzero(new[:-2] & ~new[1:-1] & new[2:])
    one, other = order[paired], order[paired + 1]
    opposed, one, other = starts[one] == starts[other], one // 3, other // 3
    # Patches of faces that agree are found first. Then each patch is two nodes, one for each way that it could face.
    roots, patches = np.unique(components(len(faces), one[~opposed], other[~opposed]), return_inverse=True)
    one, other = 2 * patches[one[opposed]], 2 * patches[other[opposed]]
    sides = components(2 * len(roots), np.r_[one, one + 1], np.r_[other + 1, other]).reshape(-1, 2)
    shells = np.unique(sides.min(axis=1), return_inverse=True)[1]
    is_open = np.zeros(shells.max() + 1, bool)
    is_open[shells[patches[lone // 3]]] = is_open[shells[sides[:, 0] == sides[:, 1]]] = True
    return shells[patches], (sides[:, 0] > sides[:, 1])[patches], is_open


def _cavities(points: Floats, faces: Ints, shells: Ints, is_inward: Mask, is_solid: Mask) -> Mask:
    """Tells which of the inward shells lie inside the solid ones."""
    found = np.zeros(len(is_inward), bool)
    if not is_solid.any():
        return found
    corners = points[faces[is_solid[shells]]]
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    sticks_out = ((points <= low) | (points >= high)).any(axis=1)[faces].any(axis=1)
    found = is_inward & (np.bincount(shells, sticks_out) == 0)
    firsts = np.unique(shells, return_index=True)[1]
    for shell in np.flatnonzero(found)[:_MOST_CAVITIES]:
        found[shell] = winding_number(corners - points[faces[firsts[shell], 0]]) > 0.75
    return found


def winding_number(corners: Floats) -> float:
    """Gives how often triangles wrap round the origin, from the solid angle of each."""
    (a, b, c), (la, lb, lc) = corners.swapaxes(0, 1), np.linalg.norm(corners, axis=2).T
    below = la * lb * lc + (a * b).sum(axis=1) * lc + (b * c).sum(axis=1) * la + (c * a).sum(axis=1) * lb
    return float(np.arctan2((a * np.cross(b, c)).sum(axis=1), below).sum() / (2 * np.pi))
