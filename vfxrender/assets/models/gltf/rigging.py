"""Reads the skins and morph targets of a glTF file into a `Rig`, for the mesh that `model.read` makes of it."""

from __future__ import annotations

from functools import cache

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.assets.models.gltf.entries import Entry
from vfxrender.assets.models.gltf.model import MORPHED, Contents, Primitive, read_skin
from vfxrender.geometry.clips import node_matrices, node_rows
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Mesh, unit
from vfxrender.geometry.normals import usable
from vfxrender.geometry.rig import Bones, Facets, Morph, Rig, Skeleton, as_columns

_PAINTS = {"uvs": (0, 0), "uvs2": (0, 0), "colors": (1, 1, 1, 1)}  # with their values in a primitive that has none


class MorphWeights:
    """These weights follow the nodes in a state, with one for each morph target of each node that shows any."""

    def __init__(self, contents: Contents) -> None:
        self.places: dict[int, range] = {}
        """This says, by node, where its weights are in a state."""
        self.rest, start = list[float](), len(contents.layout.skeleton.rest)
        for entry, nodes in contents.groups:
            count = len(entry.children("targets"))
            entry.source.check_count(count, limits.MORPH_TARGETS, f"morph targets in {entry.path}")
            for node in nodes if count else ():
                if node.index not in self.places:
                    owner = node if "weights" in node else node.target("mesh", "meshes")
                    self.places[node.index] = range(start + len(self.rest), start + len(self.rest) + count)
                    self.rest += owner.numbers("weights", [0] * count).tolist()
                    entry.source.check_count(len(self.rest), limits.MORPH_WEIGHTS, "morph weights over all its nodes")
                if len(self.places[node.index]) != count:
                    raise entry.invalid("targets", "must be as many as those of the mesh's other primitives")


def read_rig(contents: Contents, weights: MorphWeights, *, with_tangents: bool) -> Rig:
    builder = _Builder(contents, weights)
    for entry, nodes in contents.groups:
        builder.add(Primitive(entry, contents.buffers), nodes, with_tangents)
    return builder.rig()


class _Builder:
    """Gathers the primitives' vertices in the mesh's own order."""

    def __init__(self, contents: Contents, weights: MorphWeights) -> None:
        self.layout, self.weights = contents.layout, weights
        self.skin = cache(
            lambda index: read_skin(contents.root.children("skins")[index], contents.layout, contents.buffers)
        )
        targets = [target for group in contents.groups for target in group.entry.children("targets")]
        self.paints = [name for name in _PAINTS if any(MORPHED[name] in target for target in targets)]
        """These are the UVs and colours that some morph target changes. The others are the same in every pose."""
        self.bones: list[Bones] = []
        self.influences: list[tuple[Ints, Floats]] = []
        self.bound: list[dict[str, Floats]] = []
        self.morphs: list[Morph] = []
        self.facets: list[Facets] = []
        self.vertex_count = self.bone_count = self.offset_count = 0

    def add(self, primitive: Primitive, nodes: list[Entry], with_tangents: bool) -> None:
        mesh = primitive.mesh(nodes[0], self.layout, Material(), with_tangents=with_tangents)
        is_skinned = primitive.is_skinned(nodes[0])
        rows, count, drawn = mesh.parts, len(mesh.positions), self.layout.drawn
        assert rows is not None
        shown = [(nodes[0], drawn[nodes[0].index][:1])] if is_skinned else [(one, drawn[one.index]) for one in nodes]
        owners = np.array([part for _, parts in shown for part in parts])
        if is_skinned:
            self._add_skin(primitive, nodes[0], owners[0], rows)
        else:
            own = np.repeat(np.arange(len(owners)), count)[None]
            self._add_bones(Bones(owners, owners, np.tile(np.eye(4), (len(owners), 1, 1))), own, np.ones(own.shape))

        bound, offsets = as_columns(mesh), self._offsets(primitive, mesh, rows)
        bound |= {name: paint.T for name in self.paints if (paint := getattr(mesh, name)) is not None}
        if is_skinned or offsets:  # the mesh at rest has been skinned and morphed already
            for name in bound:
                if MORPHED[name] in primitive.attributes:
                    bound[name] = np.nan_to_num(primitive.attribute(MORPHED[name])[rows, : len(bound[name])].T)
            has_normal = usable(unit(bound["normals"].T)) & ("NORMAL" in primitive.attributes)
            self._add_facets(mesh, has_normal, owners, is_skinned)
        self.bound.append({name: np.tile(values, len(owners)) for name, values in bound.items()})
        for node, parts in shown:
            if offsets:
                self.morphs.append(Morph(self.vertex_count, len(parts), self.weights.places[node.index][0], offsets))
            self.vertex_count += len(parts) * count

    def rig(self) -> Rig:
        depth = max(len(bones) for bones, _ in self.influences)
        padded = [[np.pad(rows, ((0, depth - len(rows)), (0, 0))) for rows in pair] for pair in self.influences]
        influences, weights = (np.concatenate(rows, axis=1) for rows in zip(*padded, strict=True))
        bound = {
            name: np.concatenate(
                [one[name] if name in one else _filled(name, one) for one in self.bound], axis=1, dtype="f4"
            )
            for name in MORPHED
            if any(name in one for one in self.bound)
        }
        skeleton = self.layout.skeleton
        return Rig(
            _decomposed(skeleton._replace(rest=np.r_[skeleton.rest, self.weights.rest])),
            Bones(*map(np.concatenate, zip(*self.bones, strict=True))),
            influences,
            weights.astype("f4"),
            {name: np.ascontiguousarray(values) for name, values in bound.items()},
            tuple(self.morphs),
            Facets(*map(np.concatenate, zip(*self.facets, strict=True))) if self.facets else None,
        )

    def _add_bones(self, bones: Bones, influences: Ints, weights: Floats) -> None:
        self.bones.append(bones)
        self.influences.append((influences + self.bone_count, weights))
        self.bone_count += len(bones.parts)

    def _add_skin(self, primitive: Primitive, node: Entry, owner: int, rows: Ints) -> None:
        skin = node.target("skin", "skins")
        parts, inverse_binds = self.skin(skin.index)
        joints, weights = primitive.influences(skin, len(parts))
        # A vertex without any weight stays where the file has it, on a bone that follows nothing.
        loose = ~weights.any(axis=1)
        joints[loose, 0], weights[loose, 0] = len(parts), 1
        order = np.argsort(-np.abs(weights), axis=1, kind="stable")[:, : np.count_nonzero(weights, axis=1).max()]
        joints, weights = np.take_along_axis(joints, order, 1)[rows].T, np.take_along_axis(weights, order, 1)[rows].T
        used, influences = np.unique(joints, return_inverse=True)
        bones = Bones(np.r_[parts, -1][used], np.full(len(used), owner), np.r_[inverse_binds, [np.eye(4)]][used])
        self._add_bones(bones, influences.reshape(joints.shape), weights)

    def _offsets(self, primitive: Primitive, mesh: Mesh, rows: Ints) -> dict[str, Floats]:
        targets, source, offsets = primitive.entry.children("targets"), primitive.entry.source, {}
        self.offset_count += len(targets) * len(rows)
        source.check_count(self.offset_count, limits.MORPH_OFFSETS, "vertices in its morph targets")
        for name, word in MORPHED.items():
            is_used = word in primitive.attributes and getattr(mesh, name) is not None
            if is_used and any(word in target for target in targets):
                offsets[name] = np.zeros((len(targets), len(_absent(name)), len(rows)), "f4")
                for number, target in enumerate(targets):
                    if word in target:
                        offsets[name][number] = primitive.attribute(word, target)[rows].T
                source.check_numbers(offsets[name], "morph target's offset")
        return offsets

    def _add_facets(self, mesh: Mesh, has_normal: Mask, owners: Ints, is_skinned: bool) -> None:
        faces = mesh.faces[~has_normal[mesh.faces].all(axis=1)]
        for number, owner in enumerate(owners if len(faces) else ()):
            mirrored = not is_skinned and np.linalg.det(self.layout.model_from_part[owner]) < 0
            wound = faces[:, ::-1] if mirrored else faces
            self.facets.append(Facets(wound + self.vertex_count + number * len(mesh.positions), ~has_normal[wound]))


def _absent(name: str) -> tuple[int, ...]:
    return _PAINTS.get(name, (0, 0, 0))


def _filled(name: str, bound: dict[str, Floats]) -> Floats:
    """Gives the columns of an attribute for a primitive that lacks it."""
    return np.tile(np.array(_absent(name), "f4")[:, None], bound["positions"].shape[1])


def _decomposed(skeleton: Skeleton) -> Skeleton:
    """Turns matrices into translations, rotations and scales where it can, as some files animate such nodes too."""
    matrices = skeleton.fixed_matrices
    scales = np.linalg.norm(matrices[:, :3, :3], axis=1) * np.where(np.linalg.det(matrices) < 0, -1, 1)[:, None]
    turns = matrices[:, :3, :3] / np.where(scales == 0, 1, scales)[:, None]
    # The quaternion is the leading eigenvector of this matrix, of which `eigh` reads the lower half.
    trace, products = np.trace(turns, axis1=1, axis2=2), np.zeros(matrices.shape)
    products[:, :3, :3] = turns + turns.swapaxes(1, 2) - trace[:, None, None] * np.eye(3)
    products[:, 3] = np.c_[(turns - turns.swapaxes(1, 2))[:, [2, 0, 1], [1, 2, 0]], trace]
    rows = np.c_[matrices[:, :3, 3], np.linalg.eigh(products)[1][:, :, -1], scales]
    errors = np.abs(node_matrices(rows) - matrices).max(axis=(1, 2), initial=0)
    exact, rest = errors <= 1e-5 * np.abs(scales).min(axis=1), skeleton.rest.copy()
    node_rows(rest, skeleton.nodes)[skeleton.fixed_rows[exact]] = rows[exact]
    return skeleton._replace(rest=rest, fixed_rows=skeleton.fixed_rows[~exact], fixed_matrices=matrices[~exact])
