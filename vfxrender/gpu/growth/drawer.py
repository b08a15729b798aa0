"""Draws what an effect grows on a surface: a strip from each root, without the parts that are hidden."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import may_reuse
from vfxrender.frozen import frozen
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import DEPTH_TESTED, MeshDrawer
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.growth.occlusion import Occlusion
from vfxrender.gpu.growth.roots import Roots
from vfxrender.gpu.growth.strips import ComputedStrips
from vfxrender.gpu.records.draw_item import GrowthItem
from vfxrender.gpu.resources.growth import GrowthField

_STAGES = ("growth/growth.vert", "growth/growth.geom", "growth/growth.frag")
_FEWEST_COMPUTED = 250_000  # a GPU draws fewer roots than this in less time than it takes to set up their culling


@frozen
class _Segments(UniformBlock):
    segment_detail: float  # the square of the segments that a strip needs if its length equals its depth


class GrowthDrawer:
    """Draws growth for one view of one pass."""

    def __init__(self, drawer: MeshDrawer, thinning: float = 1.0, error: float = 0.0) -> None:
        """It draws the share `thinning` of the roots, with enough segments to stay within `error` pixels of a curve."""
        self._drawer, self._device, self._thinning, self._error = drawer, drawer.device, thinning, error
        self._roots = WeakKeyDictionary[GrowthField, Roots]()

    def draw(
        self, growth: GrowthItem, context: DrawContext, occlusion: Occlusion | None = None, within: Floats | None = None
    ) -> None:
        """Density falls off from the camera, whatever the view.

        With `occlusion`, hidden parts may be left out. So may the roots outside the four planes of `within`.
        """
        if growth.values.density <= 0 or growth.values.height <= 0:
            return
        growth = growth._replace(values=replace(growth.values, thinning=self._thinning))
        (field, body, _), view = growth, context.view
        pixels = context.region.viewport.viewport[3] / (2 * view.half[1])
        segments = _Segments(pixels / (8 * self._error) if self._error else 1e20)
        whole = replace(context, defines=context.defines | field.strip_defines, inputs=(*context.inputs, segments))
        culled = occlusion and replace(whole, defines=whole.defines | {"CULLS": 1}, inputs=(*whole.inputs, occlusion))
        if body.renderable.effects.projects or not may_reuse():  # a clip-space effect can bring anything into view
            view, within = replace(view, half=(1e6 * view.half[0], 1e6 * view.half[1])), None
        planes = view.frustum_planes[:4] if within is None else np.r_[view.frustum_planes[:4], within]
        if field not in self._roots:
            self._roots[field] = Roots(self._device)
        self._device.state.apply(context.region, DEPTH_TESTED)
        for count in self._roots[field].batches(growth, planes, context.camera):
            with self._drawer.counting(context.raster.through_camera):
                if culled and self._computes(count):
                    self._computed.draw(growth, self._roots[field].buffer, count, culled)
                elif culled and self._device.profile.geometry_stage_reads_depth:
                    self._draw_points(growth, count, culled, sliced=True)
                else:
                    self._draw_points(growth, count, whole, sliced=False)

    def _computes(self, count: int) -> bool:
        return self._device.profile.computes_strips and count >= _FEWEST_COMPUTED

    @cached_property
    def _computed(self) -> ComputedStrips:
        return ComputedStrips(self._drawer)

    def _draw_points(self, growth: GrowthItem, count: int, context: DrawContext, *, sliced: bool) -> None:
        """Draws through the geometry stage. If `sliced`, each slice waits until the nearer ones are finished."""
        field, body, values = growth
        defines = context.defines | self._drawer.target_defines(context)
        program = body.renderable.shaders.growth(field.role, _STAGES, defines)
        self._drawer.bind(program, context, DEPTH_TESTED, body.inputs, values)
        step = self._device.profile.most_emitted_vertices // field.strip_vertices
        roots = self._roots[field]
        for part in roots.slices if sliced else [range(count)]:
            for start in part[::step]:
                if sliced:
                    self._device.ctx.finish()
                roots.array(program).render(moderngl.POINTS, min(step, part.stop - start), start)
