"""Finds the bounding spheres, now and in the recent past, of the objects that an effect's parameters list."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import may_reuse
from vfxrender.effects.effect import Effect
from vfxrender.gpu.gl.textures import DataTexture, Textures
from vfxrender.gpu.records.effects import ObjectList, ObjectLists
from vfxrender.values.ranges import value_range
from vfxrender.values.timeline import Timeline
from vfxrender.world.placement import Placement

PAST_SAMPLES = 20

Purpose = Literal["shape", "bounds", "picture"]
"""This says what an object is wanted for. Each needs the lists of more of its effects than the one before."""


def object_lists(placement: Placement, owner: str, textures: Textures, purpose: Purpose) -> ObjectLists:
    """Lists that the purpose does not need stay empty. That saves placing their objects, which may rest on this one."""
    item, instant = placement.placer.objects[owner], placement.instant

    def spheres_at(other: str, time: float) -> Floats:
        return placement.spheres(other) if time == instant.time else placement.placer.past_spheres(other, time)

    lists: dict[tuple[int, str], ObjectList] = {}
    rows: list[Floats] = []
    for number, use in enumerate(item.effects):
        for name, param in use.effect.params.items():
            if param.type != "objects":
                continue
            names = (use.values[name] or ()) if _serves(use.effect, purpose) else ()
            seconds = value_range(use.values[param.history], instant.timeline).max() if param.history and names else 0
            times, spacing = _past_times(instant.timeline, instant.time, float(seconds))
            first_age = instant.time - times[0] if times else 0
            paths = [
                np.stack([spheres_at(other.text, time) for time in (instant.time, *times)], axis=1) for other in names
            ]
            own = [_row(path) for spheres in paths for path in spheres]
            lists[number, use.effect.members[name]] = ObjectList(
                len(own), len(rows), 1 + len(times), spacing, first_age
            )
            rows += own
    return ObjectLists(lists, DataTexture(textures, np.array(rows)) if rows else textures.blank)


def _serves(effect: Effect, purpose: Purpose) -> bool:
    """Bounds also hold an effect's props and copies, and its growth, whose height `derive` may decide."""
    adds_to_bounds = bool(effect.header.props or effect.header.copies or effect.traits.derives_from_instant)
    return effect.moves or purpose == "picture" or (purpose == "bounds" and (adds_to_bounds or not may_reuse()))


def _past_times(timeline: Timeline, now: float, seconds: float) -> tuple[list[float], float]:
    """Gives fixed times and their spacing, so that a trail does not crawl and each sphere is worked out once."""
    if seconds <= 0:
        return [], 0.0
    spacing = seconds / (PAST_SAMPLES - 1)
    if timeline.loop != "false":
        spacing = timeline.end / max(1, math.floor(timeline.end / spacing))
    latest = math.floor(now / spacing + 1e-9)
    return [(latest - back) * spacing for back in range(PAST_SAMPLES)], spacing


def _row(spheres: Floats) -> Floats:
    """Gives one sphere's row of the table: a capsule and a sphere around all its samples, and then each of them.

    The capsule is its axis with 1 over that axis's square, and then its first end with its radius.
    """
    row, centers, radii = np.zeros((PAST_SAMPLES + 4, 4)), spheres[:, :3], spheres[:, 3]
    offsets, middle = centers - centers[0], (centers.min(axis=0) + centers.max(axis=0)) / 2
    axis = offsets[-1]
    row[0] = *axis, 1 / max(axis @ axis, 1e-30)
    aside = offsets - np.outer(np.clip(offsets @ axis * row[0, 3], 0, 1), axis)
    row[1] = *centers[0], (np.linalg.norm(aside, axis=1) + radii).max()
    row[2] = *middle, (np.linalg.norm(centers - middle, axis=1) + radii).max()
    row[3 : 3 + len(spheres)] = spheres
    return row
