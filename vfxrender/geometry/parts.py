"""Names the parts of a model or a drawing, and holds the tree that its file arranges them in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.errors import Where
from vfxrender.frozen import frozen


def unique_names(given: Sequence[str], noun: str = "part") -> tuple[str, ...]:
    """Names the unnamed by their number, as `part_3`, and the repeated as `wheel_2`. A given name is never taken."""
    taken, counts, names = set(given), dict[str, int](), []
    for number, name in enumerate(given):
        stem = name or f"{noun}_{number}"
        is_free = name not in counts if name else stem not in taken
        counts.setdefault(stem, 1)
        name = stem
        while not is_free:
            counts[stem] += 1
            name = f"{stem}_{counts[stem]}"
            is_free = name not in taken
        taken.add(name)
        names.append(name)
    return tuple(names)


@frozen
class Hierarchy:
    """This is the tree of nodes of a glTF scene or a device frame. They are numbered depth first."""

    parents: Ints  # -1 for a root
    is_joint: NDArray[np.bool_]
    model_from_node: Floats  # (nodes, 4, 4), at rest
    object_from_model: Floats  # what has been done to the mesh since it was read, such as `up` and `fit`
    path: Path | None  # of the file; skins and clips are read from it, but only for a scene that poses the model
    clip_names: tuple[str, ...] = ()

    @classmethod
    def hinged(cls, parts: int, under: int, hinge: Floats) -> Hierarchy:
        """Makes the first of the parts a joint at `hinge`, which turns the `under` parts after it."""
        numbers, model_from_node = np.arange(parts), np.tile(np.eye(4), (parts, 1, 1))
        model_from_node[: under + 1, :3, 3] = hinge
        return cls(np.where((numbers > 0) & (numbers <= under), 0, -1), numbers == 0, model_from_node, np.eye(4), None)

    @cached_property
    def ends(self) -> Ints:
        """Gives, for each node, the number of the first later node that is not under it."""
        ends, parents = list(range(1, len(self.parents) + 1)), self.parents.tolist()
        for node in reversed(range(len(ends))):
            if (parent := parents[node]) >= 0:
                ends[parent] = max(ends[parent], ends[node])
        return np.array(ends)

    def picked(self, matches: Ints) -> Ints:
        """Gives the nodes that a pattern stands for, of those whose names it matches."""
        return matches

    def pieces_of(self, parts: Ints) -> Ints:
        """Gives the piece that each part belongs to when the mesh is taken apart."""
        return parts


class Extrusion(NamedTuple):
    """This is what the mesh of a drawing is made from."""

    path: Path
    depth: float
    bevel: float


@frozen
class DrawingHierarchy(Hierarchy):
    """This is the tree of a drawing: its named groups hold their shapes, and a path holds its markers."""

    _: KW_ONLY
    is_group: Mask
    pieces: Ints
    extrusion: Extrusion
    where: Where

    @classmethod
    def of(
        cls, parents: list[int], is_group: list[bool], pieces: list[int], extrusion: Extrusion, where: Where
    ) -> DrawingHierarchy:
        nodes = np.array(parents), np.zeros(len(parents), bool), np.tile(np.eye(4), (len(parents), 1, 1)), np.eye(4)
        return cls(*nodes, None, is_group=np.array(is_group), pieces=np.array(pieces), extrusion=extrusion, where=where)

    def picked(self, matches: Ints) -> Ints:
        """A group gives way to what is in it, and a marker to its path, so that nothing is moved twice."""
        holds_next = np.r_[matches[1:] < self.ends[matches[:-1]], False]
        kept = matches[~(self.is_group[matches] & holds_next)]
        return kept[~np.isin(self.parents[kept], kept)]

    def pieces_of(self, parts: Ints) -> Ints:
        return self.pieces[parts]
