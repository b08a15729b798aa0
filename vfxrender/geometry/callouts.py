"""Places labels through a clip, so that they keep off the subject and each other and their leaders do not cross.

This is boundary labelling, over time. Each label has a ring of slots round the subject. Given the other labels, its
cheapest path through those slots is found by dynamic programming (the Viterbi algorithm). A search then takes a few
labels out and puts them back, again and again, keeping what is better. Labels first try to stand still, and move only
if that leaves a conflict. The whole clip is planned at once, so a label's place is a function of the time alone.

Points are (x, y) in picture heights, and the first axis of an array runs over evenly spaced instants.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats, Ints

DIRECTIONS = np.exp(2j * np.pi * np.arange(16) / 16).view(float).reshape(-1, 2)
"""A silhouette is given by how far it reaches in each of these. Numbers 0, 4, 8 and 12 are +x, +y, -x and -y."""

_SQUARE = np.linspace([[1, 0], [1, 1], [0, 1], [0, 0]], [[1, 1], [0, 1], [0, 0], [1, 0]], 32, False, axis=1).reshape(
    -1, 2
)
"""These are the slots of a ring, in order round the unit square."""
_MARGIN = 0.025  # from the picture's edge
_STANDOFF = 0.075  # from the subject
_CLEARANCE = 0.025  # that labels like to have from one another
_OVERSHOOT = 0.012  # leaders are tried as if this much longer, to keep each dot clear of other lines
_TOP_SPEED = 2.5  # picture heights a second
_ROAMING = 0.33  # the mean slack in a box round the subject's whole path, past which the ring follows the subject
# Costs, beside a leader's length.
_CONFLICT, _COVERING, _MOVING = 40.0, 8.0, 0.5
_OVERLAP = 4000.0  # of plates, which is far worse than a crossing
_SMOOTHING = 1.0  # instants
_EFFORT = 20_000  # instants times labels, summed over the rounds of a search
_ROUNDS, _ORBIT_TRIES = 90, 6
_PATIENCE = 5  # rounds without a gain, for each label, before a conflict is given up


class Callout(NamedTuple):
    """A callout describes one caption at each instant of the clip."""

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
        index: _blurred(np.stack([np.interp(fine, instants, row) for row in path.T], axis=1), 4 * _SMOOTHING, loops)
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
    low, high = -box[:, 2:], box[:, :2]
    growth = np.maximum(least_height - (high - low), 0) * [0, 0.5] + _STANDOFF + half
    picture = np.array([aspect, 1])
    inset = np.minimum(half + _MARGIN, picture / 2)
    low, high = (np.clip(corner, inset, picture - inset)[:, None] for corner in (low - growth, high + growth))
    return low + (high - low) * _SQUARE


def _detour(ring: Floats, label: Callout, other: Callout) -> None:
    """Bends a label's ring inward round a caption that stands at the top or the bottom, so that it can get past."""
    if other.centers is None or not (label.shown & other.shown).any():
        return
    places = other.centers[other.shown]
    (x, y), (width, height) = places[0], other.half + label.half + _CLEARANCE
    if abs(y - 0.5) > max(height + 0.1, 0.3) and np.ptp(places, axis=0).max() < _CLEARANCE:
        room = height - np.maximum(np.abs(ring[..., 0] - x) - width, 0)
        ring[..., 1] = np.minimum(ring[..., 1], y - room) if y > 0.5 else np.maximum(ring[..., 1], y + room)


class _Search:
    """This holds the costs of one clip's labels, and searches for cheap paths. A path is a slot at each instant."""

    def __init__(
        self, callouts: Sequence[Callout], box: Floats, obstacles: Floats, aspect: float, step: float, loops: bool
    ) -> None:
        self._callouts, self._step, self._loops, self._instants = callouts, step, loops, np.arange(len(box))
        self._free = [index for index, one in enumerate(callouts) if one.centers is None]
        stacked = sum((2 * callouts[index].half[1] + _CLEARANCE) * callouts[index].shown for index in self._free)
        self._rings = {index: _ring(box, callouts[index].half, aspect, 0.6 * np.max(stacked)) for index in self._free}
        for index, ring in self._rings.items():
            for other in callouts:
                _detour(ring, callouts[index], other)
        self._alone = {index: self._cost_alone(index, obstacles) for index in self._free}
        self._kept_costs_beside = lru_cache(256)(self._costs_beside)
        self._random = np.random.default_rng(0)

    def centers(self, index: int, slots: Ints) -> Floats:
        return self._rings[index][self._instants, slots]

    def best(self, paths: dict[int, Ints], *, moving: bool) -> tuple[dict[int, Ints], set[int]]:
        """Improves on `paths`. Gives the best that it finds, and the labels that are still in conflict there."""
        paths = paths or self._replanned({}, self._free, None)
        cost, conflicts = self._total(paths)
        rounds, last_gain = min(max(_EFFORT // (len(self._instants) * len(paths)), 4), _ROUNDS), 0
        for number in range(rounds):
            if number - last_gain >= min((_PATIENCE if conflicts else 1) * (len(paths) - 1) + moving, _ROUNDS // 3):
                break
            orbits = moving and conflicts and number < 2 * _ORBIT_TRIES and number % 2 == 0
            trial = self._orbiting() if orbits else self._shaken(paths, conflicts, moving)
            trial_cost, trial_conflicts = self._total(trial)
            if trial_cost < cost:
                last_gain = number if trial_cost < 0.98 * cost else last_gain
                paths, cost, conflicts = trial, trial_cost, trial_conflicts
        return paths, conflicts

    def _shaken(self, paths: dict[int, Ints], conflicts: set[int], moving: bool) -> dict[int, Ints]:
        """Plans a label and a few of its neighbours again, or has it change places with one."""
        first, inertia = self._random.choice(sorted(conflicts or paths)), self._random.choice([0.1, 1.0])
        nearest = sorted(paths, key=lambda index: self._separation(first, index, paths) * self._random.random())
        taken = self._random.permutation(nearest[: self._random.integers(2, 6)]).tolist()
        if self._random.random() < 0.3:
            taken = [first, self._random.choice(sorted(conflicts or nearest[:3]))]
            paths = paths | {taken[0]: paths[taken[1]], taken[1]: paths[taken[0]]}
        else:
            paths = self._replanned(paths, taken, inertia if moving else None)
        return self._settled(paths, taken, moving)

    def _orbiting(self) -> dict[int, Ints]:
        """Has every label go round with its tip, which they cannot be brought to one by one."""
        tips = np.array([self._callouts[index].tips for index in self._free], float)
        offsets = tips - tips.mean(axis=0)
        offsets = _complex(offsets / np.maximum(offsets.std(axis=(0, 1)), 1e-4))  # an orbit from above is a circle
        bearings = _complex(_SQUARE - 0.5) * np.exp(0.5j * self._random.normal())
        pull = dict(zip(self._free, -4 * (offsets[..., None] * bearings.conj() / abs(bearings)).real, strict=True))
        order = sorted(self._free, key=lambda index: pull[index].min(axis=1).mean() * self._random.uniform(1, 1.3))
        return self._settled(self._replanned({}, order, 0.1, pull), order, moving=True)

    def _settled(self, paths: dict[int, Ints], taken: list[int], moving: bool) -> dict[int, Ints]:
        for index in taken:
            paths = self._replanned(paths, [index], 1.0 if moving else None)
        return paths

    def _separation(self, one: int, other: int, paths: dict[int, Ints]) -> float:
        together = (self._callouts[one].shown & self._callouts[other].shown).any()
        return np.abs(self.centers(one, paths[one]) - self.centers(other, paths[other])).mean() + 100 * (not together)

    def _replanned(
        self, paths: dict[int, Ints], taken: list[int], inertia: float | None, pull: dict[int, Floats] | None = None
    ) -> dict[int, Ints]:
        """Puts the labels `taken` back one by one, with `pull` added to their costs.

        `inertia` scales the cost of moving, and None forbids it.
        """
        paths = {index: slots for index, slots in paths.items() if index not in taken}
        for index in taken:
            costs = self._alone[index] + (pull[index] if pull else 0)
            for other, slots in paths.items():
                costs += self._kept_costs_beside(index, other, slots.astype(int).tobytes())
            if inertia is None:
                paths[index] = np.full(len(costs), costs.sum(axis=0).argmin())
            else:
                paths[index] = self._cheapest_path(index, costs, inertia)
        return paths

    def _costs_beside(self, index: int, other: int, slots: bytes) -> Floats:
        """Gives what each slot costs a label while the other takes the path `slots`."""
        placed = self._callouts[other]._replace(centers=self.centers(other, np.frombuffer(slots, int)))
        return _conflicts(self._callouts[index]._replace(centers=self._rings[index]), placed)

    def _total(self, paths: dict[int, Ints]) -> tuple[float, set[int]]:
        """Gives the cost of the paths as they will be seen, which is smoothed, and the labels that are in conflict."""
        total, conflicts, placed = 0.0, set(), dict[int, Callout]()
        for index, slots in sorted(paths.items()):
            centers = _blurred(self.centers(index, slots), _SMOOTHING, self._loops)
            alone, ring = self._alone[index][self._instants, slots], self._rings[index].mean(axis=0)
            total += alone.sum() + self._moving_cost(np.diff(ring[slots], axis=0)).sum()
            conflicts |= {index} if alone.max() >= _CONFLICT else set()
            for other, callout in placed.items():
                costs = _conflicts(self._callouts[index]._replace(centers=centers[:, None]), callout)
                total += costs.sum()
                conflicts |= {index, other} if costs.max() >= _CONFLICT else set()
            placed[index] = self._callouts[index]._replace(centers=centers)
        return total, conflicts

    def _moving_cost(self, moves: Floats) -> Floats:
        speed = np.linalg.norm(moves, axis=-1) / self._step
        return _MOVING * (speed + speed**2)

    def _cheapest_path(self, index: int, costs: Floats, inertia: float) -> Ints:
        ring, slots = self._rings[index].mean(axis=0), np.arange(costs.shape[1])
        spacing = np.linalg.norm(np.diff(ring, axis=0), axis=1).mean()
        reach = min(math.ceil(_TOP_SPEED * self._step / max(spacing, 1e-6)), 12)
        unwrapped = slots[:, None] + np.arange(-reach, reach + 1)
        sources = unwrapped % len(slots)
        # No label may leap over another between two instants.
        taken = np.tile(np.minimum(costs[1:], costs[:-1]) >= _OVERLAP, 3).cumsum(axis=1, dtype="i2")
        leaps = taken[:, unwrapped + len(slots)] != taken[:, slots[:, None] + len(slots)]
        moves = inertia * self._moving_cost(ring[sources] - ring[:, None]) + _OVERLAP * leaps

        def traced(totals: Floats, last: int | None) -> Ints:
            steps = []
            for row, move in zip(costs[1:], moves, strict=True):
                options = totals[sources] + move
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
        # Short leaders are best, and level ones, as in a column of labels; upright ones come next.
        run, rise = np.moveaxis(np.abs(elbow(ring, half, tips[:, None]) - tips[:, None]), -1, 0)
        costs = 0.5 * np.hypot(run, rise) + np.minimum(rise, 2 * run + 0.12)
        costs += 0.3 * np.minimum(np.abs(ring[..., 0] - tips[:, None, 0]), 0.07)  # an upright one is best centred
        nearest = ring @ DIRECTIONS.T - np.abs(DIRECTIONS) @ half
        for silhouette in obstacles:
            costs += _COVERING * np.clip((silhouette[:, None] - nearest).min(axis=-1) + _MARGIN, 0, 0.1)
        costs += _CONFLICT * (np.abs(ring - tips[:, None]) < half + _CLEARANCE).all(axis=-1)
        costs *= shown[:, None]
        for other in self._callouts:
            if other.centers is not None:
                costs += _conflicts(self._callouts[index]._replace(centers=ring), other)
        return costs


def _conflicts(label: Callout, other: Callout) -> Floats:
    """Gives what each of a label's `centers` (instants, slots, 2) costs it, because of a caption that is placed."""
    half, shown, tips, centers = label
    assert tips is not None and centers is not None and other.centers is not None
    costs = np.zeros(centers.shape[:2], "f4")
    if not len(rows := np.flatnonzero(shown & other.shown)):
        return costs
    centers, theirs = centers[rows], other.centers[rows, None]
    gaps = np.abs(centers - theirs) - half - other.half
    gap = np.maximum(gaps[..., 0], gaps[..., 1])
    apart = np.inf if other.tips is None else abs(_complex(tips[rows, None] - other.tips[rows, None]))
    overshoot = np.minimum(0.2 * apart - 0.0003, _OVERSHOOT)  # leaders to the same place may meet there
    leader = _Leader.of(centers, half, tips[rows, None], overshoot)
    clashes = leader.pierces(theirs, other.half).astype(int)
    crowding = np.clip(1 - gap / _CLEARANCE, 0, 1)
    if other.tips is not None:
        their_leader = _Leader.of(theirs, other.half, other.tips[rows, None], overshoot)
        clashes += their_leader.pierces(centers, half)
        crowding += leader.grazes(other.tips[rows, None]) + their_leader.grazes(tips[rows, None])
        clashes += leader.divides(their_leader) & their_leader.divides(leader)
    costs[rows] = _OVERLAP * (gap < 0.3 * _CLEARANCE) + _CONFLICT * clashes + crowding
    return costs


class _Leader(NamedTuple):
    """This is the slanting part of some leaders, in complex numbers."""

    start: Floats
    along: Floats

    @classmethod
    def of(cls, centers: Floats, half: Floats, tips: Floats, overshoot: Floats) -> _Leader:
        start = _complex(elbow(centers, half, tips))
        along = _complex(tips) - start
        return cls(start, along * (1 + overshoot / np.maximum(abs(along), _OVERSHOOT)))

    def divides(self, other: _Leader) -> NDArray[np.bool_]:
        """Tells whether the other's ends lie on opposite sides of this one's line."""
        side = (self.along.conj() * (other.start - self.start)).imag
        return side * (side + (self.along.conj() * other.along).imag) < 0

    def grazes(self, points: Floats) -> Floats:
        """Gives a small cost for passing close to another label's dot."""
        offset = _complex(points) - self.start
        share = np.clip((self.along.conj() * offset).real / np.maximum(abs(self.along) ** 2, 1e-12), 0, 1)
        return 0.3 * np.clip(1 - abs(offset - share * self.along) / _CLEARANCE, 0, 1)

    def pierces(self, centers: Floats, half: Floats) -> NDArray[np.bool_]:
        """Tells whether it runs through a plate or the level start of that plate's leader, by separating axes."""
        width, height = elbow(np.zeros(2), half, np.full(2, np.inf))[0], half[1] + 0.3 * _CLEARANCE
        offset, run, rise = _complex(centers) - self.start - self.along / 2, abs(self.along.real), abs(self.along.imag)
        within = (abs(offset.real) < width + run / 2) & (abs(offset.imag) < height + rise / 2)
        return within & (abs((self.along.conj() * offset).imag) <= run * height + rise * width)


def _complex(points: Floats) -> Floats:
    return points[..., 0] + 1j * points[..., 1]
