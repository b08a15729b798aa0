"""Chooses how fine the meshes are: for measuring the clip's bounds, and then for the picture."""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from vfxrender.analysis.refinement import area_shares, reduced_detail, reducible, wanted_details
from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Box
from vfxrender.geometry.refine import graded
from vfxrender.gpu.evaluate.camera import CameraRig
from vfxrender.gpu.evaluate.clip_bounds import ClipBounds
from vfxrender.gpu.records.view import View
from vfxrender.scene.clips.stage import Stage
from vfxrender.transforms import inverse, moved

_FULLY_MEASURED = 8  # up to this many objects of one size have their bounds measured at full detail
_CAMERA_SAMPLES = 61
_HUGE, _LONGEST_EDGE = 1000, 100  # as multiples of half of what the camera sees across
_GRADED_TIMES = 9
_MOST_GRADED_FACES = 50_000


def details_for_bounds(scene: Stage) -> dict[str, int]:
    """Lowers the detail in a crowd, where each object decides little. The picture's size has no say in the framing."""
    details = wanted_details(scene)
    if len(names := reducible(scene, details)) > _FULLY_MEASURED:
        for name, share in area_shares(scene, names).items():
            details[name] = reduced_detail(details[name], details[name] * math.sqrt(_FULLY_MEASURED * share))
    return details


def details_for_picture(bounds: ClipBounds, rig: CameraRig, rows: int) -> dict[str, int]:
    """Gives no object more cells across than it ever has pixels across, in a picture with that many `rows`."""
    scene, details = bounds.scene, wanted_details(bounds.scene)

    @cache
    def views() -> list[View]:
        return [rig.aim(bounds.placer.at(time))[0] for time in np.linspace(0, scene.duration, _CAMERA_SAMPLES).tolist()]

    for name in reducible(scene, details):
        first = bounds.start.body(name)
        size = first.inputs.object.size
        if rows * _largest_share([rig.first_view], first.cloud.box, size) >= details[name]:
            continue  # the usual case, which needs no look at the rest of the clip
        if boxes := bounds.sweep(rig.stand_in).object_boxes.get(name):
            swept = Box.around(np.concatenate(boxes).reshape(-1, 3))
            share = _largest_share(views(), swept, max(size, *(box.size for box in boxes)))
            details[name] = reduced_detail(details[name], rows * share)
    return details


def grade_huge_meshes(bounds: ClipBounds, rig: CameraRig, details: dict[str, int]) -> None:
    """Cuts up, round the camera, the faces of a floor or a wall that is vastly larger than what the camera sees.

    Clipping such a face in single precision gives wrong depths, which show as false shadows, and holes.
    """
    resources, longest = bounds.placer.resources, _LONGEST_EDGE * rig.span
    for name, renderable in resources.renderables(details).items():
        is_plain = renderable.is_rigid and renderable.plan.stage == "mesh" and not renderable.plan.mesh.lettering
        is_plain &= not renderable.item.material.wireframe  # whose triangles are the picture
        if not is_plain or bounds.start.body(name).cloud.box.size < _HUGE * rig.span:
            continue
        placements = [bounds.placer.at(time) for time in np.linspace(0, bounds.scene.duration, _GRADED_TIMES).tolist()]
        matrices, mesh = [one.transform(name).world_from_object for one in placements], renderable.plan.mesh
        # Each place of the camera, as it would be if the object had stayed where it starts.
        eyes = [
            moved(matrices[0] @ inverse(matrix), rig.aim(one)[0].eye)
            for one, matrix in zip(placements, matrices, strict=True)
        ]
        positions = moved(matrices[0], mesh.positions.astype(float))
        finer = graded(mesh, positions, np.unique(eyes, axis=0), longest, len(mesh.faces) + _MOST_GRADED_FACES)
        resources.redraw_with(name, details[name], finer)


def _largest_share(views: list[View], within: Box, size: float) -> float:
    """Gives the most of the picture's height that something of this `size` can span, anywhere `within` the box."""
    heights: Floats = 2 * np.array([view.half[1] for view in views])
    if views[0].perspective:
        eyes = np.array([view.eye for view in views])
        distances = np.linalg.norm(np.maximum(np.maximum(within.low - eyes, eyes - within.high), 0), axis=1)
        heights = (
            heights * distances / np.array([math.hypot(1, *view.half) for view in views])
        )  # as deep as in a corner
    return size / max(float(heights.min()), 1e-30)
