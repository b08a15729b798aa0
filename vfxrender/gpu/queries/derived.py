"""Makes the draw items of grains and outlines, which are meshes that are derived from an object's own."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vfxrender.geometry.strokes import with_mitres
from vfxrender.gpu.queries.feedback import END, Question, Subject, TransformFeedback
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.view import Camera
from vfxrender.world.shapes import NO_FACES, PointCloud


def derived_items(body: DrawItem, camera: Camera, feedback: TransformFeedback) -> Iterator[DrawItem]:
    """Gives those of which anything shows. Their hooks are run to find where they are, so no effect states a reach."""
    renderable, pose, pieces = body.renderable, body.deformation.pose, body.inputs.pieces
    batches = {batch.material: batch for batch in body.batches}
    for role, at_rest in renderable.derived_meshes.items():
        mesh, instances = pose.of(at_rest) if pose else at_rest, np.arange(pieces.copies if pieces else 1)
        if not len(mesh.faces):
            continue
        if pose and role.kind == "outlines":
            mesh = renderable.posed_outlines.get(with_mitres, mesh)
        subject = Subject(renderable, mesh, body.inputs, role, camera, instances)
        rows = feedback.rows(subject, END, Question.MEASURE)
        shows = rows[:, 4] > 0
        if not shows.any():
            continue
        # A ribbon runs on from a point that has a width to one that has none.
        points = rows[shows if role.kind == "grains" else slice(None), :3]
        is_known = not (renderable.effects.projects or (renderable.effects.shatters and role.kind == "outlines"))
        margin = float(rows[:, 4].max()) if is_known else math.inf
        own = (
            batches[material]._replace(faces=range(first, first + count))
            for source, first, count in mesh.batches
            if (material := renderable.materials[source]) in batches
        )
        cloud = PointCloud(points, NO_FACES)
        yield replace(body, role=role, mesh=mesh, batches=tuple(own), tessellation=None, cloud=cloud, margin=margin)
