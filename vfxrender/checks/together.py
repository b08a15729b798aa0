"""Holds all that is on screen at once to the limits: panes side by side, and two shots in a transition."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields, is_dataclass

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.assets.video.playback import Playback
from vfxrender.checks.workload import Estimate
from vfxrender.effects.effect import Effect
from vfxrender.scene.clips.scene import Nested, Scene
from vfxrender.scene.clips.stage import Stage
from vfxrender.values.reading import Reading
from vfxrender.values.tracks import Track

_LIMITS = {
    "videos": limits.VIDEOS,
    "triangles": limits.DRAWN_TRIANGLES,
    "blades": limits.BLADES,
    "pieces": limits.PIECES,
}


def check_together(scene: Scene, reading: Reading) -> None:
    """Each scene counts with the most that it ever has, for as long as it shows. Each has been checked alone."""
    inside = scene.on_screen()
    if not inside or reading.log.problems:
        return
    own, frames = _own_amounts(scene, reading), scene.timeline().frames
    if not own.any() and _shown(inside, frames)[1].sum(axis=1).max(initial=0) < 2:
        return  # shots that only cut from one to the next
    starts, totals = _totals(scene, reading)
    for (noun, limit), column in zip(_LIMITS.items(), (totals + own).T, strict=True):
        if column.max() > limit:
            when = scene.timeline().time_of(starts[column.argmax()])
            amount = f"the scenes that show together at {when:.4g} s have {column.max():,.0f} {noun} between them"
            reading.log.refuse(f"{amount}; the limit is {limit:,}, so show fewer at once or lighten them", scene.where)


def _shown(inside: Iterable[Nested], frames: int) -> tuple[Floats, Floats]:
    """Gives the frames at which any of the scenes begins, and for each a row that tells which of them show."""
    starts, lengths = np.array([(one.shown.start, len(one.shown)) for one in inside]).T
    firsts = np.unique(starts)
    return firsts, (firsts[:, None] - starts) % max(frames, 1) < lengths  # a loop's last shot runs into its start


def _totals(scene: Scene, reading: Reading) -> tuple[Floats, Floats]:
    """Gives those frames, and the amounts that the scenes inside this one then have between them."""
    inside = scene.on_screen()
    starts, shown = _shown(inside, scene.timeline().frames)
    return starts, shown @ np.array([_most(one.scene, reading) for one in inside])


def _most(scene: Scene, reading: Reading) -> Floats:
    return _own_amounts(scene, reading) + (_totals(scene, reading)[1].max(axis=0) if scene.on_screen() else 0)


def _own_amounts(scene: Scene, reading: Reading) -> Floats:
    """Gives a number for each of `_LIMITS`, without the scenes inside it."""
    amounts = np.array([len(_videos(scene)), 0, 0, 0], float)
    if isinstance(scene, Stage):
        estimate = Estimate(scene, reading)
        amounts[1:3] = [
            sum(one.amount for one in loads) for loads in (estimate.triangle_loads(), estimate.blade_loads())
        ]
        amounts[3] = sum(item.pieces.count for item in scene.objects.values() if item.pieces)
    return amounts


def _videos(scene: Scene) -> set[Playback]:
    """Looks through all the scene's records, so that a new key that takes a video counts too."""
    found, seen, waiting = set(), set(), [getattr(scene, one.name) for one in fields(scene)]
    while waiting:
        if id(value := waiting.pop()) in seen or isinstance(value, Scene | Track | Effect):
            continue
        seen.add(id(value))
        if isinstance(value, Playback):
            found.add(value)
        elif is_dataclass(value):
            waiting += [getattr(value, one.name) for one in fields(value)]
        elif isinstance(value, tuple | list | dict):
            waiting += value.values() if isinstance(value, dict) else value
    return found
