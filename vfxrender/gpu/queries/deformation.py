"""Runs an object's effects in order, to find each one's bounds, measures and creases, and the shape they leave."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import Cache
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.geometry.refine import cut
from vfxrender.gpu.queries.feedback import Question, Subject, TransformFeedback
from vfxrender.gpu.queries.uniforms import JACOBIAN_STEP
from vfxrender.gpu.records.draw_item import Deformation
from vfxrender.gpu.records.effects import Bounds, EffectInputs, EffectMeasures
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.tessellation import TessellationPlan
from vfxrender.world.pose import Pose
from vfxrender.world.shapes import PointCloud
from vfxrender.world.shards import ShardPose

_MOST_CUTS = 64
_CUT_FACES = 400_000
_NO_TRAVEL = Box(np.zeros(3), np.zeros(3))


class Deformer:
    """Works out one object's `Deformation`. An object whose inputs have not changed is not run again."""

    def __init__(self, renderable: Renderable, feedback: TransformFeedback, kept: int) -> None:
        """`kept` is for how many instants at once the object is needed."""
        self._renderable, self._feedback = renderable, feedback
        self._results = Cache[Deformation](kept)
        self._cuts = [Cache[Mesh]() for _ in renderable.effects]

    def deformation(self, inputs: EffectInputs, pose: Pose | ShardPose | None = None) -> Deformation:
        """`inputs` has no measures yet. The effects run on the `pose`."""
        return self._results.get(self._run, inputs, pose)

    def _run(self, inputs: EffectInputs, pose: Pose | ShardPose | None) -> Deformation:
        effects, plan, matrix = self._renderable.effects, self._renderable.plan, inputs.object.world_from_object
        subject, reach = self._measured(inputs, pose.of(plan.feedback_mesh) if pose else plan.feedback_mesh)
        mesh = subject.mesh
        still = PointCloud.of(mesh, matrix)
        cloud = self._feedback.cloud(subject) if effects.moves else still
        slack = _slack(plan, cloud, inputs)
        margin = math.inf if effects.moves_with_camera or (effects.shatters and slack) else reach + slack
        travel = self._travel(still, cloud, reach)
        drawn = mesh if self._may_cut(0) else pose.of(plan.mesh) if pose else plan.mesh
        of_parts = pose if isinstance(pose, Pose) else None
        return Deformation(inputs, subject.inputs.measures, drawn, mesh, cloud, margin, travel, of_parts)

    def _measured(self, inputs: EffectInputs, mesh: Mesh) -> tuple[Subject, float]:
        """Gives the mesh with its creases and the inputs with their measures, and the sum of the `reach` hooks."""
        renderable, feedback, matrix = self._renderable, self._feedback, inputs.object.world_from_object
        reach, moved_yet = 0.0, False
        measures = [EffectMeasures(number, Bounds.of(mesh.box)) for number in range(len(renderable.effects))]

        def so_far() -> Subject:
            return Subject(renderable, mesh, replace(inputs, measures=tuple(measures)))

        for number, effect in enumerate(renderable.effects):
            if effect.header.space == "clip":
                continue
            in_world = effect.header.space == "world"
            if effect.traits.reads_bounds and (moved_yet or in_world):
                before = feedback.cloud(so_far(), number) if moved_yet else PointCloud.of(mesh, matrix)
                box = Box.around(before.kept) if len(before.kept) else before.box
                measures[number] = EffectMeasures(number, Bounds.of(box))
            if effect.has("measure"):
                values = feedback.answers(so_far(), number, Question.MEASURE)[:, 0]
                measures[number] = replace(measures[number], measured=(float(values.min()), float(values.max())))
            if effect.has("cut") and self._may_cut(number):
                answers = feedback.answers(so_far(), number, Question.CUTS)
                if 1 <= answers[0, 3] <= _MOST_CUTS:
                    size = inputs.object.size if in_world else inputs.object.rest.size
                    mesh = self._cuts[number].get(_creased, mesh, answers, size)
            if effect.moves and not renderable.plan.faithful:
                found = feedback.answers(so_far(), number, Question.REACH)[0, 0] if effect.has("reach") else math.inf
                reach += abs(float(found)) * (1 if in_world else float(np.linalg.norm(matrix[:3, :3], 2)) or 1e-30)
            moved_yet |= effect.moves
        return so_far(), reach

    def _travel(self, still: PointCloud, cloud: PointCloud, reach: float) -> Box | None:
        """Bounds how far points move. Only patches and growth are culled by this."""
        renderable, effects, zero = self._renderable, self._renderable.effects, np.zeros(3)
        if not effects.moves:
            return _NO_TRAVEL
        is_needed = renderable.plan.stage != "mesh" or renderable.roles("growth")
        if not is_needed or effects.moves_with_camera or math.isinf(reach):
            return None
        if reach and not effects.shatters:
            return Box(zero - reach, zero + reach)
        sampled = Box.around(cloud.points - (still.points[still.faces.ravel()] if effects.shatters else still.points))
        return sampled.padded(0.25 * sampled.size + reach)

    def _may_cut(self, number: int) -> bool:
        """A fixed tessellation level applies to the mesh as it is, and a shattered mesh has no edges to cut."""
        renderable, plan = self._renderable, self._renderable.plan
        whole = plan.feedback_mesh is plan.mesh and plan.stage == "mesh"
        return whole and renderable.item.tessellation.level is None and number <= renderable.effects.first_triangle_hook


def undeformed(plan: TessellationPlan, inputs: EffectInputs) -> Deformation:
    """Gives the shape of an object that has no effects and no pose."""
    cloud = PointCloud.of(plan.feedback_mesh, inputs.object.world_from_object)
    return Deformation(inputs, (), plan.mesh, plan.feedback_mesh, cloud, _slack(plan, cloud, inputs), _NO_TRAVEL)


def _slack(plan: TessellationPlan, cloud: PointCloud, inputs: EffectInputs) -> float:
    """Gives how far a mesh that is drawn finer than its cloud may bulge from that."""
    return 0.0 if plan.stage == "mesh" and plan.faithful else 0.04 * max(cloud.box.size, inputs.object.size)


def _creased(mesh: Mesh, answers: Floats, size: float) -> Mesh:
    """Cuts the mesh where a `cut` hook asks. `answers` has the members of its `Cuts` at each vertex."""
    first, spacing, count = answers[0, 1:].tolist()
    # A cut has a guard on either side, out of reach of the points' neighbours, so that each side keeps its normal.
    levels, guard = first + spacing * np.arange(int(count)), 1.9 * JACOBIAN_STEP * size
    apart = abs(spacing) > 6 * guard
    levels = np.r_[levels, (levels if apart else levels.min()) - guard, (levels if apart else levels.max()) + guard]
    return cut(mesh, answers[:, 0], sorted(set(levels.tolist())), _CUT_FACES)
