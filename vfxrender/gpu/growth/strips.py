"""Draws very many strips on a GPU: compute shaders grow them, and list only the triangles that may show."""

from __future__ import annotations

import math
from itertools import pairwise

import moderngl

from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import DEPTH_TESTED, MeshDrawer
from vfxrender.gpu.gl.program import Program
from vfxrender.gpu.records.draw_item import GrowthItem

_VERTICES_AT_ONCE = 2_000_000
_GROW_GROUP, _CULL_GROUP = 64, 1024
_TIERS = (0, 1, 2, 3, 5)  # their ends, in fifths of a strip's triangles from its tip
_ATTRIBUTES = {"position": ("4f", 16), "color": ("2u", 8), "clip_distances": ("2f", 8), "overbright": ("4f", 16)}


class ComputedStrips:
    """Draws the tips of all strips first, and then each lower tier where those above it have left gaps."""

    def __init__(self, drawer: MeshDrawer) -> None:
        self._drawer, self._ctx = drawer, drawer.device.ctx
        self._buffers = [self._ctx.buffer(reserve=16, dynamic=True) for _ in range(4)]
        self._vertices, _, self._indices, self._draws = self._buffers
        self._arrays: dict[Program, moderngl.VertexArray] = {}

    def draw(self, growth: GrowthItem, roots: moderngl.Buffer, count: int, context: DrawContext) -> None:
        """Draws `count` roots, as many at a time as the buffers hold."""
        (field, body, values), defines = growth, context.defines
        columns, step = 2 + bool(defines.get("OVERBRIGHT")), min(_VERTICES_AT_ONCE // field.strip_vertices, count)
        defines = defines | {"VERTEX_COLUMNS": columns, "GROW_GROUP": _GROW_GROUP, "CULL_GROUP": _CULL_GROUP}
        grow, cull, raster = (
            body.renderable.shaders.growth(field.role, stages, defines)
            for stages in (("growth/growth.comp",), ("growth/cull.comp",), ("growth/strip.vert", "growth/growth.frag"))
        )
        widest = max(end - start for start, end in pairwise(_TIERS))
        group_indices = 3 * _CULL_GROUP * math.ceil(widest * (field.strip_vertices - 2) / 5)
        groups = math.ceil(step / _CULL_GROUP)
        sizes = 16 * columns * field.strip_vertices * step, 4 * step, 4 * group_indices * groups, 20 * groups
        for buffer, size in zip(self._buffers, sizes, strict=True):
            if buffer.size < size:
                buffer.orphan(size * 9 // 8)
        for binding, buffer in enumerate((roots, *self._buffers)):
            buffer.bind_to_storage_buffer(binding)
        self._drawer.bind(raster, context, DEPTH_TESTED)
        for start in range(0, count, step):
            strips = min(step, count - start)
            grow.bind(*context.blocks, body.inputs, values, first_root=start, strip_count=strips)
            self._run(grow, math.ceil(strips / _GROW_GROUP))
            for tier in pairwise(_TIERS):
                cull.bind(*context.blocks, tier=tier, strip_count=strips, group_indices=group_indices)
                self._run(cull, groups := math.ceil(strips / _CULL_GROUP))
                self._array(raster, columns).render_indirect(self._draws, moderngl.TRIANGLES, groups)

    def _run(self, program: Program, groups: int) -> None:
        program.native.run(groups)
        self._ctx.memory_barrier()

    def _array(self, program: Program, columns: int) -> moderngl.VertexArray:
        if program not in self._arrays:
            stored, used = list(_ATTRIBUTES.items())[: columns + 1], program.attributes
            layout = " ".join(kind if name in used else f"{size}x" for name, (kind, size) in stored)
            content = [(self._vertices, layout, *(name for name, _ in stored if name in used))]
            self._arrays[program] = self._ctx.vertex_array(program.native, content, index_buffer=self._indices)
        return self._arrays[program]
