"""Keeps the depth of the surfaces that things grow on in a shadow atlas, while what grows on them moves."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.caching import Cache
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import MeshDrawer
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import RenderTarget, depth_target
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.view import Camera

_CAMERA_STEPS = 12  # from `near` to `far` of a tessellation by distance


def is_ground(item: DrawItem) -> bool:
    """Tells whether something grows on it, and its shape alone decides its depth."""
    is_solid = not any(batch.material.may_be_translucent for batch in item.batches)
    return is_solid and bool(item.renderable.roles("growth")) and not item.renderable.effects.moves_with_camera


class GroundDepth:
    """This is a second atlas, in which a map is drawn again only when its view or the grounds have changed."""

    def __init__(self, drawer: MeshDrawer, atlas: RenderTarget, maps: int) -> None:
        self._drawer, self._atlas, self._kept = drawer, atlas, depth_target(drawer.device, atlas.size)
        self._kept.clear()
        # moderngl copies depth only along with a colour, so both ends of the copy get one that nothing reads.
        ctx = drawer.device.ctx
        self._copy = [ctx.framebuffer(ctx.renderbuffer(atlas.size, 1), one.texture) for one in (atlas, self._kept)]
        self._maps = [Cache[None]() for _ in range(maps)]

    def draw(self, grounds: list[DrawItem], contexts: list[DrawContext]) -> None:
        """Replaces all of the atlas with the grounds, as each of `contexts` sees them."""
        shapes = [(item.deformation, item.tessellation) for item in grounds]
        for kept, context in zip(self._maps, contexts, strict=True):
            region = context.region._replace(framebuffer=self._kept.framebuffer)
            own = replace(context, region=region, camera=_coarse_camera(grounds, context))
            by_distance = any(item.renderable.item.tessellation.by_distance for item in grounds)
            eye = own.camera.position if by_distance else None
            kept.get(lambda *_, own=own: self._draw(grounds, own), shapes, own.view, eye)
        device = self._drawer.device
        device.state.apply(self._atlas.region(), RenderState())
        device.ctx.copy_framebuffer(*self._copy)

    def _draw(self, grounds: list[DrawItem], context: DrawContext) -> None:
        self._kept.clear(context.region.scissor)
        self._drawer.depth_of_bodies(grounds, context)


def _coarse_camera(grounds: list[DrawItem], context: DrawContext) -> Camera:
    """A map about as wide as the fine part of a ground cannot tell exactly where that is. It gets a camera that moves
    in steps, and so lasts from one step to the next."""
    camera, view = context.camera, context.view
    rules = [
        item.tessellation for item in grounds if item.tessellation and item.renderable.item.tessellation.by_distance
    ]
    if view.perspective or not rules or 3 * view.half[0] < max(rule.far for rule in rules):
        return camera
    step = min(rule.far - rule.near for rule in rules) / _CAMERA_STEPS
    return replace(camera, position=np.round(camera.position / step) * step + 0.0) if step > 0 else camera
