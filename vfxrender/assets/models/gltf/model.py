"""glTF 2.0, as `.gltf` and `.glb`: the default scene at rest, as one mesh."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vfxrender import limits
from vfxrender.arrays import Floats, Ints
from vfxrender.assets.models.gltf import materials as gltf_materials
from vfxrender.assets.models.gltf.buffers import DRACO, Buffers
from vfxrender.assets.models.gltf.entries import Entry, unpack
from vfxrender.assets.models.gltf.nodes import INSTANCING, Tree, instances
from vfxrender.assets.models.source import Source
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Mesh, merge, unit
from vfxrender.geometry.normals import flat, usable, used_vertices

EXTENSIONS = (DRACO, INSTANCING, "KHR_mesh_quantization", *gltf_materials.EXTENSIONS)
_TRIANGLES, _STRIP, _FAN = 4, 5, 6


def read(source: Source) -> Mesh:
    root, binary = unpack(source)
    _check_extensions(root)
    tree, buffers = Tree(root), Buffers(binary)
    surfaces = _counted_surfaces(tree, source)
    used = {p.whole("material"): p for found in surfaces.values() for p in found if "material" in p}
    materials = source.with_images(
        lambda: {i: gltf_materials.read_material(p.target("material", "materials"), buffers) for i, p in used.items()}
    )
    placed = tree.placements()
    # Nodes that show a mesh in the same pose share the work of reading it.
    groups: dict[tuple[int, str], list[Entry]] = defaultdict(list)
    for node, count in tree.shown():
        if count:
            groups[node.whole("mesh"), repr((node.values.get("skin"), node.values.get("weights")))].append(node)
    meshes, parts, first_part = [], [], 0
    for (index, _), nodes in groups.items():
        matrices = np.concatenate([instances(node, placed[node.index], buffers) for node in nodes])
        for entry in surfaces[index]:
            primitive = _Primitive(entry, buffers)
            material = materials[entry.whole("material")] if "material" in entry else gltf_materials.absent(entry)
            mesh = primitive.mesh(nodes[0], placed, material)
            # A skinned mesh is placed by its joints alone.
            copies = np.eye(4)[None] if primitive.is_skinned(nodes[0]) else matrices
            meshes.append(_copied(mesh, copies))
            parts.append(np.repeat(first_part + np.arange(len(copies)), len(mesh.positions)))
        first_part += len(matrices)
    if not meshes:
        raise source.error("has no faces in its scene")
    return replace(merge(meshes) if len(meshes) > 1 else meshes[0], parts=np.concatenate(parts))


def _check_extensions(root: Entry) -> None:
    if lacking := [name[:60] for name in root.texts("extensionsRequired") if name not in EXTENSIONS]:
        raise root.source.error(f"requires {', '.join(lacking[:8])}, which vfxrender lacks; export it without that")
    if lacking := [name[:60] for name in root.texts("extensionsUsed") if name not in EXTENSIONS]:
        root.source.warn(f"uses {', '.join(lacking[:16])}, which vfxrender ignores")


def _counted_surfaces(tree: Tree, source: Source) -> dict[int, list[Entry]]:
    """The primitives with triangles, by mesh, once what they claim is known to be within the limits."""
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
    """Triangles and vertices."""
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


class _Primitive:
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

    def mesh(self, node: Entry, placed: list[Floats], material: Material) -> Mesh:
        positions = self._morphed("POSITION", node).astype(float)
        normals = self._morphed("NORMAL", node) if "NORMAL" in self.attributes else np.zeros(positions.shape, "f4")
        if self.is_skinned(node):
            blended = self._skinning(node.target("skin", "skins"), placed)
            positions = np.einsum("nij,nj->ni", blended[:, :3, :3], positions) + blended[:, :3, 3]
            normals = np.einsum("nij,nj->ni", _normal_matrices(blended[:, :3, :3]), normals)
        uvs, uvs2 = (
            self._values(name, 2) * np.array([1, -1], "f4") + np.array([0, 1], "f4")
            if name in self.attributes
            else None
            for name in ("TEXCOORD_0", "TEXCOORD_1")
        )
        colors = self._values("COLOR_0", 3, 4).clip(0, 1) if "COLOR_0" in self.attributes else None
        if colors is not None and colors.shape[1] == 3:
            colors = np.c_[colors, np.ones(len(colors), "f4")]
        mesh = Mesh(positions, self.faces, unit(normals), uvs, uvs2, colors, (material,))
        return mesh if usable(mesh.normals).all() else flat(mesh, keep=usable(mesh.normals))

    def _values(self, name: str, *widths: int, target: Entry | None = None) -> Floats:
        owner = self.attributes if target is None else target
        accessor = owner.target(name, "accessors")
        values = self.decoded[name] if target is None and name in self.decoded else self.buffers.stored(accessor)
        if len(values) != self.count:
            raise owner.invalid(name, f"has {len(values):,} elements for {self.count:,} vertices")
        return self.buffers.floats(accessor, widths, values[self.rows])

    def _morphed(self, name: str, node: Entry) -> Floats:
        values, targets = self._values(name, 3), self.entry.children("targets")
        if targets:
            owner = node if "weights" in node else node.target("mesh", "meshes")
            for target, weight in zip(targets, owner.numbers("weights", [0] * len(targets)), strict=True):
                if weight and name in target:
                    values += weight * self._values(name, 3, target=target)
        return values

    def _skinning(self, skin: Entry, placed: list[Floats]) -> Floats:
        """A matrix for each vertex."""
        joints = np.array([placed[joint.index][0] for joint in skin.targets("joints", "nodes")]).reshape(-1, 4, 4)
        if "inverseBindMatrices" in skin:
            binds = self.buffers.floats(skin.target("inverseBindMatrices", "accessors"), (16,))
            if len(binds) < len(joints):
                raise skin.invalid("inverseBindMatrices", "are fewer than the joints")
            joints = joints @ binds[: len(joints)].reshape(-1, 4, 4).transpose(0, 2, 1)
        blended, total = np.zeros((len(self.rows), 4, 4)), np.zeros(len(self.rows))
        for number in (number for number in range(4) if f"JOINTS_{number}" in self.attributes):
            weights = self._values(f"WEIGHTS_{number}", 4)
            chosen = np.where(weights != 0, self._values(f"JOINTS_{number}", 4), 0).astype(int)
            if chosen.min() < 0 or chosen.max() >= len(joints):
                raise self.attributes.invalid(f"JOINTS_{number}", f"refers to a joint that {skin.path} lacks")
            for joint, weight in zip(chosen.T, weights.T, strict=True):
                blended += joints[joint] * weight[:, None, None]
                total += weight
        return np.where((total > 0)[:, None, None], blended / total[:, None, None], np.eye(4))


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
    """Inverse transposes but for their scale, which exist for a flattening matrix too."""
    cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]])
    return cofactors * np.where(np.linalg.det(linear) < 0, -1, 1)[:, None, None]


def _copied(mesh: Mesh, matrices: Floats) -> Mesh:
    """The mesh under each matrix. The front of a mirrored face stays its front."""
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
    positions = mesh.positions @ linear.transpose(0, 2, 1) + matrices[:, None, :3, 3]
    return replace(
        mesh, positions=positions.reshape(-1, 3), faces=faces.reshape(-1, 3), normals=normals.reshape(-1, 3), **same
    )
