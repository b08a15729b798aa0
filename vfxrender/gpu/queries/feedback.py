"""Runs an object's effects on its vertices by transform feedback, and reads back where they end up."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, NamedTuple

import moderngl
import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import Mesh
from vfxrender.gpu.gl.buffers import Buffers
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.records.effects import EffectInputs
from vfxrender.gpu.records.pieces import CLOUD_POINTS
from vfxrender.gpu.records.view import STAND_IN_CAMERA, Camera
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.variants import BODY, Role
from vfxrender.values.instant import Instant
from vfxrender.world.shapes import NO_FACES, PointCloud

END = 1000  # as a step to stop at: after all the effects, in world space


class Question(IntEnum):
    """This is what can be asked of one effect. The section `query` of pipeline/hooks.glsl answers."""

    MEASURE = 0
    CUTS = 1
    REACH = 2
    GROWTH = 3
    CLIP_POSITION = 4  # of each vertex after all the effects, those in clip space too; asked at `END`


class Subject(NamedTuple):
    """A subject is a mesh to run through an object's effects, and what they read."""

    renderable: Renderable
    mesh: Mesh
    inputs: EffectInputs
    role: Role = BODY
    camera: Camera = STAND_IN_CAMERA
    instances: Ints | None = None  # of an object with pieces: the copies to run; by default `_some_instances`


class NoFinitePointError(InputError):
    """The effects left every vertex at infinity or NaN."""


@contextmanager
def naming_the_time(instant: Instant) -> Iterator[None]:
    """Adds the time to an error of transform feedback, which does not know it."""
    try:
        yield
    except NoFinitePointError as error:
        message, where = error.problems[0]
        raise InputError(f"{message} at {instant.clock:.4g} s", where) from None


class TransformFeedback:
    """Runs the vertex stages with no rasteriser, and waits for the results."""

    def __init__(self, device: Device, buffers: Buffers) -> None:
        self._gl, self._buffers = device.state, buffers
        self._results = device.ctx.buffer(reserve=1 << 16, dynamic=True)
        self._target = color_target(device, (1, 1))  # a draw needs one even though it rasterises nothing

    def cloud(self, subject: Subject, stop: int = END) -> PointCloud:
        """Gives the vertices just before the effect number `stop`, in that effect's space."""
        rows = self.rows(subject, stop, Question.MEASURE)
        points, clips = rows[:, :3], rows[:, 3]
        if not np.isfinite(rows[:, :4]).all():
            sound = np.array(np.isfinite(rows[:, :4]).all(axis=1))
            if not sound.any():
                uses = subject.renderable.item.effects
                where = uses[min(stop, len(uses)) - 1].where
                raise NoFinitePointError("the effects leave no point at a finite place", where)
            # The rasteriser drops the faces of such points, so they are left out of the bounds too.
            points, clips = np.where(sound[:, None], points, points[sound][0]), np.where(sound, clips, -1)
        if _is_shattered(subject, stop):
            return PointCloud(points, np.arange(len(rows)).reshape(-1, 3), clips)
        outputs = rows if rows.shape[1] > 8 else None
        return PointCloud(points, NO_FACES if subject.inputs.pieces else subject.mesh.faces, clips, outputs)

    def answers(self, subject: Subject, step: int, question: Question) -> Floats:
        """Gives four numbers for each vertex, or for only one if the question is about the effect as a whole."""
        count = 1 if question in (Question.REACH, Question.GROWTH) else None
        return np.nan_to_num(self.rows(subject, step, question, count)[:, 4:8])

    def rows(self, subject: Subject, stop: int, question: Question, count: int | None = None) -> Floats:
        """Gives the position, the clip and the answer for the first `count` vertices, or all, of each instance.

        For a mesh that is inspected, the normal, the orientation and the `data` follow.
        """
        mesh, triangles = subject.mesh, count is None and _is_shattered(subject, stop)
        program = subject.renderable.shaders.feedback(
            subject.role, triangles=triangles, projects=question == Question.CLIP_POSITION
        )
        count = count or (mesh.faces.size if triangles else len(mesh.positions))
        instances = _some_instances(subject) if subject.instances is None else subject.instances
        if self._results.size < (size := 16 * program.recorded * count * len(instances)):
            self._results.orphan(size)
        if subject.inputs.pieces:
            self._buffers.set_instances(instances)
        self._gl.apply(self._target.region(), RenderState())
        view: dict[str, Any] = {
            "clip_from_world": subject.camera.clip_from_world,
            "through_camera": True,
            "jitter": (0, 0),
        }
        program.bind(subject.inputs, subject.camera, stop=stop, question=question, **view)
        array = self._buffers.array(mesh, program, indexed=triangles)
        mode = moderngl.TRIANGLES if triangles else moderngl.POINTS
        array.transform(self._results, mode, count, instances=len(instances))
        return np.frombuffer(self._results.read(size), "f4").reshape(-1, 4 * program.recorded)


def _some_instances(subject: Subject) -> Ints:
    """Gives the copies of the mesh, or for a prop the pieces, that stand for all."""
    pieces, vertices = subject.inputs.pieces, len(subject.mesh.positions)
    if pieces is None:
        return np.zeros(1, int)
    if subject.role.kind == "props":
        return pieces.table.representatives(CLOUD_POINTS // vertices)
    return pieces.some_copies(vertices)


def _is_shattered(subject: Subject, stop: int) -> bool:
    effects = subject.renderable.effects
    return effects.shatters and stop > effects.first_triangle_hook and subject.role.kind in ("body", "copies")
