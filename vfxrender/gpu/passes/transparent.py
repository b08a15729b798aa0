"""The transparent pass draws glass, translucent surfaces, copies and props over the rest, from back to front."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import combinations, starmap

from vfxrender.caching import may_reuse
from vfxrender.effects.assembly import Defines
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.faces import Faces
from vfxrender.gpu.draw.nearest import NearestSurfaces, overlap
from vfxrender.gpu.draw.peeling import BEHIND, IN_FRONT, ON, DepthPeeler, PeeledLayer, Solids, Sortable
from vfxrender.gpu.draw.sorting import SortedSide, back_to_front, is_flat, translucent_batches
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.state import OVER, RenderState
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.color_behind import ColorBehind
from vfxrender.gpu.passes.opaque import blends, surface_defines
from vfxrender.gpu.passes.resources import (
    BackdropColor,
    Depth,
    FaceOrder,
    FloorShadow,
    Reflection,
    SceneColor,
    ShadowMaps,
    Ssao,
)
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.resources.materials import INVISIBLE, OPAQUE
from vfxrender.scene.keys.pieces.declarations import Emit

_BLENDED = RenderState(depth_test=True, depth_write=False, blend=OVER)
_SET_BACK = _BLENDED._replace(polygon_offset=(1.0, 8.0))
# Faces of a copy that lie in one plane round to different depths. With this slack they all show, and not in speckles.
_NEAREST_OF_COPY = RenderState(depth_test=True, polygon_offset=(1.25, 40.0))
_COARSE_SHADOWS: Defines = {"SEARCH_TAPS": 0, "FILTER_TAPS": 2}  # on clear glass they only put out the highlight
_MOST_SHEETS = 16  # that are compared with one another
_NOT_NARROWED = Sortable({})


class TransparentPass(Pass):
    """Draws into the opaque pass's target, and so into its light above white too.

    Items are sorted by depth. Where that cannot be enough, depth peeling orders the nearest layers of every sample.
    """

    reads = (ShadowMaps, FloorShadow, Ssao, SceneColor, BackdropColor, Reflection, FaceOrder)
    writes = (SceneColor,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return blends(setup)

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self._drawer, self._defines = setup.drawer, surface_defines(setup)
        self._defines["QUICK_GLASS"] = setup.quality.glass_layers > 0
        self._defines["DISCARDS_EARLY"] = setup.device.profile.discard_saves_time
        self._glass_is_opaque = not (setup.scene.has_alpha or setup.scene.fog or self._defines["OVERBRIGHT"])
        self._peeler = DepthPeeler(setup.drawer, setup.size, setup.quality)
        self._nearest = NearestSurfaces(setup.drawer, setup.size, setup.quality.msaa_samples)
        has_glass = any(material.transmits for material in setup.clip.materials)
        self._behind = ColorBehind(setup) if has_glass else None
        self._depth_only: RenderTarget | None = None

    def damage(self, state: FrameState) -> Damage:
        return Damage(state.tiles, inside=state.contents)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state, scene = context.state, context[SceneColor]
        items = [item for item in state.visible if item.role.kind in ("copies", "props") or translucent_batches(item)]
        area = self._area_of(items, state)
        if self._behind:
            self._behind.note_changes(context)
        surfaces = context.through_camera(scene.scene_color.region(area), self._defines)
        order = context[FaceOrder] if FaceOrder in context.inputs else FaceOrder({})
        steps = [] if area.empty else back_to_front(items, state.view)
        bodies = [number for number, step in enumerate(steps) if step.item.is_body]
        layers: list[PeeledLayer] | Sortable | None = None
        solids: Solids = {}
        if bodies and not order.sorted_items and self._needs_peeling([item for item in items if item.is_body], state):
            among = [one for step in steps[bodies[0] : bodies[-1] + 1] for one in _faces(step)]
            is_single = self._have_one_layer(among, state)
            solids = {} if is_single else self._nearest.find(among, surfaces)
            layers = self._peeler.unpeeled(among, surfaces) if len(bodies) == len(steps) else None
            layers = layers or self._peeler.layers(among, solids, surfaces, is_single=is_single)
        found = layers if isinstance(layers, Sortable) else _NOT_NARROWED
        if isinstance(layers, list):
            self._draw_sorted(steps[: bodies[0]], surfaces)
            copies = [step.item for step in steps[bodies[0] :] if step.item.role.kind == "copies"]
            self._draw_peeled(layers, solids, copies, context, surfaces)
            self._draw_sorted([step for step in steps[bodies[-1] + 1 :] if step.item.role.kind != "copies"], surfaces)
        elif steps and order.sorted_items:
            self._draw_in_order(order, surfaces)
        else:
            self._draw_sorted(steps, surfaces, found)
        if bodies and Depth in self.setup.read_later:
            faces = [found.narrowed(one) for step in steps for one in _faces(step)]
            self._peeler.add_depth(faces, self._without_color(surfaces))
        return (scene,)

    def _area_of(self, items: list[DrawItem], state: FrameState) -> Rect:
        """Gives a rectangle round them, so that the layers' targets are cleared only there."""
        if not may_reuse() or len(items) in (0, len(state.visible)) or len(items) > _MOST_SHEETS:
            return state.coverage
        return Rect.around(self._rects(items, state)) & state.coverage

    def _rects(self, items: Iterable[DrawItem], state: FrameState) -> list[Rect]:
        return [state.view.rect_around(item.cloud.points, item.margin, self.setup.size) for item in items]

    def _are_apart(self, items: Collection[DrawItem], state: FrameState) -> bool:
        return len(items) <= _MOST_SHEETS and not any(starmap(overlap, combinations(self._rects(items, state), 2)))

    def _have_one_layer(self, faces: list[Faces], state: FrameState) -> bool:
        """Fading solids have, if they are apart and each is equally opaque all over."""
        is_even = all(one.fades_as_solid and one.least_opacity for one in faces)
        return is_even and may_reuse() and self._are_apart({one.item for one in faces}, state)

    def _needs_peeling(self, bodies: list[DrawItem], state: FrameState) -> bool:
        """Sorting is enough for the smoothed edges of cut-outs, for particles, and for flat things that are apart."""
        materials = [batch.material for item in bodies for batch in translucent_batches(item)]
        if all(material.is_cut_out for material in materials):
            return False
        if all(isinstance(item.renderable.item.repeat, Emit) for item in bodies) and not any(
            one.transmits for one in materials
        ):
            return False
        if not may_reuse():
            return True
        is_glass = any(one.transmits for one in materials)
        return is_glass or not (all(map(is_flat, bodies)) and self._are_apart(bodies, state))

    def _draw_in_order(self, order: FaceOrder, context: DrawContext) -> None:
        """Draws both sides at once. With the solid parts it writes depth, so that a stray face cannot cover them."""
        for item in order.sorted_items.values():
            for batch in translucent_batches(item):
                material = batch.material
                is_whole = order.has_solid_parts and material.opacity_varies
                state = _BLENDED._replace(depth_write=is_whole, cull="back" if material.culls_back_faces else None)
                opacities = INVISIBLE, 2 if is_whole else OPAQUE
                with self._drawer.counting(is_whole or not material.opacity_varies):
                    self._drawer.color(
                        item, batch, context, state, {"FADED": material.is_faded}, opacity_range=opacities
                    )

    def _draw_sorted(self, steps: list[SortedSide], context: DrawContext, found: Sortable = _NOT_NARROWED) -> None:
        for step in steps:
            if step.item.role.kind == "copies":
                self._draw_copy(step.item, context, {}, counts=True)
            for faces in _faces(step):
                self._draw(found.narrowed(faces), context, {}, counts=True)

    def _draw_peeled(
        self,
        layers: list[PeeledLayer],
        solids: Solids,
        copies: list[DrawItem],
        context: PassContext,
        surfaces: DrawContext,
    ) -> None:
        """Copies are not peeled, but each is drawn in two parts: behind the nearest layer, and in front of it."""
        counted, captured = set[object](), False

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
                defines: Defines = {"PEELS": layer.is_tested, "REFRACTS": one.refracts}
                defines["REPLACES"] = one.refracts and context.state.backdrop is None
                own = inputs
                if one.fades_as_solid and BEHIND in layer.peel.sides:  # the exact layers lack what it hides
                    own, defines = (*inputs, solids[one.item]), defines | one.solid_defines
                self._draw(one, replace(surfaces, inputs=own), defines, counts=one.key not in counted)
                counted.add(one.key)
        draw_copies(IN_FRONT)

    def _draw(self, faces: Faces, context: DrawContext, defines: Defines, *, counts: bool) -> None:
        is_counting = counts and self._drawer.triangles is not None
        (item, batch), side = (faces._replace(subset=None) if is_counting else faces).drawn, faces.side
        if batch and not batch.faces:
            return
        # Glass takes the place of what it refracts. Blending does that only where the result is opaque.
        if defines.get("REFRACTS") and self._glass_is_opaque and faces.is_solid:
            defines = defines | {"TRANSLUCENT": 0}  # and so it is written as quickly as any opaque surface
        blends = not defines.get("REPLACES") and defines.get("TRANSLUCENT", 1)
        state = faces.culled(_BLENDED if blends else _BLENDED._replace(blend=None))
        if batch:
            # What the SSAO target does not show finds its own shadows.
            hidden = item.renderable.effects.projects or faces.is_glass
            defines = defines | ({"SSAO": 0} if hidden else {"FADED": batch.material.is_faded})
            defines |= _shadows_on_glass(item, context) if batch.material.is_clear else {}
            counts &= side == "front" and (faces.is_glass or not batch.material.opacity_varies)
        with self._drawer.counting(counts):
            self._drawer.color(item, batch, context, state, defines, opacity_range=faces.opacity_range)

    def _draw_copy(self, item: DrawItem, context: DrawContext, defines: Defines, *, counts: bool) -> None:
        """Only its nearest layer shows, and that is set back a little, so that it never tints the object itself."""
        defines = defines | {"TRANSLUCENT": 1, "TRANSMISSION": 0, "TRANSMISSION_MAP": 0, "THICKNESS_MAP": 0}
        opacities, depth_only = (INVISIBLE, 2), self._without_color(context)
        for batch in item.batches:
            merged = context.defines | batch.material.defines | defines
            self._drawer.draw(
                item, batch, "surface/peel.frag", depth_only, _NEAREST_OF_COPY, merged, opacity_range=opacities
            )
        for batch in item.batches:
            with self._drawer.counting(counts):
                self._drawer.color(item, batch, context, _SET_BACK, defines, opacity_range=opacities)

    def _without_color(self, context: DrawContext) -> DrawContext:
        """Gives a context that draws only into the depth buffer of the scene's target."""
        if self._depth_only is None:  # not a colour mask: Mesa 22 writes a depth-only shader's colour through that
            device, buffer = self.setup.device, context.region.framebuffer.depth_attachment
            self._depth_only = RenderTarget(device, device.ctx.framebuffer(depth_attachment=buffer))
        return replace(context, region=self._depth_only.region(context.region.scissor))


def _shadows_on_glass(item: DrawItem, context: DrawContext) -> Defines:
    maps = (one for one in context.inputs if isinstance(one, ShadowMaps))
    return {"SHADOW_MAPS": 0} if any(item.renderable.name in one.unshadowed for one in maps) else _COARSE_SHADOWS


def _faces(step: SortedSide) -> list[Faces]:
    """Gives the draws of one side of an object, or of a prop. A copy is drawn in a way of its own."""
    item = step.item
    if not item.is_body:
        return [Faces(item)] if item.role.kind == "props" else []
    if step.side == "front":
        return [Faces(item, batch, "front") for batch in translucent_batches(item)]
    return [Faces(item, batch, "back") for batch in translucent_batches(item) if not batch.material.culls_back_faces]
