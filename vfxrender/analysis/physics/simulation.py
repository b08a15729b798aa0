"""Runs a stage's simulation from its first event until everything lies still or the clip ends, and records it."""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from vfxrender.analysis.bounds import ClipBounds
from vfxrender.analysis.physics import shapes
from vfxrender.analysis.physics.actors import Actor, steps_at
from vfxrender.analysis.physics.breaking import Cause, Debris, shattered
from vfxrender.analysis.physics.colliders import Collider
from vfxrender.analysis.physics.engine import NO_TURN, Blow, Engine
from vfxrender.arrays import Floats, Ints
from vfxrender.errors import InputError, quoted
from vfxrender.scene.clips.stage import Stage
from vfxrender.values.ranges import value_range
from vfxrender.values.timeline import Moments
from vfxrender.world.flights import Flight, Simulation
from vfxrender.world.placement import Placer, Shaper

_RATE, _RATE_OF_A_CROWD = 240, 120  # steps a second
_CROWD = 400  # bodies
_HARD = 1.2  # times the root of the smaller thing's size: the speed after a fall from a fourteenth of that
_LIGHT = 0.05  # what has less than this share of an object's mass must be faster to break it
_CARRIES_ON = 0.92  # of its speed is left to what has broken something, before it meets the shards
_STILL, _STILL_SHARD = 0.02, 0.08  # radii, or half radians, within which a body that only trembles stays
_SETTLING = 0.5  # seconds


def simulated(scene: Stage, shaper: Shaper) -> Simulation:
    """`shaper` works on the scene's continuous timeline, so no frame rate, size or quality has a say."""
    return _Run(scene, Placer(scene.objects, scene.timeline().continuous, shaper)).finished()


class _Run:
    """This is a simulation under way."""

    def __init__(self, scene: Stage, placer: Placer) -> None:
        self._scene, self._placer = scene, placer
        self._rate = rate = (
            _RATE if sum(one.body_count for one in scene.objects.values()) <= _CROWD else _RATE_OF_A_CROWD
        )
        self._last = math.ceil(_latest_clock(scene) * rate)
        collider = cache(Collider)
        self._actors = {
            name: Actor(name, placer, rate, collider) for name, one in placer.bodies.items() if one.body_count
        }
        self._busy = list(self._actors.values())
        breakable = {name: keys for name, one in self._actors.items() if (keys := one.item.shatter)}
        self._unhit = [name for name, keys in breakable.items() if keys.waits_for_hit]
        self._due = {name: int(steps_at(np.array(keys.at), rate)) for name, keys in breakable.items() if keys.at >= 0}
        self._debris: dict[str, tuple[int, Debris]] = {}  # with the step at which it broke
        self._length = self._smallest_size()
        self._engine = Engine(rate, self._length)
        moments = Moments(placer.timeline, np.arange(self._last + 1) / rate)
        self._gravity, self._floor = scene.gravity.sample(moments), self._floor_heights(moments)
        starts = [int(one.starts.min()) for one in self._actors.values()]
        events = [*starts, *self._due.values(), *[0] * any(one.moves for one in self._actors.values() if self._unhit)]
        self._first = min([*events, self._last])
        self._record: list[Floats] = []  # the engine's poses at each step from the first

    def finished(self) -> Simulation:
        bodies, scene = self._engine, self._scene
        floor_moves = bool(scene.ground and scene.ground.y and scene.ground.y.curve)
        (floor,) = bodies.new_rows(1)
        if self._floor is not None:
            pose = np.r_[0, self._floor[self._first], 0, NO_TURN]
            bodies.guide(floor, shapes.floor(self._length), pose, moves=floor_moves)
        for step in range(self._first, self._last):
            self._prepare(step)
            if self._floor is not None and floor_moves:
                bodies.move(floor, np.r_[0, self._floor[step + 1], 0, NO_TURN])
            is_moving = bodies.step(self._gravity[step], remembers=bool(self._unhit))
            if not (is_moving or self._busy or floor_moves or scene.gravity.curve):
                break
        self._record.append(bodies.poses)
        return self._result()

    def _prepare(self, step: int) -> None:
        """Breaks and lets go what is due at this step, and records where everything then is."""
        bodies = self._engine
        hits = {name: blow for name in self._unhit if step > self._first and (blow := self._hard_blow(name, step))}
        causes = {name: self._cause(name, step, blow) for name, blow in hits.items()}
        for blow in hits.values():
            bodies.carry_on(blow.other, _CARRIES_ON)
        self._record.append(bodies.poses.copy())
        for name, cause in causes.items():
            self._unhit.remove(name)
            self._break(name, step, cause)
        for actor in (one for one in self._busy if one.name not in self._debris):
            if actor.is_carried and (actor.starts == step).any():
                self._placer.simulation = self._result()
            actor.update(step, bodies)
            if self._due.get(actor.name) == step:
                self._record[-1] = bodies.poses.copy()
                self._break(actor.name, step, self._cause(actor.name, step, None))
        self._record[-1] = bodies.poses.copy()
        whole = (one for one in self._busy if one.name not in self._debris)
        self._busy = [one for one in whole if one.is_busy(step) or step < self._due.get(one.name, 0)]
        for broken_at, debris in self._debris.values():
            debris.settle(step - broken_at, self._rate, math.hypot(*self._gravity[step]), bodies)

    def _hard_blow(self, name: str, step: int) -> Blow | None:
        actor, bodies = self._actors[name], self._engine
        hardest, most = None, 1.0
        for blow in (blow for row in actor.present_rows(step - 1) for blow in bodies.blows(row)):
            if blow.other not in actor.rows and blow.speed > 0.1 * _HARD * math.sqrt(actor.size):
                size = min(one.size for one in self._actors.values() if one is actor or blow.other in one.rows)
                other = bodies.mass(blow.other)
                weight = 1 if other >= (enough := _LIGHT * actor.mass(step / self._rate)) else other / enough
                if (hardness := blow.speed * math.sqrt(weight / (size or 1)) / _HARD) > most:
                    hardest, most = blow, hardness
        return hardest

    def _cause(self, name: str, step: int, blow: Blow | None) -> Cause:
        actor, time = self._actors[name], step / self._rate
        mass = actor.mass(time) if actor.item.physics and actor.item.physics.mass else None
        if actor.starts[0] <= step - bool(blow):
            return Cause(*self._engine.motion(actor.rows[0], np.zeros(3)), mass, blow)
        if actor.is_carried:
            self._placer.simulation = self._result()
        velocity, spin = (values.mean(axis=0) for values in actor.motion(time))
        return Cause(velocity - np.cross(spin, actor.placed(time).poses[:, :3].mean(axis=0)), spin, mass, blow)

    def _break(self, name: str, step: int, cause: Cause) -> None:
        self._placer.simulation = self._result()
        placement = self._placer.at_clock(step / self._rate)
        for row in self._actors[name].rows:
            self._engine.remove(row)
        debris = shattered(name, placement, self._scene.seed, cause, self._engine)
        for row in () if placement.is_enabled(name) else debris.rows:
            self._engine.enable(row, False)
        self._debris[name] = step, debris

    def _result(self) -> Simulation:
        """Gives what has been recorded so far."""
        now, record = (
            self._first + len(self._record) - 1,
            np.zeros((len(self._record), *self._engine.poses.shape), "f4"),
        )
        for step, poses in zip(record, self._record, strict=True):
            step[: len(poses)] = poses
        flights = {
            name: self._flight(name, one.starts, one, record)
            for name, one in self._actors.items()
            if one.starts.min() < min(now, self._debris[name][0] if name in self._debris else now)
        }
        breaks = {
            name: one.finished(self._flight(name, np.full(len(one.rows), step), one, record))
            for name, (step, one) in self._debris.items()
            if step < now
        }
        return Simulation(flights, breaks, tuple(self._unhit))

    def _flight(self, name: str, starts: Ints, bodies: Actor | Debris, record: Floats) -> Flight:
        poses = record[starts.min() - self._first :, bodies.rows.start : bodies.rows.stop]
        if not np.isfinite(poses).all():
            message = f"the motion of {quoted(name)} cannot be simulated; look for a huge speed, size or gravity"
            raise InputError(message, self._actors[name].item.where)
        if self._gravity[-1].any():
            slack = _STILL_SHARD if isinstance(bodies, Debris) else _STILL
            poses = _without_trembling(poses, bodies.radii, slack, round(_SETTLING * self._rate))
        changes = np.flatnonzero((poses[1:] != poses[:-1]).any(axis=(1, 2)))
        poses = poses[: changes[-1] + 2 if len(changes) else 1].copy()
        return Flight(
            np.where(starts < self._last, starts / self._rate, np.inf),
            self._rate,
            poses,
            bodies.body_from_own,
            bodies.radii,
        )

    def _smallest_size(self) -> float:
        """Gives about the size of the smallest bodies or shards, leaving out mere specks."""
        sizes = [
            one.size / (math.sqrt(one.item.shatter.shards) / 2 if one.item.shatter else 1)
            for one in self._actors.values()
            if one.item.falls
        ]
        return min((size for size in sizes if size > 1e-3 * max(sizes)), default=1.0)

    def _floor_heights(self, moments: Moments) -> Floats | None:
        if not (ground := self._scene.ground):
            return None
        if ground.y:
            return ground.y.sample(moments)[:, 0]
        return np.full(len(moments.times), ClipBounds(self._scene, self._placer).floor_height)


def _latest_clock(scene: Stage) -> float:
    """Gives the latest time that the objects see, which in slow motion is well before the end of the clip."""
    if not scene.time:
        return scene.duration
    return float(value_range(scene.time, scene.timeline())[1, 0].clip(0, scene.duration))


def _without_trembling(poses: Floats, radii: Floats, slack: float, steps: int) -> Floats:
    """Holds each body still from so many steps after the last in which it went anywhere.

    The engine lets a heap sleep only when all of it is slow, which one bad contact can prevent.
    """
    room = slack * np.c_[np.repeat(radii[:, None], 3, axis=1), np.ones((len(radii), 4))].astype("f4")
    is_away = (np.abs(poses - poses[-1]) > room).any(axis=2)
    lasts = np.where(is_away.any(axis=0), len(poses) - is_away[::-1].argmax(axis=0), 0) + steps
    return poses[np.minimum(np.arange(len(poses))[:, None], lasts), np.arange(len(radii))]
