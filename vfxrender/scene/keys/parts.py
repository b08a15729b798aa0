"""Reads an object's `parts`, and finds the bones and faces of its model that each entry changes."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Ints, Mask
from vfxrender.errors import NOWHERE, InputError, Where, quoted, suggestion
from vfxrender.frozen import frozen
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Mesh
from vfxrender.scene.keys.materials import MATERIAL, MaterialOverride
from vfxrender.values.animated import Angles, Switch, Vector
from vfxrender.values.kinds import Named
from vfxrender.values.nodes import Mapping, Node
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record, key
from vfxrender.values.tracks import Track

if TYPE_CHECKING:
    from vfxrender.geometry.rig import Rig

OFFSETS = {"position": 0.0, "rotation": 0.0, "scale": 1.0}  # each with the value that changes nothing


@frozen
class Part:
    """This is one entry of `parts`. What is None stays as it is."""

    visible: Track | None = key(Switch(), None, "Whether the part and its children are drawn.")
    material: MaterialOverride | None = key(
        MATERIAL, None, "The part's material. The keys that you give override the object's `material`."
    )
    position: Track | None = key(Vector(), None, "Moves the part by this offset, in object space.")
    rotation: Track | None = key(
        Angles(), None, "Rotates the part about its centre, in degrees about the object's x, y and z."
    )
    scale: Track | None = key(Vector(or_one=True), None, "Scales the part about its centre, by one number or three.")
    where: Where = NOWHERE
    material_keys: frozenset[str] = frozenset()  # those that are written, or that a preset gives

    def over(self, below: MaterialOverride) -> MaterialOverride:
        return replace(below, **{word: getattr(self.material, word) for word in self.material_keys})


class PartEntry(Record[Part]):
    """Notes which keys of the material are given, since the others must not undo the object's own."""

    def __init__(self) -> None:
        super().__init__(Part, "a part")

    def read(self, node: Node, name: str, reading: Reading) -> Part:
        part = super().read(node, name, reading)
        if not (part.material and isinstance(node, Mapping)):
            return part
        written = material.keys() if isinstance(material := node.get("material"), Mapping) else set()
        given = (word for word, (_, default, _) in MATERIAL.keys.items() if default is None or word in written)
        return replace(part, material_keys=frozenset(one for one in given if getattr(part.material, one) is not None))


PART = PartEntry()
PARTS = Named(PART, "a mapping from a part's name, or a pattern with *, to its changes", limits.PART_ENTRIES)


class Change(NamedTuple):
    """A change is an entry of `parts`, with the numbers of the parts that it names."""

    part: Part
    numbers: Ints

    def bones(self, mesh: Mesh, rig: Rig) -> Mask:
        """Tells which bones lie under the named parts, or move a mesh that does."""
        under = np.zeros(len(rig.skeleton.parents) + 1, bool)  # the last stands for no part
        for number in self.numbers.tolist():
            under[number : mesh.parts_under(number).stop] = True
        return under[rig.bones.parts] | under[rig.bones.owners]


def matching(pattern: str, mesh: Mesh, where: Where) -> Ints:
    """Gives the parts that a name or a pattern stands for. Only `*` is special, and an exact name wins."""
    if pattern and pattern in mesh.part_names:
        return np.array([mesh.part_names.index(pattern)])
    matches = re.compile(fnmatch.translate(re.sub(r"[\[?]", r"[\g<0>]", pattern))).match
    if found := [number for number, name in enumerate(mesh.part_names) if name and matches(name)]:
        return mesh.hierarchy.picked(np.array(found)) if mesh.hierarchy else np.array(found)
    raise InputError(no_such_part("this object", pattern, mesh), where)


def no_such_part(owner: str, name: str, mesh: Mesh | None) -> str:
    """Gives the message about an unknown part, with the nearest that exists."""
    if not (names := [one for one in mesh.part_names if one] if mesh else []):
        return f"{owner} has no named parts, so there is no part {quoted(name)}"
    hint = suggestion(name, names[: limits.MODEL_JOINTS]) or "; vfxrender inspect lists them"
    return f"{owner} has no part {quoted(name)}{hint}"


def repainted(
    mesh: Mesh, rig: Rig, changes: Sequence[Change], own: MaterialOverride, earlier: dict[Material, MaterialOverride]
) -> tuple[Mesh, dict[Material, MaterialOverride]]:
    """Gives the faces of each part that has a `material` a copy of their own, and the override of each such copy.

    A face of a skin belongs to the joints that have at least half of its weight.
    """
    materials, part_overrides = list(mesh.materials), dict(earlier)
    numbers = np.zeros(len(mesh.faces), "i4") if mesh.face_materials is None else mesh.face_materials.copy()
    for change in (one for one in changes if one.part.material):
        faces = rig.shares(change.bones(mesh, rig))[mesh.faces].mean(axis=1) >= 0.5
        old, new = np.unique(numbers[faces], return_inverse=True)
        numbers[faces] = len(materials) + new
        for number in old.tolist():
            materials.append(replace(materials[number]))
            part_overrides[materials[-1]] = change.part.over(part_overrides.get(materials[number], own))
    if len(materials) == len(mesh.materials):
        return mesh, part_overrides
    order = np.argsort(numbers, kind="stable")
    return replace(
        mesh, faces=mesh.faces[order], materials=tuple(materials), face_materials=numbers[order]
    ), part_overrides
