"""A soup is loose triangles. Meshes are broken in this form, which asks nothing of how their faces are joined."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Box, Mesh, unit
from vfxrender.geometry.seams import uvs_of

# The columns of a corner. The mesh's other attributes follow these.
POINT, NORMAL, UV = slice(0, 3), slice(3, 6), slice(6, 8)
_OTHERS = ("uvs2", "colors", "tangents")

# The columns of a triangle's labels.
MATERIAL = 0
SOLID = 1  # the cuts through triangles that share this number are closed together
TURNED = 2  # it is wound the other way than it is drawn, so that it faces out of its solid
BROKEN = 3  # a cut made it
PART = 4

_LIFT = 1e-4  # by which the broken faces of solids that overlap are set apart, so that they do not z-fight
_MOST_LIFTS = 10


class Soup(NamedTuple):
    """These triangles face out of a solid, which they need not quite close."""

    corners: Floats  # (triangles, 3, columns)
    labels: Ints  # (triangles, 5)

    @property
    def points(self) -> Floats:
        return self.corners[..., POINT]

    @property
    def face_normals(self) -> Floats:
        """Gives normals that are as long as twice the triangles' areas."""
        points = self.points
        return np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])

    def only(self, rows: Ints | Mask) -> Soup:
        return Soup(self.corners[rows], self.labels[rows])


def joined(soups: Sequence[Soup]) -> Soup:
    return Soup(np.concatenate([one.corners for one in soups]), np.concatenate([one.labels for one in soups]))


class Workpiece:
    """Takes a mesh into a space in which it is centred, 1 long and shaped as in the world, and takes its shards back.

    Only the points are in that space. Normals stay in the mesh's.
    """

    def __init__(self, mesh: Mesh, stretch: Floats) -> None:
        """`stretch` is a 3 by 3 matrix that does not mirror."""
        self.mesh, box = mesh, Box.around(mesh.positions @ stretch.T)
        self._linear, self._offset = stretch / box.size, -box.center / box.size
        self.points, self._uvs = self.from_mesh(mesh.positions), uvs_of(mesh)
        self._others = {name: values for name in _OTHERS if (values := getattr(mesh, name)) is not None}
        self._projections: dict[int, Floats | None] = {}

    def from_mesh(self, positions: Floats) -> Floats:
        return positions @ self._linear.T + self._offset

    def mesh_normals(self, normals: Floats) -> Floats:
        return unit(normals @ self._linear)

    def soup(self) -> Soup:
        mesh = self.mesh
        labels = np.zeros((len(mesh.faces), 5), np.int32)
        labels[:, MATERIAL] = 0 if mesh.face_materials is None else mesh.face_materials
        labels[:, PART] = 0 if mesh.parts is None else mesh.parts[mesh.faces[:, 0]]
        return Soup(np.hstack([self.points, mesh.normals, self._uvs, *self._others.values()])[mesh.faces], labels)

    def uv_projection(self, material: int) -> Floats | None:
        """Gives the matrix from (x, y, z, 1) to a material's UVs, if they are projected flat as a card's are."""
        if material not in self._projections:
            mesh = self.mesh
            vertices = np.unique(
                mesh.faces if mesh.face_materials is None else mesh.faces[mesh.face_materials == material]
            )
            points, uvs = self.points[vertices], self._uvs[vertices]
            center, mean = points.mean(axis=0), uvs.mean(axis=0)
            gradients = np.linalg.lstsq(points - center, uvs - mean, 1e-4)[0]
            fits = np.abs((points - center) @ gradients + mean - uvs).max() < 1e-3
            self._projections[material] = np.r_[gradients, [mean - center @ gradients]] if fits else None
        return self._projections[material]

    def assembled(self, shards: Sequence[Soup], inside: Material | None) -> tuple[Mesh, Ints]:
        """Gives one mesh of all the shards, and each vertex's shard. Broken faces are of the material `inside`."""
        (corners, labels), mesh = (whole := joined(shards)), self.mesh
        is_broken, materials = labels[:, BROKEN] > 0, labels[:, MATERIAL]
        ranks = np.unique(labels[:, SOLID], return_inverse=True)[1] % _MOST_LIFTS
        corners[..., POINT] += (unit(whole.face_normals) * (_LIFT * ranks * is_broken)[:, None])[:, None]
        corners = np.where(labels[:, TURNED, None, None] > 0, corners[:, ::-1], corners)
        owners = np.c_[np.repeat(np.arange(len(shards)), [len(one.labels) for one in shards]), labels[:, PART]]
        rows = np.concatenate([corners, np.repeat(owners[:, None], 3, axis=1)], axis=2, dtype="f4")
        rows = rows.reshape(-1, rows.shape[2])
        _, firsts, faces = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_inverse=True)
        rows = rows[firsts]

        ends = np.cumsum([UV.stop, *(values.shape[1] for values in self._others.values())])
        others: dict[str, Any] = dict(zip(self._others, np.split(rows, ends, axis=1)[1:], strict=False))
        faces = faces.reshape(-1, 3)
        if "tangents" in others:
            others["tangents"][faces[is_broken]] = 0
        others |= dict.fromkeys(("welds", "part_centers", "shapes", "spline", "fixed_box", "unposed", "rest_gradients"))
        if inside:
            materials = np.where(is_broken, len(mesh.materials), materials)
        order = np.argsort(materials, kind="stable")
        made = replace(
            mesh,
            positions=(rows[:, POINT] - self._offset) @ np.linalg.inv(self._linear).T,
            faces=faces[order],
            normals=unit(rows[:, NORMAL]),
            uvs=rows[:, UV],
            materials=(*mesh.materials, inside) if inside else mesh.materials,
            face_materials=materials[order],
            parts=None if mesh.parts is None else rows[:, -1].astype("i4"),
            **others,
        )
        return made, rows[:, -2].astype(int)
