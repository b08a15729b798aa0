"""Declares the keys of the YAML header at the top of an effect file, which is the effect's only declaration."""

from __future__ import annotations

import math
from typing import Any

from vfxrender import limits
from vfxrender.errors import NOWHERE, Where
from vfxrender.frozen import frozen, frozen_with_eq
from vfxrender.geometry.primitives import PROPS
from vfxrender.values.animated import Animated, Color, Direction, Switch, Vector
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import Choice, Flag, Kind, ListOf, Named, Number, ObjectName, Raw, Text
from vfxrender.values.nodes import Node, Scalar, canonical
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, Record, key

SPACES = ("object", "world", "clip", "picture")
GLSL_TYPES = {
    "float": "float",
    "int": "int",
    "bool": "bool",
    "vec2": "vec2",
    "vec3": "vec3",
    "vec4": "vec4",
    "direction": "vec3",
    "color": "vec3",
    "rate": "float",
    "choice": "int",
    "image": "sampler2D",
    "objects": "Objects",
}
_PLAIN_KINDS: dict[str, Kind[Any]] = {
    "bool": Switch(),
    "direction": Direction(),
    "color": Color(),
    "image": ImageFile(),
}


class _ParamName(Text):
    wanted = "a parameter's name"

    def read(self, node: Node, name: str, reading: Reading) -> str:
        return canonical(super().read(node, name, reading))


@frozen
class Param:
    """This is the declaration of one parameter of an effect."""

    type: str = key(Choice(*GLSL_TYPES), REQUIRED, "What kind of value it is.")
    default: Node | None = key(Raw(), None, "A value, an animation, or `auto`. Without one the scene must give it.")
    min: float | None = key(Number(), None, "The least value.")
    max: float | None = key(Number(), None, "The greatest value.")
    choices: tuple[str, ...] = key(ListOf(Text(), most=64), [], "For a `choice`: the shader gets the index.")
    history: str | None = key(
        _ParamName(), None, "For `objects`: the parameter that says how many past seconds to keep."
    )
    doc: str | None = key(Text(), None, "One sentence for the reference.")
    where: Where = NOWHERE

    @property
    def auto(self) -> bool:
        """Tells whether the shader derives the value when the scene gives none."""
        default = self.default
        return self.type != "choice" and isinstance(default, Scalar) and canonical(default.text) == "auto"

    @property
    def required(self) -> bool:
        return self.default is None and self.type not in ("image", "objects")

    @property
    def kind(self) -> Kind[Any]:
        low, high = -math.inf if self.min is None else self.min, math.inf if self.max is None else self.max
        if self.type in ("float", "int", "rate"):
            return Animated(low, high, whole=self.type == "int")
        if self.type.startswith("vec"):
            return Vector(int(self.type[3]), low, high)
        if self.type == "choice":
            return Choice(*map(canonical, self.choices or ("none",)))
        if self.type == "objects":
            return ListOf(ObjectName(), most=limits.LISTED_OBJECTS)
        return _PLAIN_KINDS[self.type]


@frozen_with_eq
class Copies:
    """These keys name the parameters that control an effect's copies of its object."""

    count: str = key(_ParamName(), REQUIRED, "The `int` parameter that says how many copies there are.")
    delay: str | None = key(_ParamName(), None, "The parameter that says how many seconds each lags behind the last.")


@frozen_with_eq
class Growth:
    """These keys name the parameters that control the strips, such as blades of grass, that an effect grows."""

    density: str = key(_ParamName(), REQUIRED, "The parameter that says how many roots a square unit has.")
    height: str = key(
        _ParamName(), REQUIRED, "The parameter that says how long a strip is: none may exceed 1.5 times it."
    )
    segments: str = key(_ParamName(), REQUIRED, "The `int` parameter that allows `2 * segments + 1` vertices a strip.")
    near: str | None = key(_ParamName(), None, "The parameter that says from what distance the roots thin out.")
    far: str | None = key(_ParamName(), None, "The parameter that says at what distance none is left.")


@frozen_with_eq
class Grains:
    """This key names the parameter that controls how many grains an effect makes of a surface."""

    size: str | None = key(_ParamName(), None, "The parameter that says how wide a grain is, in object space.")


@frozen
class Staging:
    """These keys say how an effect takes the outgoing picture away when it is a transition between shots."""

    steps: tuple[Node, ...] = key(
        ListOf(Raw(), 8, 1), {}, "Its parameters for this use. With a list of them it is applied once for each."
    )
    card: Node = key(Raw(), {}, "An object's keys for the card, such as `position`, `rotation` and `material`.")
    bloom: Node | None = key(Raw(), None, "As a scene's `bloom`, for the card alone.")
    shadow: float = key(Number(0, 1), 0.5, "How much the card's shadow darkens the next shot.")
    fade_in: float = key(Number(0, 1), 0.15, "The share of the time in which the picture turns into the card.")
    fade_out: float = key(Number(0, 1), 0.3, "The share of the time, at the end, in which what is left of it fades.")


@frozen
class Header:
    """The header describes an effect: its parameters, its space and what it adds to an object."""

    summary: str | None = key(Text(), None, "One sentence on what the effect does.")
    doc: str | None = key(Text(), None, "More for the reference page, in Markdown.")
    space: str = key(Choice(*SPACES), "object", "The space of positions, normals and bounds; `picture` for `post`.")
    params: dict[str, Param] = key(
        Named(Record(Param, "a parameter"), "a mapping from name to parameter", most=48), {}, "By name."
    )
    detail: int = key(
        Number(0, 256, whole=True), 48, "How many cells across `tessellation: auto` makes an object for this effect."
    )
    entrance: bool = key(
        Flag(), False, "It hides the object at first, so the floor and the camera count the object as already there."
    )
    copies: Copies | None = key(Record(Copies, "copies"), None, "For the `copy` and `shade_copy` hooks.")
    props: tuple[str, ...] = key(
        ListOf(Choice(*PROPS), most=8), [], "The primitives that the `place` and `shade_prop` hooks get."
    )
    growth: Growth | None = key(Record(Growth, "growth"), None, "For the `grow` hook.")
    grains: Grains | None = key(Record(Grains, "grains"), None, "For the `move_grain` hook.")
    outlines: bool = key(Flag(), False, "For the `trace_outline` hook.")
    transition: Staging = key(Record(Staging, "transition"), {}, "How it plays as a transition between shots.")
    example: Node | None = key(Raw(), None, "A scene that shows the effect, for its page and for `vfxrender new`.")


HEADER = Record(Header, "an effect's header")
