"""Reads glTF's tree of nodes, and works out where each one stands and how many times."""

from __future__ import annotations

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.assets.models.gltf.buffers import Buffers
from vfxrender.assets.models.gltf.entries import Entry
from vfxrender.geometry.parts import unique_names
from vfxrender.geometry.rig import Skeleton

INSTANCING = "EXT_mesh_gpu_instancing"
_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


class Tree:
    """This is a file's graph of nodes. One with two parents, which glTF forbids but files have, stands under each."""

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
        """Gives each node of the scene that has a mesh, and how many times that mesh is drawn for it."""
        found = [(node, self.counts[node.index]) for node in self.nodes if "mesh" in node and self.counts[node.index]]
        return [(node, count * _instance_count(node)) for node, count in found]

    def joints(self) -> set[int]:
        """Gives the nodes that the skins of the scene's meshes have as joints."""
        skinned = (node for node, _ in self.shown() if "skin" in node)
        skins = {skin.index: skin for skin in (node.target("skin", "skins") for node in skinned)}
        return {joint.index for skin in skins.values() for joint in skin.targets("joints", "nodes")}

    def branches(self, needed: set[int]) -> tuple[list[int], dict[int, list[int]]]:
        """Gives the roots and each node's children: of the scene, and of the `needed` nodes that lie outside it."""
        roots = sorted(index for index in self.tops if not any(self.counts[one] for one in self.parents[index]))
        children, needed = defaultdict(list), set(needed)
        for node in self.nodes:
            if self.counts[node.index]:
                children[node.index] = [child.index for child in node.targets("children", "nodes")]
        for index in reversed(self.order):
            if index in needed and not self.counts[index]:
                above = self.parents[index][:1]
                needed.update(above)
                (children[above[0]] if above else roots).append(index)
        return roots, children


class Layout:
    """A layout numbers the scene's nodes as parts, depth first. A node's GPU instances are unnamed parts under it."""

    def __init__(self, tree: Tree, buffers: Buffers) -> None:
        self.places: dict[int, list[int]] = defaultdict(list)
        """This has the parts that each node stands as. One outside the scene stands once, if a skin needs it."""
        self.drawn: dict[int, list[int]] = defaultdict(list)
        """This has, for each node of the scene, the parts with whose matrices its mesh is drawn."""
        nodes, joints = tree.nodes, tree.joints()
        rows = [np.array([np.concatenate([node.numbers(key, rest) for key, rest in _REST.items()]) for node in nodes])]
        sources, parents, row_count = list[int](), list[int](), len(nodes)
        roots, children = tree.branches(joints)
        waiting = [(index, -1) for index in reversed(roots)]
        while waiting:
            index, parent = waiting.pop()
            self.places[index].append(part := len(sources))
            sources.append(index)
            parents.append(parent)
            waiting += [(child, part) for child in reversed(children[index])]
            if not (tree.counts[index] and "mesh" in nodes[index]):
                continue
            if (instances := _instances(nodes[index], buffers)) is None:
                self.drawn[index].append(part)
                continue
            self.drawn[index] += range(part + 1, part + 1 + len(instances))
            sources += range(row_count, row_count := row_count + len(instances))
            parents += [part] * len(instances)
            rows.append(instances)

        fixed = [node for node in nodes if "matrix" in node]
        self.skeleton = Skeleton(
            rest=np.concatenate(rows).ravel(),
            nodes=row_count,
            sources=np.array(sources),
            parents=np.array(parents),
            fixed_rows=np.array([node.index for node in fixed], int),
            fixed_matrices=np.array([node.numbers("matrix", [0] * 16) for node in fixed])
            .reshape(-1, 4, 4)
            .swapaxes(1, 2),
        )
        self.model_from_part = self.skeleton.model_from_part(self.skeleton.rest)
        self.is_joint = np.isin(self.skeleton.sources, list(joints))
        names = iter(unique_names([name_of(nodes[row]) for row in sources if row < len(nodes)], "node"))
        self.names = tuple(next(names) if row < len(nodes) else "" for row in sources)


def name_of(entry: Entry) -> str:
    """A name that is not text counts as none, since nothing else is wrong with such a file."""
    return name if isinstance(name := entry.values.get("name"), str) else ""


def _instances(node: Entry, buffers: Buffers) -> Floats | None:
    """Gives the translation, rotation and scale of each GPU instance as a row, or None for an ordinary node."""
    if not (attributes := node.extension(INSTANCING).child("attributes")):
        return None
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
    return np.concatenate(poses, axis=1)


def _instance_count(node: Entry) -> int:
    attributes = node.extension(INSTANCING).child("attributes")
    return max((attributes.target(key, "accessors").whole("count") for key in attributes.values), default=1)
