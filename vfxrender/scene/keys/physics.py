"""Declares the keys that make an object fall, stand in the way or break: `physics` and `shatter`."""

from __future__ import annotations

from dataclasses import replace

from vfxrender import limits
from vfxrender.errors import NOWHERE, Where
from vfxrender.frozen import frozen
from vfxrender.values.animated import Animated, Color, Vector
from vfxrender.values.kinds import Number, Schema, Time
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical
from vfxrender.values.reading import Reading
from vfxrender.values.records import Optional, Record, key
from vfxrender.values.tracks import Track

_FASTEST = 100_000  # units or degrees a second
_BOUNCE = Animated(0, 1)
_FRICTION = Animated(0, 10)


class _Event(Time):
    """Reads the time at which something begins to fall, which `duration: auto` leaves time to do."""

    def read(self, node: Node, name: str, reading: Reading) -> float:
        if time := super().read(node, name, reading):
            reading.note_event(time)
        return time


@frozen
class Physics:
    """These keys make an object a rigid body, or each of its pieces one. They are read at the moment that it starts."""

    start: float = key(_Event(), 0, "The time at which it is let go. Until then it follows its keys.")
    velocity: Track = key(
        Vector(3, -_FASTEST, _FASTEST),
        [0, 0, 0],
        "Added to the velocity that it has at `start`, in world units a second.",
    )
    spin: Track = key(
        Vector(3, -_FASTEST, _FASTEST), [0, 0, 0], "Added to its spin then, in degrees a second about the world's axes."
    )
    bounce: Track = key(_BOUNCE, 0.3, "The share of its speed with which it comes back from what it hits.")
    friction: Track = key(_FRICTION, 0.6, "How well it grips. At 0 it slides as on ice.")
    mass: Track | None = key(Animated(1e-9), None, "Its mass, or that of each piece. By default it is the volume.")
    where: Where = NOWHERE
    is_solid: bool = False  # it is never let go


class _PhysicsEntry(Optional[Physics]):
    def __init__(self) -> None:
        super().__init__(Record(Physics, "physics"))
        self.wanted = f"solid, {self.wanted}"

    def read(self, node: Node, name: str, reading: Reading) -> Physics | None:
        if isinstance(node, Scalar) and canonical(node.text) == "solid":
            return replace(self.record.read(Mapping((), node.where), name, reading), is_solid=True)
        return super().read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [{"enum": ["solid"]}, *super().schema()["anyOf"]]}


class _BreakTime(_Event):
    """Reads when something breaks. `hit` gives `ON_HIT`."""

    wanted = f"hit, or {Time.wanted}"

    def read(self, node: Node, name: str, reading: Reading) -> float:
        return ON_HIT if canonical(self.text(node, name)) == "hit" else super().read(node, name, reading)


ON_HIT = -1.0


@frozen
class Shatter:
    """These keys break an object into solid shards. All but `inside` are read at the moment that it breaks."""

    at: float = key(_BreakTime(), "50%", "The time at which it breaks. `hit` waits for the first hard contact.")
    shards: int = key(
        Number(2, limits.SHARDS, whole=True), 60, "The number of shards. A mesh of more separate parts gives more."
    )
    from_: Track | None = key(
        Vector(),
        None,
        "Where the blow falls, in the object's own space. By default it is where it is hit, or near its middle.",
    )
    force: Track = key(
        Animated(0, 1000), 1, "About the speed of the shards, in the object's sizes a second. At 0 they just collapse."
    )
    inside: Track | None = key(Color(), None, "The colour of the broken faces. By default it is the surface's.")
    bounce: Track = key(_BOUNCE, 0.2, "The share of its speed with which a shard comes back from what it hits.")
    friction: Track = key(_FRICTION, 0.7, "How well the shards grip. At 0 they slide as on ice.")
    where: Where = NOWHERE

    @property
    def waits_for_hit(self) -> bool:
        return self.at == ON_HIT


PHYSICS = _PhysicsEntry()
SHATTER = Optional(Record(Shatter, "shatter"))
