"""An actor is one object in a simulation. It follows its keys, until its body, or each of its pieces, is let go."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vfxrender import limits
from vfxrender.analysis.physics.colliders import Collider
from vfxrender.analysis.physics.engine import Engine, Substance
from vfxrender.analysis.physics.shapes import Shape, ball
from vfxrender.analysis.times import placing_tracks
from vfxrender.arrays import Floats, Ints
from vfxrender.errors import InputError, quoted
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.shapes import shape_numbers
from vfxrender.transforms import quaternions_of
from vfxrender.values.timeline import Moments
from vfxrender.values.tracks import Track
from vfxrender.world.placement import Placer
from vfxrender.world.pose import only_faces

NEVER = 2**40  # as a step
_GLANCE = 1e-4  # seconds over which the motion that keys give is measured
_RESHAPE = 0.02  # a guided body gets a new shape when its scale has changed by this much
_TINY = 1e-6  # what has a smaller radius than this is not there
_MOST_DIVIDED = 100  # shapes of one object that may each be several hulls


class Placed(NamedTuple):
    """This is where keys put some bodies, as rigid motions and what is left over."""

    poses: Floats  # (bodies, 7)
    turns: Floats  # the rotations of those, as matrices
    stretches: Floats  # symmetric matrices, which scale, shear and mirror about the centre
    radii: Floats


class Actor:
    """Keeps the engine's bodies for one object in step with the scene."""

    def __init__(self, name: str, placer: Placer, rate: float, collider: Callable[..., Collider]) -> None:
        """`collider` makes one, or gives that of another object with the same mesh."""
        self._collider = collider
        self.name, self.item, self._placer, self._rate = name, (item := placer.objects[name]), placer, rate
        count, physics = item.pieces.count if item.pieces else 1, item.physics
        self.starts: Ints = np.full(count, NEVER)
        """This has the step at which each body is let go."""
        if physics and not physics.is_solid:
            self.starts = steps_at(physics.start + (item.pieces.delays if item.pieces else np.zeros(1)), rate)
        lineage = list(placer.links.lineage(item))
        self.is_carried = any(one.falls for one in lineage[1:])
        """This tells whether it rides on a body. It would push that along, so until it is free nothing hits it."""
        is_linked = any(one.rest_on or (one.parent and one.parent.text not in placer.objects) for one in lineage)
        own = [*item.pieces.each.tracks, item.pieces.length] if item.pieces else []
        self.moves = bool(placing_tracks(item, placer.links) or any(one.curve for one in own))
        self.moves |= self.is_carried or (is_linked and _anything_moves(placer))
        self.body_from_own, self.radii = np.tile(np.eye(4), (count, 1, 1)), np.zeros(count)
        self._built: Floats = np.full((count, 3, 3), np.inf)  # the stretch of each guided body's shape
        self._is_enabled = True
        self.rows = range(0)

    @cached_property
    def size(self) -> float:
        """Gives the typical width of its bodies: when they are let go, or else at the end."""
        time = min(int(self.starts.max()) / self._rate, self._placer.timeline.end * (1 - 1e-9))
        return 2 * float(np.median(self.placed(time).radii))

    def is_busy(self, step: int) -> bool:
        """Tells whether `update` may have anything to do after this step."""
        return self.name in self._placer.links.switches or step < (self.starts.max() if self.moves else self.last_start)

    @cached_property
    def last_start(self) -> int:
        return int(self.starts.max(initial=0, where=self.starts < NEVER))

    def update(self, step: int, bodies: Engine) -> None:
        """Lets go of the bodies whose time has come, and takes the others to where they are at the next step."""
        if is_new := not self.rows:
            self.rows = bodies.new_rows(len(self.starts))
        waiting, time = np.flatnonzero(self.starts > step), step / self._rate
        if len(waiting) and is_new and not self.is_carried:
            self._guide(waiting, self.placed(time), bodies)
        if is_changed := len(starting := np.flatnonzero(self.starts == step)) > 0:
            self._release(starting, time, bodies)
        if len(waiting) and self.moves and not self.is_carried:
            is_changed |= self._guide(waiting, self.placed(time + 1 / self._rate), bodies)
        if self.name in self._placer.links.switches:
            was_enabled, self._is_enabled = self._is_enabled, self._placer.at_clock(time).is_enabled(self.name)
            for row in self.rows if is_new or is_changed or was_enabled != self._is_enabled else ():
                bodies.enable(row, self._is_enabled)

    def present_rows(self, step: int) -> list[int]:
        """Gives the rows in which the engine has a body."""
        is_there = ((self.starts <= step) | np.isfinite(self._built[:, 0, 0])) & self._is_enabled
        return (self.rows.start + np.flatnonzero(is_there)).tolist()

    def mass(self, time: float) -> float:
        """Gives that of one of its bodies."""
        if self.item.physics and self.item.physics.mass:
            return float(self._values(self.item.physics.mass, time)[0, 0])
        return self._colliders[0].shape(self.placed(time).stretches[0]).volume

    def placed(self, time: float) -> Placed:
        placement, pieces = self._placer.at_clock(min(time, self._placer.timeline.end)), self.item.pieces
        matrix = placement.transform(self.name).world_from_object
        linear, offsets = matrix[None, :3, :3], matrix[None, :3, 3]
        if pieces:
            linear, offsets = pieces.in_world(pieces.moments(placement.instant.moments), matrix)
            linear = np.broadcast_to(linear, (pieces.count, 3, 3))
        left, _, right = np.linalg.svd(linear)
        left[:, :, 2] *= np.sign(np.linalg.det(left @ right))[:, None]
        stretches = (turns := left @ right).swapaxes(1, 2) @ linear
        radii, shapes = np.empty(len(linear)), len(self._colliders)
        for shape, collider in enumerate(self._colliders):
            radii[shape::shapes] = collider.radius(stretches[shape::shapes])
        if not radii.max() <= limits.BODY_SIZE / 2:
            excess = f"is {2 * radii.max():.3g} across; the limit for a simulation is {limits.BODY_SIZE:g}"
            raise InputError(f"{quoted(self.name)} {excess}, so scale it down", self.item.where)
        positions = np.einsum("nij,nj->ni", linear, self._centers) + offsets
        return Placed(np.c_[positions, quaternions_of(turns)], turns, stretches, radii)

    def motion(self, time: float) -> tuple[Floats, Floats]:
        """Gives the velocities and spins that the keys leave the bodies with. A jump at that very time is no motion."""
        if not self.moves:
            return np.zeros((len(self.starts), 3)), np.zeros((len(self.starts), 3))
        first = time - 2 * _GLANCE if time > 0 else _GLANCE
        before, after = self.placed(first), self.placed(first + _GLANCE)
        turn = after.turns @ before.turns.swapaxes(1, 2)
        spins = (turn - turn.swapaxes(1, 2))[:, [2, 0, 1], [1, 2, 0]] / 2
        return (after.poses - before.poses)[:, :3] / _GLANCE, spins / _GLANCE

    def _guide(self, numbers: Ints, placed: Placed, bodies: Engine) -> bool:
        """Tells whether any body was made anew."""
        stretches, first = placed.stretches[numbers], self.rows.start
        is_stale = np.abs(stretches - self._built[numbers]).max(axis=(1, 2)) > _RESHAPE * np.abs(stretches).max((1, 2))
        has_moved = (placed.poses[numbers].astype("f4") != bodies.poses[first + numbers]).any(axis=1)
        feels = bool(self.item.shatter and self.item.shatter.waits_for_hit)
        for number, stale in zip(numbers[is_stale | has_moved].tolist(), is_stale[is_stale | has_moved], strict=True):
            row, pose = first + number, placed.poses[number]
            if placed.radii[number] < _TINY:
                bodies.remove(row)
                self._built[number] = np.inf
                continue
            if stale:
                origin = bodies.poses[row].copy() if np.isfinite(self._built[number]).all() else pose
                bodies.guide(row, self._shape(number, placed), origin, moves=self.moves, feels=feels)
                self._built[number] = placed.stretches[number]
            if self.moves:
                bodies.move(row, pose)
        return bool(is_stale.any())

    def _release(self, numbers: Ints, time: float, bodies: Engine) -> None:
        physics, placed, (velocities, spins) = self.item.physics, self.placed(time), self.motion(time)
        assert physics is not None
        cells = np.floor(placed.poses[numbers, :3] / max(float(np.median(placed.radii)), _TINY))
        if (most := np.unique(cells, axis=0, return_counts=True)[1].max()) > limits.BODIES_IN_ONE_PLACE:
            excess = f"{most:,} of these bodies begin in one place; the limit is {limits.BODIES_IN_ONE_PLACE}"
            raise InputError(f"{excess}, so spread them out", physics.where)
        velocities = velocities + self._values(physics.velocity, time)
        spins = spins + np.radians(self._values(physics.spin, time))
        bounces, frictions = (self._values(track, time)[:, 0].tolist() for track in (physics.bounce, physics.friction))
        masses = self._values(physics.mass, time)[:, 0].tolist() if physics.mass else None
        for number in numbers.tolist():
            shape = self._shape(number, placed) if placed.radii[number] > _TINY else ball(_TINY)
            substance = Substance(bounces[number], frictions[number], masses[number] if masses else shape.volume)
            bodies.release(self.rows[number], shape, placed.poses[number], substance, velocities[number], spins[number])
        stretches, self.radii[numbers] = placed.stretches[numbers], placed.radii[numbers]
        self.body_from_own[numbers, :3, :3] = stretches
        self.body_from_own[numbers, :3, 3] = -np.einsum("nij,nj->ni", stretches, self._centers[numbers])

    def _values(self, track: Track, time: float) -> Floats:
        """Gives a row for each body."""
        moments, pieces = Moments(self._placer.timeline, np.array([time])), self.item.pieces
        values = pieces.values(track, pieces.moments(moments)) if pieces else track.sample(moments)
        return np.broadcast_to(values, (len(self.starts), values.shape[1]))

    def _shape(self, number: int, placed: Placed) -> Shape:
        return self._colliders[number % len(self._colliders)].shape(placed.stretches[number])

    @cached_property
    def _centers(self) -> Floats:
        """Gives each body's centre in the space of the object or of its piece."""
        centers, pieces = np.array([collider.center for collider in self._colliders]), self.item.pieces
        return np.tile(centers - pieces.origins, (pieces.copies, 1)) if pieces else centers

    @cached_property
    def _colliders(self) -> list[Collider]:
        """Gives one for each shape of the mesh, as that is posed when the first body is let go, or else at time 0."""
        item, first = self.item, int(self.starts.min())
        assert item.mesh is not None
        is_exact = bool(item.physics and item.physics.is_solid)
        placement = self._placer.at_clock(0.0 if first == NEVER else first / self._rate)
        if is_exact and item.chain.moves and not item.pieces:
            mesh = self._placer.shaper.surface(placement, self.name)
        else:
            mesh = pose.of(item.mesh) if (pose := placement.pose(self.name)) and not item.split else item.mesh
        meshes: list[Mesh] = [mesh]
        if item.split:
            numbers = shape_numbers(mesh)[mesh.faces[:, 0]]
            meshes = [only_faces(mesh, numbers == number) for number in range(numbers.max() + 1)]
        may_divide = len(meshes) <= _MOST_DIVIDED and len(self.starts) <= 2 * _MOST_DIVIDED
        return [self._collider(one, is_exact=is_exact, may_divide=may_divide) for one in meshes]


def steps_at(times: Floats, rate: float) -> Ints:
    """Gives the first step that is not before each time."""
    return np.ceil(times * rate - 1e-6).astype(int)


def _anything_moves(placer: Placer) -> bool:
    """Tells whether a support or a part may move, which its keys alone cannot say."""
    items = placer.objects.values()
    return any(one.posing or one.chain.moves or one.falls or placing_tracks(one, placer.links) for one in items)
