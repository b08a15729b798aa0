"""Draw calls for what an effect grows on an object's surface."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import moderngl
import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.effects.assembly import Defines
from vfxrender.errors import InputError
from vfxrender.geometry.cells import Cells
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.drawing import Drawer
from vfxrender.gpu.form import Form
from vfxrender.gpu.patches import LLVMPIPE_VERTICES, swept_boxes, within
from vfxrender.gpu.placing import Placer
from vfxrender.gpu.probe import Question
from vfxrender.gpu.program import Program, Uniforms
from vfxrender.gpu.shape import Role
from vfxrender.gpu.stock import Stock
from vfxrender.gpu.values import whole
from vfxrender.gpu.view import View
from vfxrender.scene.frame import span

_PREPARED_CELLS = 12_000
_MOST_CELLS = 250_000
_MOST_ROOTS = 4096  # in a cell: what one patch of isolines can make
_MOST_STRETCH = 2  # deformers may stretch a cell to this many times its roots
_FADE = 1.25  # as in pipeline/cell.glsl
_LAYOUT = {"positions": 9, "normals": 9, "welds": 9, "first_uvs": 4, "last_uv_and_tag": 4}


class Plan(NamedTuple):
    density: float
    height: float
    near: float
    far: float

    @property
    def reach(self) -> float:
        """How far from its root any part of a strip may be."""
        return 1.75 * self.height if self.density > 0 else 0.0


def plan_of(stock: Stock, body: Form, role: Role, ambient: Uniforms) -> Plan:
    uniforms = ambient | body.uniforms
    found = stock.prober.answers(body.shape, body.deformed.probed, uniforms, role.step, Question.GROWTH)[0]
    density, height, near, far = np.maximum(found, 0).tolist()
    return Plan(density, height, min(near, far), far)


class Layer:
    """One effect's growth on one object. Its cells are the same through the clip, so no root ever moves."""

    def __init__(self, name: str, role: Role, placer: Placer, drawer: Drawer, camera: Uniforms) -> None:
        self.role, self.drawer, self.stock = role, drawer, placer.stock
        shape = self.stock.shapes[name]
        self.use = shape.item.effects[role.step]
        rule = self.use.effect.header.growth
        assert rule is not None
        segments = min(max(whole(span(self.use.values[rule.segments], placer.timeline).max()), 1), limits.SEGMENTS)
        self.vertices = 2 * segments + 1
        self.defines = {"STRIP_VERTICES": self.vertices, "MOST_STRETCH": _MOST_STRETCH if shape.moves else 1}
        self.defines["UNLIT"] = bool(shape.item.material.unlit)

        self.scale, self.density = np.zeros(3), 0.0
        for time in np.linspace(0, placer.timeline.duration, 7)[[0, 1, 2, 3, 5, 6]]:
            body = placer.body(name, placer.frame(float(time)))
            scale = np.linalg.norm(body.uniforms["object.world_from_object"][:3, :3], axis=0)
            density = plan_of(self.stock, body, role, placer.ambient(body.frame) | camera).density
            if density * scale.max() ** 2 > self.density * self.scale.max() ** 2:
                self.scale, self.density = scale, density
        cells = Cells.of(shape.surface.probed if shape.item.tessellation.smooth else shape.surface.mesh)
        most = _PREPARED_CELLS + 2 * len(cells.tags)
        self.cells, self.finished = cells.refined(self.scale, self.density, lambda cells: cells, most)
        self._buffer = self.stock.device.ctx.buffer(reserve=4 * sum(_LAYOUT.values()), dynamic=True)
        self._arrays: dict[Program, moderngl.VertexArray] = {}

    def draw(self, body: Form, plan: Plan, view: View, thinning: float, defines: Defines, uniforms: Uniforms) -> None:
        """`uniforms` has the camera, from which density falls off, and `view` is this pass's."""
        if plan.density <= 0 or plan.height <= 0:
            return
        uniforms = uniforms | body.uniforms | {f"growth.{name}": value for name, value in plan._asdict().items()}
        if body.shape.projects:
            view = replace(view, half=(1e6 * view.half[0], 1e6 * view.half[1]))
            uniforms["cull_planes"] = view.planes
        rows, most = self._patches(body, plan, view, uniforms["camera.position"], thinning)
        if not len(rows):
            return
        ctx, program = self.stock.device.ctx, body.shape.program(self.role, "growth.frag", defines | self.defines)
        self._buffer.orphan(rows.nbytes)
        self._buffer.write(rows)
        self.drawer.prepare(program, uniforms | {"growth.thinning": thinning})
        ctx.enable_only(moderngl.DEPTH_TEST)
        ctx.patch_vertices = 1
        # llvmpipe takes a slower path once the geometry stage of one draw emits more than 65,535 vertices.
        budget = max(LLVMPIPE_VERTICES // self.vertices, _MOST_ROOTS + 65) if self.stock.device.is_cpu else math.inf
        made, start = np.cumsum(np.r_[0, most + np.maximum(8, most / 64)]), 0
        while start < len(rows):
            end = max(int(np.searchsorted(made, made[start] + budget, side="right")) - 1, start + 1)
            self._array(program).render(moderngl.PATCHES, end - start, start)
            start = end

    def _array(self, program: Program) -> moderngl.VertexArray:
        if program not in self._arrays:
            layout = " ".join(f"{n}f" if name in program.attributes else f"{4 * n}x" for name, n in _LAYOUT.items())
            names = [name for name in _LAYOUT if name in program.attributes]
            self._arrays[program] = self.stock.device.ctx.vertex_array(program.native, [(self._buffer, layout, *names)])
        return self._arrays[program]

    def _patches(self, body: Form, plan: Plan, view: View, eye: Floats, thinning: float) -> tuple[Floats, Floats]:
        """The cells that may show, nearest first, and the most roots that each can have."""
        matrix = body.uniforms["object.world_from_object"]
        nearest = _nearest(matrix, body.deformed.travel, eye, view, plan.reach)

        def wanted(cells: Cells) -> Cells:
            return cells.only(nearest(cells) < plan.far)

        cells, finished = self.cells, self.finished
        if not finished:
            cells, finished = cells.refined(self.scale, self.density, wanted, _MOST_CELLS)
        away = nearest(cells)
        order = np.argsort(away, kind="stable")[: np.count_nonzero(away < plan.far)]
        cells, away = cells.only(order), away[order]
        x = np.clip((away - plan.near) / max(plan.far - plan.near, 1e-20), 0, 1)
        roots = (
            plan.density * cells.areas(matrix[:3, :3]) * np.minimum(1, _FADE * thinning * (1 - x) ** 2 / (1 + 5 * x))
        )
        if not finished or roots.sum() > limits.BLADES:
            message = f"more than {limits.BLADES:,} blades are in view, which is the limit; lower density, near or far"
            raise InputError(message, self.use.where)
        most = np.minimum(np.ceil(roots * 1.001 * self.defines["MOST_STRETCH"]), _MOST_ROOTS)
        vectors = cells.corners[:, :, :9].reshape(-1, 3, 3, 3).swapaxes(1, 2).reshape(-1, 27)
        tags = (cells.tags + np.uint32(self.role.step * 0x3779B100 % 2**32)) >> 8
        rows = np.c_[vectors, cells.corners[:, :, 9:].reshape(-1, 6), tags.astype("f4"), most.astype("f4")]
        return np.ascontiguousarray(rows, "f4"), most


def _nearest(matrix: Floats, travel: Box | None, eye: Floats, view: View, reach: float) -> Callable[[Cells], Floats]:
    """For each cell, the least distance from `eye` that its roots can have; infinite where it is out of view."""

    def nearest(cells: Cells) -> Floats:
        if travel is None:
            return np.zeros(len(cells.tags))
        low, high = swept_boxes(cells.positions, matrix, travel)
        gaps = np.maximum(np.maximum(low - eye, eye - high), 0)
        return np.where(within(view.planes, low, high, reach), np.sqrt(np.einsum("ni,ni->n", gaps, gaps)), np.inf)

    return nearest
