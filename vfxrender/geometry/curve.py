"""Makes a tube through points, both as patches for the tessellator and as a smooth mesh."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import Mesh, unit
from vfxrender.geometry.primitives import grid

SIDES = 20
SMOOTH_LEVEL = 24
CAP_LEVEL = 6


def tube(points: Floats, width: float) -> Mesh:
    """A curve whose last point is its first is closed; an open one has round ends.

    `Mesh.spline` has one row for each patch: two ends, each of four vec4.
    They are (point, v), (velocity, cap), (side, radius) and (mitre, 0); cap is -1 or 1 on a round end.
    """
    points = points[np.r_[True, np.diff(points, axis=0).any(axis=1)]]
    if len(points) < 2:
        raise InputError("a curve needs at least two different points")
    closed = len(points) > 3 and bool((points[0] == points[-1]).all())
    chords = np.diff(points, axis=0)
    lengths, along = np.linalg.norm(chords, axis=1)[:, None], unit(chords)
    before = np.concatenate([along[-1:] if closed else along[:1], along])
    after = np.concatenate([along, along[:1] if closed else along[-1:]])
    reverses = np.linalg.norm(before + after, axis=1, keepdims=True) < 1e-6
    tangents = unit(np.where(reverses, _across(after), before + after))
    # A straight segment keeps its width at a corner only if the ring there is stretched across the corner.
    mitres = unit(after - before) * np.sqrt(1 / np.maximum((tangents * after).sum(axis=1), 0.5) - 1 + 1e-12)[:, None]

    level = max(2, min(SMOOTH_LEVEL, 4000 // len(chords)))
    centers, directions = _hermite(points, tangents, lengths, level)
    sides = _carried(directions, closed)
    v = np.r_[0, np.cumsum(lengths)] / lengths.sum()

    ends = np.zeros((len(points), 4, 4))
    ends[:, :, :3] = np.stack([points, tangents, sides[::level], mitres], axis=1)
    ends[:, 0, 3], ends[:, 2, 3] = v, width / 2
    patches = np.stack([ends[:-1], ends[1:]], axis=1)
    patches[:, :, 1, :3] *= lengths[:, None]
    if not closed:
        caps = np.stack([ends[[0, -1]]] * 2, axis=1)
        caps[:, :, 1, 3] = [[-1], [1]]
        patches = np.concatenate([patches, caps])
    heights = np.interp(np.arange(len(centers)) / level, np.arange(len(v)), v)
    surface = _swept_surface(centers, directions, sides, heights, width / 2, closed)
    return replace(surface.compact() if level < SMOOTH_LEVEL else surface, spline=patches.reshape(-1, 32))


def auto_level(spline: Floats) -> int:
    """Gives the tessellation level of a tube under `auto`. One through very many points is smooth with less."""
    return max(3, min(SMOOTH_LEVEL, 16_000 // len(spline)))


def _across(directions: Floats) -> Floats:
    return unit(np.cross(directions, np.eye(3)[np.abs(directions).argmin(axis=-1)]))


def _hermite(points: Floats, tangents: Floats, lengths: Floats, level: int) -> tuple[Floats, Floats]:
    s = (np.arange(level) / level)[None, :, None]
    start, chord = points[:-1, None], np.diff(points, axis=0)[:, None]
    leaving, arriving = (tangents[:-1] * lengths)[:, None], (tangents[1:] * lengths)[:, None]
    square, cube = 3 * chord - 2 * leaving - arriving, leaving + arriving - 2 * chord
    centers = start + s * (leaving + s * (square + s * cube))
    velocities = leaving + s * (2 * square + 3 * s * cube)
    return np.r_[centers.reshape(-1, 3), points[-1:]], unit(np.r_[velocities.reshape(-1, 3), tangents[-1:]])


def _carried(directions: Floats, closed: bool) -> Floats:
    """Carries a side vector along the curve without twisting. A closed curve twists just enough to meet itself."""
    sides = np.empty_like(directions)
    side = _across(directions[0])
    for index, direction in enumerate(directions):
        side = side - direction * (side @ direction)
        side = sides[index] = unit(side) if side @ side > 1e-12 else _across(direction)
    if not closed:
        return sides
    gap = np.arctan2(np.cross(sides[-1], sides[0]) @ directions[0], sides[-1] @ sides[0])
    twist = np.linspace(0, gap, len(sides))[:, None]
    return sides * np.cos(twist) + np.cross(directions, sides) * np.sin(twist)


def _swept_surface(centers: Floats, directions: Floats, sides: Floats, v: Floats, radius: float, closed: bool) -> Mesh:
    rings = np.arange(len(centers))
    lean = np.zeros(len(centers))
    if not closed:
        cap = np.linspace(0, np.pi / 2, CAP_LEVEL + 1)[1:]
        rings = np.r_[[0] * CAP_LEVEL, rings, [-1] * CAP_LEVEL]
        lean = np.r_[-cap[::-1], lean, cap]
    u = np.linspace(0, 1, SIDES + 1)
    turn, tilt = (2 * np.pi * (u % 1))[None, :, None], lean[:, None, None]
    around = np.cos(turn) * sides[rings, None] + np.sin(turn) * np.cross(directions, sides)[rings, None]
    normals = around * np.cos(tilt).round(12) + directions[rings, None] * np.sin(tilt)
    return grid(centers[rings, None] + radius * normals, normals, np.stack(np.meshgrid(u, v[rings]), axis=-1))
