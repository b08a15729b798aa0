"""Finds a mesh's outlines as seen from the front, and makes the ribbons that a `trace_outline` hook draws on them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.mesh import Mesh, face_normals, unit
from vfxrender.geometry.routes import Route
from vfxrender.geometry.seams import uvs_of

_MOST_STEPS = 60_000  # that long edges are cut into, so that a pen moves smoothly along them
_LONGEST_MITRE = 2.0  # in half widths


def strokes(mesh: Mesh) -> Mesh | None:
    """Gives ribbons of no width, or None if the mesh has no outline.

    A vertex has the attributes of the surface beside it, but its normal is the way in which the ribbon widens. Its
    `hook_inputs` are the distance along its outline, that outline's length, its order, and the usual width, which is
    negative on the inner side.
    """
    normals = face_normals(mesh.positions, mesh.faces)
    front = _front(normals)
    facing = np.flatnonzero(unit(normals) @ front > 1e-3)
    if not (loops := [_from_top_left(loop, mesh, front) for loop in _loops(mesh, facing)]):
        return None
    loops = _without_twins(loops, mesh, front)
    routes = [Route(mesh.positions[loop[:, 0]], closed=True) for loop in loops]
    perimeter, area = sum(route.length for route in routes), float((normals[facing] @ front).sum()) / 2
    sides = np.sort(mesh.box.extent)
    width = min(0.014 * float(np.sqrt(sides[1] * sides[2])), 0.5 * area / perimeter)
    step, lefts = max(width, perimeter / _MOST_STEPS), np.array([route.points[:, 0].min() for route in routes])
    orders = (lefts - lefts.min()) / max(np.ptp(lefts), 0.5 * mesh.box.extent[0], 1e-30)

    steps = []
    for loop, route, order in zip(loops, routes, orders, strict=True):
        edges, shares = _steps(route, step)
        along = np.interp(edges + shares, np.arange(len(route.distances)), route.distances)
        # Small shapes, such as the labels of a diagram, get a finer line.
        own = np.clip(0.5 * abs(_area(route.points, front)) / route.length, min(width, 0.001 * sides[2]), width)
        steps.append((loop[edges], shares, np.c_[along, np.tile([route.length, order, own], (len(along), 1))]))
    # Each point has two vertices, and each but the last of a loop has two faces that lead on to the next.
    edges, shares, inputs = (np.concatenate(column).repeat(2, axis=0) for column in zip(*steps, strict=True))
    inputs[1::2, 3] *= -1
    starts, ends, origins = edges.T
    firsts = 2 * np.flatnonzero(inputs[2::2, 0] > 0)
    faces = (firsts[:, None] + np.array([0, 2, 1, 1, 2, 3])).reshape(-1, 3)

    def blended(values: Floats) -> Floats:
        return values[starts] + (values[ends] - values[starts]) * shares[:, None]

    ribbons = replace(mesh, spline=None, uvs=uvs_of(mesh)).remade(faces, origins[firsts].repeat(2), blended)
    return with_mitres(replace(ribbons, hook_inputs=inputs)).compact()


def with_mitres(ribbons: Mesh) -> Mesh:
    """Gives ribbons their normals, again if they have been posed. At a corner one is longer, to keep the width."""
    assert ribbons.hook_inputs is not None
    points, numbers = ribbons.positions[::2].astype(float), np.arange(len(ribbons.positions) // 2)
    firsts = np.flatnonzero(ribbons.hook_inputs[::2, 0] == 0)
    lasts = np.r_[firsts[1:], len(points)] - 1
    before, after = numbers - 1, numbers + 1
    before[firsts], after[lasts] = lasts - 1, firsts + 1  # a loop's last point is its first again
    offsets = points - points[0]
    front = np.eye(3)[np.abs(np.cross(offsets, offsets[after]).sum(axis=0)).argmax()]
    arriving, leaving = (unit(np.cross(edges, front)) for edges in (points - points[before], points[after] - points))
    middle = unit(arriving + leaving)
    mitres = middle / np.maximum(np.einsum("ni,ni->n", middle, leaving), 1 / _LONGEST_MITRE)[:, None]
    return replace(ribbons, normals=mitres.repeat(2, axis=0))


def _front(normals: Floats) -> Floats:
    """Gives +z, unless the mesh shows far more to +y or +x, as one that lies on the floor does."""
    return np.eye(3)[(np.abs(normals).sum(axis=0) * [0.1, 0.2, 1]).argmax()]


def _loops(mesh: Mesh, facing: Ints) -> Iterator[Ints]:
    """Gives the loops that bound these faces, and each of their materials and parts, counter-clockwise.

    A loop has a row for each edge: the vertices at its start and its end, and its face.
    """
    corners = mesh.faces[facing]
    places = np.rint((mesh.positions - mesh.box.low) / (1e-6 * mesh.box.size or 1))
    labels = [one for one in (mesh.parts, mesh.shapes) if one is not None]
    welded = np.unique(np.column_stack([places, *labels]), axis=0, return_inverse=True)[1].ravel()
    materials = 0 if mesh.face_materials is None else mesh.face_materials[facing, None].astype(np.int64)
    points = np.unique(welded[corners] + materials * len(welded), return_inverse=True)[1].reshape(-1, 3)
    starts, ends = points.ravel(), np.roll(points, -1, axis=1).ravel()
    is_open = ~np.isin(starts * points.size + ends, ends * points.size + starts)
    edges = np.c_[corners.ravel(), np.roll(corners, -1, axis=1).ravel(), facing.repeat(3)][is_open]

    leaving, arrivals = defaultdict[int, list[int]](list), ends[is_open].tolist()
    for edge, point in enumerate(starts[is_open].tolist()):
        leaving[point].append(edge)
    for first in list(leaving):
        while leaving[first]:
            loop = [leaving[first].pop()]
            while (point := arrivals[loop[-1]]) != first and leaving[point]:
                loop.append(leaving[point].pop())
            if point == first and len(loop) > 2:
                yield edges[loop]


def _area(points: Floats, front: Floats) -> float:
    """Gives the area of a loop as seen from the front, which is negative for a hole."""
    return float(np.cross(points - points[0], np.roll(points, -1, axis=0) - points[0]).sum(axis=0) @ front) / 2


def _without_twins(loops: list[Ints], mesh: Mesh, front: Floats) -> list[Ints]:
    """Leaves out the outline of a hole that another shape fills exactly, since that shape has the same one."""
    flat = (mesh.positions - mesh.box.low) * (1 - front) / mesh.box.size
    starts = [flat[loop[:, 0]] for loop in loops]
    is_hole = [_area(one, front) < 0 for one in starts]
    boxes = [np.r_[one.min(axis=0), one.max(axis=0)].round(4).tobytes() for one in starts]
    filled = {box for box, hole in zip(boxes, is_hole, strict=True) if not hole}
    return [loop for loop, box, hole in zip(loops, boxes, is_hole, strict=True) if not (hole and box in filled)]


def _from_top_left(loop: Ints, mesh: Mesh, front: Floats) -> Ints:
    """Starts a loop where a hand would."""
    toward = np.cross(front, [1, 0, 0]) - [1, 0, 0]
    return np.roll(loop, -int((mesh.positions[loop[:, 0]] @ toward).argmax()), axis=0)


def _steps(route: Route, step: float) -> tuple[Ints, Floats]:
    """Gives points at most `step` apart, from end to end, each as an edge's number and a share of that edge."""
    counts = np.ceil(np.diff(route.distances) / step).astype(int).clip(1)
    edges = np.arange(len(counts)).repeat(counts)
    shares = (np.arange(len(edges)) - (np.cumsum(counts) - counts)[edges]) / counts[edges]
    return np.r_[edges, len(counts) - 1], np.r_[shares, 1]
