"""Treats a mesh as separate shapes, such as the letters of a text, and picks a few points that stand for each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.outline import extremes

_AXES_AND_DIAGONALS = np.array([*np.eye(3), *-np.eye(3), *product((-1, 1), repeat=3)])


def with_shapes(mesh: Mesh, parts: Ints) -> Mesh:
    """Gives the mesh with `shapes`: each vertex's part, numbered in order without those that have no vertices."""
    numbers = np.cumsum(np.bincount(parts) > 0)[parts] - 1
    return replace(mesh, shapes=numbers[:, None].astype("f4"), spline=None)


def shape_numbers(mesh: Mesh) -> Ints:
    """Gives each vertex its shape. A mesh that is not split is one."""
    return np.zeros(len(mesh.positions), int) if mesh.shapes is None else np.rint(mesh.shapes[:, 0]).astype(int)


def grouped(numbers: Ints) -> Iterator[Ints]:
    """Gives the indices that have each number in turn."""
    yield from np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])


def shape_outlines(positions: Floats, numbers: Ints) -> Floats:
    """Gives (shapes, points, 3): points that stand for each shape's convex hull, repeated to fill its row."""
    outlines = [np.unique((own := positions[rows])[extremes(own)], axis=0) for rows in grouped(numbers)]
    most = max(map(len, outlines))
    return np.array([np.resize(outline, (most, 3)) for outline in outlines], float)


class ShapeSample(NamedTuple):
    """This holds some vertices of a mesh, shape by shape, as a mesh whose faces take them three at a time."""

    mesh: Mesh
    starts: Ints  # the first vertex of each shape
    is_complete: bool  # whether none was left out


def sample_shapes(mesh: Mesh, numbers: Ints, most: int, *, whole_faces: bool) -> ShapeSample:
    """Takes each shape's outermost vertices and evenly picked others, or all if the mesh has at most `most`.

    With `whole_faces`, those of the result are faces of the mesh. Otherwise they mean nothing.
    """
    units = mesh.faces if whole_faces else np.arange(len(mesh.positions))[:, None]
    groups, width = list(grouped(numbers[units[:, 0]])), units.shape[1]
    is_complete, spare = units.size <= most, most // (len(groups) * width) - len(_AXES_AND_DIAGONALS)
    for shape, rows in enumerate(() if is_complete else groups):
        outermost = (_AXES_AND_DIAGONALS @ mesh.positions[units[rows].ravel()].T).argmax(axis=1) // width
        groups[shape] = rows[np.unique(np.r_[outermost, np.linspace(0, len(rows) - 1, max(spare, 0)).astype(int)])]
    chosen = units[np.concatenate(groups)].ravel()
    chosen = np.pad(chosen, (0, -len(chosen) % 3), "edge")
    faces = np.arange(len(chosen)).reshape(-1, 3)
    sample = replace(mesh, spline=None).remade(faces, np.zeros(len(faces), int), lambda values: values[chosen])
    return ShapeSample(sample, np.cumsum([0, *map(len, groups[:-1])]) * width, is_complete)
