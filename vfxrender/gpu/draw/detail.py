"""Gives an item fewer faces where it is too small in the picture for the others to show."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.gpu.gl.buffers import FaceList
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.view import View

_MOST_ERROR = 0.012  # as a share of its size, so that a lamp of a few pixels keeps its area, and so its light


def coarsened(item: DrawItem, view: View, rows: int, error: float, *, is_shaded: bool = True) -> DrawItem:
    """Its surface strays by about `error` pixels at most, in a picture with that many `rows`."""
    renderable = item.renderable
    adaptive = renderable.adaptive_faces if item.is_body else None
    has_levels = adaptive or (item.role.kind in ("body", "copies") and renderable.levels_of_detail)
    if not (error and has_levels and item.mesh.faces is renderable.plan.mesh.faces):
        return item
    nearest = float(view.local(item.cloud.points)[2].min()) - item.margin if view.perspective else 1.0
    if not nearest > 0:
        return item
    distance = error * 2 * view.half[1] * nearest / rows
    if adaptive:
        faces, runs = adaptive.within(item.cloud, distance, is_shaded=is_shaded)
    elif level := _level_of_detail(item, distance):
        faces, runs = level, [range(len(level.faces))]
    else:
        return item
    if len(faces.faces) >= len((item.faces or item.mesh).faces):
        return item
    batches = tuple(batch._replace(faces=run) for batch, run in zip(item.batches, runs, strict=True))
    return replace(item, faces=faces, batches=batches)


def _level_of_detail(item: DrawItem, distance: float) -> FaceList | None:
    """The levels are those of the mesh at rest, so they hold only while its effects leave it in shape."""
    levels, pieces = item.renderable.levels_of_detail, item.inputs.pieces
    assert levels is not None
    if item.is_body and not item.renderable.effects.moves:
        linear = (pieces.table.world_from_piece if pieces else item.world_from_object)[..., :3, :3]
    else:
        linear, strays = levels.fitted(item.cloud.points)
        distance -= 2 * strays
    scale = float(np.sqrt(np.square(linear).sum(axis=-2).max()))
    return levels.within(min(distance / scale, _MOST_ERROR * item.mesh.box.size)) if scale and distance > 0 else None
