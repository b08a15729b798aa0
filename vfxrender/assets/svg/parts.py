"""Sorts the areas of a traced drawing into pieces, and into a tree of parts.

Pieces are what `split` and `explode` move. They know nothing of groups, and each marker is one. A part is never in
two named groups, and lies under those that hold it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np

from vfxrender.arrays import Ints
from vfxrender.assets.svg.names import names_of
from vfxrender.assets.svg.shapes import Shapes
from vfxrender.geometry.components import components
from vfxrender.geometry.parts import unique_names

_Key = tuple[int, int]  # a shape, and one of its areas or else -1


def may_be_one_part(shapes: Shapes, pairs: Ints) -> list[bool]:
    """Tells for each pair of shapes whether they lie in the same named groups, and neither is a marker."""
    found = ((shapes[one], shapes[other]) for one, other in pairs.tolist())
    return [one.groups == other.groups and not (one.is_marker or other.is_marker) for one, other in found]


class Parts:
    """These are the parts of a drawing, numbered depth first."""

    def __init__(self, shapes: Shapes, owners: Ints, labels: Sequence[int], overlaps: Ints, fused: Ints) -> None:
        """`owners` has each area's shape, and `labels` are the areas that show.

        `overlaps` has the pairs of areas that overlap in one colour, and `fused` those of them that are one part.
        """
        self.names: list[str] = []
        self.parents: list[int] = []
        self.is_group: list[bool] = []
        self.pieces: list[int] = []
        self.of_area: dict[int, int] = {}

        unmarked = np.where([shapes[owner].is_marker for owner in owners.tolist()], 0, owners)
        piece_keys = _keys(shapes, unmarked, labels, overlaps)[0]
        pieces = {key: number for number, key in enumerate(sorted(set(piece_keys)))}
        piece_names = list(unique_names([shapes[shape].name for shape, _ in pieces], "shape"))
        keys, leaders = _keys(shapes, owners, labels, fused)
        members: dict[int, dict[_Key, list[int]]] = defaultdict(dict)
        piece_of: dict[_Key, int] = {}
        for key, label, piece in sorted(zip(keys, labels, piece_keys, strict=True)):
            members[key[0]].setdefault(key, []).append(label)
            piece_of.setdefault(key, pieces[piece])

        open_groups: list[tuple[Element, int]] = []
        later: dict[int, str] = {}  # the names that give way to those of the pieces
        markers: dict[int, list[int]] = defaultdict(list)
        for number in (number for number, shape in enumerate(shapes) if shape.is_marker):
            markers[leaders[number - 1]].append(number)
        first_parts: dict[int, int] = {}

        def add_shape(number: int, parent: int) -> None:
            first_parts[number] = len(self.names)
            for key, own in members[number].items():
                self.of_area |= dict.fromkeys(own, self._add(piece_names[piece_of[key]], parent, piece_of[key]))
                piece_names[piece_of[key]] = ""
            if not members[number] and number:  # it is covered, and shows only when what covers it has gone
                later[self._add("", parent, len(pieces) + number)] = shapes[number].name
            last = len(self.names) - 1
            for marker in markers[number]:
                add_shape(marker, last)

        for number, shape in enumerate(shapes):
            if shape.is_marker or (leaders[number] != number and not members[number]):
                continue
            while tuple(group for group, _ in open_groups) != shape.groups[: len(open_groups)]:
                open_groups.pop()
            for group in shape.groups[len(open_groups) :]:
                part = open_groups[-1][1] if open_groups else -1
                for name in names_of(group):
                    later[part := self._add("", part, -1)] = name
                open_groups.append((group, part))
            add_shape(number, open_groups[-1][1] if open_groups else -1)
        self.of_shape = [first_parts.get(number, first_parts.get(leader, 0)) for number, leader in enumerate(leaders)]
        """This has the part of each shape, or the first of them."""

        own, wanted = [name for name in self.names if name], {part: name for part, name in later.items() if name}
        for part, name in zip(wanted, unique_names([*own, *wanted.values()])[len(own) :], strict=True):
            self.names[part] = name

    def _add(self, name: str, parent: int, piece: int) -> int:
        self.names.append(name)
        self.parents.append(parent)
        self.is_group.append(piece < 0)
        self.pieces.append(piece)
        return len(self.names) - 1


def _keys(shapes: Shapes, owners: Ints, labels: Sequence[int], pairs: Ints) -> tuple[list[_Key], list[int]]:
    """Gives each area a key that it shares with those that it is joined to, and each shape the first of those."""
    joined = components(len(owners), *pairs.T)[list(labels)].tolist()
    leaders = components(len(shapes), *owners[pairs].T).tolist()
    found = zip(joined, owners[joined].tolist(), strict=True)
    return [(shape, label) if shapes[shape].comes_apart else (leaders[shape], -1) for label, shape in found], leaders
