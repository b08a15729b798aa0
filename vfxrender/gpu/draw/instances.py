"""Decides which instances a draw of an object's pieces has, and in what order."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Ints
from vfxrender.caching import may_reuse
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.view import View
from vfxrender.scene.keys.pieces.declarations import Emit

_NO_SIZE = 2e-20  # as a piece has before its birth and after its life
_REACH = 1.5  # a piece that no effect moves stays within this many times its size of its centre, even if sheared


def instances_to_draw(item: DrawItem, view: View, *, farthest_first: bool) -> Ints:
    """Gives copies of the mesh, or for a prop the pieces that each have one. Those surely out of view are left out."""
    pieces, effects = item.inputs.pieces, item.renderable.effects
    assert pieces is not None
    shapes, table = 1 if item.role.kind == "props" else pieces.shapes, pieces.table
    numbers, centers = np.arange(pieces.rows // shapes), table.centers
    if shapes > 1:
        centers = centers.reshape(-1, shapes, 3).mean(axis=1)
    elif may_reuse() and item.is_body and not (effects.moves or effects.projects or item.mesh.unposed):
        planes = view.frustum_planes.astype("f4")
        numbers = np.flatnonzero((planes[:, :3] @ centers.T + planes[:, 3:]).min(axis=0) >= -_REACH * table.sizes)
    if isinstance(item.renderable.item.repeat, Emit):
        numbers = numbers[table.sizes[numbers] > _NO_SIZE]
    return numbers[np.argsort(-view.local(centers[numbers])[2], kind="stable")] if farthest_first else numbers
