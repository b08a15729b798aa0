"""Draws through the tessellator: how finely, which patches, and how many at a time."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats
from vfxrender.geometry.curve import CAP_LEVEL, SIDES
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.form import Form
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.shape import BODY

LLVMPIPE_VERTICES = 65_000
"""llvmpipe silently drops whatever one draw tessellates past 65,536 vertices."""
_UNCULLED = {"cull_planes": np.zeros((5, 4)), "travel_low": (0, 0, 0), "travel_high": (0, 0, 0)}


def patch_uniforms(form: Form, uniforms: Uniforms) -> Uniforms:
    """`uniforms` with the form's own, and with those of pipeline/detail.glsl."""
    travel = form.deformed.travel
    if travel is None or form.role != BODY or form.shape.shatters or form.shape.projects:
        culling = _UNCULLED
    else:
        culling = {"travel_low": travel.low, "travel_high": travel.high}
    return _detail(form, uniforms["camera.focus"]) | uniforms | form.uniforms | culling


def patch_draws(form: Form, uniforms: Uniforms, faces: range, on_cpu: bool) -> tuple[int, Iterator[range]]:
    """The corners of a patch, and the patches of each draw. `uniforms` is from `patch_uniforms`."""
    level = math.ceil(max(uniforms["detail.level"], uniforms["detail.min_level"])) + 2
    corners, vertices, runs = 3, level * level, [faces]
    if form.shape.surface.stage == "tube":
        assert form.mesh.spline is not None
        corners, vertices, runs = 2, (SIDES + 2) * max(level, CAP_LEVEL + 2), [range(len(form.mesh.spline))]
    elif on_cpu:  # where even a patch that the control stage drops is slow
        runs = _in_view(form, uniforms, faces)
    most = LLVMPIPE_VERTICES // vertices if on_cpu else 2**31
    return corners, (run[start : start + most] for run in runs for start in range(0, len(run), most))


def swept_boxes(triangles: Floats, world_from_object: Floats, travel: Box) -> tuple[Floats, Floats]:
    """The low and high corners, in the world, of boxes that hold each triangle wherever the effects take it."""
    a, b, c = (triangles[:, corner] @ world_from_object[:3, :3].T + world_from_object[:3, 3] for corner in range(3))
    return np.minimum(a, np.minimum(b, c)) + travel.low, np.maximum(a, np.maximum(b, c)) + travel.high


def within(planes: Floats, low: Floats, high: Floats, margin: float) -> NDArray[np.bool]:
    """For each box, whether it comes within `margin` of the inner side of every plane."""
    normals = planes[:, :3].T
    return (high @ np.maximum(normals, 0) + low @ np.minimum(normals, 0) + planes[:, 3]).min(axis=1) >= -margin


def _in_view(form: Form, uniforms: Uniforms, faces: range) -> list[range]:
    triangles = form.mesh.positions[form.mesh.faces[faces.start : faces.stop]]
    travel = Box(np.array(uniforms["travel_low"]), np.array(uniforms["travel_high"]))
    low, high = swept_boxes(triangles, uniforms["object.world_from_object"], travel)
    bulge = 0.5 * uniforms["detail.smoothing"] * np.linalg.norm(high - low, axis=1, keepdims=True)
    seen = within(uniforms["cull_planes"], low - bulge, high + bulge, 0)
    ends = np.flatnonzero(np.diff(seen, prepend=False, append=False)).reshape(-1, 2)
    return [faces[start:end] for start, end in ends.tolist()]


def _detail(form: Form, focus: float) -> Uniforms:
    rule, surface, frame = form.shape.item.tessellation, form.shape.surface, form.frame
    level = frame.number(rule.level, surface.level)
    near = frame.number(rule.near, min(0.75 * focus, frame.number(rule.far, math.inf) / 4))
    return {
        "detail.level": level,
        "detail.min_level": frame.number(rule.min_level, 1) if rule.by_distance else level,
        "detail.near": near,
        "detail.far": frame.number(rule.far, near + max(3 * near, focus)),
        "detail.cells": surface.cells,
        "detail.smoothing": frame.number(rule.smooth),
    }
