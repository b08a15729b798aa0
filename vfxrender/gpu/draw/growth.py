"""Draw calls for what an effect grows on a surface: a point for each root, which the geometry stage makes a strip."""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

import moderngl

from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import DEPTH_TESTED, MeshDrawer
from vfxrender.gpu.draw.patches import LLVMPIPE_VERTICES
from vfxrender.gpu.draw.roots import Roots
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.records.draw_item import GrowthItem
from vfxrender.gpu.resources.growth import GrowthLayer

_STAGES = ("growth/growth.vert", "growth/growth.geom", "growth/growth.frag")
_OCCLUSION_PROBES = 6
_ROOTS_IN_A_SLICE = 1500


class GrowthDrawer:
    """Draws growth for one view of one pass."""

    def __init__(self, drawer: MeshDrawer, thinning: float = 1.0, error: float = 0.0) -> None:
        """It draws the share `thinning` of the roots, with enough segments to stay within `error` pixels of a curve."""
        self._drawer, self._device, self._thinning, self._error = drawer, drawer.device, thinning, error
        self._roots = WeakKeyDictionary[GrowthLayer, Roots]()

    def draw(self, growth: GrowthItem, context: DrawContext, drawn_depth: RenderTarget | None = None) -> None:
        """Density falls off from the camera, whatever the pass's view.

        With `drawn_depth`, which is the target's own depth buffer, the hidden beginnings of strips are left out.
        """
        if growth.values.density <= 0 or growth.values.height <= 0:
            return
        growth = growth._replace(values=replace(growth.values, thinning=self._thinning))
        (layer, body, values), frustum = growth, context.view
        if body.renderable.effects.projects:  # a clip-space effect can bring anything into view
            frustum = replace(frustum, half=(1e6 * frustum.half[0], 1e6 * frustum.half[1]))
        if layer not in self._roots:
            self._roots[layer] = Roots(self._device)
        roots, defines = self._roots[layer], context.defines | layer.strip_defines
        defines |= {"OCCLUSION_PROBES": _OCCLUSION_PROBES if drawn_depth else 0}
        own = {"segment_detail": self._segment_detail(context), "drawn_depth": drawn_depth}
        self._device.state.apply(context.region, DEPTH_TESTED)
        for count in roots.batches(growth, frustum.frustum_planes[:4], context.camera):
            program = body.renderable.shaders.growth(layer.role, _STAGES, defines)
            self._drawer.bind(program, context, DEPTH_TESTED, body.inputs, values, **own)
            # llvmpipe takes a slower path once the geometry stage of one draw emits more than 65,535 vertices.
            step = LLVMPIPE_VERTICES // layer.strip_vertices if self._device.is_cpu else max(count, 1)
            step = min(step, _ROOTS_IN_A_SLICE) if drawn_depth else step
            with self._drawer.counting(context.raster.through_camera):
                for start in range(0, count, step):
                    if drawn_depth:
                        self._device.ctx.finish()
                    roots.array(program).render(moderngl.POINTS, min(step, count - start), start)

    def _segment_detail(self, context: DrawContext) -> float:
        """Gives the square of the segments that a strip needs if its length equals its depth."""
        pixels = context.region.viewport.viewport[3] / (2 * context.view.half[1])
        return pixels / (8 * self._error) if self._error else 1e20
