"""Decides the order in which translucent things are drawn: farthest first."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vfxrender.gpu.records.draw_item import Batch, DrawItem
from vfxrender.gpu.records.view import View
from vfxrender.gpu.resources.materials import INVISIBLE, OPAQUE
from vfxrender.transforms import moved

_MOST_COMPARED = 64


class SortedSide(NamedTuple):
    """This is one step of the transparent pass."""

    item: DrawItem
    side: str  # an object's back faces and its front faces are steps of their own, so that others can be inside it


def is_translucent(batch: Batch) -> bool:
    """Tells whether the transparent pass has any of it to draw."""
    material, opacity = batch.material, batch.values.opacity
    return material.may_blend and (
        material.opacity_varies or INVISIBLE < opacity < (2 if material.transmits else OPAQUE)
    )


def translucent_batches(item: DrawItem) -> list[Batch]:
    return [one for one in item.batches if is_translucent(one)] if item.is_body else []


def is_flat(item: DrawItem) -> bool:
    """Tells whether it is one sheet, which cannot hide any part of itself."""
    box = item.mesh.box
    is_whole = item.renderable.item.is_rigid and item.inputs.pieces is None
    return is_whole and not item.renderable.effects.projects and box.extent.min() < 1e-6 * box.size


def back_to_front(items: list[DrawItem], view: View) -> list[SortedSide]:
    keyed = []
    for item in items:
        depths = view.local(item.cloud.kept if len(item.cloud.kept) else item.cloud.points)[2]
        if item.is_body:
            keyed += [(float(depths.max()), SortedSide(item, "back")), (float(depths.min()), SortedSide(item, "front"))]
        else:
            keyed.append((float(depths.max() + depths.min()) / 2, SortedSide(item, "both")))
    steps = [step for _, step in sorted(keyed, key=lambda pair: -pair[0])]
    if not 1 < len(items) <= _MOST_COMPARED:
        return steps

    # Depth alone misorders large sheets seen at a slant, so a plane between two items overrules it.
    sides = {(a, b): _side(a, b, view) for a in items for b in items if a is not b}
    behind = {a: {b for b in items if a is not b and sides[a, b] - sides[b, a] < 0} for a in items}
    ordered = []
    while steps:
        waiting = {step.item for step in steps}
        ordered.append(steps.pop(next((n for n, step in enumerate(steps) if not behind[step.item] & waiting), 0)))
    return ordered


def _side(item: DrawItem, other: DrawItem, view: View) -> int:
    """Gives 1 if a face of `item`'s box has all of `other` on the camera's side, -1 on the far side, or else 0."""
    if not item.is_body or item.renderable.effects.moves or item.inputs.pieces or not len(other.cloud.outline):
        return 0
    inward, box = item.inputs.object.object_from_world, item.mesh.box
    points = moved(inward, other.cloud.outline)
    eye = moved(inward, view.eye if view.perspective else view.eye + 1e6 * view.far * view.axes[2])
    slack = 1e-5 * box.size
    beyond = np.r_[points.min(axis=0) > box.high + slack, points.max(axis=0) < box.low - slack]
    with_eye = np.r_[eye > box.high, eye < box.low]
    return int((beyond & with_eye).any()) - int((beyond & ~with_eye).any())
