"""Draws the atlas of lib/glass_shadow.glsl: what glass takes from each light."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import moderngl

from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import MeshDrawer
from vfxrender.gpu.gl.pyramid import BlurPyramid
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.gpu.records.draw_item import DrawItem

# Each face takes its share of what the others leave, in any order.
_ABSORBING = RenderState(blend=(moderngl.ONE, moderngl.ONE_MINUS_SRC_COLOR), keeps_greatest_alpha=True)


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
