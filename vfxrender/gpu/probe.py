"""Running an object's effects to find out where they put it. Deformation exists only as GLSL."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import moderngl
import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.geometry.outline import extremes, kept_points
from vfxrender.gpu.buffers import Buffers
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.shape import BODY, Role, Shape

END = 1000  # as a step to stop at: after all the effects, in world space


class Question(IntEnum):
    """See the section `examine` of `pipeline/use.glsl`."""

    MEASURE = 0
    CUTS = 1
    REACH = 2
    GROWTH = 3


@dataclass(frozen=True, eq=False)
class Cloud:
    """The vertices of a mesh after some of its effects."""

    points: Floats
    faces: Ints
    clips: Floats | None = None

    @cached_property
    def box(self) -> Box:
        return Box.around(self.points)

    @cached_property
    def kept(self) -> Floats:
        """Without what is cut away. It may be empty."""
        return self.points if self.clips is None else kept_points(self.points, self.clips, self.faces)

    @cached_property
    def outline(self) -> Floats:
        return self.kept[extremes(self.kept)].astype(float)


class Prober:
    def __init__(self, ctx: moderngl.Context, buffers: Buffers) -> None:
        self.ctx, self.buffers = ctx, buffers
        self._results = ctx.buffer(reserve=1 << 16, dynamic=True)
        self._target = ctx.simple_framebuffer((1, 1))  # a draw needs one even though it rasterises nothing

    def cloud(self, shape: Shape, mesh: Mesh, uniforms: Uniforms, stop: int = END, role: Role = BODY) -> Cloud:
        """Just before the step `stop`, in that effect's space."""
        rows = self._run(shape, mesh, uniforms, stop, Question.MEASURE, role, None)
        points, clips = rows[:, :3], rows[:, 3]
        if not np.isfinite(rows[:, :4]).all():
            sound = np.array(np.isfinite(rows[:, :4]).all(axis=1))
            if not sound.any():
                where = shape.item.effects[min(stop, len(shape.effects)) - 1].where
                raise InputError(
                    f"the effects leave no point at a finite place at {uniforms['clock.time']:.4g} s", where
                )
            # The rasteriser drops the faces of such points, so they are left out of the bounds too.
            points, clips = np.where(sound[:, None], points, points[sound][0]), np.where(sound, clips, -1)
        apart = self._in_shards(shape, stop, role)
        return Cloud(points, np.arange(len(rows)).reshape(-1, 3) if apart else mesh.faces, clips)

    def answers(self, shape: Shape, mesh: Mesh, uniforms: Uniforms, step: int, question: Question) -> Floats:
        """Four numbers for each point; for one point only, if the question is about the effect as a whole."""
        count = 1 if question in (Question.REACH, Question.GROWTH) else None
        return np.nan_to_num(self._run(shape, mesh, uniforms, step, question, BODY, count)[:, 4:])

    def _in_shards(self, shape: Shape, stop: int, role: Role) -> bool:
        return shape.shatters and stop > shape.first_shard and role.kind != "props"

    def _run(
        self, shape: Shape, mesh: Mesh, uniforms: Uniforms, stop: int, question: Question, role: Role, count: int | None
    ) -> Floats:
        shards = count is None and self._in_shards(shape, stop, role)
        program = shape.probe(role, shards=shards)
        count = count or (mesh.faces.size if shards else len(mesh.positions))
        if self._results.size < 32 * count:
            self._results.orphan(32 * count)
        program.set(uniforms | {"stop": stop, "question": question})
        self._target.use()
        array = self.buffers.array(mesh, program, indexed=shards)
        array.transform(self._results, moderngl.TRIANGLES if shards else moderngl.POINTS, count)
        return np.frombuffer(self._results.read(32 * count), "f4").reshape(count, 8)
