"""Makes the controls for one key or parameter from its declaration."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.color import srgb_from_linear
from vfxrender.preview.trees import Cursor, Words, variables_in
from vfxrender.scene.keys.background import Background, Gradient
from vfxrender.scene.keys.layers.content import Fill, FillColor, FlatColor
from vfxrender.scene.keys.layers.lengths import Length
from vfxrender.scene.keys.layers.subjects import Subject
from vfxrender.scene.keys.pieces.declarations import Stagger
from vfxrender.scene.keys.type import Spans
from vfxrender.values.animated import Animated, Color, Switch, Vector
from vfxrender.values.kinds import Choice, Flag, Kind, ListOf, Number, Schema, Text, Time
from vfxrender.values.nodes import Filled, Mapping, Node, Scalar, Sequence
from vfxrender.values.records import Key, Optional
from vfxrender.values.stretches import Moment
from vfxrender.values.tracks import Keys, OutAndBack, Track

_MOST_KEYFRAMES = 8  # that get a control each
_MOST_POINTS = 12  # of a line, likewise


@dataclasses.dataclass
class Control:
    """A control is one value that the page can show and, unless it is locked, change."""

    words: Words
    label: str
    help: str
    type: str = ""  # number, vector, lengths, color, switch, choice, text or locked
    value: Any = None  # None where the scene leaves it to be derived. A locked control has its reason here.
    low: float | None = None
    high: float | None = None
    slider: tuple[float, float] | None = None
    is_whole: bool = False
    width: int = 1  # its number of parts; a colour that may have an opacity has four
    choices: tuple[str, ...] = ()
    key_times: tuple[float, ...] = ()  # on the clock of its owner
    seed: tuple[int, str] | None = None  # see `Edit`
    heading: str = ""  # under which it stands in a long section

    def inner(self, word: str | int, label: str) -> Control:
        return replace(self, words=(*self.words, word), label=f"{self.label} {label}".strip())

    def locked(self, reason: str) -> Control:
        return replace(self, type="locked", value=reason)


def record_controls(record: Any, cursor: Cursor, owner: Control, but: Container[str] = ()) -> Iterator[Control]:
    """Gives the controls of a dataclass's keys. `cursor` is at what it was read from."""
    for field in dataclasses.fields(record):
        if (key := field.metadata.get("key")) and (word := field.name.rstrip("_")) not in but:
            blank = replace(owner.inner(word, word), help=key.doc)
            yield from controls_of(key, getattr(record, field.name), cursor.into(word), blank)


def controls_of(key: Key, value: Any, cursor: Cursor, blank: Control) -> Iterator[Control]:
    """Gives the controls for one key: none if it is a file or a name, and several if it is a mapping."""
    kind, named = getattr(key.kind, "kind", key.kind), replace(blank, label=blank.label or "preset")
    if isinstance(value, Stagger) and value.is_step:  # it is written as one number, which is not its `total`
        kind, value = Number(0), value.total
    if isinstance(kind, Background | FillColor):
        yield from _fill(kind, value, cursor, named)
        return
    if isinstance(kind, Spans):
        yield from _spans(value.spans, cursor, named)
        return
    if isinstance(kind, Animated):
        yield from _animatable(kind, value, cursor, _bounded(named, kind.number, key.default, kind.period))
    elif isinstance(value, Track) and len(value.constant) in (1, 3):  # of a key that takes other forms too
        yield from _animatable(Vector() if len(value.constant) == 3 else Animated(), value, cursor, named)
    elif isinstance(value, Subject) and value.box and isinstance(cursor.node, Sequence):
        left, top, right, bottom = value.box
        numbers = [left, top, right - left, bottom - top][: len(cursor.items)]
        yield _unless_variable(replace(named, type="vector", value=numbers, width=len(numbers), low=0), cursor)
        return
    elif plain := _plain(kind, key.default, value, cursor, named):
        yield plain if plain.type == "text" else _unless_variable(plain, cursor)
    if _has_keys(value):
        yield from record_controls(value, cursor, blank)
    elif isinstance(value, dict) and all(map(_has_keys, value.values())):
        for name in (name for name in value if cursor.into(name).node):
            yield from record_controls(value[name], cursor.into(name), replace(blank, label="").inner(name, name))
    elif isinstance(kind, ListOf) and isinstance(kind.item, Length) and len(value) <= _MOST_POINTS:
        for index, point in enumerate(value):
            yield from _animatable(kind.item, point, cursor.into(index), blank.inner(index, f"point {index + 1}"))
    elif isinstance(value, tuple) and len(value) == len(cursor.items) and all(map(_has_keys, value)):
        for index, item in enumerate(value):
            yield from record_controls(item, cursor.into(index), blank.inner(index, str(index + 1)))


def _plain(kind: Kind[Any], default: Any, value: Any, cursor: Cursor, control: Control) -> Control | None:
    """Gives the control of a value that cannot be animated."""
    if isinstance(kind, Optional | Flag):
        return replace(control, type="switch", value=value if isinstance(kind, Flag) else bool(value))
    if isinstance(kind, Number):
        return replace(_bounded(control, kind, default), type="number", value=value)
    if isinstance(kind, Time | Moment):
        seconds = None if value is None or not math.isfinite(value) else round(value, 3)
        return replace(control, type="number", value=seconds, low=0 if isinstance(kind, Time) else None)
    if isinstance(kind, Text):
        return replace(control, type="text", value=_as_written(cursor.node))
    if isinstance(kind, Choice) or (isinstance(value, str) and value in _choices(kind.schema())):
        return replace(control, type="choice", value=value, choices=_choices(kind.schema()))
    return None


def _fill(kind: Background | FillColor, value: Any, cursor: Cursor, control: Control) -> Iterator[Control]:
    """A background or a fill is a word, a colour, a gradient or a file."""
    is_flat = isinstance(kind, FillColor)
    color, words = (FlatColor(), ("none",)) if is_flat else (Color(), Background.named.options)
    colors, ends = list[Track](), ("left", "right") if isinstance(value, Fill) and value.runs_across else None
    if isinstance(value, Fill | Gradient):
        colors = list(value.colors if isinstance(value, Fill) else dict.fromkeys((value.top, value.bottom)))
    if len(colors) == 1:
        yield from (replace(one, choices=words * (one.words == control.words)) for one in
                    _animatable(color, colors[0], cursor, control))  # fmt: skip
        return
    word = "gradient" if colors else "none" if isinstance(value, Fill) else value
    shown = word if word is None or isinstance(word, str) else "picture"
    yield _unless_variable(replace(control, type="color", value=shown, choices=words, width=3 + is_flat), cursor)
    for end, track in zip(ends or ("top", "bottom"), colors, strict=False):
        yield from _animatable(color, track, cursor.into(end), control.inner(end, end))


def _spans(spans: tuple[Any, ...], cursor: Cursor, control: Control) -> Iterator[Control]:
    """A text is shown as it is written, with the names of its variables."""
    for index, (span, node) in enumerate(zip(spans, cursor.items, strict=False)):
        own = control.inner(index, str(index + 1)) if isinstance(cursor.node, Sequence) else control
        if not isinstance(node, Mapping):
            yield replace(own, type="text", value=_as_written(node))
            continue
        yield replace(own.inner("text", ""), type="text", value=_as_written(node.get("text")))
        yield from record_controls(span, Cursor(node), own, but=("text", *{"weight", "italic"} - node.keys()))


def _animatable(kind: Animated, track: Track | None, cursor: Cursor, control: Control) -> Iterator[Control]:
    """An animation is never replaced by one value, but its keyframes' values can be changed."""
    form, width = "number" if kind.width == 1 else "vector", kind.width
    if isinstance(kind, Length):
        form, width = "lengths", kind.width // 2
    elif isinstance(kind, Color | Switch):
        form, width = "color" if isinstance(kind, Color) else "switch", kind.width + isinstance(kind, FlatColor)
    control = replace(control, type=form, width=width)
    if not isinstance(track, Track) or not track.curve:
        value = _shown(form, track.constant) if isinstance(track, Track) else None
        yield _unless_variable(replace(control, value=value), cursor)
        return
    curves = [part.curve for part in track.parts or (track,)]
    curves = [curve.run if isinstance(curve, OutAndBack) else curve for curve in curves]
    times = tuple(time for curve in curves if isinstance(curve, Keys) for time in curve.times.tolist())
    places = _keyframes(cursor) if isinstance(track.curve, Keys) else []
    if not places or not isinstance(track.curve, Keys):
        yield replace(control.locked("animated"), key_times=times)
        return
    for words, numbers, time in zip(places, track.curve.values, times, strict=True):
        label = f"{control.label} {'at ' * (len(words) > 1)}{words[-1]}"
        own = replace(control, words=control.words + words, label=label, value=_shown(form, numbers), key_times=(time,))
        yield _unless_variable(replace(own, seed=control.seed and (len(words), control.seed[1])), cursor.at(words))


def _keyframes(cursor: Cursor) -> list[Words]:
    """Gives the paths to an animation's values in the order of time, if that is plain from how they are written."""
    if cursor.into("from").node:
        return [("from",), ("to",)]
    if not isinstance(keys := cursor.into("keys").node, Mapping) or len(keys.entries) > _MOST_KEYFRAMES:
        return []
    times = {name.text: float(name.text.strip().lower().rstrip("%s")) for name, _ in keys.entries}
    is_mixed = len({name.strip().endswith("%") for name, time in times.items() if time}) > 1
    return [] if is_mixed else [("keys", name) for name in sorted(times, key=times.__getitem__)]


def _unless_variable(control: Control, cursor: Cursor) -> Control:
    written = next(variables_in(cursor.node), None)
    return control.locked(written) if written else control


def _as_written(node: Node | None) -> str | None:
    return node.source if isinstance(node, Filled) else node.text if isinstance(node, Scalar) else None


def _shown(form: str, numbers: Floats) -> Any:
    if form == "color":
        codes = np.r_[srgb_from_linear(numbers[:3]), numbers[3:]]
        return "#" + np.rint(255 * codes.clip(0, 1)).astype("u1").tobytes().hex()
    rounded = [float(f"{number:.6g}") for number in numbers]
    if form == "lengths":
        pairs = zip(rounded[::2], rounded[1::2], strict=True)
        return [f"{100 * share:.6g}%" if share else points for points, share in pairs]
    return rounded if form == "vector" else rounded[0] >= 0.5 if form == "switch" else rounded[0]


def _bounded(control: Control, number: Number, default: Any, period: float = 0) -> Control:
    """A slider spans the declared limits where they are close, or else the neighbourhood of the declared default.

    Where the declaration gives no scale at all there is no slider.
    """
    low, high = number.low + 1e-3 * number.above, number.high
    usual = abs(default) if isinstance(default, int | float) else 0
    slider = None
    if period:
        slider = -period / 2, period / 2
    elif high - low <= (max(4, 10 * usual) if usual else 800):
        slider = low, high
    elif usual:
        slider = low if low >= 0 else max(low, -4 * usual), min(high, 4 * usual)
    least, most = (bound if math.isfinite(bound) else None for bound in (low, high))
    return replace(control, low=least, high=most, slider=slider, is_whole=number.whole)


def _choices(schema: Schema) -> tuple[str, ...]:
    nested = (choice for option in schema.get("anyOf", ()) for choice in _choices(option))
    return (*(str(choice).lower() for choice in schema.get("enum", ())), *nested)


def _has_keys(value: Any) -> bool:
    return dataclasses.is_dataclass(value) and any("key" in field.metadata for field in dataclasses.fields(value))
