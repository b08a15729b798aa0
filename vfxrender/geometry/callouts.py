"""Where labels stand through a clip, so that they keep off the subject and each other and their leaders do not cross.

This is boundary labelling, over time. Each label has a ring of slots round the subject. Given the other labels, its
cheapest path through those slots is found by dynamic programming (the Viterbi algorithm). A search then takes a few
labels out and puts them back, again and again, keeping what is better. Labels first try to stand still, and move only
if that leaves a conflict. The whole clip is planned at once, so a label's place is a function of the time alone.

Points are (x, y) in picture heights, and the first axis of an array runs over evenly spaced instants.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats, Ints

DIRECTIONS = np.exp(2j * np.pi * np.arange(16) / 16).view(float).reshape(-1, 2)
"""A silhouette is given by how far it reaches in each of these. Numbers 0, 4, 8 and 12 are +x, +y, -x and -y."""

_SLOTS = (36, 28)  # on each upright side of the ring, and on each level one
_MARGIN = 0.025  # from the picture's edge
_STANDOFF = 0.075  # from the subject
_CLEARANCE = 0.025  # that labels like to have from one another
_TOUCH = 0.004  # leaders that meet this near to their tips only point at the same place
_TOP_SPEED = 2.0  # picture heights a second
_ROAMING = 0.22  # the mean slack in a box round the subject's whole path, past which the ring follows the subject
# Costs, beside a leader's length.
_CONFLICT, _COVERING, _MOVING = 40.0, 8.0, 0.5
_EFFORT = 40_000  # instants times labels, summed over the rounds of a search


class Callout(NamedTuple):
    """A caption through the clip."""

    half: Floats  # of its plate's width and height
    shown: NDArray[np.bool_]  # (instants,)
    tips: Floats | None  # (instants, 2): what it points at
    centers: Floats | None = None  # (instants, 2); None for a label whose place is to be found


def elbow(center: Floats, half: Floats, tip: Floats) -> Floats:
    """Gives where a leader bends. It leaves the plate's side level, or runs upright to a tip above or below it."""
    reach = half[0] + min(1.2 * half[1], 0.2 * half[0] + 0.6 * half[1])
    x = np.clip(tip[..., 0], center[..., 0] - reach, center[..., 0] + reach)
    return np.stack([x, center[..., 1]], axis=-1)


def place_labels(
    callouts: Sequence[Callout], subject: Floats, obstacles: Floats, aspect: float, step: float, *, loops: bool
) -> dict[int, Floats]:
    """Gives, by its index, the centres of each callout that has none, at four times as many instants.

    `subject` (instants, 16) is the silhouette to stand round, and `obstacles` (n, instants, 16) are those not to
    cover. `step` is the seconds between instants. If the clip `loops`, its last instant is its first again.
    """
    search = _Search(callouts, _subject_box(subject, step, loops), obstacles, aspect, step, loops)
    paths, conflicts = search.best({}, moving=False)
    if conflicts:
        paths, _ = search.best(paths, moving=True)
    instants = np.arange(len(subject))
    fine = np.linspace(0, instants[-1], 4 * instants[-1] + 1)
    return {
        index: _blurred(np.stack([np.interp(fine, instants, row) for row in path.T], axis=1), 4, loops)
        for index, path in ((index, search.centers(index, slots)) for index, slots in paths.items())
    }


def _subject_box(subject: Floats, step: float, loops: bool) -> Floats:
    """Gives the reach in +x, +y, -x and -y of the box that the labels ring. It stands still if it reasonably can."""
    sides = subject[:, ::4]
    if (sides.max(axis=0) - sides).mean(axis=0).max() < _ROAMING:
        return np.broadcast_to(sides.max(axis=0), sides.shape)
    calm = _blurred(sides, 0.25 / step, loops)
    return calm + np.minimum((sides - calm).max(axis=0), _STANDOFF)


def _blurred(values: Floats, sigma: float, loops: bool) -> Floats:
    """Smooths each column with a Gaussian that is `sigma` rows wide."""
    sigma = min(sigma, len(values) / 4)
    reach = math.ceil(3 * sigma)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    rows = np.arange(-reach, len(values) + reach)
    padded = values[rows % (len(values) - 1) if loops else rows.clip(0, len(values) - 1)]
    return np.stack([np.convolve(column, weights / weights.sum(), "valid") for column in padded.T], axis=1)


def _ring(box: Floats, half: Floats, aspect: float, least_height: float) -> Floats:
    """Gives the slots (instants, slots, 2) of a label: its inner edge runs round the box, inside the picture."""
    upright, level = (np.linspace(0, 1, count, endpoint=False) for count in _SLOTS)
    xs = np.r_[0 * upright + 1, 1 - level, 0 * upright, level]
    ys = np.r_[upright, 0 * level + 1, 1 - upright, 0 * level]
    low, high = -box[:, 2:], box[:, :2]
    growth = np.maximum(least_height - (high - low), 0) * [0, 0.5] + _STANDOFF + half
    picture = np.array([aspect, 1])
    inset = np.minimum(half + _MARGIN, picture / 2)
    low, high = (np.clip(corner, inset, picture - inset)[:, None] for corner in (low - growth, high + growth))
    return low + (high - low) * np.c_[xs, ys]


class _Search:
    """The costs of one clip's labels, and the search for cheap paths. A path is a slot at each instant."""

    def __init__(
        self, callouts: Sequence[Callout], box: Floats, obstacles: Floats, aspect: float, step: float, loops: bool
    ) -> None:
        self._callouts, self._step, self._loops, self._instants = callouts, step, loops, np.arange(len(box))
        self._free = [index for index, one in enumerate(callouts) if one.centers is None]
        stacked = sum((2 * callouts[index].half[1] + _CLEARANCE) * callouts[index].shown for index in self._free)
        self._rings = {index: _ring(box, callouts[index].half, aspect, 0.6 * np.max(stacked)) for index in self._free}
        self._alone = {index: self._cost_alone(index, obstacles) for index in self._free}
        self._random = np.random.default_rng(0)

    def centers(self, index: int, slots: Ints) -> Floats:
        return self._rings[index][self._instants, slots]

    def best(self, paths: dict[int, Ints], *, moving: bool) -> tuple[dict[int, Ints], set[int]]:
        """Improves on `paths`. Gives the best that it finds, and the labels that are still in conflict there."""
        paths = paths or self._replanned({}, self._free, None)
        cost, conflicts = self._total(paths)
        rounds = min(max(_EFFORT // (len(self._instants) * len(paths)), 4), 80)
        for number in range(rounds):
            if not conflicts and number >= min(2 * len(paths) - 2, 12):
                break
            # Labels that must all go round with the subject cannot be brought to that one by one.
            count = len(paths) if moving and number % 8 == 0 and conflicts else self._random.integers(1, 4)
            first = self._random.choice(sorted(conflicts or paths))
            nearest = sorted(paths, key=lambda index: self._separation(first, index, paths) * self._random.random())
            taken = self._random.permutation(nearest[:count]).tolist()
            inertia = self._random.choice([0.02, 0.1, 1.0]) if moving else None
            trial = self._replanned(paths, taken, inertia)
            trial_cost, trial_conflicts = self._total(trial)
            if trial_cost < cost:
                paths, cost, conflicts = trial, trial_cost, trial_conflicts
        return paths, conflicts

    def _separation(self, one: int, other: int, paths: dict[int, Ints]) -> float:
        together = (self._callouts[one].shown & self._callouts[other].shown).any()
        return np.abs(self.centers(one, paths[one]) - self.centers(other, paths[other])).mean() + 100 * (not together)

    def _replanned(self, paths: dict[int, Ints], taken: list[int], inertia: float | None) -> dict[int, Ints]:
        """Puts the labels `taken` back one by one. `inertia` scales the cost of moving, and None forbids it."""
        paths = {index: slots for index, slots in paths.items() if index not in taken}
        for index in taken:
            costs = self._alone[index].copy()
            for other, slots in paths.items():
                self._add_conflicts(costs, index, self._rings[index], self._placed(other, slots))
            if inertia is None:
                paths[index] = np.full(len(costs), costs.sum(axis=0).argmin())
            else:
                paths[index] = self._cheapest_path(index, costs, inertia)
        return paths

    def _placed(self, index: int, slots: Ints) -> Callout:
        return self._callouts[index]._replace(centers=self.centers(index, slots))

    def _total(self, paths: dict[int, Ints]) -> tuple[float, set[int]]:
        total, conflicts = 0.0, set()
        placed = {index: self._placed(index, paths[index]) for index in sorted(paths)}
        for index, one in placed.items():
            assert one.centers is not None
            alone, ring = self._alone[index][self._instants, paths[index]], self._rings[index].mean(axis=0)
            total += alone.sum() + self._moving_cost(np.diff(ring[paths[index]], axis=0)).sum()
            conflicts |= {index} if alone.max() >= _CONFLICT else set()
            for other in (other for other in placed if other < index):
                costs = np.zeros((len(alone), 1))
                self._add_conflicts(costs, index, one.centers[:, None], placed[other])
                total += costs.sum()
                conflicts |= {index, other} if costs.max() >= _CONFLICT else set()
        return total, conflicts

    def _moving_cost(self, moves: Floats) -> Floats:
        speed = np.linalg.norm(moves, axis=-1) / self._step
        return _MOVING * (speed + speed**2)

    def _cheapest_path(self, index: int, costs: Floats, inertia: float) -> Ints:
        ring, slots = self._rings[index].mean(axis=0), np.arange(costs.shape[1])
        spacing = np.linalg.norm(np.diff(ring, axis=0), axis=1).mean()
        reach = min(max(round(_TOP_SPEED * self._step / max(spacing, 1e-6)), 1), 12)
        sources = (slots[:, None] + np.arange(-reach, reach + 1)) % len(slots)
        moves = inertia * self._moving_cost(ring[sources] - ring[:, None])

        def traced(totals: Floats, last: int | None) -> Ints:
            steps = []
            for row in costs[1:]:
                options = totals[sources] + moves
                choice = options.argmin(axis=1)
                steps.append(sources[slots, choice])
                totals = options[slots, choice] + row
            path = [totals.argmin() if last is None else last]
            for step in reversed(steps):
                path.append(step[path[-1]])
            return np.array(path[::-1])

        path = traced(costs[0], None)
        if self._loops and path[0] != path[-1]:
            path = traced(np.where(slots == path[-1], costs[0], np.inf), path[-1])
        return path

    def _cost_alone(self, index: int, obstacles: Floats) -> Floats:
        """Gives the cost (instants, slots) that does not depend on the other labels that are being placed."""
        (half, shown, tips, _), ring = self._callouts[index], self._rings[index]
        assert tips is not None
        costs = np.linalg.norm(elbow(ring, half, tips[:, None]) - tips[:, None], axis=-1)
        nearest = ring @ DIRECTIONS.T - np.abs(DIRECTIONS) @ half
        for silhouette in obstacles:
            costs += _COVERING * np.clip((silhouette[:, None] - nearest).min(axis=-1) + _MARGIN, 0, 0.1)
        costs += _CONFLICT * (np.abs(ring - tips[:, None]) < half + _CLEARANCE).all(axis=-1)
        costs *= shown[:, None]
        for other in self._callouts:
            if other.centers is not None:
                self._add_conflicts(costs, index, ring, other)
        return costs

    def _add_conflicts(self, costs: Floats, index: int, centers: Floats, other: Callout) -> None:
        """Adds what it costs the label to stand at `centers` (instants, slots, 2), because of one that is placed."""
        half, shown, tips, _ = self._callouts[index]
        assert tips is not None and other.centers is not None
        if not len(rows := np.flatnonzero(shown & other.shown)):
            return
        centers, theirs = centers[rows], other.centers[rows, None]
        gaps = np.abs(centers - theirs) - half - other.half
        gap = np.maximum(gaps[..., 0], gaps[..., 1])
        leader = _Leader.of(centers, half, tips[rows, None])
        clashes = (gap < 0.3 * _CLEARANCE) * 2.0 + leader.pierces(theirs, other.half)
        if other.tips is not None:
            their_leader = _Leader.of(theirs, other.half, other.tips[rows, None])
            clashes += their_leader.pierces(centers, half)
            clashes += leader.divides(their_leader) & their_leader.divides(leader)
        costs[rows] += _CONFLICT * clashes + np.clip(1 - gap / _CLEARANCE, 0, 1)


class _Leader(NamedTuple):
    """The slanting part of leaders, as complex numbers."""

    start: Floats
    along: Floats

    @classmethod
    def of(cls, centers: Floats, half: Floats, tips: Floats) -> _Leader:
        start = _complex(elbow(centers, half, tips))
        along = _complex(tips) - start
        return cls(start, along * (1 - _TOUCH / np.maximum(np.abs(along), _TOUCH)))

    def divides(self, other: _Leader) -> NDArray[np.bool_]:
        """Tells whether the other's ends lie on opposite sides of this one's line."""
        side = (self.along.conj() * (other.start - self.start)).imag
        return side * (side + (self.along.conj() * other.along).imag) < 0

    def pierces(self, centers: Floats, half: Floats) -> NDArray[np.bool_]:
        """Tells whether it runs through a plate or the level start of that plate's leader, by separating axes."""
        width, height = elbow(np.zeros(2), half, np.full(2, np.inf))[0], half[1] + 0.3 * _CLEARANCE
        offset, run, rise = _complex(centers) - self.start - self.along / 2, abs(self.along.real), abs(self.along.imag)
        within = (abs(offset.real) < width + run / 2) & (abs(offset.imag) < height + rise / 2)
        return within & (abs((self.along.conj() * offset).imag) <= run * height + rise * width)


def _complex(points: Floats) -> Floats:
    return points[..., 0] + 1j * points[..., 1]
