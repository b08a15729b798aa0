"""Implements `rolling`, which turns a ball as far as its path demands."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.scene.keys.objects import Object
from vfxrender.transforms import rotations_about
from vfxrender.values.instant import Instant
from vfxrender.values.timeline import Moments, Timeline

_STEPS_A_SECOND = 240
_MOST_STEPS = 1 << 17


def path_times(timeline: Timeline) -> Floats:
    """Gives the steps in which a path is followed, for what depends on the way that an object has come."""
    return np.linspace(0, timeline.end, min(_MOST_STEPS, 256 + int(timeline.duration * _STEPS_A_SECOND)))


class Rolling:
    """Gives a ball's rotation at any time. It is summed over fixed steps, so any frame can be drawn alone."""

    def __init__(self, item: Object, timeline: Timeline) -> None:
        self.position = item.position
        self.times = path_times(timeline)
        moments = Moments(timeline, self.times)
        self.path = item.position.sample(moments)
        heights = np.abs(item.scale.sample(moments)) * (item.mesh.box.extent if item.mesh else 1)
        refit = item.fit.sample(moments)[:, 0] / item.fitted if item.fit else 1
        self.radii = np.maximum(heights.max(axis=1) * refit / 2, 1e-30)
        self.turns = np.r_[[np.eye(3)], _rolled(np.diff(self.path, axis=0), self.radii[:-1, None])]
        stride = 1
        while stride < len(self.turns):
            self.turns[stride:] = self.turns[stride:] @ self.turns[:-stride]
            stride *= 2
        # A closed path does not bring a ball back the same way up, so in a loop it slips a little all the way round.
        closed = np.abs(self.path[-1] - self.path[0]).max() <= 1e-6 * np.ptp(self.path, axis=0).max()
        self.slip = _as_vector(self.turns[-1].T) if closed and timeline.loop == "true" else np.zeros(3)

    def at(self, instant: Instant) -> Floats:
        step = int(np.searchsorted(self.times, instant.clock, side="right")) - 1
        turn = _rolled(instant.value(self.position) - self.path[step], self.radii[step]) @ self.turns[step]
        return turn @ rotations_about(self.slip * instant.moments.phases[0])


def _rolled(moves: Floats, radii: Floats) -> Floats:
    return rotations_about(np.cross([0, 1, 0], moves) / radii)


def _as_vector(turn: Floats) -> Floats:
    axis = np.linalg.eigh(turn + turn.T)[1][:, -1]
    skew = turn - turn.T
    return axis * np.arctan2(axis @ [skew[2, 1], skew[0, 2], skew[1, 0]], np.trace(turn) - 1)
