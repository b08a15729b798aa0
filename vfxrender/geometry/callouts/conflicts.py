"""Works out what a label's place costs because of other captions: overlaps, crossed leaders and crowding.

Nearly all of the search's time goes here. So it works in single precision, with x and y in arrays of their own, and on
several captions at once. The axes of an array are the other captions, the instants and the label's slots.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats
from vfxrender.geometry.callouts.callout import CLEARANCE, Callout, elbow_reach

CONFLICT = 40.0  # the cost of a leader that crosses a leader or a plate, beside that of a leader's length
OVERLAP = 4000.0  # of plates, which is far worse than a crossing
_OVERSHOOT = 0.012  # leaders are tried as if this much longer, to keep each dot clear of other lines
_BATCH = 16_384  # numbers in an array, so that those of one batch stay in the processor's cache

_Singles = NDArray[np.float32]


def costs_beside(label: Callout, others: Sequence[Callout]) -> Floats:
    """Gives what each of a label's `centers` (instants, slots, 2) costs it, because of captions that are placed."""
    assert label.centers is not None
    total = np.zeros(label.centers.shape[:2])
    for _, instants, costs in _batches(label, others):
        total[instants] += costs.sum(axis=0)
    return total


def cost_of_path(label: Callout, others: dict[int, Callout]) -> tuple[float, set[int]]:
    """Gives what a label's `centers` (instants, 2) cost it in all, and the keys of those in conflict with it."""
    assert label.centers is not None
    total, clashing, keys = 0.0, set(), np.array(list(others))
    for batch, _, costs in _batches(label._replace(centers=label.centers[:, None]), list(others.values())):
        total += float(costs.sum(dtype=float))
        clashing |= set(keys[batch][costs.max(axis=(1, 2)) >= CONFLICT].tolist())
    return total, clashing


def _batches(label: Callout, others: Sequence[Callout]) -> Iterator[tuple[list[int], slice, _Singles]]:
    """Yields the indices of a few of the others, the instants at which they show with the label, and their costs."""
    if not others or not label.shown.any():
        return
    together, own = np.array([other.shown for other in others]) & label.shown, _Plates.of([label])
    meeting, size = (
        np.flatnonzero(together.any(axis=1)).tolist(),
        max(_BATCH // (int(label.shown.sum()) * own.x.shape[2]), 1),
    )
    for has_leader in (True, False):
        alike = [index for index in meeting if (others[index].tips is not None) == has_leader]
        for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
            first, last = np.flatnonzero(together[batch].any(axis=0))[[0, -1]]
            instants, theirs = slice(first, last + 1), _Plates.of([others[index] for index in batch])
            costs = _costs(own.during(instants), theirs.during(instants), has_leader)
            yield batch, instants, costs * together[batch, instants, None]


def _costs(own: _Plates, other: _Plates, has_leader: bool) -> _Singles:
    gap = np.maximum(
        abs(own.x - other.x) - (own.width + other.width), abs(own.y - other.y) - (own.height + other.height)
    )
    apart = np.hypot(own.tip_x - other.tip_x, own.tip_y - other.tip_y) if has_leader else np.ones_like(own.tip_x)
    overshoot = np.minimum(0.2 * apart - 0.0003, _OVERSHOOT)  # leaders to the same place may meet there
    leader = _Leader.of(own, overshoot)
    clashes, crowding = leader.pierces(other).astype("u1"), _nearness(gap)
    if has_leader:
        theirs = _Leader.of(other, overshoot)
        clashes += theirs.pierces(own)
        clashes += leader.crosses(theirs)
        crowding += 0.3 * (_nearness(leader.distance_to_tip(other)) + _nearness(theirs.distance_to_tip(own)))
    return np.float32(OVERLAP) * (gap < 0.3 * CLEARANCE) + np.float32(CONFLICT) * clashes + crowding


def _nearness(distance: _Singles) -> _Singles:
    return np.clip(1 - distance / CLEARANCE, 0, 1)


class _Plates(NamedTuple):
    """These are the plates of some captions, and what they point at."""

    width: _Singles  # half of it, as for the height
    height: _Singles
    reach: _Singles  # of the level start of its leader
    x: _Singles
    y: _Singles
    tip_x: _Singles
    tip_y: _Singles

    @classmethod
    def of(cls, callouts: Sequence[Callout]) -> _Plates:
        def coordinates(points: Sequence[Floats | None]) -> _Singles:
            shaped = np.reshape(np.array(points, "f4"), (len(callouts), len(callouts[0].shown), -1, 2))
            return np.ascontiguousarray(shaped.transpose(3, 0, 1, 2))

        half = np.array([one.half for one in callouts], "f4")[:, None, None]
        x, y = coordinates([one.centers for one in callouts])
        tip_x, tip_y = coordinates([one.centers if one.tips is None else one.tips for one in callouts])
        return cls(half[..., 0], half[..., 1], np.asarray(elbow_reach(half), "f4"), x, y, tip_x, tip_y)

    def during(self, instants: slice) -> _Plates:
        return _Plates(*self[:3], *(values[:, instants] for values in self[3:]))


class _Leader(NamedTuple):
    """This is the slanting part of some leaders, from (x, y) to (x + run, y + rise)."""

    x: _Singles
    y: _Singles
    run: _Singles
    rise: _Singles

    @classmethod
    def of(cls, plates: _Plates, overshoot: _Singles) -> _Leader:
        x = np.minimum(np.maximum(plates.tip_x, plates.x - plates.reach), plates.x + plates.reach)
        run, rise = plates.tip_x - x, plates.tip_y - plates.y
        stretch = 1 + overshoot / np.maximum(np.sqrt(run * run + rise * rise), _OVERSHOOT)
        return cls(x, plates.y, run * stretch, rise * stretch)

    def crosses(self, other: _Leader) -> NDArray[np.bool_]:
        """Tells whether the ends of each lie on opposite sides of the other's line."""
        x, y, turn = other.x - self.x, other.y - self.y, self.run * other.rise - self.rise * other.run
        side, their_side = self.run * y - self.rise * x, other.rise * x - other.run * y
        return (side * (side + turn) < 0) & (their_side * (their_side - turn) < 0)

    def distance_to_tip(self, plates: _Plates) -> _Singles:
        x, y = plates.tip_x - self.x, plates.tip_y - self.y
        share = np.clip((self.run * x + self.rise * y) / (self.run**2 + self.rise**2 + 1e-12), 0, 1)
        return np.sqrt((x - share * self.run) ** 2 + (y - share * self.rise) ** 2)

    def pierces(self, plates: _Plates) -> NDArray[np.bool_]:
        """Tells whether it runs through a plate or the level start of that plate's leader, by separating axes."""
        width, height = plates.reach, plates.height + 0.3 * CLEARANCE
        run, rise = 0.5 * self.run, 0.5 * self.rise
        x, y, across, down = plates.x - (self.x + run), plates.y - (self.y + rise), abs(run), abs(rise)
        within = (abs(x) < width + across) & (abs(y) < height + down)
        return within & (abs(run * y - rise * x) <= across * height + down * width)
