"""Implements `heading: path`, which turns an object to face the way that it travels."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.values.timeline import Moments, Timeline
from vfxrender.values.tracks import Track
from vfxrender.world.rolling import path_times

_GLANCE = 1e-4  # seconds to either side, over which the velocity is taken


class Heading:
    """Gives an object's heading at any time. While it stands still, a table of the whole clip says which."""

    def __init__(self, position: Track, timeline: Timeline) -> None:
        self._position, self._timeline = position, timeline
        turns = position.critical_times(timeline)
        self._times = np.unique(np.r_[path_times(timeline), (turns[:-1] + turns[1:]) / 2])
        path = position.sample(Moments(timeline, self._times))[:, [0, 2]]
        self._least_move = 1e-12 * np.abs(path).max()
        angles, moves = self._travel(self._times)
        self._kept: Floats = np.zeros(len(angles))
        if moves.any():
            # Before it first moves it faces the way that it will go, or in a loop the way that it last went.
            latest = np.maximum.accumulate(np.where(moves, np.arange(len(moves)), -1))
            before = latest[-1] if timeline.loop == "true" else moves.argmax()
            self._kept = angles[np.where(latest < 0, before, latest)]

    def at(self, moments: Moments) -> Floats:
        """Gives the degrees about y at each moment."""
        angles, moves = self._travel(moments.times)
        steps = np.maximum(np.searchsorted(self._times, moments.times, side="right") - 1, 0)
        return np.where(moves, angles, self._kept[steps])

    def _travel(self, times: Floats) -> tuple[Floats, Floats]:
        """Gives the direction of travel over the ground, and whether there is any. A jump is no travel."""
        earlier, now, later = (
            self._position.sample(Moments(self._timeline, np.clip(times + offset, 0, self._timeline.end)))[:, [0, 2]]
            for offset in (-_GLANCE, 0, _GLANCE)
        )
        arriving, leaving = np.linalg.norm(now - earlier, axis=1), np.linalg.norm(later - now, axis=1)
        # At a corner, a start or a stop, the two sides differ too much for their mean to be of use.
        is_smooth = np.einsum("ni,ni->n", now - earlier, later - now) > 0.49 * (arriving**2 + leaving**2)
        is_first, is_last = times < _GLANCE, times > self._timeline.end - _GLANCE
        moves = (np.where(is_first, leaving, arriving) > self._least_move) & (is_smooth | is_first | is_last)
        x, z = (later - earlier).T
        return np.degrees(np.arctan2(x, z)), moves
