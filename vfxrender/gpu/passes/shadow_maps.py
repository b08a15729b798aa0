"""Draws shadow maps: one for a lone object, cascades for a wide field, or a cube round a lamp among things."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import Cache, may_reuse
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.draw.context import DrawContext, RasterUniforms
from vfxrender.gpu.draw.glass_shadows import GlassShadows, unshadowed_glass
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.targets import depth_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.growth.drawer import GrowthDrawer
from vfxrender.gpu.growth.grounds import GroundDepth, is_ground
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import ShadowMaps
from vfxrender.gpu.records.draw_item import DrawItem, GrowthItem
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.records.view import STAND_IN_CAMERA, Camera, View
from vfxrender.transforms import facing
from vfxrender.world.lights import Light

_SHARDS_REACH = 3  # how far the maps grow to follow shards, in halves of the view
_CASCADE_STEP = 4
_CUBE = np.r_[np.eye(3), -np.eye(3)]
_MOST_TEXELS = 8192
_LOWEST_SUN = 0.05  # the sine of its elevation; below this the shadows of blades may be of any length
_DEEPEST = 2000  # a map's reach in depth, as a multiple of its half width, or of a lamp's distance from the target


class ShadowMapPass(Pass):
    """Draws every light's maps into one atlas, which is kept for as long as nothing in it changes.

    The maps are fitted to the whole clip, so that their texels stay put while things move.
    """

    writes = (ShadowMaps,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        scene, clip = setup.scene, setup.clip
        has_receiver = scene.ground is not None or any(material.is_lit for material in clip.materials)
        return scene.shadows and bool(clip.renderables) and clip.has_direct_lights and has_receiver

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        clip, (width, height) = setup.clip, setup.size
        self._box, self._span, self._outline = clip.box, clip.span, clip.outline
        self._counts = [self._count(path) for path in clip.light_paths()]
        self._columns = math.ceil(math.sqrt(sum(self._counts)))
        texels = setup.quality.shadow_texels * max(height, width * 9 / 16) * (1.3 if 1 < max(self._counts) < 6 else 1)
        self._side = int(min(max(texels, 384), 4096, _MOST_TEXELS / self._columns)) // 2 * 2
        self._atlas = depth_target(setup.device, (self._columns * self._side,) * 2)
        thinning, error = setup.quality.growth_in_shadows, setup.quality.strip_error_in_shadows
        self._growths = [GrowthDrawer(setup.drawer, thinning, error) for _ in range(sum(self._counts))]
        grows = any(one.roles("growth") for one in clip.renderables)
        steps_every_map = setup.quality.mesh_error_in_shadows > 0
        self._grounds = (
            GroundDepth(setup.drawer, self._atlas, sum(self._counts), steps_every_map=steps_every_map)
            if grows
            else None
        )
        has_glass = any(material.transmits for material in clip.materials)
        self._glass = GlassShadows(setup.drawer, self._atlas.size) if has_glass else None
        self._drawn, self._swept = Cache[ShadowMaps](), Cache[Box](len(self._counts))
        self._stand_in = replace(STAND_IN_CAMERA, resolution=setup.size)  # which sets the width of a wireframe's lines
        self.defines = {
            "SHADOW_MAPS": sum(self._counts),
            "STIPPLED": any(material.is_faded for material in clip.materials),
            "GLASS_SHADOWS": has_glass,
            "LIGHT_MAPS": sum(count << 3 * index for index, count in enumerate(self._counts)),
        }

    def damage(self, state: FrameState) -> Damage:
        return Damage()  # shadows show only on the objects and on the floor

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state = context.state
        counted = zip(state.lighting.lights, self._counts, strict=True)
        views = [view for light, count in counted for view in self._views(light, count, state)]
        casters, growth = state.casters, tuple(one for one in state.growth if one.body.casts_shadow)
        # Where no caster reads the camera the stand-in is bound, so that the maps outlast the camera's moves.
        reads_camera = any(item.renderable.reads_camera for item in casters) or not may_reuse()
        camera = state.camera if reads_camera else self._stand_in
        # A floor that reflects shows what is outside the picture.
        culls = bool(growth) and self.setup.quality.strip_probes > 0 and not state.mirrored
        sides = state.view.frustum_planes[:4] if culls else None
        return (self._drawn.get(self._draw, views, casters, growth, camera, sides),)

    def _draw(
        self,
        views: list[View],
        casters: list[DrawItem],
        growth: tuple[GrowthItem, ...],
        camera: Camera,
        sides: Floats | None,
    ) -> ShadowMaps:
        """With the `sides` of the camera's frustum, growth is left out where its shadows cannot reach the picture."""
        side, tiles, matrices, contexts = self._side, [], [], []
        for index, view in enumerate(views):
            x, y = index % self._columns * side, index // self._columns * side
            tile, texel = Rect(x, y, x + side, y + side), 2 * view.half[0] / side
            region = self._atlas.region(tile, viewport=tile)
            context = DrawContext(
                region, view, camera, RasterUniforms(stipple=True, glass_apart=True), {"DEPTH_ONLY": 1}
            )
            contexts.append(context)
            tiles.append((*(np.array([x, y, 0]) + side / 2) / self._atlas.size[0], texel))
            matrices.append([*view.clip_from_world[:2], -view.view_from_world[2], view.clip_from_world[3]])
        if self._grounds:
            self._grounds.draw([item for item in casters if is_ground(item)], contexts)
        else:
            self._atlas.clear()
        others = [item for item in casters if not is_ground(item)]
        for context, drawer, (*_, texel) in zip(contexts, self._growths, tiles, strict=True):
            self.setup.drawer.depth_of_bodies(others, context, self.setup.quality.mesh_error_in_shadows)
            for one in growth:
                # Where a texel is about as wide as a blade is long, blades have no shadows to speak of.
                if context.view.perspective or texel < 0.08 * one.values.height:
                    drawer.draw(one, context, within=_caster_planes(sides, context.view, one.values.reach))
        depths = np.array([view.depth_terms for view in views])
        glass = self._glass.draw(casters, contexts) if self._glass else None
        maps = self._atlas, np.array(matrices), np.array(tiles), depths, self.setup.clip.shadow_reach
        pays = glass and not growth and self.setup.device.profile.pixels_are_slow and may_reuse()
        return ShadowMaps(*maps, glass, unshadowed_glass(casters, views, side) if pays else frozenset())

    def _count(self, path: tuple[Light, ...]) -> int:
        """Gives how many maps a light needs, from what it is like through the clip."""
        if path[0].type == "sun":
            return min(3, max(1, 1 + math.ceil(math.log(self._box.radius / (2.2 * self._span), _CASCADE_STEP))))
        nearest = min(float(np.linalg.norm(light.position - self._box.center)) for light in path)
        return 6 if path[0].type == "point" and nearest < 1.4 * self._box.radius else 1

    def _views(self, light: Light, count: int, state: FrameState) -> list[View]:
        if light.type == "sun":
            views = self._cascades(light, count, state)
        elif light.type == "spot":
            half = 1.05 * math.tan(light.half_cone)
            views = [View(light.position, facing(light.toward), (half, half), True)]
        elif count == 1:
            back = light.position - self._box.center
            half = math.tan(math.asin(min(0.85, 1.1 * self._box.radius / np.linalg.norm(back))))
            views = [View(light.position, facing(back), (half, half), True)]
        else:
            views = [View(light.position, facing(back), (1.15, 1.15), True) for back in _CUBE]
        return [self._with_depth_range(view, state) for view in views]

    def _cascades(self, light: Light, count: int, state: FrameState) -> list[View]:
        axes = facing(light.toward)
        whole = self._swept.get(self._box_along, axes)
        whole = whole.padded(0.05 * whole.size or 1)
        widest = whole.padded(_SHARDS_REACH * self._span if self.setup.clip.has_shards else np.inf)
        for box in (Box.around((axes @ item.cloud.points.T).T) for item in state.items if item.is_body):
            now = Box(*np.clip(box, *widest))
            # The map's edge texels stand for all that lies beyond, so a caster on them would throw an endless streak.
            low, high = now.padded(0.01 * whole.size)
            if (low < whole.low).any() or (high > whole.high).any():  # shards, or a move between the key times
                whole = Box(np.minimum(whole.low, now.low), np.maximum(whole.high, now.high)).padded(0.02 * whole.size)
        half = float(whole.extent[:2].max()) / 2
        views = []
        middle = axes @ (0.25 * state.view.eye + 0.75 * state.target if state.view.perspective else state.target)
        for step in range(count - 1):
            radius = 1.4 * self._span * _CASCADE_STEP**step
            # It moves by whole texels, and by many at once if that lets the ground in it be kept.
            is_kept = self._grounds and (step or self._grounds.steps_every_map)
            stride = 2 * radius / self._side * (self._side // 16 if is_kept else 1)
            views.append(
                View(np.r_[np.round(middle[:2] / stride) * stride + 0.0, 0] @ axes, axes, (radius, radius), False)
            )
        return [*views, View(whole.center @ axes, axes, (half, half), False)]

    def _box_along(self, axes: Floats) -> Box:
        return Box.around(self._outline @ axes.T)

    def _with_depth_range(self, view: View, state: FrameState) -> View:
        depths = view.local(np.r_[self._box.padded(0.2 * self._box.size).corners, state.caster_corners])[2]
        near, far = float(depths.min()), float(depths.max())
        # Beside a huge floor, a range that held everything would be too coarse for what the camera looks at.
        if view.perspective:
            to_target = max(float(np.linalg.norm(state.target - view.eye)), self._span)
            far = min(max(far, 1e-3 * self._box.size), _DEEPEST * to_target)
            near = min(max(near, min(1e-3 * far, 0.1 * to_target)), 0.999 * far)
        elif far - near > 2 * (most := _DEEPEST * view.half[0]):
            middle = float(view.local(state.target[None])[2, 0])
            near, far = middle - most, middle + most
        return replace(view, near=near, far=far)


def _caster_planes(sides: Floats | None, light: View, height: float) -> Floats | None:
    """Gives the planes within which a caster of that `height` can throw a shadow into the camera's frustum.

    They are the frustum's `sides`, moved toward the sun by the shadow's length on level ground, and outward by the
    height, since soft shadows spread. None means that there is no such bound.
    """
    toward = light.axes[2]
    if sides is None or light.perspective or toward[1] < _LOWEST_SUN:
        return None
    return np.c_[sides[:, :3], sides[:, 3] + height + np.maximum(-sides[:, :3] @ toward, 0) * height / toward[1]]
