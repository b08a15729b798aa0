"""A tessellation plan gives the mesh that is drawn for an object, and how the CPU and the tessellator refine it."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import numpy as np

from vfxrender.analysis.refinement import REFINED_FACES, cell_size
from vfxrender.frozen import frozen
from vfxrender.geometry import seams
from vfxrender.geometry.bisection import Bisection
from vfxrender.geometry.curve import auto_level
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.outline import thinned
from vfxrender.geometry.refine import bisected, edge_lengths, split_long_edges, subdivide
from vfxrender.gpu.resources.materials import resolved
from vfxrender.scene.keys.objects import Object
from vfxrender.values.ranges import value_range
from vfxrender.values.timeline import Timeline

COARSE_FACES = 64  # up to here `auto` leaves the work to the tessellator
_AUTO_LEVEL = 24
_DISTANCE_PATCHES = 2048
_FEEDBACK_FACES = 40_000
_THINNED_FACES = 200_000


class TessellationRequest(NamedTuple):
    """This is all that decides a `TessellationPlan`. Objects with equal requests share one, meshes and all."""

    mesh: Mesh
    welds: bool
    parts: bool
    tangents: bool  # whether to make them; those from screen derivatives show every facet of brushed metal
    detail: int  # cells across, for `auto`
    on_cpu: bool  # `auto` must not use the tessellator: an effect cuts the mesh or takes it apart, or it may adapt
    is_inspected: bool  # each frame looks at the deformed vertices, for faces that it need not draw
    adapts: bool  # those may be the ones that `auto` adds
    scale: tuple[float, ...]
    level: float | None  # the greatest that the scene gives
    smooth: float
    longest_patch: float  # in world units, where detail falls with distance


@frozen
class TessellationPlan:
    """A plan holds an object's meshes. Transform feedback cannot follow the tessellator, so it has one of its own."""

    mesh: Mesh
    feedback_mesh: Mesh
    faithful: bool  # whether `feedback_mesh` is as fine as what is drawn
    stage: Literal["mesh", "patch", "tube"]  # plain triangles, or the kind of patch that the tessellator gets
    level: float = 1
    cells: tuple[float, ...] = (0, 0, 0)  # to a unit of object space, where `auto` tessellates
    is_inspected: bool = False  # whether transform feedback gives each vertex's normal, orientation and `data` too
    bisection: Bisection | None = None  # how `mesh` came about, if it adapts


def request_of(item: Object, detail: int, timeline: Timeline, *, inspects: bool) -> TessellationRequest:
    """`inspects` says whether it pays to look for faces that need not be drawn."""
    assert item.mesh is not None
    effects, rule = item.chain, item.tessellation
    smooth = float(value_range(rule.smooth, timeline).max()) if rule.smooth else 0.0
    scale = np.abs(value_range(item.scale, timeline)).max(axis=0) if detail or rule.by_distance else np.ones(3)
    if not rule.by_distance:  # only the proportions matter, so objects of different sizes can share
        scale = scale / (scale.max() or 1)
    size = float((item.mesh.box.extent * scale).max())
    near = float(value_range(rule.near, timeline).min()) if rule.near else 0.0
    far = float(value_range(rule.far, timeline).min()) if rule.far else near + size / 2
    return TessellationRequest(
        mesh=item.mesh,
        welds=effects.traits.moves_by_normal or smooth > 0,
        parts=effects.traits.moves_by_part,
        tangents=item.mesh.tangents is None and not (item.posing or item.mesh.spline is not None) and _is_brushed(item),
        detail=detail,
        on_cpu=(may_adapt := _may_adapt(item)) or any(effect.has("cut", "triangle") for effect in effects),
        is_inspected=inspects and effects.moves and not (item.repeat or effects.shatters),
        adapts=inspects and may_adapt,
        scale=tuple(np.maximum(scale, 1e-6 * scale.max() or 1).tolist()),
        level=float(value_range(rule.level, timeline).max()) if rule.level else None,
        smooth=smooth,
        longest_patch=max((far - near) / 2, size / 64) if rule.by_distance else 0,
    )


def _may_adapt(item: Object) -> bool:
    """Transform feedback must show all that is drawn, and nothing may depend on the single faces."""
    assert item.mesh is not None
    effects = item.chain
    adds = any(one.header.growth or one.header.grains or one.header.outlines or one.has("cut") for one in effects)
    is_seen = not (item.pieces or effects.moves_with_camera) and sum(one.traits.passes_data for one in effects) <= 1
    shows_faces = effects.shatters or any(resolved(item, one).is_wireframe for one in item.mesh.materials)
    return effects.moves and is_seen and item.mesh.spline is None and not (adds or shows_faces)


def _is_brushed(item: Object) -> bool:
    assert item.mesh is not None
    return any("anisotropy" in resolved(item, one).lobes for one in item.mesh.materials)


def plan_tessellation(request: TessellationRequest) -> TessellationPlan:
    mesh, scale = request.mesh, np.array(request.scale)
    mesh = seams.welded(mesh) if request.welds else mesh
    mesh = seams.with_part_centers(mesh) if request.parts else mesh
    mesh = seams.with_tangents(mesh) if request.tangents else mesh
    cell = cell_size(mesh, scale, request.detail) if request.detail else 0

    if mesh.spline is not None and (request.level or not (request.on_cpu or cell)):
        return TessellationPlan(
            mesh, thinned(mesh, _THINNED_FACES), not cell, "tube", request.level or auto_level(mesh.spline)
        )
    if request.level and request.level > 1:
        if request.longest_patch:
            mesh = split_long_edges(mesh, request.longest_patch, _DISTANCE_PATCHES, scale)
        feedback_mesh, level = _subdivided(mesh, request.level, request.smooth)
        return TessellationPlan(mesh, feedback_mesh, level >= request.level, "patch", request.level)
    bisection = None
    if cell and not request.level:
        if len(mesh.faces) <= COARSE_FACES and not request.on_cpu:
            # The tessellator's rings of triangles are denser than a grid of the same level.
            mesh = split_long_edges(mesh, 1.25 * cell * _AUTO_LEVEL, REFINED_FACES, scale)
            level = math.ceil(edge_lengths(mesh.positions * scale, mesh.faces).max() / (1.25 * cell))
            return TessellationPlan(
                mesh, _subdivided(mesh, level, 0)[0], True, "patch", level, tuple(scale / (1.25 * cell))
            )
        slack = 1.42 if len(mesh.faces) <= COARSE_FACES else 2.0
        size = slack * cell, REFINED_FACES + len(mesh.faces) // 2, scale
        mesh, bisection = bisected(mesh, *size) if request.adapts else (split_long_edges(mesh, *size), None)
    feedback_mesh = thinned(mesh, _THINNED_FACES)
    is_faithful = feedback_mesh is mesh
    is_inspected = request.is_inspected and is_faithful
    return TessellationPlan(
        mesh,
        feedback_mesh,
        is_faithful,
        "mesh",
        is_inspected=is_inspected,
        bisection=bisection if is_faithful else None,
    )


def _subdivided(mesh: Mesh, wanted: float, smooth: float) -> tuple[Mesh, int]:
    level = min(math.ceil(wanted), math.isqrt(_FEEDBACK_FACES // len(mesh.faces)))
    return subdivide(thinned(mesh, _THINNED_FACES), level, smooth), level
