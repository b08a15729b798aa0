"""The transparent pass draws glass, translucent surfaces, copies and props over the rest, from back to front."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

from vfxrender.caching import may_reuse
from vfxrender.effects.assembly import Defines
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.nearest import NearestSurfaces, overlap
from vfxrender.gpu.draw.peeling import BEHIND, IN_FRONT, ON, DepthPeeler, Faces, PeeledLayer, Solids
from vfxrender.gpu.draw.sorting import SortedSide, back_to_front
from vfxrender.gpu.gl.state import KEEP, OVER, RenderState
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.color_behind import ColorBehind
from vfxrender.gpu.passes.opaque import surface_defines
from vfxrender.gpu.passes.resources import BackdropColor, Depth, FloorShadow, Reflection, SceneColor, ShadowMaps, Ssao
from vfxrender.gpu.records.draw_item import Batch, DrawItem
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.resources.materials import INVISIBLE, OPAQUE
from vfxrender.scene.keys.pieces.declarations import Emit

_BLENDED = RenderState(depth_test=True, depth_write=False, blend=OVER)
_SET_BACK = _BLENDED._replace(polygon_offset=(1.0, 8.0))
# Faces of a copy that lie in one plane round to different depths. With this slack they all show, and not in speckles.
_NEAREST_OF_COPY = _SET_BACK._replace(depth_write=True, blend=KEEP, polygon_offset=(1.25, 40.0))
_COARSE_SHADOWS: Defines = {"SEARCH_TAPS": 0, "FILTER_TAPS": 2}  # on clear glass they only put out the highlight
_MOST_SHEETS = 16  # that are compared with one another


class TransparentPass(Pass):
    """Draws into the opaque pass's target, and so into its light above white too.

    Items are sorted by depth. Where that cannot be enough, depth peeling orders the nearest layers of every sample.
    """

    reads = (ShadowMaps, FloorShadow, Ssao, SceneColor, BackdropColor, Reflection)
    writes = (SceneColor,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        adds_items = any(one.roles("copies") or one.roles("props") for one in setup.clip.renderables)
        return adds_items or any(material.may_blend for material in setup.clip.materials)

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self._drawer, self._defines = setup.drawer, surface_defines(setup)
        self._peeler = DepthPeeler(setup.drawer, setup.size, setup.quality.msaa_samples)
        self._nearest = NearestSurfaces(setup.drawer, setup.size, setup.quality.msaa_samples)
        has_glass = any(material.transmits for material in setup.clip.materials)
        self._behind = ColorBehind(setup) if has_glass else None
        self._depth_only: RenderTarget | None = None

    def damage(self, state: FrameState) -> Damage:
        return Damage(state.tiles, inside=state.contents)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state, scene = context.state, context[SceneColor]
        surfaces = context.through_camera(scene.scene_color.region(state.coverage), self._defines)
        items = [item for item in state.visible if item.role.kind in ("copies", "props") or _translucent_batches(item)]
        steps = [] if state.coverage.empty else back_to_front(items, state.view)
        bodies = [number for number, step in enumerate(steps) if step.item.is_body]
        layers, solids = None, {}
        if bodies and self._needs_peeling([item for item in items if item.is_body], state):
            among = [one for step in steps[bodies[0] : bodies[-1] + 1] for one in _faces(step)]
            solids = self._nearest.find(among, surfaces)
            layers = self._peeler.layers(among, solids, surfaces)
        if layers is not None:
            self._draw_sorted(steps[: bodies[0]], surfaces)
            copies = [step.item for step in steps[bodies[0] :] if step.item.role.kind == "copies"]
            self._draw_peeled(layers, solids, copies, context, surfaces)
            self._draw_sorted([step for step in steps[bodies[-1] + 1 :] if step.item.role.kind != "copies"], surfaces)
        else:
            self._draw_sorted(steps, surfaces)
        if bodies and Depth in self.setup.read_later:
            if self._depth_only is None:
                device, buffer = self.setup.device, scene.scene_color.framebuffer.depth_attachment
                self._depth_only = RenderTarget(device, device.ctx.framebuffer(depth_attachment=buffer))
            into = replace(surfaces, region=self._depth_only.region(state.coverage))
            self._peeler.add_depth([one for step in steps for one in _faces(step)], into)
        return (scene,)

    def _needs_peeling(self, bodies: list[DrawItem], state: FrameState) -> bool:
        """Sorting is enough for the smoothed edges of cut-outs, for particles, and for flat things that are apart."""
        materials = [batch.material for item in bodies for batch in _translucent_batches(item)]
        if all(material.is_cut_out for material in materials):
            return False
        if all(isinstance(item.renderable.item.repeat, Emit) for item in bodies) and not any(
            one.transmits for one in materials
        ):
            return False
        if not may_reuse():
            return True
        if len(bodies) > _MOST_SHEETS or any(one.transmits for one in materials) or not all(map(_is_flat, bodies)):
            return True
        rects = [state.view.rect_around(item.cloud.points, item.margin, self.setup.size) for item in bodies]
        return any(overlap(a, b) for a, b in combinations(rects, 2))

    def _draw_sorted(self, steps: list[SortedSide], context: DrawContext) -> None:
        for step in steps:
            if step.item.role.kind == "copies":
                self._draw_copy(step.item, context, {}, counts=True)
            for faces in _faces(step):
                self._draw(faces, context, {}, counts=True)

    def _draw_peeled(
        self,
        layers: list[PeeledLayer],
        solids: Solids,
        copies: list[DrawItem],
        context: PassContext,
        surfaces: DrawContext,
    ) -> None:
        """Copies are not peeled, but each is drawn in two parts: behind the nearest layer, and in front of it."""
        counted, captured = set[int](), False

        def draw_copies(*sides: int) -> None:
            peel = (replace(layers[-1].peel, sides=(sides[0], sides[-1])),) if layers else ()
            for item in copies:
                into = replace(surfaces, inputs=(*surfaces.inputs, *peel))
                self._draw_copy(item, into, {"PEELS": bool(peel)}, counts=IN_FRONT in sides)

        for layer in layers:
            if layer is layers[-1]:
                draw_copies(ON, BEHIND)
            inputs: tuple[UniformBlock, ...] = (*surfaces.inputs, layer.peel)
            if self._behind and any(one.refracts for one in layer.faces):
                inputs += (self._behind.capture(layer, context, surfaces, again=captured),)
                captured = True
            for one in layer.faces:
                defines: Defines = {"PEELS": 1, "REFRACTS": one.refracts}
                defines["REPLACES"] = one.refracts and context.state.backdrop is None
                own = inputs
                if one.fades_as_solid and BEHIND in layer.peel.sides:  # the exact layers lack what it hides
                    own, defines = (*inputs, solids[one.item]), defines | one.solid_defines
                self._draw(one, replace(surfaces, inputs=own), defines, counts=id(one) not in counted)
                counted.add(id(one))
        draw_copies(IN_FRONT)

    def _draw(self, faces: Faces, context: DrawContext, defines: Defines, *, counts: bool) -> None:
        item, batch, side = faces
        # Glass takes the place of what it refracts. Blending does that only where the result is opaque.
        state = faces.culled(_BLENDED._replace(blend=None) if defines.get("REPLACES") else _BLENDED)
        if batch:
            # What the SSAO target does not show finds its own shadows.
            hidden = item.renderable.effects.projects or faces.is_glass
            defines = defines | ({"SSAO": 0} if hidden else {"FADED": batch.material.is_faded})
            defines |= _COARSE_SHADOWS if batch.material.is_clear else {}
            counts &= side == "front" and (faces.is_glass or not batch.material.opacity_varies)
        with self._drawer.counting(counts):
            self._drawer.color(item, batch, context, state, defines, opacity_range=faces.opacity_range)

    def _draw_copy(self, item: DrawItem, context: DrawContext, defines: Defines, *, counts: bool) -> None:
        """Only its nearest layer shows, and that is set back a little, so that it never tints the object itself."""
        defines = defines | {"TRANSLUCENT": 1, "TRANSMISSION": 0, "TRANSMISSION_MAP": 0, "THICKNESS_MAP": 0}
        for state in (_NEAREST_OF_COPY, _SET_BACK):
            for batch in item.batches:
                with self._drawer.counting(counts and state is _SET_BACK):
                    self._drawer.color(item, batch, context, state, defines, opacity_range=(INVISIBLE, 2))


def _translucent_batches(item: DrawItem) -> list[Batch]:
    return [
        one
        for one in (item.batches if item.is_body else ())
        if one.material.may_blend
        if one.material.opacity_varies or INVISIBLE < one.values.opacity < (2 if one.material.transmits else OPAQUE)
    ]


def _faces(step: SortedSide) -> list[Faces]:
    """Gives the draws of one side of an object, or of a prop. A copy is drawn in a way of its own."""
    item = step.item
    if not item.is_body:
        return [Faces(item)] if item.role.kind == "props" else []
    if step.side == "front":
        return [Faces(item, batch, "front") for batch in _translucent_batches(item)]
    return [Faces(item, batch, "back") for batch in _translucent_batches(item) if not batch.material.culls_back_faces]


def _is_flat(item: DrawItem) -> bool:
    """Tells whether it is one sheet, which cannot hide any part of itself."""
    box = item.mesh.box
    is_whole = item.renderable.item.is_rigid and item.inputs.pieces is None
    return is_whole and not item.renderable.effects.projects and box.extent.min() < 1e-6 * box.size
