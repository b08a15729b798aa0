"""Declares the keys that make an object into pieces and animate them: `repeat`, `split`, `each` and `stagger`."""

from __future__ import annotations

import math
from dataclasses import field, replace
from typing import Any

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import NOWHERE, InputError, Where, suggestion
from vfxrender.frozen import frozen
from vfxrender.values.animated import Angles, Animated, Color, Vector
from vfxrender.values.kinds import Choice, Flag, Kind, ListOf, Number, Schema, Time, entries
from vfxrender.values.nodes import Mapping, Node, Scalar
from vfxrender.values.randomness import random
from vfxrender.values.reading import Reading, ShareOfDuration
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.tracks import Cycle, Track

COUNT = Number(1, whole=True)
_SHORTEST_LIFE = 0.001
_ROOM = 1.2  # the default distance between neighbours, in lengths of the mesh


@frozen
class Repeat:
    """A repeat lays out copies. Their places are a fixed pattern times one length, which may be animated."""

    where: Where = field(default=NOWHERE, kw_only=True)

    @property
    def count(self) -> int:
        raise NotImplementedError

    def pattern(self, *seeds: int) -> Floats:
        """Gives the copies' places where the length is 1."""
        raise NotImplementedError

    def length(self, mesh_size: float) -> Track:
        raise NotImplementedError


def _constant(length: float) -> Track:
    return Track(None, np.array([length]))


@frozen
class Grid(Repeat):
    """This repeat puts copies in rows, centred on the origin."""

    grid: tuple[int, ...] = key(
        ListOf(COUNT, 3, 3), REQUIRED, "The number of copies along x, y and z. They are numbered in that order."
    )
    spacing: Track | None = key(
        Vector(or_one=True),
        None,
        "The distance between the centres of neighbours. By default it is 1.2 times the mesh's size.",
    )

    @property
    def count(self) -> int:
        return math.prod(self.grid)

    def pattern(self, *seeds: int) -> Floats:
        return np.indices(self.grid[::-1])[::-1].reshape(3, -1).T - (np.array(self.grid) - 1) / 2

    def length(self, mesh_size: float) -> Track:
        return self.spacing or _constant(_ROOM * mesh_size)


@frozen
class Ring(Repeat):
    """This repeat puts copies round a level circle."""

    ring: int = key(COUNT, REQUIRED, "The number of copies. They stand on a horizontal circle, from +z toward +x.")
    radius: Track | None = key(
        Animated(0), None, "The radius of the circle. By default it is just large enough for all the copies."
    )

    @property
    def count(self) -> int:
        return self.ring

    def pattern(self, *seeds: int) -> Floats:
        angles = np.arange(self.ring) * 2 * np.pi / self.ring
        return np.c_[np.sin(angles), 0 * angles, np.cos(angles)].round(15)

    def length(self, mesh_size: float) -> Track:
        return self.radius or _constant(_ROOM * mesh_size * (0.5 + self.ring / (2 * np.pi)))


@frozen
class Scatter(Repeat):
    """This repeat puts copies at random places in a box."""

    scatter: int = key(
        COUNT, REQUIRED, "The number of copies. The scene's `seed` and the object's name decide their places."
    )
    within: Track | None = key(
        Vector(low=0, or_one=True),
        None,
        "The size of the centred box that holds them. By default it is a cube with room for them all.",
    )

    @property
    def count(self) -> int:
        return self.scatter

    def pattern(self, *seeds: int) -> Floats:
        return random(*seeds, np.arange(self.scatter)[:, None], np.arange(3)) - 0.5

    def length(self, mesh_size: float) -> Track:
        return self.within or _constant(2 * _ROOM * mesh_size * math.cbrt(self.scatter))


class _Span(Time):
    """Reads a length of time, which may be longer than the clip."""

    wanted = "seconds, or a share of the clip such as 50%"

    def read(self, node: Node, name: str, reading: Reading) -> float:
        if self.text(node, name).strip().startswith("-"):
            raise self.refusal(node, name)
        seconds = super().read(node, name, Reading.new())
        return (
            ShareOfDuration(seconds * (reading.scope.duration or 1))
            if isinstance(seconds, ShareOfDuration)
            else seconds
        )


class _Gravity(Vector):
    """Reads an acceleration, or 0 for none."""

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        return np.zeros(3) if isinstance(node, Scalar) and node.text == "0" else super().value(node, name, reading)

    def value_schema(self) -> Schema:
        return {"anyOf": [super().value_schema(), {"const": 0}]}


@frozen
class Emit(Repeat):
    """This repeat makes particles. Each takes the values that the animated keys have at its birth."""

    emit: int = key(COUNT, REQUIRED, "The number of pieces.")
    start: float | None = key(Time(), None, "When the first is born. By default at 0.")
    over: float = key(_Span(), 0, "The seconds across which they are born, evenly. At 0 they are one burst.")
    stream: bool = key(
        Flag(), False, "Each is born again as it dies, in place of `over`. Without `start` it is already under way."
    )
    life: float = key(_Span(), 2, "The seconds after which a piece is gone.")
    within: Track = key(Vector(low=0, or_one=True), 0, "The size of the box round the object in which they are born.")
    velocity: Track = key(Vector(), [0, 0, 0], "Their velocity at birth. It turns with the object.")
    spread: Track = key(Animated(0, 180), 0, "The greatest angle by which each one's velocity is turned, in degrees.")
    gravity: Track | None = key(_Gravity(), None, "Their acceleration, or 0. By default it is the scene's `gravity`.")
    drag: Track = key(Animated(0), 0, "How quickly the air slows them. At 1 they lose 63% of their speed in a second.")
    streak: float | None = key(
        Number(0, 100), None, "Turns each piece's y along its path, and lengthens it by the way flown in these seconds."
    )
    units: str = key(
        Choice("scene", "object"), "scene", "With `object`, the object's `scale` multiplies these lengths too."
    )

    @property
    def count(self) -> int:
        return self.emit

    def length(self, mesh_size: float) -> Track:
        return self.within


class _EmitEntry(Record[Emit]):
    def read(self, node: Node, name: str, reading: Reading) -> Emit:
        emit = super().read(node, name, reading)
        assert isinstance(node, Mapping)
        if emit.life < _SHORTEST_LIFE:
            raise InputError(f"life must be at least {_SHORTEST_LIFE} s", (node.get("life") or node).where)
        if emit.stream and emit.over:
            raise InputError(
                "a stream never ends, so it cannot go with over; write stream: false", (node.get("over") or node).where
            )
        times = (emit.start or 0.0, emit.over, emit.life)
        if not (emit.stream or any(isinstance(time, ShareOfDuration) for time in times)):
            reading.note_playback(times[0], emit.over + emit.life)
        return emit

    def reading_for(self, word: str, earlier: dict[str, Any], reading: Reading) -> Reading:
        """Its expressions run on the clip's clock, but know which piece they are for."""
        return replace(reading, scope=reading.scope._replace(stagger=0.0))


REPEAT_FORMS: dict[str, Record[Any]] = {
    "grid": Record(Grid, "a grid"),
    "ring": Record(Ring, "a ring"),
    "scatter": Record(Scatter, "a scatter"),
    "emit": _EmitEntry(Emit, "an emitter"),
}


class RepeatForm(Kind[Repeat]):
    """Reads whichever of `REPEAT_FORMS` a mapping names."""

    wanted = "a mapping with grid, ring, scatter or emit"

    def read(self, node: Node, name: str, reading: Reading) -> Repeat:
        if not isinstance(node, Mapping):
            raise self.refusal(node, name, "; write it like {grid: [5, 1, 1]}")
        forms = [word for word in REPEAT_FORMS if node.get(word)]
        if not forms:
            hints = (suggestion(given.text, REPEAT_FORMS) for given, _ in node.entries[:20])
            hint = next((hint for hint in hints if hint.endswith("?")), "")
            raise InputError(f"{name} needs grid, ring, scatter or emit{hint}", node.where)
        if len(forms) > 1:
            raise InputError(f"{name} has both {forms[0]} and {forms[1]}; keep one of the two", node.where)
        repeat: Repeat = REPEAT_FORMS[forms[0]].read(node, name, reading)
        if repeat.count > limits.PIECES:
            raise InputError(f"{name} makes {repeat.count:,} pieces; the limit is {limits.PIECES:,}", node.where)
        return repeat

    def schema(self) -> Schema:
        return {"anyOf": [form.schema() for form in REPEAT_FORMS.values()]}


class Colors(Kind[Track]):
    """Reads a list of colours, which pieces take in turn."""

    _listed = ListOf(Color(), limits.CYCLED_COLORS, 1)
    wanted = "a list of colours"

    def read(self, node: Node, name: str, reading: Reading) -> Track:
        colors = self._listed.read(node, name, reading)
        if animated := next((color for color in colors if color.curve), None):
            raise InputError(
                f"the colours of {name} cannot be animated; use an expression of i in their place", animated.where
            )
        return Track(Cycle(np.array([color.constant for color in colors])), np.zeros(3), name, node.where, 0, 1)

    def schema(self) -> Schema:
        return self._listed.schema()


class _PieceColor(Color):
    """Reads a colour, or `{cycle: [...]}`."""

    def __init__(self) -> None:
        super().__init__()
        self.wanted += ", or {cycle: [colours]}"

    def read(self, node: Node, name: str, reading: Reading) -> Track:
        if isinstance(node, Mapping) and node.get("cycle"):
            return Colors().read(entries(node, ("cycle",), name, reading)["cycle"], "cycle", reading)
        return super().read(node, name, reading)

    def schema(self) -> Schema:
        cycle = {"type": "object", "properties": {"cycle": Colors().schema()}, "additionalProperties": False}
        return {"anyOf": [super().schema(), cycle]}


@frozen
class Each:
    """These keys move and colour every piece. Their expressions know which piece it is."""

    position: Track = key(Vector(), [0, 0, 0], "An offset from the piece's place, in object space.")
    rotation: Track = key(
        Angles(), [0, 0, 0], "Rotates the piece about its centre, in degrees about x, then y, then z."
    )
    scale: Track = key(Vector(or_one=True), 1, "Scales the piece about its centre, by one number or three.")
    color: Track | None = key(
        _PieceColor(), None, "Replaces the material's colour. With `cycle`, each piece takes the next of a list."
    )
    opacity: Track | None = key(Animated(0, 1), None, "Multiplies the material's opacity.")
    where: Where = NOWHERE

    @property
    def tracks(self) -> list[Track]:
        return [track for track in vars(self).values() if isinstance(track, Track)]


class _Seconds(_Span):
    """Reads a stagger's time. Whether it fits the clip depends on the number of pieces, and is judged later."""

    def read(self, node: Node, name: str, reading: Reading) -> float:
        if self.text(node, name).strip().startswith("-"):
            raise self.refusal(node, name, "; to begin at the other end, write {total: 1, order: last}")
        return float(super().read(node, name, reading))


@frozen
class Stagger:
    """These keys say how long after the first piece the others start."""

    total: float = key(_Seconds(), REQUIRED, "The delay between the first piece and the last.")
    order: str = key(Choice("first", "last", "center", "random"), "first", "Which piece starts first.")
    where: Where = NOWHERE
    is_step: bool = False  # it was written as one number, so `total` is from each piece to the next

    def seconds(self, count: int) -> float:
        """Gives the time from the first of `count` pieces to the last."""
        return self.total * (count - 1 if self.is_step else count > 1)


class _StaggerEntry(Record[Stagger]):
    def __init__(self) -> None:
        super().__init__(Stagger, "stagger")
        self.wanted = "the seconds from each piece to the next, or a mapping with total and order"

    def read(self, node: Node, name: str, reading: Reading) -> Stagger:
        if isinstance(node, Scalar) and not node.empty:
            return Stagger(_Seconds().read(node, name, reading), "first", node.where, is_step=True)
        return super().read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [super().schema(), _Seconds().schema()]}


SPLIT = Choice("letters", "words", "lines", "parts")
EACH = Record(Each, "each")
STAGGER = _StaggerEntry()
