"""Draws through the tessellator: frustum culling of patches, and how many go into one draw call."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats
from vfxrender.caching import may_reuse
from vfxrender.frozen import frozen
from vfxrender.geometry.curve import CAP_LEVEL, SIDES
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.gl.profile import DriverProfile
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.records.draw_item import DrawItem, TessellationLevels
from vfxrender.gpu.records.view import View


@frozen
class PatchCulling(UniformBlock):
    """This is what the control stage needs in order to drop patches that no effect can bring into view."""

    frustum_planes: Floats
    travel_low: Floats  # bounds on how far the effects move any point, in world space
    travel_high: Floats


_NO_CULLING = PatchCulling(np.zeros((5, 4)), np.zeros(3), np.zeros(3))


def patch_culling(item: DrawItem, view: View) -> PatchCulling:
    travel, effects = item.deformation.travel, item.renderable.effects
    if travel is None or not item.is_body or effects.shatters or effects.projects or not may_reuse():
        return _NO_CULLING
    return PatchCulling(view.frustum_planes, travel.low, travel.high)


def patch_draws(
    item: DrawItem, levels: TessellationLevels, culling: PatchCulling, faces: range, profile: DriverProfile
) -> tuple[int, Iterator[range]]:
    """Gives the number of corners that a patch has, and the patches of each draw call."""
    level = math.ceil(max(levels.level, levels.min_level)) + 2
    corners, vertices, runs = 3, level * level, [faces]
    if item.renderable.plan.stage == "tube":
        assert item.mesh.spline is not None
        corners, vertices, runs = 2, (SIDES + 2) * max(level, CAP_LEVEL + 2), [range(len(item.mesh.spline))]
    elif profile.dropped_patches_are_slow:
        runs = _runs_in_frustum(item, levels, culling, faces)
    most = profile.most_emitted_vertices // vertices
    return corners, (run[start : start + most] for run in runs for start in range(0, len(run), most))


def swept_boxes(triangles: Floats, world_from_object: Floats, travel: Box) -> tuple[Floats, Floats]:
    """Gives the low and high corners, in the world, of boxes that hold each triangle wherever the effects take it."""
    a, b, c = (triangles[:, corner] @ world_from_object[:3, :3].T + world_from_object[:3, 3] for corner in range(3))
    return np.minimum(a, np.minimum(b, c)) + travel.low, np.maximum(a, np.maximum(b, c)) + travel.high


def in_frustum(planes: Floats, low: Floats, high: Floats, margin: float) -> NDArray[np.bool]:
    """Tells for each box whether it comes within `margin` of the inner side of every plane."""
    normals = planes[:, :3]  # the result has a row for each plane, since NumPy is slow to reduce short rows
    return (np.maximum(normals, 0) @ high.T + np.minimum(normals, 0) @ low.T + planes[:, 3:]).min(axis=0) >= -margin


def _runs_in_frustum(item: DrawItem, levels: TessellationLevels, culling: PatchCulling, faces: range) -> list[range]:
    triangles = item.mesh.positions[item.mesh.faces[faces.start : faces.stop]]
    low, high = swept_boxes(triangles, item.world_from_object, Box(culling.travel_low, culling.travel_high))
    bulge = 0.5 * levels.smoothing * np.linalg.norm(high - low, axis=1, keepdims=True)
    seen = in_frustum(culling.frustum_planes, low - bulge, high + bulge, 0)
    ends = np.flatnonzero(np.diff(seen, prepend=False, append=False)).reshape(-1, 2)
    return [faces[start:end] for start, end in ends.tolist()]
