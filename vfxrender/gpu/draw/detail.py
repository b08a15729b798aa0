"""Gives an item fewer faces where it is too small in the picture for the others to show."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.view import View

_MOST_ERROR = 0.012  # as a share of its size, so that a lamp of a few pixels keeps its area, and so its light


def coarsened(item: DrawItem, view: View, rows: int, error: float) -> DrawItem:
    """Its surface strays by about `error` pixels at most, in a picture with that many `rows`."""
    levels, pieces = item.renderable.levels_of_detail, item.inputs.pieces
    if not (error and levels and item.is_body and item.mesh is item.renderable.plan.mesh):
        return item
    nearest = float(view.local(item.cloud.points)[2].min()) - item.margin if view.perspective else 1.0
    matrices = pieces.table.world_from_piece if pieces else item.world_from_object
    scale = float(np.sqrt(np.square(matrices[..., :3, :3]).sum(axis=-2).max()))
    if not scale or nearest <= 0:
        return item
    faces = levels.within(min(error * 2 * view.half[1] * nearest / (rows * scale), _MOST_ERROR * item.mesh.box.size))
    if faces is None or len(faces.faces) >= len(item.batches[0].faces):
        return item
    return replace(item, faces=faces, batches=(item.batches[0]._replace(faces=range(len(faces.faces))),))
