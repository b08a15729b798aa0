"""Searches for the cheapest paths of all the labels through their slots."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.callouts.callout import CLEARANCE, DIRECTIONS, Callout, elbow
from vfxrender.geometry.callouts.conflicts import CONFLICT, OVERLAP, cost_of_path, costs_beside
from vfxrender.geometry.callouts.rings import MARGIN, SQUARE, blurred, detour, ring_of, subject_box

_TOP_SPEED = 2.5  # picture heights a second
_COVERING, _MOVING = 8.0, 0.5  # costs, beside a leader's length
_SMOOTHING = 1.0  # instants
_EFFORT = 20_000  # instants times labels, summed over the rounds of a search
_CROWD = 16  # labels that show at once, past which a label is tried in only a share of its places
_ROUNDS, _ORBIT_TRIES = 90, 6
_PATIENCE = 5  # rounds without a gain, for each label, before a conflict is given up


def place_labels(
    callouts: Sequence[Callout], subject: Floats, obstacles: Floats, aspect: float, step: float, *, loops: bool
) -> dict[int, Floats]:
    """Gives, by its index, the centres of each callout that has none, at four times as many instants.

    `subject` (instants, 16) is the silhouette to stand round, and `obstacles` (n, instants, 16) are those not to
    cover. `step` is the seconds between instants. If the clip `loops`, its last instant is its first again.
    """
    search = _Search(callouts, subject_box(subject, step, loops), obstacles, aspect, step, loops)
    paths, conflicts = search.best({}, moving=False)
    if conflicts:
        paths, _ = search.best(paths, moving=True)
    instants = np.arange(len(subject))
    fine = np.linspace(0, instants[-1], 4 * instants[-1] + 1)
    return {
        index: blurred(np.stack([np.interp(fine, instants, row) for row in path.T], axis=1), 4 * _SMOOTHING, loops)
        for index, path in ((index, search.centers(index, slots)) for index, slots in paths.items())
    }


class _Search:
    """This holds the costs of one clip's labels, and searches for cheap paths. A path is a slot at each instant."""

    def __init__(
        self, callouts: Sequence[Callout], box: Floats, obstacles: Floats, aspect: float, step: float, loops: bool
    ) -> None:
        self._callouts, self._step, self._loops, self._instants = callouts, step, loops, np.arange(len(box))
        self._free = [index for index, one in enumerate(callouts) if one.centers is None]
        stacked = sum((2 * callouts[index].half[1] + CLEARANCE) * callouts[index].shown for index in self._free)
        self._rings = {index: ring_of(box, callouts[index].half, aspect, 0.6 * np.max(stacked)) for index in self._free}
        for index, ring in self._rings.items():
            for other in callouts:
                detour(ring, callouts[index], other)
        self._alone = {index: self._cost_alone(index, obstacles) for index in self._free}
        self._share = min(_CROWD / max(np.max(sum(callouts[index].shown for index in self._free)), 1), 1)
        self._random = np.random.default_rng(0)

    def centers(self, index: int, slots: Ints) -> Floats:
        return self._rings[index][self._instants, slots]

    def best(self, paths: dict[int, Ints], *, moving: bool) -> tuple[dict[int, Ints], set[int]]:
        """Improves on `paths`. Gives the best that it finds, and the labels that are still in conflict there."""
        paths = paths or self._replanned({}, self._free, None)
        cost, conflicts = self._total(paths)
        rounds, last_gain = min(max(_EFFORT // (len(self._instants) * len(paths)), 4), _ROUNDS), 0
        may_orbit = moving
        for number in range(rounds):
            if number - last_gain >= min((_PATIENCE if conflicts else 1) * (len(paths) - 1) + moving, _ROUNDS // 3):
                break
            orbits = may_orbit and conflicts and number < 2 * _ORBIT_TRIES and number % 2 == 0
            if wheels := orbits and self._share < 1 and not number:
                trial = self._wheeling()
            elif orbits:
                trial = self._orbiting()
            else:
                trial = self._shaken(paths, conflicts, moving)
            trial_cost, trial_conflicts = self._total(trial)
            if wheels and trial_cost < 0.5 * cost:
                may_orbit = False  # a crowd's orbits are slow, and do not beat a wheel that suits it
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
        offsets = self._offsets()
        bearings = _complex(SQUARE - 0.5) * np.exp(0.5j * self._random.normal())
        pull = dict(zip(self._free, -4 * (offsets[..., None] * bearings.conj() / abs(bearings)).real, strict=True))
        order = sorted(self._free, key=lambda index: pull[index].min(axis=1).mean() * self._random.uniform(1, 1.3))
        return self._settled(self._replanned({}, order, 0.1, pull), order, moving=True)

    def _wheeling(self) -> dict[int, Ints]:
        """Spaces a crowd evenly in the order of its tips, and turns it as one. One by one, the last find no room."""
        offsets = self._offsets()
        turn = np.angle((offsets * offsets[:, :1].conj()).sum(axis=0))
        bearings = np.angle((offsets * np.exp(-1j * turn)).sum(axis=1))
        even = bearings.argsort().argsort() * 2 * np.pi / len(bearings)
        even += np.angle(np.exp(1j * (bearings - even)).sum()) - np.angle(_complex(SQUARE[0] - 0.5))
        slots = np.rint((even[:, None] + turn) / (2 * np.pi) * len(SQUARE)).astype(int) % len(SQUARE)
        return self._settled(dict(zip(self._free, slots, strict=True)), self._free, moving=True)

    def _offsets(self) -> Floats:
        """Gives each tip (labels, instants) from the middle of them all, as a complex number."""
        tips = np.array([self._callouts[index].tips for index in self._free], float)
        offsets = tips - tips.mean(axis=0)
        return _complex(offsets / np.maximum(offsets.std(axis=(0, 1)), 1e-4))  # an orbit from above is a circle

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
        before, paths = paths, {index: slots for index, slots in paths.items() if index not in taken}
        placed = [self._placed(index, slots) for index, slots in paths.items()]
        for index in taken:
            costs = self._alone[index] + (pull[index] if pull else 0)
            if inertia is None:
                paths[index] = self._still_path(index, costs, placed)
            else:
                paths[index] = self._moving_path(index, costs, placed, inertia, before.get(index))
            placed.append(self._placed(index, paths[index]))
        return paths

    def _still_path(self, index: int, costs: Floats, placed: list[Callout]) -> Ints:
        """Gives the cheapest slot to stand in."""
        beside = self._costs_at_times(index, placed, round(1 / self._share))
        return np.full(len(costs), (costs + beside).sum(axis=0).argmin())

    def _costs_at_times(self, index: int, placed: list[Callout], stride: int) -> Floats:
        """Gives what each slot costs beside the others. One instant in `stride` stands for those that follow it."""
        label = self._callouts[index]._replace(centers=self._rings[index])
        costs, showing = np.zeros_like(self._alone[index]), np.flatnonzero(label.shown)
        if len(rows := showing[::stride]):
            sampled = costs_beside(label.at(rows), [other.at(rows) for other in placed])
            costs[showing] = sampled[np.arange(len(showing)) // stride]
        return costs

    def _moving_path(
        self, index: int, costs: Floats, placed: list[Callout], inertia: float, guide: Ints | None
    ) -> Ints:
        """Gives the cheapest path. In a crowd it stays near `guide`, or else near a path that is found roughly."""
        label, ring = self._callouts[index], self._rings[index]
        if self._share == 1:
            return self._cheapest_path(index, costs + costs_beside(label._replace(centers=ring), placed), inertia)
        if guide is None:
            rough = self._costs_at_times(index, placed, round(4 / self._share))
            guide = self._cheapest_path(index, costs + np.minimum(rough, 4 * CONFLICT), inertia)
        reach = round(self._share * len(SQUARE) / 2)
        near = self._instants[:, None], (guide[:, None] + np.arange(-reach, reach + 1)) % len(SQUARE)
        tried = np.full_like(costs, len(self._free) * OVERLAP)
        tried[near] = costs[near] + costs_beside(label._replace(centers=ring[near]), placed)
        return self._cheapest_path(index, tried, inertia)

    def _placed(self, index: int, slots: Ints) -> Callout:
        return self._callouts[index]._replace(centers=self.centers(index, slots))

    def _total(self, paths: dict[int, Ints]) -> tuple[float, set[int]]:
        """Gives the cost of the paths as they will be seen, which is smoothed, and the labels that are in conflict."""
        total, conflicts, placed = 0.0, set(), dict[int, Callout]()
        for index, slots in sorted(paths.items()):
            centers = blurred(self.centers(index, slots), _SMOOTHING, self._loops)
            alone, ring = self._alone[index][self._instants, slots], self._rings[index].mean(axis=0)
            total += alone.sum() + self._moving_cost(np.diff(ring[slots], axis=0)).sum()
            conflicts |= {index} if alone.max() >= CONFLICT else set()
            cost, clashing = cost_of_path(self._callouts[index]._replace(centers=centers), placed)
            total += cost
            conflicts |= {index, *clashing} if clashing else set()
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
        taken = np.tile(np.minimum(costs[1:], costs[:-1]) >= OVERLAP, 3).cumsum(axis=1, dtype="i2")
        leaps = taken[:, unwrapped + len(slots)] != taken[:, slots[:, None] + len(slots)]
        moves = inertia * self._moving_cost(ring[sources] - ring[:, None]) + OVERLAP * leaps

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
        sides = np.ascontiguousarray(np.moveaxis(nearest[..., ::4], -1, 0)) - MARGIN
        for silhouette in obstacles:
            close = np.nonzero((sides < silhouette.T[::4, :, None]).all(axis=0))  # to the box round it
            costs[close] += _COVERING * np.clip((silhouette[close[0]] - nearest[close]).min(axis=-1) + MARGIN, 0, 0.1)
        costs += CONFLICT * (np.abs(ring - tips[:, None]) < half + CLEARANCE).all(axis=-1)
        costs *= shown[:, None]
        fixed = [other for other in self._callouts if other.centers is not None]
        return costs + costs_beside(self._callouts[index]._replace(centers=ring), fixed)


def _complex(points: Floats) -> Floats:
    return points[..., 0] + 1j * points[..., 1]
