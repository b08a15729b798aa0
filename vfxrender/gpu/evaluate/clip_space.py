"""Works out what evaluation has to know about objects that effects move in clip space, once the view is settled."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.geometry.mesh import Box
from vfxrender.gpu.queries.feedback import END, Question, Subject, TransformFeedback
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.effects import Bounds
from vfxrender.gpu.records.view import Camera, View

_IN_PLACE = 0.1  # how far an object's vertices may move on average, in its sizes in the picture, and it keep its shadow


def in_clip_space(item: DrawItem, view: View, camera: Camera, feedback: TransformFeedback) -> DrawItem:
    """Gives clip-space effects their `bounds`, and notes whether they take the object away from where it is."""
    if not item.renderable.effects.projects:
        return item
    item = _with_bounds(item, view)
    return replace(item, is_displaced=item.casts_shadow and _is_displaced(item, camera, feedback))


def _with_bounds(item: DrawItem, view: View) -> DrawItem:
    """The bounds are those of the object in the picture."""
    clip = np.c_[item.cloud.points, np.ones(len(item.cloud.points))] @ view.clip_from_world.T
    bounds = Bounds.of(Box.around(clip[:, :3] / np.maximum(clip[:, 3:], view.near if view.perspective else 1)))
    measures = tuple(
        replace(one, bounds=bounds) if item.renderable.effects[one.number].header.space == "clip" else one
        for one in item.inputs.measures
    )
    return replace(item, inputs=replace(item.inputs, measures=measures))


def _is_displaced(item: DrawItem, camera: Camera, feedback: TransformFeedback) -> bool:
    """A wobble or a snap to the pixels leaves an object in its place, and a backdrop or an inset does not."""
    subject = Subject(item.renderable, item.deformation.feedback_mesh, item.inputs, camera=camera)
    rows = feedback.rows(subject, END, Question.CLIP_POSITION)
    before, after = np.c_[rows[:, :3], np.ones(len(rows))] @ camera.clip_from_world.T, rows[:, 4:]
    if not (ahead := (before[:, 3] > 0) & np.isfinite(after).all(axis=1)).any():
        return False
    start, end = (clip[ahead, :2] / before[ahead, 3:] * camera.resolution for clip in (before, after))
    return bool(np.linalg.norm(end - start, axis=1).mean() > _IN_PLACE * np.ptp(start, axis=0).max())
