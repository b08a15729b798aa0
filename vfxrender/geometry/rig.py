"""Holds a model's rig, and poses its vertices on the CPU by morph targets and linear blend skinning.

Every vertex follows "bones". A bone is a joint of a skin, or for a mesh without a skin the node that shows it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.frozen import frozen
from vfxrender.geometry.clips import NODE_WIDTH, inherited, node_matrices, node_rows
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.seams import part_boxes

_SKINNED = ("positions", "normals", "tangents")  # UVs and colours are only morphed
_CHUNK = 8192  # vertices at a time, so that their blended matrices stay in the processor's cache


class Skeleton(NamedTuple):
    """A skeleton places the parts for a state (see `clips`). A node that stands several times is a part each time."""

    rest: Floats  # the state when no clip plays
    nodes: int  # rows in a state
    sources: Ints  # for each part, its row
    parents: Ints
    fixed_rows: Ints  # the nodes that are given by a matrix
    fixed_matrices: Floats

    def model_from_part(self, state: Floats) -> Floats:
        local = node_matrices(node_rows(state, self.nodes))
        local[self.fixed_rows] = self.fixed_matrices
        return inherited(self.parents, local[self.sources])


class Bones(NamedTuple):
    """The bones are the entries of a rig's matrix palette."""

    parts: Ints  # the part that each one follows, or -1 for none
    owners: Ints  # the part whose mesh it moves, which for a joint is another
    inverse_binds: Floats  # (bones, 4, 4)


class Morph(NamedTuple):
    """This holds the morph targets of a run of vertices, which a node may show several times in a row."""

    first_vertex: int
    copies: int
    first_weight: int  # in the state
    offsets: dict[str, Floats]  # by attribute of `Mesh`, each (targets, width, vertices)


class Facets(NamedTuple):
    """These faces bend but have no normals in the file. glTF has them shaded flat, in every pose."""

    faces: Ints
    is_own: Mask  # for each corner, whether its vertex takes this face's normal


@frozen
class Rig:
    """A rig binds each vertex of a mesh to bones and morph targets.

    Its arrays have a column for each vertex, which NumPy works through much faster than rows.
    """

    skeleton: Skeleton
    bones: Bones
    influences: Ints  # (k, n): bones
    weights: Floats  # (k, n), the greatest first; they add up to 1
    bound: dict[str, Floats]  # by attribute of `Mesh`, each (width, n): the vertices before any bone or morph target
    morphs: tuple[Morph, ...] = ()
    facets: Facets | None = None

    @classmethod
    def of_parts(cls, mesh: Mesh) -> Rig:
        """Gives the rig of a model that has no skins or clips: each part is one bone."""
        assert mesh.parts is not None
        count, none = max(len(mesh.part_names), int(mesh.parts.max()) + 1), np.empty(0, int)
        parts, rest = np.arange(count), np.tile([0.0, 0, 0, 0, 0, 0, 1, 1, 1, 1], count)
        skeleton = Skeleton(rest, len(rest) // NODE_WIDTH, parts, np.full(count, -1), none, np.empty((0, 4, 4)))
        object_from_part = np.tile(np.eye(4), (count, 1, 1))
        if nodes := mesh.hierarchy:
            local = np.linalg.solve(np.r_[nodes.model_from_node, [np.eye(4)]][nodes.parents], nodes.model_from_node)
            skeleton = skeleton._replace(parents=nodes.parents, fixed_rows=parts, fixed_matrices=local)
            object_from_part = nodes.object_from_model @ nodes.model_from_node
        return cls(
            skeleton,
            Bones(parts, parts, np.linalg.inv(object_from_part)),
            mesh.parts[None],
            np.ones((1, len(mesh.parts)), "f4"),
            as_columns(mesh),
        )

    def shares(self, bones: Mask) -> Floats:
        """Gives the share of each vertex that follows these bones."""
        return (bones[self.influences] * self.weights).sum(axis=0)

    def blended(self, values: Floats, vertices: slice = slice(None)) -> Floats:
        """Blends a column of values for each bone into a column for each of these vertices."""
        total = values.take(self.influences[0, vertices], axis=1)
        if len(self.weights) > 1:
            total *= self.weights[0, vertices]
        for bones, weights in zip(self.influences[1:, vertices], self.weights[1:, vertices], strict=True):
            if weights.any():
                total += values.take(bones, axis=1) * weights
        return total

    def posed(self, state: Floats, palette: Floats) -> dict[str, Floats]:
        """Gives the attributes of `bound` as rows: morphed by the state's weights, then skinned by `palette`."""
        columns, bound = np.ascontiguousarray(palette[:, :3].reshape(-1, 12).T, "f4"), self._morphed(state)
        posed = {name: np.empty_like(values) if name in _SKINNED else values for name, values in bound.items()}
        if "colors" in posed:
            posed["colors"] = posed["colors"].clip(0, 1)
        for start in range(0, self.weights.shape[1], _CHUNK):
            chunk = slice(start, start + _CHUNK)
            matrices = self.blended(columns, chunk).reshape(3, 4, -1)
            linear = matrices[:, :3]
            posed["positions"][:, chunk] = _applied(linear, bound["positions"][:, chunk]) + matrices[:, 3]
            linear /= np.maximum(np.abs(linear).max(axis=(0, 1)), 1e-30)  # or a tiny scale would underflow below
            posed["normals"][:, chunk] = _unit(_applied(_normal_matrices(linear), bound["normals"][:, chunk]))
            if "tangents" in bound:
                posed["tangents"][:, chunk] = _applied(linear, bound["tangents"][:, chunk])
        if self.facets:
            faces, is_own = self.facets
            a, b, c = (posed["positions"].take(corner, axis=1).astype(float) for corner in faces.T)
            posed["normals"][:, faces[is_own]] = _unit(_cross(b - a, c - a))[:, np.nonzero(is_own)[0]]
        return {name: values.T for name, values in posed.items()}

    def _morphed(self, state: Floats) -> dict[str, Floats]:
        bound = dict(self.bound)
        for first, copies, first_weight, offsets in self.morphs:
            for name, targets in offsets.items():
                weights = state[first_weight : first_weight + len(targets)].astype("f4")
                if len(active := np.flatnonzero(weights)):
                    bound[name] = bound[name].copy() if bound[name] is self.bound[name] else bound[name]
                    offset = np.tensordot(weights[active], targets[active], 1)
                    bound[name][:, first : first + copies * offset.shape[1]] += np.tile(offset, copies)
        return bound


def as_columns(mesh: Mesh) -> dict[str, Floats]:
    """Gives the attributes that bones change, as `Rig.bound` has them."""
    found = {name: getattr(mesh, name) for name in _SKINNED}
    return {name: np.ascontiguousarray(rows[:, :3].T, "f4") for name, rows in found.items() if rows is not None}


def _applied(matrices: Floats, vectors: Floats) -> Floats:
    return np.einsum("ijn,jn->in", matrices, vectors)


def _cross(a: Floats, b: Floats) -> Floats:
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def _normal_matrices(linear: Floats) -> Floats:
    """Gives inverse transposes but for their scale. These exist for a matrix that flattens, too."""
    cofactors = np.array([_cross(linear[1], linear[2]), _cross(linear[2], linear[0]), _cross(linear[0], linear[1])])
    mirrored = np.einsum("in,in->n", linear[0], cofactors[0]) < 0
    return np.where(mirrored, -cofactors, cofactors) if mirrored.any() else cofactors


def _unit(vectors: Floats) -> Floats:
    """The normal of a vertex that is scaled to nothing points up."""
    lengths = np.sqrt(np.einsum("in,in->n", vectors, vectors))
    vectors[1, lengths == 0] = 1
    return vectors / np.where(lengths > 0, lengths, 1)


def rest_centers(mesh: Mesh, parts: list[int]) -> Floats:
    """Gives the centre of each part's bounds at rest, or its origin if it is a joint or has no vertices."""
    assert mesh.parts is not None
    nodes, (low, high) = mesh.hierarchy, part_boxes(mesh.positions, mesh.parts)
    centers = np.tile(mesh.box.center, (len(parts), 1))
    for row, part in enumerate(parts):
        under = slice(part, mesh.parts_under(part).stop)
        if np.isfinite(least := low[under].min(axis=0, initial=np.inf)).all() and not (nodes and nodes.is_joint[part]):
            centers[row] = (least + high[under].max(axis=0)) / 2
        elif nodes:
            centers[row] = (nodes.object_from_model @ nodes.model_from_node[part, :, 3])[:3]
    return centers
