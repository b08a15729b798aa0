"""Reads one object: it makes the mesh in object space, and then its parts, pieces and posing."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from vfxrender import limits
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.parts import DrawingHierarchy
from vfxrender.scene.keys.drawings import extruded
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.parts import OFFSETS, matching
from vfxrender.scene.keys.pieces.presets import preset_effect, with_preset
from vfxrender.scene.keys.pieces.reading import for_pieces, with_pieces, with_split_mesh
from vfxrender.scene.keys.posing import with_posing
from vfxrender.scene.keys.shading import check_material
from vfxrender.transforms import affine, rotation
from vfxrender.values.nodes import Mapping, Node, Scalar
from vfxrender.values.ranges import peaks
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track

_FARTHEST = 1000  # times a mesh's size


_FOR_LAYERS_KEYS = {
    "at": "position",
    "anchor": "position",
    "enter": "effects",
    "exit": "effects",
    "start": "an animated visible",
    "end": "an animated visible",
    "width": "scale or fit",
    "height": "scale or fit",
    "shadow": "casts_shadow",
    "layers": "parent, on each of its children",
} | {word: f"mesh: {{{word}: ...}}" for word in ("text", "image", "video", "svg", "scene", "terminal", "code")}
"""An object takes these in place of a layer's keys."""


class ObjectEntry(Record[Object]):
    """Reads an object, and leaves its mesh in object space, which is after `up` and `fit`."""

    def __init__(self) -> None:
        super().__init__(Object, "an object")
        self.hints = {key: f"that is a layer's key, and an object takes {own}" for key, own in _FOR_LAYERS_KEYS.items()}

    def read(self, node: Node, name: str, reading: Reading) -> Object:
        written, node = node, with_preset(node, reading)
        item = _with_span_colors(self._at_rest(node, name, reading))
        if item.particles and isinstance(written, Mapping):
            shading = () if written.get("mesh") else (preset_effect(item.particles),)
            particles = replace(item.particles, is_centred=not (written.get("position") or item.parent))
            item = replace(item, particles=particles, effects=(*item.effects, *shading))
        return with_pieces(with_posing(item, reading), name, node, reading)

    def reading_for(self, word: str, earlier: dict[str, Any], reading: Reading) -> Reading:
        return for_pieces(word, earlier, reading)

    def _at_rest(self, node: Node, name: str, reading: Reading) -> Object:
        if isinstance(node, Scalar) and not node.empty and ":" not in node.text:
            raise self.refusal(node, name, f"; write {{mesh: {node.text[:80]}}}")
        if sum(reading.loader.triangles.values()) > limits.STORED_TRIANGLES:
            raise InputError(())  # it has been named, and no more meshes are made
        item = with_split_mesh(_with_whole_parts(super().read(node, name, reading), reading), node, reading)
        if item.mesh:
            _store(item.mesh, item.mesh, reading)
            check_material(item.mesh, item.material, item.material_variant, item.chain, item.where, reading)
            if not item.fit and np.abs(item.mesh.box.center).max() > _FARTHEST * item.mesh.box.size:
                advice = "this mesh is so far from its origin that 32-bit numbers lose its detail; add fit: 1"
                reading.log.warn(advice, item.where)
        if item.tessellation.level is None and (item.tessellation.by_distance or item.tessellation.smooth):
            item = replace(item, tessellation=replace(item.tessellation, level=Track(None, np.array([16.0]))))
        if (mesh := item.mesh) is None or (item.up == "y" and item.fit is None):
            return item
        clip = Timeline.without_frames(reading.scope.duration or 1)
        fit = float(peaks(item.fit, clip).values.max()) if item.fit else None
        _store((mesh, item.up, fit), mesh, reading)
        shaped = reading.loader.once((mesh, item.up, fit), lambda: _in_object_space(mesh, item.up, fit))
        return replace(item, mesh=shaped, fitted=fit or 1.0)


def _with_span_colors(item: Object) -> Object:
    """Gives the spans of a text that have colours of their own the object's material, in those colours."""
    spans = filter(None, item.mesh.lettering.colors) if item.mesh and item.mesh.lettering else ()
    overrides = {material: replace(item.material, color=color) for material, color in spans}
    return replace(item, part_overrides=item.part_overrides | overrides) if overrides else item


def _store(identity: object, mesh: Mesh, reading: Reading) -> None:
    reading.loader.triangles[identity] = len(mesh.faces)
    if (total := sum(reading.loader.triangles.values())) > limits.STORED_TRIANGLES:
        excess = f"the scene's different meshes have {total:,} triangles; the limit is {limits.STORED_TRIANGLES:,}"
        raise InputError(f"with this object {excess}, so use fewer, or scale in place of fit")


def _in_object_space(mesh: Mesh, up: str, fit: float | None) -> Mesh:
    upright = rotation(np.array([-90 * (up == "z"), 0, 0]))
    if fit is None:
        return mesh.transformed(affine(upright))
    linear = upright * fit / (mesh.box.size or 1)
    center = np.zeros(3) if mesh.lettering else mesh.box.center  # a text keeps its anchor
    return mesh.transformed(affine(linear, -linear @ center))


def _with_whole_parts(item: Object, reading: Reading) -> Object:
    """Gives a drawing whose `parts` hide, fade or move some of it a mesh in which those cut no holes in the rest."""
    if not (item.parts and (mesh := item.mesh) and isinstance(drawing := mesh.hierarchy, DrawingHierarchy)):
        return item
    fates: list[tuple[int, ...]] = [()] * len(mesh.part_names)
    for pattern, part in item.parts.items():
        if any(getattr(part, word) for word in ("visible", *OFFSETS)) or "opacity" in part.material_keys:
            try:
                numbers = matching(pattern, mesh, part.where)
            except InputError:  # which is reported when the object is posed
                continue
            for number in numbers.tolist():
                for inner in mesh.parts_under(number):
                    fates[inner] = tuple(sorted({*fates[inner], number}))
    if len(set(fates)) < 2:
        return item
    recipe, where = drawing.extrusion, drawing.where
    whole = reading.loader.once((recipe, *fates), lambda: extruded(recipe, where, reading, tuple(fates)))
    return replace(item, mesh=whole)
