"""The order in which translucent things are drawn: farthest first."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vfxrender.gpu.form import Form
from vfxrender.gpu.shape import BODY
from vfxrender.gpu.view import View
from vfxrender.transforms import moved

_MOST_COMPARED = 64


class Layer(NamedTuple):
    form: Form
    side: str  # an object's back faces and its front faces are layers of their own, so that others can be inside it


def back_to_front(forms: list[Form], view: View) -> list[Layer]:
    keyed = []
    for form in forms:
        depths = view.local(form.cloud.kept if len(form.cloud.kept) else form.cloud.points)[2]
        if form.role == BODY:
            keyed += [(float(depths.max()), Layer(form, "back")), (float(depths.min()), Layer(form, "front"))]
        else:
            keyed.append((float(depths.max() + depths.min()) / 2, Layer(form, "both")))
    layers = [layer for _, layer in sorted(keyed, key=lambda pair: -pair[0])]
    if not 1 < len(forms) <= _MOST_COMPARED:
        return layers

    # Depth alone misorders large sheets seen at a slant, so a plane between two forms overrules it.
    sides = {(a, b): _side(a, b, view) for a in forms for b in forms if a is not b}
    behind = {a: {b for b in forms if a is not b and sides[a, b] - sides[b, a] < 0} for a in forms}
    ordered = []
    while layers:
        waiting = {layer.form for layer in layers}
        ordered.append(layers.pop(next((n for n, layer in enumerate(layers) if not behind[layer.form] & waiting), 0)))
    return ordered


def _side(form: Form, other: Form, view: View) -> int:
    """1 if a face of `form`'s box has `other` wholly on the camera's side, -1 if wholly on the far side, else 0."""
    if form.role != BODY or form.shape.moves or not len(other.cloud.outline):
        return 0
    inward, box = form.uniforms["object.object_from_world"], form.mesh.box
    points = moved(inward, other.cloud.outline)
    eye = moved(inward, view.eye if view.perspective else view.eye + 1e6 * view.far * view.axes[2])
    slack = 1e-5 * box.size
    beyond = np.r_[points.min(axis=0) > box.high + slack, points.max(axis=0) < box.low - slack]
    with_eye = np.r_[eye > box.high, eye < box.low]
    return int((beyond & with_eye).any()) - int((beyond & ~with_eye).any())
