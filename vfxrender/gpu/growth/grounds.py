"""Keeps the depth of the surfaces that things grow on in a shadow atlas, while what grows on them moves."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import moderngl
import numpy as np

from vfxrender.caching import Cache
from vfxrender.gpu.draw.context import DrawContext, RasterUniforms
from vfxrender.gpu.draw.meshes import MeshDrawer
from vfxrender.gpu.gl.copying import copy_pixels
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import RenderTarget, depth_target
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.view import STAND_IN_CAMERA, Camera, View

_CAMERA_STEPS = 12  # from `near` to `far` of a tessellation by distance
_STEPS_TO_A_RADIUS = 4  # of a narrow map


def is_ground(item: DrawItem) -> bool:
    """Tells whether something grows on it, and its shape alone decides its depth."""
    is_solid = not any(batch.material.may_be_translucent for batch in item.batches)
    return is_solid and bool(item.renderable.roles("growth")) and not item.renderable.effects.moves_with_camera


class GroundDepth:
    """This is a second atlas, in which a map is drawn again only when its view or the grounds have changed."""

    def __init__(self, drawer: MeshDrawer, atlas: RenderTarget, maps: int, *, steps_every_map: bool) -> None:
        """`steps_every_map` says whether even the narrowest map follows the camera in steps."""
        self.steps_every_map = steps_every_map
        self._drawer, self._atlas, self._kept = drawer, atlas, depth_target(drawer.device, atlas.size)
        self._kept.clear()
        self._maps = [Cache[None]() for _ in range(maps)]

    def draw(self, grounds: list[DrawItem], contexts: list[DrawContext]) -> None:
        """Replaces every map of the atlas with the grounds, as each of `contexts` sees them."""
        # What only colours a ground, or pushes its grass, is left out, so that the maps outlast it.
        shapes = [replace(item, inputs=item.deformation.completed(item.deformation.inputs)) for item in grounds]
        for kept, context in zip(self._maps, contexts, strict=True):
            camera = _camera_for(grounds, context, steps_every_map=self.steps_every_map)
            kept.get(self._draw, shapes, context.region.scissor, context.view, camera, context.raster)
        device = self._drawer.device
        if device.profile.copies_textures:
            for tile in (context.region.scissor for context in contexts):
                copy_pixels(self._kept, tile, self._atlas, (tile.x0, tile.y0))
        else:
            device.state.apply(self._atlas.region(), RenderState())
            device.ctx.copy_framebuffer(*self._with_colors)

    @cached_property
    def _with_colors(self) -> list[moderngl.Framebuffer]:
        """moderngl copies depth only along with a colour, so both ends of the copy get one that nothing reads."""
        ctx = self._drawer.device.ctx
        return [ctx.framebuffer(ctx.renderbuffer(one.size, 1), one.texture) for one in (self._atlas, self._kept)]

    def _draw(self, grounds: list[DrawItem], tile: Rect, view: View, camera: Camera, raster: RasterUniforms) -> None:
        self._kept.clear(tile)
        self._drawer.depth_of_bodies(grounds, DrawContext(self._kept.region(tile, viewport=tile), view, camera, raster))


def _camera_for(grounds: list[DrawItem], context: DrawContext, *, steps_every_map: bool) -> Camera:
    """Gives as little of the camera as the grounds' depth needs: its position, for tessellation by distance.

    A map about as wide as the fine part of a ground cannot tell exactly where that is. It gets a position that moves
    in steps, and so lasts from one step to the next. With `steps_every_map`, narrower maps do so too, in smaller steps.
    """
    eye, view = context.camera.position, context.view
    rules = [
        item.tessellation for item in grounds if item.tessellation and item.renderable.item.tessellation.by_distance
    ]
    if not rules:
        return STAND_IN_CAMERA
    step = min(rule.far - rule.near for rule in rules) / _CAMERA_STEPS
    if 3 * view.half[0] < max(rule.far for rule in rules):
        step = min(step, view.half[0] / _STEPS_TO_A_RADIUS) if steps_every_map else 0
    if step > 0 and not view.perspective:
        eye = np.round(eye / step) * step + 0.0
    return replace(STAND_IN_CAMERA, position=eye)
