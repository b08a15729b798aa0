"""Holds what a simulation found, and reads from it where bodies and shards are at any time."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.caching import Immutable
from vfxrender.frozen import frozen
from vfxrender.geometry.mesh import Mesh, unit
from vfxrender.scene.keys.objects import Object
from vfxrender.transforms import rotations_of


@frozen
class Flight(Immutable):
    """A flight is the paths of one object's bodies: of the object itself, of its pieces, or of its shards."""

    starts: Floats  # for each body, the time after which it is free
    rate: float  # steps a second
    poses: Floats  # (steps, bodies, 7): a position and a quaternion, from the earliest start until all lie still
    body_from_own: Floats  # (bodies, 4, 4), from the space of the object or the piece
    radii: Floats  # of spheres round the bodies, about their positions

    def are_free(self, time: float) -> Mask:
        return self.starts < time - 1e-9

    def step_at(self, time: float) -> float:
        """Gives the place of a time among `poses`. It stops changing once all the bodies lie still."""
        return min(max((time - float(self.starts.min())) * self.rate, 0.0), len(self.poses) - 1.0)

    def poses_at(self, step: float) -> Floats:
        before, after = self.poses[[int(step), min(int(step) + 1, len(self.poses) - 1)]].astype(float)
        after[:, 3:] *= np.where((before[:, 3:] * after[:, 3:]).sum(axis=1, keepdims=True) < 0, -1, 1)
        return before + (after - before) * (step % 1)

    def matrices(self, step: float) -> Floats:
        """Gives each body's matrix from its own space to the world. That of one which is not yet free means nothing."""
        poses = self.poses_at(step)
        world_from_body = np.tile(np.eye(4), (len(poses), 1, 1))
        world_from_body[:, :3, :3], world_from_body[:, :3, 3] = rotations_of(unit(poses[:, 3:])), poses[:, :3]
        return world_from_body @ self.body_from_own


@frozen
class Break(Immutable):
    """This is an object once it has broken. It stays where it was, and its shards move as a pose of its mesh."""

    item: Object  # with the mesh of the shards, all still in their places
    numbers: Ints  # the shard of each of that mesh's vertices
    flight: Flight
    shares: Floats  # each shard's, of the mass
    world_from_local: Floats
    world_from_object: Floats

    @property
    def mesh(self) -> Mesh:
        assert self.item.mesh is not None
        return self.item.mesh

    def has_happened(self, time: float) -> bool:
        return bool(self.flight.are_free(time)[0])


@frozen
class Simulation:
    """A simulation is all that bodies and shards do in a clip, by the names of their objects."""

    flights: dict[str, Flight]
    breaks: dict[str, Break]
    unhit: tuple[str, ...] = ()  # those that wait in vain for a hit to break them


NO_SIMULATION = Simulation({}, {})
