"""Gives vertices at one place shared values, so that a deformed mesh does not crack where its normals or UVs part."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.components import components
from vfxrender.geometry.mesh import Box, Mesh, face_normals, sums, unit


def places(positions: Floats) -> Ints:
    """Gives each vertex a number that it shares with the vertices at the same place."""
    low = positions.min(axis=0)
    cells = np.rint((positions - low) * (2_000_000 / (np.ptp(positions, axis=0).max() or 1))).astype(np.int64)
    return np.unique(cells[:, 0] << 42 | cells[:, 1] << 21 | cells[:, 2], return_inverse=True)[1]


def corner_angles(positions: Floats, faces: Ints) -> Floats:
    edges = unit(positions[np.roll(faces, -1, axis=1)] - positions[faces])
    return np.arccos(np.clip(-np.einsum("fci,fci->fc", edges, np.roll(edges, 1, axis=1)), -1, 1))


def welded(mesh: Mesh) -> Mesh:
    """Gives the mesh with `welds`: one normal for all the vertices at a place, weighted by the
    angles of their faces.
    """
    return replace(mesh, welds=welder(mesh)(mesh.normals))


def welder(mesh: Mesh) -> Callable[[Floats], Floats]:
    """Gives a function from normals to welds, for this mesh in any pose."""
    place = places(mesh.positions)
    weights = np.bincount(mesh.faces.ravel(), corner_angles(mesh.positions, mesh.faces).ravel(), len(place)) + 1e-9
    least, first = 1e-3 * np.bincount(place, weights), np.unique(place, return_index=True)[1]

    def welds(normals: Floats) -> Floats:
        shared = sums(place, normals * weights[:, None], len(first))
        # The normals of a two-sided sheet cancel; any one of them will do there.
        cancelled = np.linalg.norm(shared, axis=1) < least
        shared[cancelled] = normals[first[cancelled]]
        return unit(shared)[place]

    return welds


def uvs_of(mesh: Mesh) -> Floats:
    """Gives the mesh's UVs. One that has none is mapped flat across its two longest sides."""
    if mesh.uvs is not None:
        return mesh.uvs
    axes = [[2, 1], [0, 2], [0, 1]][2 - int(mesh.box.extent[::-1].argmin())]
    flat = ((mesh.positions - mesh.box.low) / np.maximum(mesh.box.extent, 1e-30))[:, axes]
    return np.where(np.equal(axes, 2), 1 - flat, flat)


def shared_uvs(mesh: Mesh) -> Floats:
    """Gives each vertex the UV that the first face to touch its place has there."""
    place, corners = places(mesh.positions), mesh.faces.ravel()
    used, first = np.unique(place[corners], return_index=True)
    return uvs_of(mesh)[corners[first]][np.searchsorted(used, place)]


def edge_uvs(mesh: Mesh) -> Floats:
    """Gives each corner the UVs that the first face along the opposite edge has at that edge's two ends."""
    place, uvs = places(mesh.positions), uvs_of(mesh)
    starts, ends = np.roll(mesh.faces, -1, axis=1).ravel(), np.roll(mesh.faces, -2, axis=1).ravel()
    edges = np.minimum(place[starts], place[ends]) << 32 | np.maximum(place[starts], place[ends])
    _, first, edge = np.unique(edges, return_index=True, return_inverse=True)
    pairs = np.c_[uvs[starts], uvs[ends]][first[edge]]
    return np.where((place[starts] == place[starts[first[edge]]])[:, None], pairs, np.roll(pairs, 2, axis=1))


def uv_gradients(mesh: Mesh) -> tuple[Floats, Floats]:
    """Gives the gradients of u and of v with position, at each vertex."""
    corners, uvs = mesh.positions[mesh.faces], uvs_of(mesh)[mesh.faces]
    normals = face_normals(mesh.positions, mesh.faces)
    inward = np.cross(unit(normals)[:, None], np.roll(corners, -2, axis=1) - np.roll(corners, -1, axis=1))
    by_area = np.c_[np.einsum("fcu,fci->fui", uvs, inward).reshape(-1, 6), np.linalg.norm(normals, axis=1)]
    total = sums(mesh.faces.ravel(), np.repeat(by_area, 3, axis=0), len(mesh.positions))
    gradients = total[:, :6] / np.maximum(total[:, 6:], 1e-30)
    return gradients[:, :3], gradients[:, 3:]


def with_tangents(mesh: Mesh) -> Mesh:
    """Gives the mesh with `tangents` that follow its UVs, and turn smoothly from face to face."""
    along_u, along_v = uv_gradients(mesh)
    signs = np.sign(np.einsum("ni,ni->n", np.cross(mesh.normals, along_u), along_v))
    return replace(mesh, tangents=np.c_[unit(along_u), signs].astype("f4"))


def with_part_centers(mesh: Mesh) -> Mesh:
    """Gives the mesh with `part_centers`."""
    parts = np.unique(parts_or_pieces(mesh), return_inverse=True)[1]
    return replace(mesh, part_centers=part_boxes(mesh.positions, parts).center[parts])


def parts_or_pieces(mesh: Mesh) -> Ints:
    """Gives each vertex its part. A model that has fewer than two parts has one for each connected piece."""
    if mesh.parts is not None and np.ptp(
        parts := mesh.hierarchy.pieces_of(mesh.parts) if mesh.hierarchy else mesh.parts
    ):
        return parts
    return np.unique(_pieces(mesh), return_inverse=True)[1]


def part_boxes(positions: Floats, parts: Ints | None) -> Box:
    """Gives the bounds of each part, as a box with a row for each. Without `parts` the whole is one."""
    if parts is None:
        return Box(*np.array(Box.around(positions))[:, None])
    low, high = np.full((parts.max() + 1, 3), np.inf), np.full((parts.max() + 1, 3), -np.inf)
    np.minimum.at(low, parts, positions)
    np.maximum.at(high, parts, positions)
    return Box(low, high)


def _pieces(mesh: Mesh) -> Ints:
    place = places(mesh.positions)
    starts, ends = place[mesh.faces[:, :2]].ravel(), place[mesh.faces[:, 1:]].ravel()
    return components(int(place.max()) + 1, starts, ends)[place]
