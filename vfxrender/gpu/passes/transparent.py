"""The transparent pass: translucent surfaces, copies and props, blended over the opaque ones from back to front."""

from __future__ import annotations

from vfxrender.effects.assembly import Defines
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.sorting import back_to_front
from vfxrender.gpu.gl.state import KEEP, OVER, RenderState
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.opaque import surface_defines
from vfxrender.gpu.passes.resources import FloorShadow, SceneColor, ShadowMaps, Ssao
from vfxrender.gpu.records.draw_item import Batch, DrawItem
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.resources.materials import INVISIBLE, OPAQUE

_BLENDED = RenderState(depth_test=True, depth_write=False, blend=OVER)
_SET_BACK = _BLENDED._replace(polygon_offset=(1.0, 8.0))


class TransparentPass(Pass):
    """Draws into the opaque pass's target, and so into its light above white too."""

    reads = (ShadowMaps, FloorShadow, Ssao, SceneColor)
    writes = (SceneColor,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        adds_items = any(one.roles("copies") or one.roles("props") for one in setup.clip.renderables)
        return adds_items or any(material.may_be_translucent for material in setup.clip.materials)

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self._drawer, self._defines = setup.drawer, surface_defines(setup)

    def damage(self, state: FrameState) -> Damage:
        return Damage(state.coverage)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state, scene = context.state, context[SceneColor]
        surfaces = context.through_camera(scene.scene_color.region(state.coverage), self._defines)
        items = [item for item in state.visible if not item.is_body or _translucent_batches(item)]
        for item, side in () if state.coverage.empty else back_to_front(items, state.view):
            if item.is_body:
                self._draw_side(item, side, surfaces)
            elif item.role.kind == "copies":
                self._draw_copy(item, surfaces)
            else:
                with self._drawer.counting():
                    self._drawer.color(item, None, surfaces, _BLENDED)
        return (scene,)

    def _draw_side(self, item: DrawItem, side: str, context: DrawContext) -> None:
        """Draws the faces of a translucent object that show their `side`: the front or the back."""
        state = _BLENDED._replace(cull="front" if side == "back" else "back")
        for batch in _translucent_batches(item):
            if side == "front" or not batch.material.culls_back_faces:
                # What the SSAO target does not show finds its own shadows.
                defines: Defines = {"SSAO": 0} if item.renderable.effects.projects or batch.material.is_faded else {}
                with self._drawer.counting(side == "front" and not batch.material.opacity_varies):
                    self._drawer.color(item, batch, context, state, defines, opacity_range=(INVISIBLE, OPAQUE))

    def _draw_copy(self, item: DrawItem, context: DrawContext) -> None:
        """Only its nearest layer shows, and that is set back a little, so that it never tints the object itself."""
        for state in (_SET_BACK._replace(depth_write=True, blend=KEEP), _SET_BACK):
            for batch in item.batches:
                with self._drawer.counting(state is _SET_BACK):
                    self._drawer.color(item, batch, context, state, {"TRANSLUCENT": 1}, opacity_range=(INVISIBLE, 2))


def _translucent_batches(item: DrawItem) -> list[Batch]:
    return [one for one in item.batches if one.material.opacity_varies or INVISIBLE < one.values.opacity < OPAQUE]
