"""The opaque pass draws solid surfaces and growth into a multisampled (MSAA) target."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from vfxrender.caching import may_reuse
from vfxrender.effects.assembly import Defines
from vfxrender.gpu.draw.back_faces import BackFaceTest
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import BACKS, DEPTH_TESTED, FRONTS
from vfxrender.gpu.draw.sorting import is_translucent
from vfxrender.gpu.evaluate.coverage import tiles_behind
from vfxrender.gpu.gl.mipmaps import RGBA8, SRGB8_ALPHA8
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import RenderTarget, depth_texture
from vfxrender.gpu.gl.texture_views import srgb_texture_and_codes
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.growth.drawer import GrowthDrawer
from vfxrender.gpu.growth.occlusion import Occluders
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import (
    Depth,
    FaceOrder,
    FloorShadow,
    Overbright,
    SceneColor,
    ShadowMaps,
    ShownBacks,
    Ssao,
)
from vfxrender.gpu.passes.still_items import StillItems
from vfxrender.gpu.records.draw_item import Batch, DrawItem
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.resources.materials import OPAQUE

# Grains and outlines are opaque and have no back, and are too thin for shadows to show on them.
_DERIVED: Defines = dict.fromkeys(
    ("TRANSLUCENT", "TRANSMISSION", "TRANSMISSION_MAP", "THICKNESS_MAP", "WIREFRAME", "BACK", "SSAO", "SHADOW_MAPS"), 0
)


def surface_defines(setup: PassSetup) -> Defines:
    """Gives the defines with which a pass shades surfaces into `SceneColor`."""
    ground, quality = setup.scene.ground, setup.quality
    own = {"OVERBRIGHT": Overbright in setup.read_later, "CLIPS": bool(ground and ground.color)}
    taps = {"SEARCH_TAPS": quality.pcss_search_taps, "FILTER_TAPS": quality.pcss_filter_taps}
    return setup.clip.light_defines | own | setup.defines | taps


def blends(setup: PassSetup) -> bool:
    """Tells whether anything of the scene may be blended into `SceneColor`."""
    adds_items = any(one.roles("copies") or one.roles("props") for one in setup.clip.renderables)
    return adds_items or any(material.may_blend for material in setup.clip.materials)


def _scene_target(setup: PassSetup, is_encoded: bool, has_depth_texture: bool, size: Size) -> RenderTarget:
    device, ctx, msaa = setup.device, setup.device.ctx, setup.quality.msaa_samples
    if is_encoded and blends(setup):
        color, sampled = srgb_texture_and_codes(ctx, size, msaa)
    else:
        color = sampled = ctx.texture(size, 4, samples=msaa, internal_format=RGBA8 if is_encoded else SRGB8_ALPHA8)
    overbright = [ctx.texture(size, 4, samples=msaa, dtype="f2")] if Overbright in setup.read_later else []
    depth = depth_texture(device, size, msaa) if has_depth_texture else ctx.depth_renderbuffer(size, samples=msaa)
    return RenderTarget(device, ctx.framebuffer([color, *overbright], depth), sampled)


class OpaquePass(Pass):
    """Clears the scene's target and draws what hides the things behind it.

    Materials tone-map as they shade, so that an unlit colour comes out exactly. Eight bits of sRGB then keep every
    written colour, and still blend in linear light.
    """

    reads = (ShadowMaps, FloorShadow, Ssao, ShownBacks, FaceOrder)
    writes = (SceneColor, Overbright)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return True

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        device, ctx, size, msaa = setup.device, setup.device.ctx, setup.size, setup.quality.msaa_samples
        is_encoded = device.profile.decodes_srgb_slowly and (msaa > 0 or not blends(setup))
        self.defines = {
            "MSAA_SAMPLES": msaa,
            "SCENE_ENCODED": is_encoded,
            "PREFETCHES": device.profile.waits_for_memory,
        }
        self._drawer, self._growth = setup.drawer, GrowthDrawer(setup.drawer, error=setup.quality.strip_error)
        self._surface_defines = surface_defines(setup)
        self._growth_defines = self._surface_defines | {"SEARCH_TAPS": 0, "FILTER_TAPS": 3} | self.defines
        probes = setup.quality.strip_probes
        culls = probes > 0 and may_reuse() and any(one.roles("growth") for one in setup.clip.renderables)
        is_read = culls or Depth in setup.read_later or any(material.transmits for material in setup.clip.materials)
        keeps = device.profile.copies_textures_quicker and not setup.scene.shadows
        new_target = partial(_scene_target, setup, is_encoded, is_read or keeps or bool(device.clearer))
        self._target = new_target(size)
        self._still = StillItems(self._target, new_target) if keeps else None
        self._overbright = (Overbright(self._target.textures[1]),) if Overbright in setup.read_later else ()
        depth_only = RenderTarget(device, ctx.framebuffer(depth_attachment=self._target.framebuffer.depth_attachment))
        self._occluders = Occluders(device, self._target, depth_only, probes, self.defines) if culls else None
        self._back_faces = BackFaceTest(setup.drawer, size)

    def damage(self, state: FrameState) -> Damage:
        return Damage(state.tiles, inside=state.contents)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state = context.state
        if not state.coverage.empty:
            self._target.clear(state.coverage)
            surfaces = context.through_camera(self._target.region(state.coverage), self._surface_defines)
            still: Sequence[DrawItem] = ()
            if self._still and may_reuse() and self._drawer.triangles is None and (still := self._still.among(state)):

                def draw_still(rect: Rect) -> None:
                    self._draw_items(still, replace(surfaces, region=self._target.region(rect)), context)

                self._still.draw(still, state, surfaces.raster, draw_still)
            self._draw_items(state.visible[len(still) :], surfaces, context)
            occlusion = self._occluders.captured(state.coverage) if self._occluders else None
            for growth in state.growth:
                self._growth.draw(growth, replace(surfaces, defines=self._growth_defines), occlusion)
        covered = tiles_behind(state, self.setup.size, 1) if self.setup.device.profile.pixels_are_slow else None
        return SceneColor(self._target, state.coverage, state.tiles, covered), *self._overbright

    def _draw_items(self, items: Sequence[DrawItem], surfaces: DrawContext, context: PassContext) -> None:
        backs = context[ShownBacks] if ShownBacks in context.inputs else ShownBacks({})
        order = context[FaceOrder] if FaceOrder in context.inputs else FaceOrder({})
        for item in items:
            if item.is_body:
                is_later = order.has_solid_parts and item in order.sorted_items
                batches = [one for one in item.batches if not (is_later and is_translucent(one))]
                self._draw(item, batches, surfaces, context.state, backs)
            elif item.role.is_derived:
                self._draw_derived(item, surfaces)

    def _draw_derived(self, item: DrawItem, context: DrawContext) -> None:
        defines = _DERIVED | {"UNLIT": 1, "CARD": 0} if item.role.kind == "outlines" else _DERIVED
        for batch in item.batches:
            with self._drawer.counting():
                self._drawer.color(item, batch, context, DEPTH_TESTED, defines)

    def _draw(
        self, item: DrawItem, batches: list[Batch], context: DrawContext, frame: FrameState, backs: ShownBacks
    ) -> None:
        # The SSAO target does not show an object that a clip-space effect moves, so that one finds its own shadows.
        own: Defines = {"SSAO": 0} if item.renderable.effects.projects else {}
        are_hidden, tested = self._back_faces.are_hidden(item, frame), self._back_faces.to_test(item, frame)

        def draw(batch: Batch, state: RenderState) -> None:
            # A surface that only has holes is written as any opaque one is, which is quicker.
            defines = own if batch.material.may_blend else own | {"TRANSLUCENT": 0}
            self._drawer.color(item, batch, context, state, defines, opacity_range=(OPAQUE, 9))

        deferred = [batch for batch in batches if any(batch is one for one in tested)]
        for batch in batches:
            material = batch.material
            if not material.transmits and (material.opacity_varies or batch.values.opacity >= OPAQUE):
                culls = are_hidden or material.culls_back_faces or any(batch is one for one in deferred)
                with self._drawer.counting():
                    draw(batch, FRONTS if culls else DEPTH_TESTED)
        for batch in deferred:
            shown = backs.runs.get((item, batch.faces))
            # Of patches and pieces, one stray texel would have them all shaded.
            if shown is None or (shown and (item.tessellation or item.inputs.pieces)):
                shown = self._back_faces.in_front(item, batch, frame, context.defines.get("CLIPS", 0))
            for run in shown:
                draw(run, BACKS)
