"""Drives Rapier, the physics engine. It knows bodies by their rows in one table of poses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import rapier3d as rapier

from vfxrender.analysis.physics.shapes import Shape
from vfxrender.arrays import Floats
from vfxrender.workers.cores import cores

NO_TURN = np.array([0.0, 0, 0, 1])

TUMBLING_DRAG = 0.5  # on the spin of a shard

_MOST_THREADS = 4  # more gain next to nothing
_CALMING = 25.0
# The drag on the spin of a ball, and of another shape with curves, once it has touched something. Without any, the
# first would roll for ever and the second rock.
_ROLLING_DRAG, _ROCKING_DRAG = 0.6, 1.5
_SEPARATION = 0.5  # lengths a second at which bodies that begin inside one another part
_SLIPPERY = 0.3  # the friction of a slipping body on a solid; on another such body it is the square of that
_RULES = rapier.CoefficientCombineRule  # where two bodies have different rules, `MULTIPLY` wins over `MIN`


class Substance(NamedTuple):
    """This is what a free body is made of. Two bodies meet with the greater bounce and the lesser friction."""

    bounce: float
    friction: float
    mass: float
    drag: float = 0.0  # on its spin


class Blow(NamedTuple):
    """A blow is a contact between two things that were closing."""

    other: int
    point: Floats
    velocity: Floats  # of the other, as seen from the thing that is hit
    speed: float  # along the contact's normal


class Engine:
    """Holds bodies that are guided by their keys, and free ones. It repeats exactly, on any number of threads."""

    def __init__(self, rate: float, length: float) -> None:
        """`length` is about the size of the bodies. The engine's tolerances are shares of it."""
        self._world = world = rapier.PhysicsWorld((0.0, 0.0, 0.0))
        world.set_num_threads(min(cores(), _MOST_THREADS))
        settings = world.integration_parameters
        settings.dt, settings.length_unit = 1 / rate, length
        settings.normalized_max_corrective_velocity, settings.normalized_max_linear_velocity = _SEPARATION, 1e5
        settings.contact_softness = rapier.SpringCoefficients(rate / 2, 10)
        settings.static_contact_softness = rapier.SpringCoefficients(rate, 10)
        settings.contact_clustering = False  # which hides the contacts of a shape of several hulls from `blows`
        self._events = rapier.ChannelEventCollector()
        world.event_handler = self._events  # type: ignore[assignment]
        self._handles: dict[int, rapier.RigidBodyHandle] = {}
        self._free: dict[rapier.RigidBodyHandle, tuple[int, rapier.RigidBody]] = {}
        self._earlier: dict[int, tuple[rapier.Vec3, rapier.Vec3]] = {}
        self._gravity = [0.0, 0.0, 0.0]
        self.poses: Floats = np.empty((0, 7), "f4")
        """This has a position and a quaternion for each row."""

    def new_rows(self, count: int) -> range:
        self.poses = np.r_[self.poses, np.tile(np.r_[0, 0, 0, NO_TURN].astype("f4"), (count, 1))]
        return range(len(self.poses) - count, len(self.poses))

    def guide(self, row: int, shape: Shape, pose: Floats, *, moves: bool, feels: bool = False) -> None:
        """Puts something in the row that only `move` can move. With `feels`, other such things can deal it blows."""
        body = rapier.RigidBody.kinematic_position_based() if moves else rapier.RigidBody.fixed()
        collider = rapier.Collider.new(shape.touching).friction(1).friction_combine_rule(_RULES.MULTIPLY).restitution(0)
        if feels:
            kinds = rapier.ActiveCollisionTypes
            between = kinds.default_types() | kinds.KINEMATIC_KINEMATIC | kinds.KINEMATIC_FIXED
            collider = collider.active_collision_types(between)
        self._put(row, body, collider, pose)

    def move(self, row: int, pose: Floats) -> None:
        """Takes a guided body to a pose during the next step."""
        self._body(row).set_next_kinematic_position(_isometry(pose))
        self.poses[row] = pose

    def release(
        self, row: int, shape: Shape, pose: Floats, substance: Substance, velocity: Floats, spin: Floats
    ) -> None:
        """Puts a free body in the row. `velocity` is that of its position, and `spin` is in radians a second."""
        body = rapier.RigidBody.dynamic().angvel(spin.tolist()).angular_damping(substance.drag).ccd_enabled(True)
        collider = rapier.Collider.new(shape.touching)
        collider = collider.mass_properties(shape.mass_properties(substance.mass / shape.volume))
        collider = collider.friction(substance.friction).friction_combine_rule(_RULES.MIN).restitution(substance.bounce)
        if not (substance.drag or shape.touching.as_cuboid()):
            collider = collider.active_events(rapier.ActiveEvents.COLLISION_EVENTS)
        self._put(row, body, collider, pose)
        made = self._body(row)
        made.linvel = (velocity + np.cross(spin, made.center_of_mass.to_ndarray() - pose[:3])).tolist()
        self._free[self._handles[row]] = row, made

    def remove(self, row: int) -> None:
        if (handle := self._handles.pop(row, None)) is not None:
            self._free.pop(handle, None)
            self._world.remove_body(handle)

    def enable(self, row: int, is_enabled: bool) -> None:
        if row in self._handles:
            self._body(row).is_enabled = is_enabled

    def set_friction(self, row: int, friction: float, *, slips: bool) -> None:
        """Bodies that slip have hardly any grip on one another, and little on solids."""
        collider = self._world.colliders[self._body(row).colliders[0]]
        collider.friction = min(friction, _SLIPPERY) if slips else friction
        collider.friction_combine_rule = _RULES.MULTIPLY if slips else _RULES.MIN

    def calm(self, row: int, is_calm: bool) -> None:
        """Damps a shard that only rocks or creeps, or undoes that."""
        body = self._body(row)
        body.linear_damping, body.angular_damping = (_CALMING, _CALMING) if is_calm else (0, TUMBLING_DRAG)

    def mass(self, row: int) -> float:
        """Gives infinity for what is guided."""
        return self._body(row).mass if self._handles[row] in self._free else np.inf

    def step(self, gravity: Floats, *, remembers: bool) -> bool:
        """Tells whether any free body moved. If it `remembers` their velocities, `blows` may be asked afterwards."""
        world = self._world
        if gravity.tolist() != self._gravity:
            world.gravity = self._gravity = gravity.tolist()
            world.wake_up_all()
        self._earlier = {row: (body.linvel, body.angvel) for row, body in self._awake()} if remembers else {}
        world.step()
        for event in self._events.drain_collision_events():
            for collider in filter(None, map(world.colliders.get, (event.collider1, event.collider2))):
                if collider.parent in self._free and not collider.active_events.is_empty():
                    drag = _ROLLING_DRAG if collider.shape.as_ball() else _ROCKING_DRAG
                    self._free[collider.parent][1].angular_damping = drag
                    collider.active_events = rapier.ActiveEvents.NONE
        if awake := self._awake():
            found = [body.translation.to_tuple() + body.rotation.to_tuple() for _, body in awake]
            self.poses[[row for row, _ in awake]] = found
        return bool(awake)

    def blows(self, row: int) -> Iterator[Blow]:
        """Gives the contacts that a body had in the last step."""
        bodies, colliders = self._world.rigid_bodies, self._world.colliders
        own = self._body(row).colliders[0]
        for pair in self._world.narrow_phase.contact_pairs_with(own):
            is_first = pair.collider1 == own
            other = colliders[pair.collider2 if is_first else pair.collider1].user_data
            for manifold in pair.manifolds if pair.has_any_active_contact else ():
                data = manifold.data
                if contacts := data.solver_contacts:
                    ends = (data.solver_contact_world_points(contact, bodies) for contact in contacts)
                    point = np.mean([end.to_ndarray() for both in ends for end in both], axis=0, dtype=float)
                    velocity = self.motion(other, point)[0] - self.motion(row, point)[0]
                    yield Blow(other, point, velocity, float(velocity @ data.normal.to_ndarray()) * (1 - 2 * is_first))

    def motion(self, row: int, point: Floats) -> tuple[Floats, Floats]:
        """Gives the velocity that a body had at a point, and its spin, before the contacts of the last step."""
        body = self._body(row)
        velocity, spin = (one.to_ndarray().astype(float) for one in self._earlier.get(row, (body.linvel, body.angvel)))
        return velocity + np.cross(spin, point - body.center_of_mass.to_ndarray()), spin

    def carry_on(self, row: int, share: float) -> None:
        """Gives a free body back the motion that it had before the last step, with this share of its speed."""
        if row in self._earlier:
            body, (velocity, spin) = self._body(row), self._earlier[row]
            body.linvel, body.angvel = velocity * share, spin

    def _awake(self) -> list[tuple[int, rapier.RigidBody]]:
        return list(filter(None, map(self._free.get, self._world.active_bodies())))

    def _body(self, row: int) -> rapier.RigidBody:
        return self._world.rigid_bodies[self._handles[row]]

    def _put(self, row: int, body: rapier.RigidBodyBuilder, collider: rapier.ColliderBuilder, pose: Floats) -> None:
        collider = collider.restitution_combine_rule(_RULES.MAX)
        self.remove(row)
        self._handles[row] = self._world.add_body(body.position(_isometry(pose)), [collider.user_data(row)])
        self.poses[row] = pose


def _isometry(pose: Floats) -> rapier.Isometry3:
    x, y, z, *turn = pose.tolist()
    return rapier.Isometry3((x, y, z), rapier.Rotation3(turn[3], *turn[:3]))
