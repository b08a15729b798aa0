"""Chooses how fine the meshes are: for measuring the clip's bounds, and then for the picture."""

from __future__ import annotations

import math

import numpy as np

from vfxrender.analysis.clip import ClipAnalysis
from vfxrender.analysis.refinement import area_shares, reduced_detail, reducible, wanted_details
from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Box
from vfxrender.scene.clips.stage import Stage
from vfxrender.world.shapes import longest_side
from vfxrender.world.viewpoint import Viewpoint

_FULLY_MEASURED = 8  # up to this many objects of one size have their bounds measured at full detail


def details_for_bounds(scene: Stage) -> dict[str, int]:
    """Lowers the detail in a crowd, where each object decides little. The picture's size has no say in the framing."""
    details = wanted_details(scene)
    if len(names := reducible(scene, details)) > _FULLY_MEASURED:
        for name, share in area_shares(scene, names).items():
            details[name] = reduced_detail(details[name], details[name] * math.sqrt(_FULLY_MEASURED * share))
    return details


def details_for_picture(clip: ClipAnalysis, rows: int) -> dict[str, int]:
    """Gives no object more cells across than it ever has pixels across, in a picture with that many `rows`."""
    scene, start, details = clip.scene, clip.bounds.start, wanted_details(clip.scene)
    for name in reducible(scene, details):
        mesh = scene.objects[name].mesh
        assert mesh is not None
        size = longest_side(mesh, start.transform(name).world_from_object)
        if rows * _largest_share([clip.first_view], start.shape(name).cloud.box, size) >= details[name]:
            continue  # the usual case, which needs no look at the rest of the clip
        if boxes := clip.sweep.object_boxes.get(name, []) + clip.stray_boxes(name):
            swept = Box.around(np.concatenate(boxes).reshape(-1, 3))
            share = _largest_share(clip.views, swept, max(size, *(box.size for box in boxes)))
            details[name] = reduced_detail(details[name], rows * share)
    return details


def _largest_share(views: list[Viewpoint], within: Box, size: float) -> float:
    """Gives the most of the picture's height that something of this `size` can span, anywhere `within` the box."""
    heights: Floats = 2 * np.array([view.half[1] for view in views])
    if views[0].perspective:
        eyes = np.array([view.eye for view in views])
        distances = np.linalg.norm(np.maximum(np.maximum(within.low - eyes, eyes - within.high), 0), axis=1)
        heights = (
            heights * distances / np.array([math.hypot(1, *view.half) for view in views])
        )  # as deep as in a corner
    return size / max(float(heights.min()), 1e-30)
