"""Chooses how many samples a frame with motion blur needs, by how far things move while the shutter is open."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import state_of
from vfxrender.gpu.quality import CROWD, Quality
from vfxrender.gpu.records.backdrop import ShaderBackdrop
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.records.view import View

_FEWEST = 4  # which go through every jitter once
_STILL = 0.02  # pixels
_CORNERS = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])


class _Motion(NamedTuple):
    """This is what happens from one sample to the next."""

    step: float  # the most pixels that anything moves
    things: float  # how many move


_UNKNOWN = _Motion(math.inf, math.inf)


def shutter_samples(state_at: Callable[[float], FrameState], quality: Quality) -> list[FrameState]:
    """`state_at` takes a share of the time for which the shutter is open, from -0.5 to 0.5."""
    state_at, most = cache(state_at), quality.motion_blur_samples

    def spread(count: int) -> list[FrameState]:
        return [state_at((index + 0.5) / count - 0.5) for index in range(count)]

    if not quality.shutter_step:
        return spread(most)
    motion = _Motion(*np.max([_motion(one, other) for one, other in pairwise(spread(_FEWEST))], axis=0))
    is_crowd = motion.things > CROWD
    if motion.step <= quality.shutter_step:
        # Every moving edge has some noise, and a crowd is nearly all edges. A second jitter takes most of that away.
        return [state for state in spread(_FEWEST) for _ in range(2 if is_crowd and quality.msaa_samples else 1)]
    return spread(min(2 * _FEWEST, most) if motion.step <= 2 * quality.shutter_step and not is_crowd else most)


def _motion(one: FrameState, other: FrameState) -> _Motion:
    """It is unknown wherever more may move than the vertices show."""
    same_items = [_outline(item) for item in one.items] == [_outline(item) for item in other.items]
    if not same_items or one.growth or any(map(_hides_motion, one.items, other.items)):
        return _UNKNOWN
    is_shader = isinstance(one.backdrop, ShaderBackdrop) and state_of(one.backdrop) != state_of(other.backdrop)
    if is_shader or _lights_move(one, other):
        return _UNKNOWN
    size = np.array(one.camera.resolution)[:, None]
    pairs = [(one, other)] + [(one.mirrored, other.mirrored)] * bool(one.mirrored and other.mirrored)
    steps, moving = [0.0], 0
    for first, second in pairs:
        assert first and second
        for before, after, things in _points(first, second):
            start, end = _in_picture(first.view, before), _in_picture(second.view, after)
            # What is outside the picture counts for nothing once it is too far away for its shadow to be sharp.
            is_near = np.minimum(np.abs(start).max(axis=0), np.abs(end).max(axis=0)) < 1.5
            steps.append(float(np.hypot(*((end - start)[:, is_near] * size / 2)).max(initial=0)))
            moving += things * (steps[-1] > _STILL)
    return _Motion(max(steps), moving) if np.isfinite(steps).all() else _UNKNOWN


def _outline(item: DrawItem) -> object:
    """This is the same for items whose points can be compared one by one."""
    return item.renderable, item.role, item.cloud.points.shape


def _hides_motion(item: DrawItem, later: DrawItem) -> bool:
    """A hook may move a pattern or a cut over the surface, and a cloud may lack what moves between its points."""
    effects = item.renderable.effects
    paints = any(effect.has("shade", "shade_copy", "shade_prop") for effect in effects)
    if effects.projects or math.isinf(item.margin):
        return True
    return (paints or effects.traits.clips) and (
        not item.is_body or effects.traits.reads_time or _params(item) != _params(later)
    )


def _params(item: DrawItem) -> object:
    """Gives the state of its effects' parameters, with those that differ from piece to piece."""
    layout, pieces = item.renderable.piece_layout, item.inputs.pieces
    columns = [column for effect in layout.effects for _, column in effect.params] if layout else []
    return state_of((item.inputs.params, pieces.table.values[columns] if pieces else None))


def _lights_move(one: FrameState, other: FrameState) -> bool:
    """Their shadows may then sweep at any speed."""
    pairs = zip(one.lighting.lights, other.lighting.lights, strict=True)
    return any(state_of((a.toward, a.position)) != state_of((b.toward, b.position)) for a, b in pairs)


def _points(one: FrameState, other: FrameState) -> Iterator[tuple[Floats, Floats, int]]:
    """Yields where the same points are in both, and how many things they stand for. The last are the backdrop's."""
    for a, b in zip(one.items, other.items, strict=True):
        shards = len(a.mesh.faces) if a.renderable.effects.shatters else 1
        yield a.cloud.points, b.cloud.points, shards * (a.inputs.pieces.rows if a.inputs.pieces else 1)
    view = one.view
    for distance in np.array([0.5, 1000]) * one.camera.focus:
        aside = _CORNERS * view.half * (distance if view.perspective else 1)
        points = view.eye + aside @ view.axes[:2] - distance * view.axes[2]
        yield points, points, 0


def _in_picture(view: View, points: Floats) -> Floats:
    """Gives a row of x and a row of y, from -1 to 1 over the picture. What is behind the camera is far outside."""
    local = view.local(points)
    return local[:2] / (np.maximum(local[2], 1e-20) if view.perspective else 1) / np.array(view.half)[:, None]
