"""glTF's tree of nodes: where each one stands, and how many times."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.assets.models.gltf.buffers import Buffers
from vfxrender.assets.models.gltf.entries import Entry
from vfxrender.geometry.mesh import unit

INSTANCING = "EXT_mesh_gpu_instancing"
_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


class Tree:
    """The format forbids a node to have two parents, but files do it: such a node stands once under each."""

    def __init__(self, root: Entry) -> None:
        self.nodes = root.children("nodes")
        root.source.check_count(len(self.nodes), limits.MODEL_NODES, "nodes")
        self.parents: dict[int, list[int]] = {node.index: [] for node in self.nodes}
        for node in self.nodes:
            for child in node.targets("children", "nodes"):
                self.parents[child.index].append(node.index)
        try:
            self.order = list(TopologicalSorter(self.parents).static_order())
        except CycleError as error:
            circle = " -> ".join(map(str, error.args[1][:12]))
            raise root.source.error(f"has nodes that go in a circle: {circle}") from None
        scenes = [root.target("scene", "scenes")] if "scene" in root else root.children("scenes")
        orphans = {index for index, parents in self.parents.items() if not parents}
        self.tops = {node.index for node in scenes[0].targets("nodes", "nodes")} if scenes else orphans
        self.counts = [0] * len(self.nodes)
        for index in self.order:
            times = sum(self.counts[parent] for parent in self.parents[index]) or index in self.tops
            self.counts[index] = min(times, 10**30)

    def shown(self) -> list[tuple[Entry, int]]:
        """Each node of the scene that has a mesh, and how many times that mesh is drawn for it."""
        found = [(node, self.counts[node.index]) for node in self.nodes if "mesh" in node and self.counts[node.index]]
        return [(node, count * _instance_count(node)) for node, count in found]

    def placements(self) -> list[Floats]:
        """For each node, (times, 4, 4). One outside the scene stands once, since it may be a joint."""
        if not self.nodes:
            return []
        poses = (np.array([node.numbers(key, rest) for node in self.nodes]) for key, rest in _REST.items())
        local = _matrices(*poses)
        placed = list(local[:, None])
        for index in self.order:
            if "matrix" in (node := self.nodes[index]):
                local[index] = node.numbers("matrix", [0] * 16).reshape(4, 4).T
            parents = self.parents[index]
            if above := [p for p in parents if self.counts[p]] if self.counts[index] else parents[:1]:
                stacks = [placed[parent][: None if self.counts[index] else 1] for parent in above]
                placed[index] = np.concatenate(stacks) @ local[index]
        return placed


def instances(node: Entry, placed: Floats, buffers: Buffers) -> Floats:
    """The matrices with which a node's mesh is drawn."""
    if not (attributes := node.extension(INSTANCING).child("attributes")):
        return placed
    count, poses = _instance_count(node), []
    for key, rest in _REST.items():
        given = key.upper() in attributes
        poses.append(
            buffers.floats(attributes.target(key.upper(), "accessors"), (len(rest),))
            if given
            else np.tile(rest, (count, 1))
        )
        if len(poses[-1]) != count:
            raise attributes.invalid("", "must all have one count")
    return (placed[:, None] @ _matrices(*poses)).reshape(-1, 4, 4)


def _instance_count(node: Entry) -> int:
    attributes = node.extension(INSTANCING).child("attributes")
    return max((attributes.target(key, "accessors").whole("count") for key in attributes.values), default=1)


def _matrices(translations: Floats, rotations: Floats, scales: Floats) -> Floats:
    quaternions = unit(rotations.astype(float))
    cross = np.cross(np.eye(3), quaternions[:, None, :3])
    matrices = np.tile(np.eye(4), (len(translations), 1, 1))
    matrices[:, :3, :3] = (np.eye(3) + 2 * quaternions[:, 3, None, None] * cross + 2 * cross @ cross) * scales[:, None]
    matrices[:, :3, 3] = translations
    return matrices
