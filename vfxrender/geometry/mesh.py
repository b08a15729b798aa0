"""Defines the indexed triangle mesh, its bounding box, and the basic operations on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.frozen import frozen
from vfxrender.geometry.material import Material
from vfxrender.geometry.parts import Hierarchy

if TYPE_CHECKING:
    from vfxrender.assets.text.lettering import Lettering

PER_VERTEX = (
    *("positions", "normals", "uvs", "uvs2", "colors", "welds"),
    *("part_centers", "rest_gradients", "tangents", "shapes", "hook_inputs"),
)
_MEASURED_FACES = 200_000
_AREAS: WeakKeyDictionary[Mesh, dict[object, float]] = WeakKeyDictionary()  # by scale; limits and plans ask often


class Box(NamedTuple):
    """A box is an axis-aligned bounding box, given by its least and its greatest corner."""

    low: Floats
    high: Floats

    @classmethod
    def around(cls, points: Floats) -> Box:
        columns = np.ascontiguousarray(points.T)  # reducing along rows is many times faster
        return cls(columns.min(axis=1).astype(float), columns.max(axis=1).astype(float))

    @property
    def center(self) -> Floats:
        return (self.low + self.high) / 2

    @property
    def extent(self) -> Floats:
        return self.high - self.low

    @property
    def size(self) -> float:
        """Gives the length of its longest side."""
        return float(self.extent.max())

    @property
    def radius(self) -> float:
        return float(np.linalg.norm(self.extent)) / 2

    @property
    def corners(self) -> Floats:
        return np.where(_CORNERS, self.high, self.low)

    def padded(self, margin: float | Floats) -> Box:
        return Box(self.low - margin, self.high + margin)


_CORNERS = np.indices((2, 2, 2)).reshape(3, 8).T.astype(bool)


@frozen
class Mesh:
    """A mesh is indexed triangles with their attributes and materials.

    Faces wind counter-clockwise seen from the front, and every vertex is used by a face.
    """

    positions: Floats  # (n, 3)
    faces: Ints  # (m, 3)
    normals: Floats  # (n, 3), unit
    uvs: Floats | None = None  # (n, 2), v up
    uvs2: Floats | None = None
    colors: Floats | None = None  # (n, 4), linear
    materials: tuple[Material, ...] = (Material(),)
    face_materials: Ints | None = None  # (m,), ascending; None is all 0
    parts: Ints | None = None  # (n,): which part of the model a vertex belongs to
    part_names: tuple[str, ...] = ()  # by the numbers in `parts`, and unique (`unique_names`); "" cannot be named
    hierarchy: Hierarchy | None = None  # only glTF has parts within parts, and parts without vertices
    welds: Floats | None = None  # (n, 3): see `seams.welded`
    part_centers: Floats | None = None  # (n, 3): see `seams.with_part_centers`
    shapes: Floats | None = None  # (n, 1), of a mesh that is split into pieces: see `shapes.with_shapes`
    hook_inputs: Floats | None = None  # (n, 4), of grains and outlines: what their hooks are told about each vertex
    spline: Floats | None = None  # the patches of a tube, of which this mesh is the smooth form; see `curve`
    tangents: Floats | None = None  # (n, 4): along u, and the sign of the bitangent; zero where the file has none
    lettering: Lettering | None = None  # of a text: what it was made from
    fixed_box: Box | None = None  # of a counter: a box that holds all its texts, and stands for its own
    is_watertight: bool = False  # of shards: it is known that the backs of its faces lie inside solids
    unposed: Mesh | None = None  # of a posed mesh: the same vertices and faces at rest
    rest_gradients: Floats | None = None  # (n, 9), of a posed mesh: how the rest position changes along x, y and z
    grids: tuple[Ints, ...] = ()  # of a built-in shape: its vertices by row and column, for levels of detail
    derivation: tuple[Callable[[Floats], Floats], ...] | None = None
    """For a mesh that will be posed, these steps take a value at each of the model's vertices to one at these."""

    @cached_property
    def box(self) -> Box:
        return self.fixed_box or Box.around(self.positions)

    @cached_property
    def batches(self) -> list[tuple[Material, int, int]]:
        """Gives each material with its first face and its number of faces."""
        if self.face_materials is None:
            return [(self.materials[0], 0, len(self.faces))]
        runs = zip(*np.unique(self.face_materials, return_index=True, return_counts=True), strict=True)
        return [(self.materials[index], int(first), int(count)) for index, first, count in runs]

    def parts_under(self, part: int) -> range:
        """Gives the number of a part and those of all the parts within it."""
        return range(part, int(self.hierarchy.ends[part]) if self.hierarchy else part + 1)

    def transformed(self, matrix: Floats) -> Mesh:
        """Applies a 4 by 4 matrix, which must not shear a tube. The front of a mirrored face stays its front."""
        linear = matrix[:3, :3]
        mirrored = np.linalg.det(linear) < 0
        cofactors = np.cross(linear[[1, 2, 0]], linear[[2, 0, 1]]) * (-1 if mirrored else 1)
        spline = self.spline
        if spline is not None:
            ends, scale = spline.reshape(-1, 4, 4).copy(), np.linalg.norm(linear[0])
            ends[..., :3] = ends[..., :3] @ linear.T
            ends[:, 0, :3] += matrix[:3, 3]
            ends[:, 2:, :3] /= scale
            ends[:, 2, 3] *= scale
            spline = ends.reshape(spline.shape)
        nodes = self.hierarchy
        return replace(
            self,
            spline=spline,
            lettering=self.lettering and self.lettering.transformed(matrix),
            fixed_box=self.fixed_box and Box.around(self.fixed_box.corners @ linear.T + matrix[:3, 3]),
            materials=tuple(one.scaled(abs(np.linalg.det(linear)) ** (1 / 3)) for one in self.materials),
            hierarchy=nodes and replace(nodes, object_from_model=matrix @ nodes.object_from_model),
            positions=self.positions @ linear.T + matrix[:3, 3],
            normals=unit(self.normals @ cofactors.T),
            tangents=None if self.tangents is None else moved_tangents(self.tangents, linear),
            faces=self.faces[:, ::-1] if mirrored else self.faces,
        )

    def compact(self) -> Mesh:
        """Gives the mesh in 32-bit numbers, as the GPU has it anyway, for half the memory."""
        arrays: dict[str, Any] = {
            name: old.astype("f4") for name in PER_VERTEX if (old := getattr(self, name)) is not None
        }
        return replace(self, faces=self.faces.astype("i4"), **arrays)

    def remade(self, faces: Ints, origins: Ints, values: Callable[[Floats], Floats]) -> Mesh:
        """Gives a mesh of new faces. `origins` names each one's old face, and `values` maps each per-vertex array."""
        order = np.argsort(origins, kind="stable")
        arrays: dict[str, Any] = {name: values(old) for name in PER_VERTEX if (old := getattr(self, name)) is not None}
        materials = None if self.face_materials is None else self.face_materials[origins[order]]
        named = self.parts if self.part_names else None  # a face lies within one part, so their numbers blend exactly
        return replace(
            self,
            faces=faces[order],
            face_materials=materials,
            parts=None if named is None else np.rint(values(named[:, None].astype(float))[:, 0]).astype("i4"),
            unposed=self.unposed and self.unposed.remade(faces, origins, values),
            derivation=None if self.derivation is None else (*self.derivation, values),
            **arrays,
        )


def unit(vectors: Floats) -> Floats:
    """Normalises vectors. Zero vectors stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def moved_tangents(tangents: Floats, linear: Floats) -> Floats:
    """Takes tangents through a 3 by 3 matrix, or through each of several. A mirror turns their bitangents over."""
    signs = tangents[:, 3:] * np.where(np.linalg.det(linear) < 0, -1, 1)[..., None, None]
    return np.concatenate([unit(tangents[:, :3] @ np.swapaxes(linear, -1, -2)), signs], axis=-1)


def face_normals(positions: Floats, faces: Ints) -> Floats:
    """Gives each face's normal, which is as long as twice the face's area."""
    first, second, third = positions.take(faces.T, axis=0)
    (ax, ay, az), (bx, by, bz) = (second - first).T, (third - first).T
    return np.stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], axis=1)  # np.cross is far slower


def surface_area(mesh: Mesh, scale: Floats) -> float:
    """Gives the area after `scale`. That of a very large mesh is estimated from a sample of its faces."""
    known = _AREAS.setdefault(mesh, {})
    if (key := (scale.dtype, scale.tobytes())) not in known:
        known[key] = _measured_area(mesh, scale)
    return known[key]


def _measured_area(mesh: Mesh, scale: Floats) -> float:
    normals = face_normals(mesh.positions * scale, mesh.faces[:: len(mesh.faces) // _MEASURED_FACES + 1])
    return float(np.linalg.norm(normals, axis=1).mean()) / 2 * len(mesh.faces)


def sums(groups: Ints, values: Floats, count: int) -> Floats:
    """Adds up the rows of `values` by group."""
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1)


def merge(meshes: Sequence[Mesh], parts: Sequence[int] | None = None) -> Mesh:
    """Joins meshes into one, with its faces grouped by material.

    `parts` gives each mesh's part; by default each is its own.
    """
    counts = [len(mesh.positions) for mesh in meshes]
    starts = np.cumsum([0, *counts[:-1]]).tolist()  # as Python's numbers, which leave the faces their type
    materials = {material: None for mesh in meshes for material in mesh.materials}
    numbers = {material: number for number, material in enumerate(materials)}
    face_materials = np.concatenate(
        [np.full(count, numbers[material], "i4") for mesh in meshes for material, _, count in mesh.batches]
    )
    order = np.argsort(face_materials, kind="stable")

    def joined(name: str, width: int, absent: float) -> Floats | None:
        arrays = [getattr(mesh, name) for mesh in meshes]
        if all(array is None for array in arrays):
            return None
        filled = zip(arrays, counts, strict=True)
        return np.concatenate([np.full((count, width), absent, "f4") if a is None else a for a, count in filled])

    return Mesh(
        positions=np.concatenate([mesh.positions for mesh in meshes]),
        faces=np.concatenate([mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)])[order],
        normals=np.concatenate([mesh.normals for mesh in meshes]),
        uvs=joined("uvs", 2, 0),
        uvs2=joined("uvs2", 2, 0),
        colors=joined("colors", 4, 1),
        tangents=joined("tangents", 4, 0),
        materials=tuple(materials),
        face_materials=face_materials[order],
        parts=np.repeat(np.array(range(len(meshes)) if parts is None else parts, "i4"), counts),
    )
