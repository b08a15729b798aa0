"""Runs an object's effects on its pieces, to find each piece's bounds and measures and the space that all take up.

So that this scales, a crowd is measured by a few points of each piece, and its overall bounds by some of its pieces.
"""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.caching import Cache
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.geometry.shapes import ShapeSample, sample_shapes, shape_numbers, shape_outlines
from vfxrender.gpu.queries.feedback import END, Question, Subject, TransformFeedback
from vfxrender.gpu.records.draw_item import Deformation
from vfxrender.gpu.records.effects import EffectInputs
from vfxrender.gpu.records.pieces import CLOUD_POINTS, PieceUniforms
from vfxrender.gpu.resources.piece_layout import MATRIX
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.world.pose import Pose
from vfxrender.world.shapes import NO_FACES, PointCloud

_POINTS_AT_ONCE = 400_000
_OUTLINE_ERROR = 0.1  # how far a piece may reach past its outline, as a share of its size


class PieceDeformer:
    """Works out the `Deformation` of an object with pieces, as `Deformer` does for one without."""

    def __init__(self, renderable: Renderable, feedback: TransformFeedback, kept: int, *, bounds_only: bool) -> None:
        """With `bounds_only`, most pieces of a crowd are left out."""
        assert renderable.item.pieces and renderable.piece_layout
        self._renderable, self._feedback, self._bounds_only = renderable, feedback, bounds_only
        self._pieces, self._layout = renderable.item.pieces, renderable.piece_layout
        self._results = Cache[Deformation](kept)

    def deformation(self, inputs: EffectInputs, pose: Pose | None = None) -> Deformation:
        """`inputs` has no measures yet. All the copies have the one `pose`."""
        return self._results.get(self._run, inputs, pose)

    @cached_property
    def _mesh(self) -> Mesh:
        """Gives the finer of the two, since thinning may have taken whole shapes out of the one for feedback."""
        plan = self._renderable.plan
        return max(plan.mesh, plan.feedback_mesh, key=lambda mesh: len(mesh.faces))

    @cached_property
    def _numbers(self) -> Ints:
        return shape_numbers(self._mesh)

    @cached_property
    def _sample(self) -> ShapeSample:
        shatters = self._renderable.effects.shatters
        return sample_shapes(self._mesh, self._numbers, CLOUD_POINTS // self._pieces.copies, whole_faces=shatters)

    @cached_property
    def _outline_columns(self) -> Floats:
        """Gives (shapes, 4, points), in each piece's own space. In a crowd they are the corners of its box."""
        pieces = self._pieces
        outlines = np.array([Box(*sides).corners for sides in zip(*pieces.boxes, strict=True)])
        if 8 * pieces.count < CLOUD_POINTS:
            finer = shape_outlines(self._mesh.positions, self._numbers)
            outlines = finer if finer.shape[1] * pieces.count < CLOUD_POINTS else outlines
        return np.insert((outlines - pieces.origins[:, None]).swapaxes(1, 2), 3, 1, axis=1).astype("f4", order="C")

    def _run(self, inputs: EffectInputs, pose: Pose | None) -> Deformation:
        renderable, sample, pieces = self._renderable, self._sample, inputs.pieces
        assert pieces is not None
        effects, plan = renderable.effects, renderable.plan
        if pose:
            sample = sample._replace(mesh=pose.of(sample.mesh, whole=True))
        if self._bounds_only and effects:
            pieces = _only(pieces, pieces.some_copies(len(sample.mesh.positions)))
        given, inputs = inputs, self._measured(replace(inputs, pieces=pieces), sample)
        assert inputs.pieces is not None
        if effects.moves or pose or not self._pieces.repeat:  # `OBJECT/PART` needs a point for each of the sample's
            cloud = _inspecting_shown(self._feedback.cloud(Subject(renderable, sample.mesh, inputs)), sample.starts)
            is_exact = sample.is_complete and plan.stage == "mesh"
            margin = 0.0 if is_exact else math.inf
        else:
            cloud, margin = self.rigid_cloud(pieces)
        margin = math.inf if effects.moves_with_camera else margin
        return Deformation(
            given, (), pose.of(plan.mesh) if pose else plan.mesh, sample.mesh, cloud, margin, None, pose, inputs.pieces
        )

    def rigid_cloud(self, pieces: PieceUniforms) -> tuple[PointCloud, float]:
        """Gives the pieces' outlines in the world, and how far past those anything is drawn."""
        copies = pieces.some_copies(self._outline_columns[:, 0].size)
        # One product for each shape and axis is far quicker than one for each piece.
        rows = pieces.table.values[MATRIX].reshape(3, -1, pieces.shapes, 4)[:, copies].swapaxes(1, 2)
        points = (rows @ self._outline_columns).transpose(0, 2, 1, 3)
        margin = _OUTLINE_ERROR * float(pieces.table.sizes.max()) if len(copies) == pieces.copies else math.inf
        return PointCloud(points.reshape(3, -1).T, NO_FACES), margin

    def _measured(self, inputs: EffectInputs, sample: ShapeSample) -> EffectInputs:
        """Fills in the table's columns for each effect in turn, since its `derive` hook may depend on them."""
        effects = self._renderable.effects
        in_clip_space_last = sorted(range(len(effects)), key=lambda number: effects[number].header.space == "clip")
        for number in in_clip_space_last:
            effect, column = effects[number], self._layout.effects[number].measures
            if column and effect.traits.reads_bounds:
                stop = END if effect.header.space == "clip" else number
                inputs = self._with_ranges(inputs, sample, column, stop, of_answers=False)
            if effect.has("measure"):
                inputs = self._with_ranges(inputs, sample, column, number, of_answers=True)
        return inputs

    def _with_ranges(
        self, inputs: EffectInputs, sample: ShapeSample, column: int, stop: int, *, of_answers: bool
    ) -> EffectInputs:
        """Notes the least and the greatest position, or measure, of each piece in two columns of a new table."""
        pieces = inputs.pieces
        assert pieces is not None
        values, step = pieces.table.values.copy(), max(_POINTS_AT_ONCE // len(sample.mesh.positions), 1)
        for first in range(0, pieces.copies, step):
            copies = np.arange(first, min(first + step, pieces.copies))
            subject = Subject(self._renderable, sample.mesh, inputs, instances=copies)
            rows = self._feedback.rows(subject, stop, Question.MEASURE)
            rows = rows.reshape(len(copies), -1, rows.shape[1])
            low, high = _ranges(rows[..., 4:5], None, sample.starts) if of_answers else _bounds(rows, sample.starts)
            found = values[column : column + 2, first * pieces.shapes : (first + step) * pieces.shapes]
            found[..., slice(3, 4) if of_answers else slice(0, 3)] = low, high
        return replace(inputs, pieces=replace(pieces, table=replace(pieces.table, values=values)))


def _inspecting_shown(cloud: PointCloud, starts: Ints) -> PointCloud:
    """Leaves the pieces that are wholly cut away out of `outputs`, since the others may still be intact."""
    if cloud.outputs is None or not (is_gone := np.maximum.reduceat(cloud.outputs[:, 3], starts) < 0).any():
        return cloud
    return replace(cloud, outputs=cloud.outputs[np.repeat(~is_gone, np.diff(starts, append=len(cloud.outputs)))])


def _only(pieces: PieceUniforms, copies: Ints) -> PieceUniforms:
    rows = (copies[:, None] * pieces.shapes + np.arange(pieces.shapes)).ravel()
    return replace(pieces, table=replace(pieces.table, values=pieces.table.values[:, rows]), rows=len(rows))


def _bounds(rows: Floats, starts: Ints) -> tuple[Floats, Floats]:
    """Gives each piece's bounds, without what is cut away unless that is all of it."""
    is_kept = rows[..., 3:4] >= 0
    if is_kept.all():
        return _ranges(rows[..., :3], None, starts)
    has_any = np.logical_or.reduceat(is_kept, starts, axis=1)
    is_kept |= ~np.repeat(has_any, np.diff(starts, append=rows.shape[1]), axis=1)
    return _ranges(rows[..., :3], is_kept, starts)


def _ranges(values: Floats, counted: Mask | None, starts: Ints) -> tuple[Floats, Floats]:
    """Gives the least and the greatest for each piece, from (copies, vertices, width). NaN is left out."""
    values = values if counted is None else np.where(counted, values, np.nan)
    low, high = (np.nan_to_num(pick.reduceat(values, starts, axis=1)) for pick in (np.fmin, np.fmax))
    return low.reshape(-1, values.shape[2]), high.reshape(-1, values.shape[2])
