"""Gives levels of detail for a mesh that is made of grids of vertices, by leaving out some rows and columns."""

from __future__ import annotations

from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.mesh import Mesh, unit
from vfxrender.geometry.primitives import grid_faces
from vfxrender.gpu.gl.buffers import FaceList

_STRIDES = (1, 4 / 3, 1.6, 2, 8 / 3, 4, 6, 8, 16)
_NORMAL_WEIGHT = 0.02  # a normal that is a radian off counts as much as a point that is this share of the size off


class _Level(NamedTuple):
    share: float  # of the faces, roughly
    error: float
    strides: tuple[float, float]


class LevelsOfDetail:
    """All the grids of a mesh are thinned alike, so that no crack opens where two share a row."""

    def __init__(self, mesh: Mesh) -> None:
        self._mesh = mesh
        self._made: dict[tuple[float, float], FaceList] = {}

    def within(self, error: float) -> FaceList | None:
        """Gives the fewest faces that stay about this near to the mesh's own, or None if no fewer do."""
        strides = next((level.strides for level in self._levels if level.error <= error), (1, 1))
        if strides != (1, 1) and strides not in self._made:
            self._made[strides] = FaceList(self._faces(strides))
        return self._made.get(strides)

    def fitted(self, points: Floats) -> tuple[Floats, float]:
        """Gives the 3 by 3 part of the matrix that best takes its vertices to `points`, and how far any then is."""
        rest, solver = self._least_squares
        matrix = solver @ points
        return matrix[:3].T, float(np.abs(rest @ matrix - points).max())

    @cached_property
    def _least_squares(self) -> tuple[Floats, Floats]:
        rest = np.c_[self._mesh.positions, np.ones(len(self._mesh.positions))]
        return rest, np.linalg.pinv(rest.T @ rest) @ rest.T

    @cached_property
    def _levels(self) -> list[_Level]:
        """The coarsest come first. A mesh whose faces are no longer those of its grids has none."""
        mesh = self._mesh
        if not mesh.grids or max(grid.max() for grid in mesh.grids) >= len(mesh.positions):
            return []
        if not np.array_equal(self._faces((1, 1)), mesh.faces):
            return []
        rows = {stride: max(self._error(grid, stride) for grid in mesh.grids) for stride in _STRIDES}
        columns = {stride: max(self._error(grid.T, stride) for grid in mesh.grids) for stride in _STRIDES}
        return sorted(_Level(1 / (a * b), rows[a] + columns[b], (a, b)) for a, b in product(_STRIDES, _STRIDES))

    def _faces(self, strides: tuple[float, float]) -> Ints:
        thinned = (grid[np.ix_(*map(_kept, grid.shape, strides))] for grid in self._mesh.grids)
        return np.concatenate([grid_faces(grid, self._mesh.positions) for grid in thinned])

    def _error(self, grid: Ints, stride: float) -> float:
        """Gives how far the rows that are left out lie from what is interpolated in their place."""
        kept, every = _kept(len(grid), stride), np.arange(len(grid))
        cell = np.minimum(np.searchsorted(kept, every, "right"), len(kept) - 1)
        before, after = kept[cell - 1], kept[cell]
        along = ((every - before) / (after - before))[:, None, None]
        points, normals = self._mesh.positions[grid], self._mesh.normals[grid]
        moved = points[before] * (1 - along) + points[after] * along - points
        turned = unit(normals[before] * (1 - along) + normals[after] * along) - normals
        gaps = moved, turned * (_NORMAL_WEIGHT * self._mesh.box.size)
        return float(np.sqrt(max(np.einsum("ijk,ijk->ij", gap, gap).max() for gap in gaps)))


def _kept(count: int, stride: float) -> Ints:
    """Gives evenly spread rows, with the first and the last. A closed ring keeps enough of them to have an inside."""
    cells = max(round((count - 1) / stride), min(count - 1, 4))
    return np.rint(np.linspace(0, count - 1, cells + 1)).astype(int)
