"""Picks a few points that stand for many, where only their outline matters."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.mesh import Mesh

_DIRECTIONS = np.array([way for way in product(range(-2, 3), repeat=3) if way > (0, 0, 0) and np.gcd.reduce(way) == 1])
_CHUNK = 1 << 16


def extremes(points: Floats) -> Ints:
    """Gives the indices of the points that lie farthest in any of 98 directions."""
    found = []
    for start in range(0, len(points), _CHUNK):
        along = np.einsum(
            "di,in->dn", _DIRECTIONS.astype(points.dtype), np.ascontiguousarray(points[start : start + _CHUNK].T)
        )
        found += [start + along.argmin(axis=1), start + along.argmax(axis=1)]
    return np.array(sorted(set(np.concatenate(found).tolist()))) if found else np.empty(0, int)


def thinned(mesh: Mesh, most_faces: int) -> Mesh:
    """Gives a mesh of evenly picked faces, with those at the extremes."""
    if len(mesh.faces) <= most_faces:
        return mesh
    outermost = np.zeros(len(mesh.positions), bool)
    outermost[extremes(mesh.positions)] = True
    chosen = np.array(outermost[mesh.faces].any(axis=1))
    chosen[:: 3 * len(mesh.faces) // most_faces] = True
    used, faces = np.unique(mesh.faces[chosen], return_inverse=True)
    picked = replace(mesh, face_materials=None)
    return picked.remade(faces.reshape(-1, 3), np.flatnonzero(chosen), lambda values: values[used])


def kept_points(points: Floats, clips: Floats, faces: Ints) -> Floats:
    """Gives the points where `clips` is not negative, and those where it cuts an edge."""
    kept = clips >= 0
    if kept.all():
        return points
    starts, ends = faces.ravel(), np.roll(faces, 1, axis=1).ravel()
    crossing = kept[starts] != kept[ends]
    starts, ends = starts[crossing], ends[crossing]
    shares = (clips[starts] / (clips[starts] - clips[ends]))[:, None]
    return np.r_[points[kept], points[starts] + (points[ends] - points[starts]) * shares]
