"""The mesh that is drawn for an object, how the tessellator cuts it, and the mesh that is probed in its place."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry import seams
from vfxrender.geometry.curve import SMOOTH_LEVEL
from vfxrender.geometry.mesh import Mesh, face_normals
from vfxrender.geometry.outline import thinned
from vfxrender.geometry.refine import edge_lengths, split_long_edges, subdivide
from vfxrender.scene.frame import span
from vfxrender.scene.objects import Object
from vfxrender.values.timeline import Timeline

COARSE_FACES = 64  # up to here `auto` leaves the work to the tessellator
_AUTO_LEVEL = 24
_REFINED_FACES = 120_000
_DISTANCE_PATCHES = 2048
_PROBED_FACES = 40_000
_THINNED_FACES = 200_000


class Needs(NamedTuple):
    """Everything that decides an object's `Surface`. Objects with equal needs share one."""

    mesh: Mesh
    welds: bool
    parts: bool
    detail: int  # cells across, for `auto`
    on_cpu: bool  # `auto` must not tessellate: an effect cuts the mesh or takes it apart
    scale: tuple[float, ...]
    level: float | None  # the greatest that the scene gives
    smooth: float
    longest_patch: float  # in world units, where detail falls with distance


class Surface(NamedTuple):
    mesh: Mesh
    probed: Mesh
    faithful: bool  # whether `probed` is as fine as what is drawn
    stage: Literal["surface", "patch", "tube"]
    level: float = 1
    cells: tuple[float, ...] = (0, 0, 0)  # to a unit of object space, where `auto` tessellates


def needs_of(item: Object, mentions: frozenset[str], timeline: Timeline) -> Needs:
    assert item.mesh is not None
    effects, rule = [use.effect for use in item.effects], item.tessellation
    detail = max((effect.header.detail for effect in effects if effect.has("deform", "triangle", "copy")), default=0)
    smooth = float(span(rule.smooth, timeline).max()) if rule.smooth else 0.0
    scale = np.abs(span(item.scale, timeline)).max(axis=0) if detail or rule.by_distance else np.ones(3)
    size = float((item.mesh.box.extent * scale).max())
    near = float(span(rule.near, timeline).min()) if rule.near else 0.0
    far = float(span(rule.far, timeline).min()) if rule.far else near + size / 2
    return Needs(
        mesh=item.mesh,
        welds=".normal" in mentions or smooth > 0,
        parts=".part" in mentions,
        detail=detail,
        on_cpu=any(effect.has("cut", "triangle") for effect in effects),
        scale=tuple(np.maximum(scale, 1e-6 * scale.max() or 1).tolist()),
        level=float(span(rule.level, timeline).max()) if rule.level else None,
        smooth=smooth,
        longest_patch=max((far - near) / 2, size / 64) if rule.by_distance else 0,
    )


def surface_for(needs: Needs) -> Surface:
    mesh, scale = needs.mesh, np.array(needs.scale)
    mesh = seams.welded(mesh) if needs.welds else mesh
    mesh = seams.with_part_centers(mesh) if needs.parts else mesh
    cell = _cell(mesh, scale, needs.detail) if needs.detail else 0

    if mesh.spline is not None and (needs.level or not (needs.on_cpu or cell)):
        return Surface(mesh, thinned(mesh, _THINNED_FACES), not cell, "tube", needs.level or SMOOTH_LEVEL)
    if needs.level and needs.level > 1:
        if needs.longest_patch:
            mesh = split_long_edges(mesh, needs.longest_patch, _DISTANCE_PATCHES, scale)
        probed, level = _probed(mesh, needs.level, needs.smooth)
        return Surface(mesh, probed, level >= needs.level, "patch", needs.level)
    if cell and not needs.level:
        if len(mesh.faces) <= COARSE_FACES and not needs.on_cpu:
            # The tessellator's rings of triangles are denser than a grid of the same level.
            mesh = split_long_edges(mesh, 1.25 * cell * _AUTO_LEVEL, _REFINED_FACES, scale)
            level = math.ceil(edge_lengths(mesh.positions * scale, mesh.faces).max() / (1.25 * cell))
            return Surface(mesh, _probed(mesh, level, 0)[0], True, "patch", level, tuple(scale / (1.25 * cell)))
        slack = 1.42 if len(mesh.faces) <= COARSE_FACES else 2.0
        mesh = split_long_edges(mesh, slack * cell, _REFINED_FACES + len(mesh.faces) // 2, scale)
    probed = thinned(mesh, _THINNED_FACES)
    return Surface(mesh, probed, probed is mesh, "surface")


def _cell(mesh: Mesh, scale: Floats, detail: int) -> float:
    """`detail` cells across, unless a bulky mesh would then have many more cells than both sides of a sheet."""
    area = np.linalg.norm(face_normals(mesh.positions * scale, mesh.faces), axis=1).sum() / 2
    size = float((mesh.box.extent * scale).max())
    return min(max(size, math.sqrt(area / 2)), 2 * size) / detail


def _probed(mesh: Mesh, wanted: float, smooth: float) -> tuple[Mesh, int]:
    level = min(math.ceil(wanted), math.isqrt(_PROBED_FACES // len(mesh.faces)))
    return subdivide(thinned(mesh, _THINNED_FACES), level, smooth), level
