"""These kinds of value may be animated: numbers, switches, vectors, directions and colours."""

from __future__ import annotations

import math
import re
from itertools import pairwise

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.color import linear_from_srgb
from vfxrender.errors import InputError, nearest, quoted, suggestion
from vfxrender.values import eases
from vfxrender.values.expressions import OF_SOUND, Expression
from vfxrender.values.hearing import StandInLevels
from vfxrender.values.kinds import BOOLEANS, Choice, Flag, Kind, ListOf, Number, Schema, Time, entries
from vfxrender.values.nodes import QUOTE_THE_HASH, Mapping, Node, Scalar, Sequence
from vfxrender.values.reading import LIFE, Reading
from vfxrender.values.tracks import Components, Curve, Decoded, Formula, Keys, Track

FORMS = {"expr": ("expr",), "keys": ("keys", "ease"), "from": ("from", "to", "start", "end", "ease")}
ANIMATION = {"$ref": "#/$defs/animation"}
ANIMATION_SCHEMA: Schema = {
    "type": "object",
    "properties": {
        "from": {"description": "The value at the start."},
        "to": {"description": "The value at the end."},
        "start": Time().schema(),
        "end": Time().schema(),
        "ease": {"anyOf": [{"enum": list(eases.NAMES)}, ListOf(Number(), 4, 4).schema()]},
        "keys": {"type": ["object", "array"], "description": "From time to value, or a list of {at, value, ease}."},
        "expr": {"type": ["string", "number", "array"], "description": "Arithmetic over t, phase and duration."},
    },
    "additionalProperties": False,
    "anyOf": [{"required": ["from", "to"]}, {"required": ["keys"]}, {"required": ["expr"]}],
}


def is_animation(node: Node) -> bool:
    return isinstance(node, Mapping) and bool(node.keys() & {"expr", "keys", "from", "to"})


class Animated(Kind[Track]):
    """Reads a number that may be animated. Its subclasses change what a single value looks like."""

    width = 1
    nonzero = False
    period = 0.0
    default_ease = "linear"

    def __init__(self, low: float = -math.inf, high: float = math.inf, *, above: bool = False, whole: bool = False):
        self.number = Number(low, high, above=above, whole=whole)
        self.wanted = self.number.wanted

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        return np.array([self.number.read(node, name, reading)], float)

    def value_schema(self) -> Schema:
        return self.number.schema()

    def computed(self, curve: Curve) -> Curve:
        """Converts a curve whose numbers are animated one by one, or by expressions, as `value` converts a constant."""
        return curve

    def schema(self) -> Schema:
        return {"anyOf": [self.value_schema(), ANIMATION]}

    def read(self, node: Node, name: str, reading: Reading) -> Track:
        curve = self._curve(node, name, reading)
        constant = np.zeros(self.width) if curve else self.value(node, name, reading)
        low = max(self.number.low + 1e-9 * self.number.above, -limits.MAGNITUDE)
        high = min(self.number.high, limits.MAGNITUDE)
        track = Track(curve, constant, name, node.where, low, high, self.nonzero, self.period)
        if curve:
            reading.inventory.animated.append(track)
        return track

    def animated_parts(self, node: Node, name: str, reading: Reading) -> Curve | None:
        """Gives the curve of a list whose numbers are animated one by one, or None for any other node."""
        if isinstance(node, Sequence) and len(node.items) == self.width > 1 and any(map(is_animation, node.items)):
            part = Angle() if self.period else Animated(self.number.low, self.number.high)
            return self.computed(
                Components(tuple(reading.log.each(lambda one: part.read(one, name, reading), node.items)))
            )
        return None

    def _curve(self, node: Node, name: str, reading: Reading) -> Curve | None:
        if not isinstance(node, Mapping):
            return self.animated_parts(node, name, reading)
        form = next((word for word in FORMS if node.get(word)), None)
        known = FORMS[form] if form else ANIMATION_SCHEMA["properties"]
        if not form and not any(nearest(word, ("from", "to", "keys", "expr")) for word in list(node.keys())[:20]):
            raise self.refusal(node, name, "; an animation has from and to, or keys, or expr")
        given = entries(node, known, f"this animation of {name}", reading)
        misspelled = len(given) < len(node.entries)
        if form == "expr":
            return self.computed(self._formula(given["expr"], name, reading))
        ease = _ease(given.get("ease"), self.default_ease, reading)
        if form == "keys":
            return self._keys(given["keys"], ease, name, reading)
        if form is None or "to" not in given:
            message = f"an animation of {name} needs from and to, or keys, or expr"
            raise InputError(() if misspelled else message, node.where)
        values = []
        with reading.log.noting(node.where):
            values = reading.log.each(lambda end: self.value(end, name, reading), (given["from"], given["to"]))
        ends = [given.get(word, Scalar(text, node.where)) for word, text in (("start", "0"), ("end", "100%"))]
        start, end = reading.log.each(lambda time: Time().read(time, f"a time of {name}", reading), ends)
        if end < start and reading.scope.duration:
            raise InputError(f"the animation of {name} ends at {end:g} s, before its start at {start:g} s", node.where)
        if not values:
            raise InputError(())
        if given.keys() & {"start", "end"}:
            reading.note_event(end if "end" in given else start)
        return Keys(np.array([start, end]), np.array(values), (ease, ease))

    def _formula(self, node: Node, name: str, reading: Reading) -> Formula:
        parts = node.items if isinstance(node, Sequence) else (node,)
        if len(parts) not in self.expression_counts():
            wanted = (
                f"a list of {count} expressions" if (count := self.expression_counts()[-1]) > 1 else "one expression"
            )
            raise InputError(f"{name} takes {wanted}, not {len(parts)}; put each in quotes", node.where)
        return Formula(tuple(reading.log.each(lambda part: _expression(part, reading), parts)))

    def expression_counts(self) -> tuple[int, ...]:
        return (self.width,)

    def _keys(self, node: Node, ease: eases.Ease, name: str, reading: Reading) -> Keys:
        written: list[tuple[Node, Node, eases.Ease]] = []
        if isinstance(node, Mapping):
            written = [(time, value, ease) for time, value in node.entries]
        for item in node.items if isinstance(node, Sequence) else ():
            before = len(reading.log.problems)
            given = entries(item, ("at", "value", "ease"), "a key", reading) if isinstance(item, Mapping) else {}
            if not {"at", "value"} <= given.keys():
                form = "a key in a list is written {at: 1, value: 0}"
                raise InputError(form if len(reading.log.problems) == before else (), item.where)
            written.append((given["at"], given["value"], _ease(given.get("ease"), ease, reading)))
        if not written:
            raise InputError(f"the keys of {name} are a mapping from time to value, such as {{0: 0, 1: 1}}", node.where)
        keys = []
        for time, value, leading in written:
            with reading.log.noting(time.where):
                keys.append((Time().read(time, "a key", reading), self.value(value, name, reading), leading, time))
        if not keys:
            raise InputError(())
        keys.sort(key=lambda key: key[0])
        for earlier, after in pairwise(keys):
            if earlier[0] == after[0] and reading.scope.duration:
                raise InputError(f"{name} has two keys at {after[0]:g} s; move or remove one", after[3].where)
        times, values, leadings, _ = zip(*keys, strict=True)
        for seconds in filter(None, times):
            reading.note_event(seconds)
        return Keys(np.array(times), np.array(values), leadings)


def _expression(node: Node, reading: Reading) -> Expression:
    if not isinstance(node, Scalar) or node.empty:
        raise InputError("an expression is text; put it in quotes")
    text, seed, for_pieces = node.text, reading.scope.seed, reading.scope.stagger is not None
    for_lives = reading.scope.owner == LIFE
    expression = reading.loader.once(
        ("expression", text, seed, for_pieces, for_lives),
        lambda: Expression(text, seed, for_pieces=for_pieces, for_lives=for_lives),
    )
    if not (listening := sorted(expression.words & OF_SOUND.keys())):
        return expression
    if not (hearing := reading.scope.hearing):
        places = "under audio, whose mix it measures, nor in a transition, an entrance or an effect's header"
        raise InputError(f"{listening[0]}() cannot be used {places}")
    if isinstance(hearing.levels, StandInLevels):
        hearing.levels.listeners.append(node.where)
    reading.inventory.add("listeners", node.where)
    return expression.with_hearing(hearing.later(reading.scope.origin))


def _ease(node: Node | None, usual: eases.Ease, reading: Reading) -> eases.Ease:
    if node is not None:
        with reading.log.noting(node.where):
            return _given_ease(node, reading)
    return usual


def _given_ease(node: Node, reading: Reading) -> eases.Ease:
    if not isinstance(node, Sequence):
        return Choice(*eases.NAMES).read(node, "ease", reading)
    if len(node.items) != 4:
        raise InputError("an ease is a name or four numbers, [x1, y1, x2, y2]", node.where)
    kinds = zip((Number(0, 1), Number()) * 2, node.items, ("x1", "y1", "x2", "y2"), strict=True)
    return tuple(kind.read(item, f"an ease's {name}", reading) for kind, item, name in kinds)


class Easing(Kind[eases.Ease]):
    """Reads an ease that is a key of its own, and not part of an animation."""

    wanted = "an ease's name, or four numbers"

    def read(self, node: Node, name: str, reading: Reading) -> eases.Ease:
        return _given_ease(node, reading)

    def schema(self) -> Schema:
        return ANIMATION_SCHEMA["properties"]["ease"]


class Angle(Animated):
    """Reads an angle in degrees, to which a whole turn makes no difference."""

    period = 360.0


class Share(Animated):
    """Reads a fraction from 0 to 1, which may also be written as true or false."""

    def __init__(self) -> None:
        super().__init__(0, 1)
        self.wanted = "true, false or a number from 0 to 1"

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        if isinstance(node, Scalar) and (word := node.text.lower()) in BOOLEANS:
            return np.array([float(BOOLEANS[word])])
        return super().value(node, name, reading)

    def value_schema(self) -> Schema:
        return {"anyOf": [Flag().schema(), self.number.schema()]}


class Switch(Animated):
    """Reads true or false as 1 or 0. An animated switch is on from 0.5."""

    default_ease = "step"

    def __init__(self) -> None:
        super().__init__(0, 1)
        self.wanted = Flag.wanted

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        if isinstance(node, Scalar) and node.text in ("0", "1"):
            return np.array([float(node.text)])
        return np.array([float(Flag().read(node, name, reading))])

    def value_schema(self) -> Schema:
        return Flag().schema()


class Vector(Animated):
    """Reads a list of `width` numbers, which may be animated together or one by one."""

    def __init__(self, width: int = 3, low: float = -math.inf, high: float = math.inf, *, or_one: bool = False):
        """With `or_one`, a single number stands for all of them."""
        super().__init__(low, high)
        self.width, self.or_one = width, or_one
        self.wanted = f"{'one number or ' * or_one}a list of {width} numbers"

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        if self.or_one and isinstance(node, Scalar):
            return np.full(self.width, float(self.number.read(node, name, reading)))
        if not isinstance(node, Sequence) or len(node.items) != self.width:
            raise self.refusal(node, name, f"; write it like {[0, 1, 0, 0][: self.width]}")
        return np.array(reading.log.each(lambda item: self.number.read(item, name, reading), node.items), float)

    def expression_counts(self) -> tuple[int, ...]:
        return (1, self.width) if self.or_one else (self.width,)

    def value_schema(self) -> Schema:
        item = {"anyOf": [self.number.schema(), ANIMATION]}
        array = {"type": "array", "items": item, "minItems": self.width, "maxItems": self.width}
        return {"anyOf": [array, self.number.schema()]} if self.or_one else array


class Angles(Vector):
    """Reads a vector of angles in degrees."""

    period = Angle.period


_AXES = {
    f"{sign}{axis}": np.eye(3)[index] * (-1 if sign == "-" else 1)
    for index, axis in enumerate("xyz")
    for sign in ("", "+", "-")
}
_AXES |= {"up": _AXES["y"], "down": _AXES["-y"], "right": _AXES["x"], "left": _AXES["-x"]}


class Direction(Vector):
    """Reads a vector that is not zero, or the name of an axis such as `-y` or `up`."""

    nonzero = True

    def __init__(self) -> None:
        super().__init__()
        self.wanted = "a direction: three numbers, or an axis such as x or -y"

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        if isinstance(node, Scalar) and node.text.lower() in _AXES:
            return _AXES[node.text.lower()]
        value = super().value(node, name, reading)
        if np.abs(value).max() < 1e-9:
            raise InputError(f"{name} is zero, so it points nowhere; give one such as [0, 1, 0]", node.where)
        return value

    def value_schema(self) -> Schema:
        return {"anyOf": [super().value_schema(), {"enum": list(_AXES)}]}


HEX_WITH_ALPHA = re.compile(r"#(?:([0-9a-f]{8})|([0-9a-f]{4}))", re.IGNORECASE)


class Color(Vector):
    """Reads a hex code, a CSS name or three sRGB numbers, and gives the linear colour."""

    def __init__(self, other_words: tuple[str, ...] = ()) -> None:
        """`other_words` are what else the key takes, for suggestions."""
        super().__init__(3, 0, 1)
        self.other_words = other_words
        self.wanted = 'a colour: "#ff8800", a CSS name or three numbers from 0 to 1'

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        if not isinstance(node, Scalar):
            if not isinstance(node, Sequence) or len(node.items) != 3:
                raise self.refusal(node, name)
            return linear_from_srgb(super().value(node, name, reading))
        if node.empty:
            raise InputError(f"{name} is empty; {QUOTE_THE_HASH}", node.where)
        text = node.text.strip().lower()
        if HEX_WITH_ALPHA.fullmatch(text):
            raise InputError(f"{name}: {quoted(node.text)} has an opacity, which this colour cannot have", node.where)
        if not re.fullmatch(r"#[0-9a-f]{3}|#?[0-9a-f]{6}", text):
            from PIL.ImageColor import colormap, getrgb

            if (word := re.sub(r"[-_ ]", "", text)) not in colormap:
                hint = (
                    suggestion(word, [*self.other_words, *colormap])
                    or '; write one like "#ff8800", tomato or [1, 0.5, 0]'
                )
                raise InputError(f"{name}: {quoted(node.text)} is not a colour{hint}", node.where)
            return linear_from_srgb(np.array(getrgb(word)) / 255)
        digits = text.lstrip("#")
        digits = digits if len(digits) == 6 else "".join(digit * 2 for digit in digits)
        return linear_from_srgb(np.array(list(bytes.fromhex(digits))) / 255)

    def computed(self, curve: Curve) -> Curve:
        return Decoded(curve)

    def value_schema(self) -> Schema:
        return {"anyOf": [{"type": ["string", "integer"]}, super().value_schema()]}
