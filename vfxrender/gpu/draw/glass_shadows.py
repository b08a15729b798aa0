"""Draws the atlas of lib/glass_shadow.glsl: what glass takes from each light."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import moderngl
import numpy as np

from vfxrender.arrays import Floats
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import MeshDrawer
from vfxrender.gpu.gl.pyramid import BlurPyramid
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.view import View

# Each face takes its share of what the others leave, in any order.
_ABSORBING = RenderState(blend=(moderngl.ONE, moderngl.ONE_MINUS_SRC_COLOR), keeps_greatest_alpha=True)
_FILTER_REACH = np.array([5, 5, 25])  # in texels: how far from a point of glass lib/pcss.glsl looks, across and along


class GlassShadows:
    """Draws the glass that each shadow map sees, at half that map's size, and blurs it into a pyramid."""

    def __init__(self, drawer: MeshDrawer, atlas_size: Size) -> None:
        size = atlas_size[0] // 2, atlas_size[1] // 2
        self._drawer, self._weigh = drawer, ScreenShader(drawer.device, "objects/glass_shadow.frag")
        self._taken, self._pyramid = color_target(drawer.device, size, 4, "f2"), BlurPyramid(drawer.device, size)

    def draw(self, casters: Sequence[DrawItem], maps: Sequence[DrawContext]) -> RenderTarget:
        """`maps` are the contexts in which the shadow maps were drawn."""
        self._taken.clear()
        glass = [(item, one) for item in casters if item.is_body for one in item.batches if one.material.transmits]
        for context in maps:
            tile = Rect(*(side // 2 for side in context.region.viewport))
            into, terms = replace(context, region=self._taken.region(tile, viewport=tile)), context.view.depth_terms
            for item, batch in glass:
                if item.is_seen_from(context.view):
                    stage, defines = "surface/glass_shadow.frag", batch.material.defines
                    self._drawer.draw(item, batch, stage, into, _ABSORBING, defines, light_depth=terms)
        self._weigh.draw(self._pyramid.target, None, source=self._taken)
        self._pyramid.build()
        return self._pyramid.target


def unshadowed_glass(casters: Sequence[DrawItem], maps: Sequence[View], side: int) -> frozenset[str]:
    """Names the objects of clear glass that no other caster is in front of, in any of these maps of `side` texels.

    Clear glass is not in the shadow maps itself, so these need not read them.
    """
    is_clear = np.array([all(batch.material.is_clear for batch in item.batches) for item in casters], bool)
    if not is_clear.any() or any(view.perspective for view in maps) or any(np.isinf(one.margin) for one in casters):
        return frozenset()
    is_lit = is_clear.copy()
    for view in maps:
        low, high = np.array([_bounds_in(view, item) for item in casters]).swapaxes(0, 1)
        reach = _FILTER_REACH * 2 * view.half[0] / side
        begins_before = (low[~is_clear] < high[:, None] + reach).all(axis=2)
        ends_after = (high[~is_clear] > low[:, None] - reach)[..., :2].all(axis=2)
        is_lit &= ~(begins_before & ends_after).any(axis=1)
    return frozenset(item.renderable.name for item, lit in zip(casters, is_lit, strict=True) if lit)


def _bounds_in(view: View, item: DrawItem) -> tuple[Floats, Floats]:
    local = view.local(item.cloud.points)
    return local.min(axis=1) - item.margin, local.max(axis=1) + item.margin
