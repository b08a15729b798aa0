"""Reads the default scene of a `.gltf` or `.glb` file, at rest, as one mesh."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender import limits
from vfxrender.arrays import Floats, Ints
from vfxrender.assets.models.gltf import materials as gltf_materials
from vfxrender.assets.models.gltf import meshopt
from vfxrender.assets.models.gltf.buffers import DRACO, Buffers
from vfxrender.assets.models.gltf.entries import Entry, unpack
from vfxrender.assets.models.gltf.nodes import INSTANCING, Layout, Tree, name_of
from vfxrender.assets.models.gltf.variants import VARIANTS, materials_of
from vfxrender.assets.models.source import Source
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Mesh, merge, moved_tangents, unit
from vfxrender.geometry.normals import flat, usable, used_vertices
from vfxrender.geometry.parts import Hierarchy, unique_names
from vfxrender.geometry.volumes import placed_materials

EXTENSIONS = (DRACO, INSTANCING, VARIANTS, "KHR_mesh_quantization", *meshopt.EXTENSIONS, *gltf_materials.EXTENSIONS)
MORPHED = {"positions": "POSITION", "normals": "NORMAL", "tangents": "TANGENT"}
"""These are the attributes of `Mesh` that a morph target can change, with their names in a file."""
MORPHED |= {"uvs": "TEXCOORD_0", "uvs2": "TEXCOORD_1", "colors": "COLOR_0"}
_TRIANGLES, _STRIP, _FAN = 4, 5, 6


class Group(NamedTuple):
    """A group is one primitive with the nodes that show it in the same pose. They share the work of reading it."""

    entry: Entry
    nodes: list[Entry]


class Contents:
    """This is a file's default scene, once what it claims is known to be within the limits."""

    def __init__(self, source: Source) -> None:
        self.root, binary = unpack(source)
        _check_extensions(self.root)
        self.tree, self.buffers = Tree(self.root), Buffers(binary)
        surfaces = _counted_surfaces(self.tree, source)
        self.layout = Layout(self.tree, self.buffers)
        alike: dict[tuple[int, str], list[Entry]] = defaultdict(list)
        for node, count in self.tree.shown():
            if count:
                alike[node.whole("mesh"), repr((node.values.get("skin"), node.values.get("weights")))].append(node)
        self.groups = [Group(entry, nodes) for (index, _), nodes in alike.items() for entry in surfaces[index]]
        """They are in the order of the mesh's vertices."""


def read(source: Source) -> Mesh:
    contents = Contents(source)
    layout, buffers = contents.layout, contents.buffers
    materials = materials_of([group.entry for group in contents.groups], contents.root, buffers)
    meshes, parts = [], []
    for (entry, nodes), material in zip(contents.groups, materials, strict=True):
        primitive = Primitive(entry, buffers)
        follows_uvs = material.normal_texture or material.anisotropy or material.lobe_textures or material.variants
        mesh = primitive.mesh(nodes[0], layout, material, with_tangents=bool(follows_uvs))
        owners = [part for node in nodes for part in layout.drawn[node.index]]
        copies = layout.model_from_part[owners]
        if is_skinned := primitive.is_skinned(nodes[0]):  # it is placed by its joints alone
            owners, copies = owners[:1], np.eye(4)[None]
        meshes.append(_copied(mesh, None if is_skinned else owners, copies))
        parts.append(np.repeat(owners, len(mesh.positions)))
    if not meshes:
        raise source.error("has no faces in its scene")
    listed = contents.root.values.get("animations")  # they are judged only if one is played
    clips = [one if isinstance(one, dict) else {} for one in listed] if isinstance(listed, list) else []
    clip_names = unique_names([name_of(Entry(one, "", source)) for one in clips], "animation")
    return replace(
        merge(meshes) if len(meshes) > 1 else meshes[0],
        parts=np.concatenate(parts),
        part_names=layout.names,
        hierarchy=Hierarchy(
            layout.skeleton.parents, layout.is_joint, layout.model_from_part, np.eye(4), source.path, clip_names
        ),
    )


def _check_extensions(root: Entry) -> None:
    if lacking := [name[:60] for name in root.texts("extensionsRequired") if name not in EXTENSIONS]:
        raise root.source.error(f"requires {', '.join(lacking[:8])}, which vfxrender lacks; export it without that")
    if lacking := [name[:60] for name in root.texts("extensionsUsed") if name not in EXTENSIONS]:
        root.source.warn(f"uses {', '.join(lacking[:16])}, which vfxrender ignores")


def _counted_surfaces(tree: Tree, source: Source) -> dict[int, list[Entry]]:
    """Gives the primitives with triangles, by mesh, after checking what they claim against the limits."""
    surfaces: dict[int, list[Entry]] = {}
    sizes: dict[int, tuple[int, int]] = {}
    triangles = vertices = 0
    for node, count in tree.shown():
        mesh = node.target("mesh", "meshes")
        if mesh.index not in surfaces:
            claims = [(entry, *_claimed(entry)) for entry in mesh.children("primitives")]
            claims = [claim for claim in claims if claim[1]]
            surfaces[mesh.index] = [claim[0] for claim in claims]
            sizes[mesh.index] = sum(claim[1] for claim in claims), sum(claim[2] for claim in claims)
        triangles += count * sizes[mesh.index][0]
        vertices += count * sizes[mesh.index][1]
    if not triangles:
        raise source.error("has no faces in its scene")
    source.check_count(triangles, limits.MODEL_TRIANGLES, "triangles with its instances")
    source.check_count(vertices, limits.MODEL_VERTICES, "vertices with its instances")
    drawn = sum(count for _, count in tree.shown())
    source.check_count(max(sum(tree.counts), drawn), limits.MODEL_NODES, "nodes with its instances")
    return surfaces


def _claimed(primitive: Entry) -> tuple[int, int]:
    """Gives the numbers of triangles and of vertices that a primitive claims."""
    attributes, mode = primitive.child("attributes"), primitive.choice("mode", {n: n for n in range(7)}, _TRIANGLES)
    if mode < _TRIANGLES:
        primitive.source.warn("has points or lines, which are left out")
    if mode < _TRIANGLES or "POSITION" not in attributes:
        return 0, 0
    corners = vertices = attributes.target("POSITION", "accessors").whole("count")
    primitive.source.check_count(vertices, limits.MODEL_VERTICES, "vertices")
    if "indices" in primitive:
        corners = primitive.target("indices", "accessors").whole("count")
    return corners // 3 if mode == _TRIANGLES else max(corners - 2, 0), min(vertices, corners)


class Primitive:
    """A primitive is the triangles of one material in one of the file's meshes."""

    def __init__(self, entry: Entry, buffers: Buffers) -> None:
        self.entry, self.buffers, self.attributes = entry, buffers, entry.child("attributes")
        self.decoded: dict[str, NDArray[Any]] = {}
        if compressed := entry.extension(DRACO):
            indices, self.decoded = buffers.draco(compressed)
            self.count = len(self.decoded.get("POSITION", ()))
            self.faces = indices.reshape(-1, 3)
            if not 0 < len(self.faces) <= _claimed(entry)[0]:
                raise compressed.invalid("", f"holds {len(self.faces):,} triangles, which is not what it claims")
        else:
            self.count, indexed = (
                len(buffers.stored(self.attributes.target("POSITION", "accessors"))),
                "indices" in entry,
            )
            indices = buffers.indices(entry.target("indices", "accessors")) if indexed else np.arange(self.count)
            self.faces = _faces(indices, entry.whole("mode", _TRIANGLES))
        if indices.min() < 0 or indices.max() >= self.count:
            raise entry.invalid("indices", f"refer to a vertex outside its {self.count:,}")
        # Many primitives may share one large accessor, so each takes only the rows that it uses.
        self.rows, self.faces = used_vertices(self.faces)

    def is_skinned(self, node: Entry) -> bool:
        return "skin" in node and "JOINTS_0" in self.attributes

    def mesh(self, node: Entry, layout: Layout, material: Material, *, with_tangents: bool) -> Mesh:
        """Gives it at rest. Its `parts` has for each vertex the row of `values` that it was made from."""
        positions = self._morphed("POSITION", node).astype(float)
        normals = self._morphed("NORMAL", node) if "NORMAL" in self.attributes else np.zeros(positions.shape, "f4")
        with_tangents = with_tangents and "TANGENT" in self.attributes and "NORMAL" in self.attributes
        tangents = np.nan_to_num(self._morphed("TANGENT", node), posinf=0, neginf=0) if with_tangents else None
        if self.is_skinned(node):
            blended = self._skinning(node.target("skin", "skins"), layout)
            positions = np.einsum("nij,nj->ni", blended[:, :3, :3], positions) + blended[:, :3, 3]
            normals = np.einsum("nij,nj->ni", _normal_matrices(blended[:, :3, :3]), normals)
            if tangents is not None:
                tangents[:, :3] = np.einsum("nij,nj->ni", blended[:, :3, :3], tangents[:, :3])
        uvs, uvs2, colors = (
            self._morphed(name, node) if name in self.attributes else None
            for name in ("TEXCOORD_0", "TEXCOORD_1", "COLOR_0")
        )
        colors = None if colors is None else colors.clip(0, 1)
        mesh = Mesh(
            positions,
            self.faces,
            unit(normals),
            uvs,
            uvs2,
            colors,
            (material,),
            parts=np.arange(len(positions)),
            tangents=tangents,
        )
        return mesh if usable(mesh.normals).all() else flat(mesh, keep=usable(mesh.normals))

    def values(self, name: str, *widths: int, target: Entry | None = None) -> Floats:
        owner = self.attributes if target is None else target
        accessor = owner.target(name, "accessors")
        values = self.decoded[name] if target is None and name in self.decoded else self.buffers.stored(accessor)
        if len(values) != self.count:
            raise owner.invalid(name, f"has {len(values):,} elements for {self.count:,} vertices")
        return self.buffers.floats(accessor, widths, values[self.rows])

    def attribute(self, name: str, target: Entry | None = None) -> Floats:
        """Gives an attribute as a mesh has it, with v up and with an alpha, or a morph target's offsets to it."""
        is_own = target is None
        if name.startswith("TEXCOORD"):
            return self.values(name, 2, target=target) * np.array([1, -1], "f4") + np.array([0, is_own], "f4")
        if name == "COLOR_0":
            colors = self.values(name, 3, 4, target=target)
            return colors if colors.shape[1] == 4 else np.c_[colors, np.full(len(colors), is_own, "f4")]
        return self.values(name, 4 if name == "TANGENT" and is_own else 3, target=target)

    def _morphed(self, name: str, node: Entry) -> Floats:
        values, targets = self.attribute(name), self.entry.children("targets")
        if targets:
            owner = node if "weights" in node else node.target("mesh", "meshes")
            for target, weight in zip(targets, owner.numbers("weights", [0] * len(targets)), strict=True):
                if weight and name in target:
                    offsets = self.attribute(name, target)
                    values[:, : offsets.shape[1]] += weight * offsets
        return values

    def influences(self, skin: Entry, joint_count: int) -> tuple[Ints, Floats]:
        """Gives each vertex's joints, as places in the skin's list, and weights that add up to 1 or are all 0."""
        sets = [number for number in range(limits.JOINT_SETS) if f"JOINTS_{number}" in self.attributes]
        weights = np.concatenate([self.values(f"WEIGHTS_{number}", 4) for number in sets], axis=1).astype(float)
        self.entry.source.check_numbers(weights, "joint weight")
        joints = np.concatenate([self.values(f"JOINTS_{number}", 4) for number in sets], axis=1)
        joints = np.where(weights != 0, joints, 0).astype(int)
        if (wrong := ((joints < 0) | (joints >= joint_count)).any(axis=0)).any():
            raise self.attributes.invalid(
                f"JOINTS_{sets[wrong.argmax() // 4]}", f"refers to a joint that {skin.path} lacks"
            )
        total = weights.sum(axis=1, keepdims=True)
        return joints, np.where(total > 0, weights / total, 0)

    def _skinning(self, skin: Entry, layout: Layout) -> Floats:
        """Gives a matrix for each vertex."""
        parts, inverse_binds = read_skin(skin, layout, self.buffers)
        matrices, (joints, weights) = layout.model_from_part[parts] @ inverse_binds, self.influences(skin, len(parts))
        blended = np.zeros((len(self.rows), 4, 4))
        for joint, weight in zip(joints.T, weights.T, strict=True):
            blended += matrices[joint] * weight[:, None, None]
        return np.where((weights.sum(axis=1) > 0)[:, None, None], blended, np.eye(4))


def read_skin(skin: Entry, layout: Layout, buffers: Buffers) -> tuple[Ints, Floats]:
    """Gives the part that each joint is, and its inverse bind matrix."""
    joints = skin.targets("joints", "nodes")
    skin.source.check_count(len(joints), limits.MODEL_JOINTS, f"joints in {skin.path}")
    parts = np.array([layout.places[joint.index][0] for joint in joints], int)
    if "inverseBindMatrices" not in skin:
        return parts, np.tile(np.eye(4), (len(parts), 1, 1))
    binds = buffers.floats(skin.target("inverseBindMatrices", "accessors"), (16,))
    if len(binds) < len(parts):
        raise skin.invalid("inverseBindMatrices", "are fewer than the joints")
    return parts, binds[: len(parts)].reshape(-1, 4, 4).transpose(0, 2, 1)


def _faces(indices: Ints, mode: int) -> Ints:
    if mode == _TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    faces = np.stack([indices[:-2], indices[1:-1], indices[2:]], axis=1)
    if mode == _FAN:
        faces[:, 0] = indices[0]
    if mode == _STRIP:
        faces[1::2] = faces[1::2][:, [0, 2, 1]]
    return faces


def _normal_matrices(linear: Floats) -> Floats:
    """Gives inverse transposes but for their scale. These exist for a matrix that flattens, too."""
    cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]])
    return cofactors * np.where(np.linalg.det(linear) < 0, -1, 1)[:, None, None]


def _copied(mesh: Mesh, parts: list[int] | None, matrices: Floats) -> Mesh:
    """Gives a copy of the mesh under each matrix. The front of a mirrored face stays its front.

    `parts` has the part that each copy follows. A skin follows none.
    """
    linear, times = matrices[:, :3, :3], len(matrices)
    faces = mesh.faces + len(mesh.positions) * np.arange(times)[:, None, None]
    mirrored = np.linalg.det(linear) < 0
    faces[mirrored] = faces[mirrored, :, ::-1]
    normals = unit(mesh.normals @ _normal_matrices(linear).transpose(0, 2, 1)).astype("f4")
    normals = np.where(usable(normals)[..., None], normals, mesh.normals)  # a node may be scaled to nothing
    same: dict[str, Any] = {
        name: np.tile(values, (times, 1))
        for name in ("uvs", "uvs2", "colors")
        if (values := getattr(mesh, name)) is not None
    }
    if mesh.tangents is not None:
        same["tangents"] = moved_tangents(mesh.tangents, linear).reshape(-1, 4)
    if parts is not None:
        same["materials"], numbers = placed_materials(mesh.materials[0], parts, matrices)
        if numbers.any():
            faces = faces[np.argsort(numbers, kind="stable")]
            same["face_materials"] = np.repeat(np.sort(numbers), len(mesh.faces)).astype("i4")
    positions = mesh.positions @ linear.transpose(0, 2, 1) + matrices[:, None, :3, 3]
    return replace(
        mesh, positions=positions.reshape(-1, 3), faces=faces.reshape(-1, 3), normals=normals.reshape(-1, 3), **same
    )
