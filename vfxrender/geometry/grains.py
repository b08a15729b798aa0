"""Scatters points evenly over a mesh, as the grains that an effect's `move_grain` hook moves."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Mesh, face_normals
from vfxrender.geometry.seams import uvs_of


def grains(mesh: Mesh, count: int) -> Mesh:
    """Gives a mesh with a vertex for each grain, which has the attributes and the material of the surface there.

    Each face is one vertex three times. The first of a vertex's `hook_inputs` is the side of its share of the surface.
    """
    ends = np.cumsum(np.linalg.norm(face_normals(mesh.positions, mesh.faces), axis=1), dtype=float) / 2
    chance = np.random.RandomState(0).rand(count, 2)
    # Each grain has an equal slice of the area. It lies on a line across its face, at a golden step from the last.
    places = (np.arange(count) + chance[:, 0]) / count * ends[-1]
    origins = np.searchsorted(ends, places).clip(max=len(ends) - 1)
    areas = np.diff(ends, prepend=0)[origins]
    outward = np.sqrt(np.clip(1 - (ends[origins] - places) / np.maximum(areas, 1e-300), 0, 1))
    along = (np.arange(count) * 0.6180339887 + 0.05 * chance[:, 1]) % 1
    weights, corners = np.c_[1 - outward, outward * (1 - along), outward * along], mesh.faces[origins]

    def blended(values: Floats) -> Floats:
        return np.einsum("gc,gci->gi", weights, values[corners])

    whole = replace(mesh, spline=None, uvs=uvs_of(mesh))
    points = whole.remade(np.arange(count).repeat(3).reshape(-1, 3), origins, blended)
    return replace(points, hook_inputs=np.tile([math.sqrt(ends[-1] / count), 0, 0, 0], (count, 1))).compact()
