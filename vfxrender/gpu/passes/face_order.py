"""Sorts the faces of translucent objects from back to front, and checks that this orders every pixel rightly.

Sorted faces are shaded once. Depth peeling shades them all for each layer, so on a CPU it is kept for what sorting gets
wrong, such as faces that cross or lie close together.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import DEPTH_TESTED
from vfxrender.gpu.draw.sorting import back_to_front, is_flat, translucent_batches
from vfxrender.gpu.gl.buffers import FaceList
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import depth_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import Depth, FaceOrder
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.records.view import View

_MISORDERED = 0.001  # the share of fragments that may be; along an outline a few lone ones always are
_PIXELS_TO_A_FACE = 4  # with more faces than that allows, sorting them costs more than it saves


class FaceOrderPass(Pass):
    """Gives the transparent pass its objects in order, if it has nothing else to draw and none needs peeling."""

    writes = (FaceOrder,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        pays = setup.quality.sorts_faces and setup.device.profile.pixels_are_slow
        return pays and any(one.may_blend and not one.transmits for one in setup.clip.materials)

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self._target = depth_target(setup.device, setup.size)
        self._all, self._in_order = (setup.device.ctx.query(samples=True) for _ in range(2))

    def damage(self, state: FrameState) -> Damage:
        return Damage()

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state, (width, height) = context.state, self.setup.size
        items = [item for item in state.visible if item.role.kind in ("copies", "props") or translucent_batches(item)]
        faces = sum(len(batch.faces) for item in items for batch in item.batches)
        if not (items and all(map(_can_be_sorted, items))) or faces * _PIXELS_TO_A_FACE > width * height:
            return (FaceOrder({}),)
        fronts = [step.item for step in back_to_front(items, state.view) if step.side == "front"]
        order = {item: replace(item, faces=_farthest_first(item, state.view)) for item in fronts}
        is_right = self._is_in_order(list(order.values()), context)
        return (FaceOrder(order if is_right else {}, has_solid_parts=Depth not in self.setup.read_later),)

    def _is_in_order(self, items: list[DrawItem], context: PassContext) -> bool:
        """In the right order each fragment is in front of all those before it, so it passes the depth test."""
        if len(items) == 1 and is_flat(items[0]):
            return True
        self._target.clear()
        into = context.through_camera(self._target.region(), {})
        with self._all:
            self._draw(items, into, RenderState(depth_write=False))
        with self._in_order:
            self._draw(items, into, DEPTH_TESTED)
        return self._in_order.samples >= (1 - _MISORDERED) * self._all.samples

    def _draw(self, items: list[DrawItem], context: DrawContext, state: RenderState) -> None:
        for item in items:
            for batch in translucent_batches(item):
                culled = state._replace(cull="back" if batch.material.culls_back_faces else None)
                self.setup.drawer.depth(item, batch, context, culled, holes=False)


def _can_be_sorted(item: DrawItem) -> bool:
    """Its cloud must have the very vertices that are drawn. Glass and fading solids need their layers in any case."""
    effects, materials = item.renderable.effects, [batch.material for batch in translucent_batches(item)]
    is_known = item.mesh is item.deformation.feedback_mesh and len(item.cloud.points) == len(item.mesh.positions)
    is_plain = item.is_body and not (item.tessellation or item.inputs.pieces or effects.shatters or effects.projects)
    return is_known and is_plain and not any(one.transmits or one.fades_as_solid or one.is_cut_out for one in materials)


def _farthest_first(item: DrawItem, view: View) -> FaceList:
    """Each batch keeps its own run of faces.

    Where a surface turns away, a face and the one that it hides are equally far. So those that show their back are
    sorted by their farthest corner, and the others by their nearest.
    """
    faces, local = (item.faces or item.mesh).faces, view.local(item.cloud.points).astype("f4")
    depths: Floats = local[2].take(faces.T)
    x, y = (local[:2] / np.maximum(local[2], view.near) if view.perspective else local[:2]).take(faces.T, axis=1)
    winding = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    is_front = winding * np.linalg.det(view.axes) * item.inputs.instance.handedness > 0
    keys = -np.where(is_front, depths.min(axis=0), depths.max(axis=0))
    runs = (batch.faces for batch in item.batches)
    return FaceList(faces[np.concatenate([run.start + np.argsort(keys[run.start : run.stop]) for run in runs])])
