"""Finds where an emitter was when each of its pieces was born, and fits a preset of particles to the camera's view."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import Immutable
from vfxrender.transforms import affine, rotation
from vfxrender.values.timeline import Timeline
from vfxrender.world.viewpoint import Viewpoint

_STEPS_A_SECOND = 120
_MOST_STEPS = 8000
_VIEW = 8 / 3, 1.5  # half the width and the height of the view that the presets are made for


class Trail(Immutable):
    """A trail is an emitter's world_from_object through the time in which it emits."""

    def __init__(self, matrix_at: Callable[[float], Floats], first: float, last: float) -> None:
        steps = min(math.ceil((last - first) * _STEPS_A_SECOND), _MOST_STEPS)
        self._clocks = np.linspace(first, last, steps + 1)
        self._matrices = np.array([matrix_at(clock) for clock in self._clocks.tolist()])

    def at(self, clocks: Floats) -> Floats:
        """Gives a matrix for each clock, or one for all."""
        if len(self._clocks) == 1:
            return self._matrices
        places = np.interp(clocks, self._clocks, np.arange(len(self._clocks)))
        before = np.minimum(places.astype(int), len(self._clocks) - 2)
        shares = (places - before)[:, None, None]
        return self._matrices[before] * (1 - shares) + self._matrices[before + 1] * shares


def emitting_span(start: float, over: float, timeline: Timeline) -> tuple[float, float]:
    """Gives the first and the last clock at which a piece may be born."""
    wraps = timeline.loop == "true" and start + over >= timeline.end
    return (0.0, timeline.end) if wraps else (min(start, timeline.end), min(start + over, timeline.end))


class ViewFit(NamedTuple):
    """This takes the space of the presets to what the camera sees at first."""

    linear: Floats = np.eye(3)
    center: Floats = np.zeros(3)

    @classmethod
    def of(cls, view: Viewpoint, target: Floats) -> ViewFit:
        depth = (float(np.linalg.norm(view.eye - target)) or 1.0) if view.perspective else 1.0
        turn = math.degrees(math.atan2(-view.axes[0, 2], view.axes[0, 0]))
        return cls(rotation(np.array([0, turn, 0])) * depth * max(np.divide(view.half, _VIEW)), target)

    def applied(self, world_from_object: Floats, parent_scale: float, *, is_centred: bool) -> Floats:
        """The object's own scale still counts, but not its parent's, which may be in any units."""
        place = self.center if is_centred else world_from_object[:3, 3]
        return affine(world_from_object[:3, :3] @ self.linear / (parent_scale or 1), place)
