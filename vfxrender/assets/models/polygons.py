"""Triangulates faces of any number of corners."""

from __future__ import annotations

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats, Ints
from vfxrender.assets.models.source import Source

_CHUNK = 1 << 19  # corners; keeps the temporary arrays of a large mesh small


def triangulated(positions: Floats, corners: Ints, sizes: Ints, source: Source) -> tuple[Ints, Ints]:
    """`corners` has each face's vertices in turn. Gives (m, 3) indices into `corners`, and each triangle's face."""
    counts = np.maximum(sizes - 2, 0)
    source.check_count(int(counts.sum()), limits.MODEL_TRIANGLES, "triangles")
    source.check_count(int(sizes.max(initial=0)), limits.POLYGON_CORNERS, "corners in one face")
    if not counts.any():
        raise source.error("has no faces")
    if (sizes < 3).any():
        source.warn("has faces of fewer than three corners, which are left out")
    starts, firsts = np.cumsum(sizes) - sizes, np.cumsum(counts) - counts
    owners = np.repeat(np.arange(len(sizes), dtype=np.int32), counts)
    triangles = np.empty((len(owners), 3), np.int32)
    triangles[:, 0] = starts[owners]
    triangles[:, 1] = triangles[:, 0] + np.arange(len(owners)) - firsts[owners] + 1
    triangles[:, 2] = triangles[:, 1] + 1
    # Those are fans, which are right unless a face is concave.
    for size in np.flatnonzero(np.bincount(sizes)[4:]) + 4:
        alike = np.flatnonzero(sizes == size)
        for faces in np.array_split(alike, len(alike) * size // _CHUNK + 1):
            points = positions[corners[starts[faces, None] + np.arange(size)]]
            points -= points[:, :1].copy()
            blades = np.cross(points[:, 1:-1], points[:, 2:])
            normals = blades.sum(axis=1)
            folded = np.flatnonzero((np.einsum("fci,fi->fc", blades, normals) < 0).any(axis=1))
            if size == 4:
                cuts = np.array([[[1, 2, 3], [1, 3, 0]]])
            else:
                cuts = np.array([_ears(points[face], normals[face]) for face in folded], int).reshape(-1, size - 2, 3)
            triangles[firsts[faces[folded], None] + np.arange(size - 2)] = starts[faces[folded], None, None] + cuts
    kept = triangles[:, 0] != triangles[:, 1]
    if not kept.any():
        raise source.error("has no faces with an area")
    return (triangles, owners) if kept.all() else (triangles[kept], owners[kept])


def _ears(points: Floats, normal: Floats) -> Ints:
    """Triangulates a face, keeping its winding. Earcut skips corners that add no area, so rows of zeros fill up."""
    import mapbox_earcut

    axis = int(np.abs(normal).argmax())
    flat = np.ascontiguousarray(points[:, [(axis + 1) % 3, (axis + 2) % 3]], float)
    found = mapbox_earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3)[: len(flat) - 2]
    cuts = np.zeros((len(flat) - 2, 3), int)
    cuts[: len(found)] = found if normal[axis] > 0 else found[:, ::-1]
    return cuts
