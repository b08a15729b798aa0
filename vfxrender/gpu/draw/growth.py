"""Draw calls for what an effect grows on a surface: choosing the cells in view, and sending each as a patch."""

from __future__ import annotations

import math
from dataclasses import replace

import moderngl
import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import InputError
from vfxrender.geometry.cells import FADE, Cells, density_falloff
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import DEPTH_TESTED, MeshDrawer
from vfxrender.gpu.draw.patches import LLVMPIPE_VERTICES, in_frustum, swept_boxes
from vfxrender.gpu.gl.program import Program
from vfxrender.gpu.records.draw_item import GrowthItem

_MOST_CELLS = 250_000
_MOST_ROOTS = 4096  # in a cell: what one patch of isolines can make
_LAYOUT = {"positions": 9, "normals": 9, "welds": 9, "first_uvs": 4, "last_uv_and_tag": 4}
_POSED_LAYOUT = _LAYOUT | {"rests": 9}


class GrowthDrawer:
    """Draws growth for one pass, through a vertex buffer that it fills again for each draw."""

    def __init__(self, drawer: MeshDrawer) -> None:
        self._drawer, self._device = drawer, drawer.device
        self._buffer = self._device.ctx.buffer(reserve=4 * sum(_LAYOUT.values()), dynamic=True)
        self._arrays: dict[Program, moderngl.VertexArray] = {}

    def draw(self, growth: GrowthItem, context: DrawContext, thinning: float = 1.0) -> None:
        """Draws the share `thinning` of the roots. Density falls off from the camera, whatever the pass's view."""
        if growth.values.density <= 0 or growth.values.height <= 0:
            return
        growth = growth._replace(values=replace(growth.values, thinning=thinning))
        (layer, body, values), frustum = growth, context.view
        if body.renderable.effects.projects:  # a clip-space effect can bring anything into view
            frustum = replace(frustum, half=(1e6 * frustum.half[0], 1e6 * frustum.half[1]))
        rows, most_roots = _patches(growth, frustum.frustum_planes, context.camera.position)
        if not len(rows):
            return
        program = body.renderable.shaders.raster(layer.role, "growth/growth.frag", context.defines | layer.defines)
        self._buffer.orphan(rows.nbytes)
        self._buffer.write(rows)
        self._drawer.bind(program, context, DEPTH_TESTED, body.inputs, values, frustum_planes=frustum.frustum_planes)
        self._device.ctx.patch_vertices = 1
        # llvmpipe takes a slower path once the geometry stage of one draw emits more than 65,535 vertices.
        budget = max(LLVMPIPE_VERTICES // layer.strip_vertices, _MOST_ROOTS + 65) if self._device.is_cpu else math.inf
        made, start = np.cumsum(np.r_[0, most_roots + np.maximum(8, most_roots / 64)]), 0
        while start < len(rows):
            end = max(int(np.searchsorted(made, made[start] + budget, side="right")) - 1, start + 1)
            self._array(program, _POSED_LAYOUT if body.deformation.pose else _LAYOUT).render(
                moderngl.PATCHES, end - start, start
            )
            start = end

    def _array(self, program: Program, columns: dict[str, int]) -> moderngl.VertexArray:
        if program not in self._arrays:
            layout = " ".join(f"{n}f" if name in program.attributes else f"{4 * n}x" for name, n in columns.items())
            names = [name for name in columns if name in program.attributes]
            self._arrays[program] = self._device.ctx.vertex_array(program.native, [(self._buffer, layout, *names)])
        return self._arrays[program]


def _patches(growth: GrowthItem, planes: Floats, eye: Floats) -> tuple[Floats, Floats]:
    """Gives the cells that may show as rows of `_LAYOUT`, nearest first, and the most roots that each can have."""
    layer, body, values = growth
    matrix, travel = body.world_from_object, body.deformation.travel
    posed = (pose := body.deformation.pose) and pose.of(layer.mesh, whole=True)
    is_hidden = pose.model.faces_of(layer.mesh, pose.hidden) if pose and pose.hidden.any() else None

    def surface(cells: Cells) -> Floats:
        """Gives the position, the normal and the weld at each corner."""
        return cells.posed(posed) if posed else cells.corners[:, :, :9]

    def nearest(cells: Cells) -> Floats:
        """Gives the least distance from the eye that each cell's roots can have; infinite where it is out of view."""
        if travel is None:
            return np.zeros(len(cells.tags))
        low, high = swept_boxes(surface(cells)[:, :, :3], matrix, travel)
        gaps = np.maximum(np.maximum(low - eye, eye - high), 0)
        return np.where(in_frustum(planes, low, high, values.reach), np.sqrt(np.einsum("ni,ni->n", gaps, gaps)), np.inf)

    def wanted(cells: Cells) -> Cells:
        return cells.only(nearest(cells) < values.far)

    cells, is_refined = layer.cells, layer.is_refined
    if is_hidden is not None:
        cells = cells.only(~is_hidden[cells.faces])
    if not is_refined:
        cells, is_refined = cells.refined(layer.scale, layer.density, wanted, _MOST_CELLS)
    away = nearest(cells)
    order = np.argsort(away, kind="stable")[: np.count_nonzero(away < values.far)]
    cells, away = cells.only(order), away[order]
    kept = density_falloff(np.clip((away - values.near) / max(values.far - values.near, 1e-20), 0, 1))
    roots = values.density * cells.areas(matrix[:3, :3]) * np.minimum(1, FADE * values.thinning * kept)
    if not is_refined or roots.sum() > limits.BLADES:
        message = f"more than {limits.BLADES:,} blades are in view, which is the limit; lower density, near or far"
        raise InputError(message, layer.use.where)
    most = np.minimum(np.ceil(roots * 1.001 * layer.most_stretch), _MOST_ROOTS)
    vectors = surface(cells).reshape(-1, 3, 3, 3).swapaxes(1, 2).reshape(-1, 27)
    tags = (cells.tags + np.uint32(layer.role.step * 0x3779B100 % 2**32)) >> 8
    rows = np.c_[vectors, cells.corners[:, :, 9:11].reshape(-1, 6), tags.astype("f4"), most.astype("f4")]
    rows = np.c_[rows, cells.positions.reshape(-1, 9)] if posed else rows
    return np.ascontiguousarray(rows, "f4"), most
