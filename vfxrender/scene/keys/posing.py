"""Gathers all that decides an object's shape before its effects: its model's rig, its clips and its `parts`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from vfxrender.errors import quoted
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.parts import Hierarchy
from vfxrender.scene.keys.animation import playing
from vfxrender.scene.keys.objects import Object, Posing
from vfxrender.scene.keys.parts import OFFSETS, Change, matching, repainted
from vfxrender.values.reading import Reading

if TYPE_CHECKING:
    from vfxrender.assets.models.gltf.animations import Animations
    from vfxrender.geometry.clips import AnimationClip
    from vfxrender.geometry.rig import Rig

_MOST_NAMED = 8


def with_posing(item: Object, reading: Reading) -> Object:
    """Gives the object with its `animation` and `parts` found in its mesh, which must be in object space by now."""
    if not (item.animation or item.parts) or not reading.log.trusts(item.where, "mesh"):
        return item
    if (mesh := item.mesh) is None:
        reading.log.refuse(
            f"{'animation needs' if item.animation else 'parts need'} a mesh; give it a model", item.where
        )
        return item
    model, sequence, changes = mesh.hierarchy, [], []
    for cue in sorted(item.animation, key=lambda cue: cue.start):
        with reading.log.noting(cue.where):
            sequence.append(playing(cue, model, lambda index: read_clip(model, index, reading)))
    for pattern, part in item.parts.items():
        with reading.log.noting(part.where):
            changes.append(Change(part, matching(pattern, mesh, part.where)))
    if not (sequence or changes):
        return item

    rig = _rig(mesh, reading)
    mesh, part_overrides = repainted(mesh, rig, changes, item.material, item.part_overrides)
    shaping = tuple(one for one in changes if any(getattr(one.part, word) for word in ("visible", *OFFSETS)))
    if not (sequence or shaping):
        return replace(item, mesh=mesh, part_overrides=part_overrides)
    posable = reading.loader.once(("posable", mesh), lambda: replace(mesh, derivation=()))
    return replace(item, mesh=posable, part_overrides=part_overrides, posing=Posing(rig, tuple(sequence), shaping))


def unplayed_notes(objects: Iterable[Object]) -> list[str]:
    """Gives a note for each model that has animations, if no object plays any of them."""
    models = [(item, item.mesh.hierarchy) for item in objects if item.mesh and item.mesh.hierarchy]
    played = {model.path for item, model in models if item.animation}
    unplayed = {model.path: model.clip_names for _, model in models if model.clip_names and model.path not in played}
    return [
        f"note: {quoted(str(path))} has animations that do not play: {', '.join(map(quoted, names[:_MOST_NAMED]))}"
        f"{' and more' * (len(names) > _MOST_NAMED)}; to play one, give its object animation: {quoted(names[0])}"
        for path, names in unplayed.items()
    ]


def _file(model: Hierarchy, reading: Reading) -> Animations:
    from vfxrender.assets.models.gltf.animations import Animations

    path = model.path
    assert path is not None
    return reading.loader.once(("animations", path), lambda: Animations(path, reading.loader.files))


def read_clip(model: Hierarchy | None, index: int, reading: Reading) -> AnimationClip:
    """Reads one of the clips that a model's `clip_names` lists."""
    assert model is not None
    return reading.loader.once(("clip", model.path, index), lambda: _file(model, reading).clip(index))


def _rig(mesh: Mesh, reading: Reading) -> Rig:
    if (model := mesh.hierarchy) is None or model.path is None:
        from vfxrender.geometry.rig import Rig

        return reading.loader.once(("rig", mesh), lambda: Rig.of_parts(mesh))
    return reading.loader.once(
        ("rig", model.path), lambda: _file(model, reading).rig(with_tangents=mesh.tangents is not None)
    )
