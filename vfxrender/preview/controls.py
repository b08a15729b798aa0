"""Makes the page's controls from the declarations of the scene's keys and of its effects' parameters."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.color import srgb_from_linear
from vfxrender.effects.use import Use
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.stage import STAGE, Stage
from vfxrender.scene.keys.background import Gradient
from vfxrender.scene.keys.pieces.declarations import Stagger
from vfxrender.values.animated import Animated, Color, Switch, Vector
from vfxrender.values.kinds import Choice, Flag, Kind, Number, Schema
from vfxrender.values.nodes import Mapping, Node, Sequence, canonical
from vfxrender.values.records import Optional
from vfxrender.values.tracks import Keys, OutAndBack, Track

Area = tuple[float, float, float, float]
"""An area is the left, top, right and bottom of a part of the picture, as shares of its width and height."""

_OF_THE_PICTURE = ("background", "exposure", "shadows", "motion_blur", "ground", "bloom", "fog", "environment", "seed")


@dataclasses.dataclass
class Control:
    """A control is one value that the page can show and, unless it is animated, change."""

    path: str  # as `--set` takes it
    label: str
    help: str
    type: str  # number, vector, color, switch, choice or animated
    value: Any = None  # None where the scene leaves it to be derived
    low: float | None = None
    high: float | None = None
    is_whole: bool = False
    is_angle: bool = False
    width: int = 1
    choices: tuple[str, ...] = ()
    key_times: tuple[float, ...] = ()  # on the clock of its own scene


class Section(NamedTuple):
    """A section holds the controls of one object, effect or light."""

    title: str
    kind: str
    path: str
    controls: list[Control]
    area: Area | None = None  # of the picture that a camera draws


def sections_of(scene: Scene, tree: Node | None, prefix: str = "", area: Area = (0, 0, 1, 1)) -> Iterator[Section]:
    """`tree` is what the scene was read from. The paths of a shot's or pane's controls begin with its `prefix`."""

    def listed(words: list[str], uses: tuple[Use, ...], owner: str) -> Iterator[Section]:
        for index, use in enumerate(uses):
            entry = _child(tree, *words, str(index))
            given = entry.entries[0][1] if isinstance(entry, Mapping) else None
            place = f"{prefix}{'.'.join(words)}.{index}"
            yield Section(use.effect.name, owner, place, list(_parameters(use, given, place)))

    (left, top, right, bottom), (width, height) = area, scene.size
    for inner in scene.nested(size=(round((right - left) * width), round((bottom - top) * height))):
        x, y = left + inner.box.left / width, top + inner.box.top / height
        own = x, y, x + inner.box.width / width, y + inner.box.height / height
        yield from sections_of(inner.scene, _child(tree, *inner.path.split(".")), f"{prefix}{inner.path}.", own)
    if isinstance(scene, Stage):
        for name, item in scene.objects.items():
            path = f"{prefix}objects.{name}"
            node = _child(tree, "objects", name)
            yield Section(name, "object", path, list(_fields(item, node, path, "")))
            if item.mesh is not None:
                material = _fields(item.material, _child(node, "material"), f"{path}.material", "")
                yield Section("Material", f"of {name}", f"{path}.material", list(material))
            yield from listed(["objects", name, "effects"], item.effects, f"effect on {name}")
        for word, drawn in (("camera", area), ("lights", None)):
            yield Section(word.title(), "", prefix + word, _keys_of(scene, [word], tree, prefix, labelled=False), drawn)
        yield Section("Picture", "", f"{prefix}picture", _keys_of(scene, _OF_THE_PICTURE, tree, prefix, labelled=True))
    yield from listed(["post"], scene.post, "effect on the picture")
    for index, caption in enumerate(scene.captions):
        path = f"{prefix}captions.{index}"
        yield Section(
            caption.text, "caption", path, list(_fields(caption, _child(tree, "captions", str(index)), path, ""))
        )


def _keys_of(scene: Scene, words: Iterable[str], tree: Node | None, prefix: str, *, labelled: bool) -> list[Control]:
    return [
        control
        for word in words
        for control in _controls(
            STAGE.keys[word].kind,
            getattr(scene, word),
            _child(tree, word),
            Control(prefix + word, word * labelled, STAGE.keys[word].doc, ""),
        )
    ]


def _fields(record: Any, node: Node | None, path: str, label: str) -> Iterator[Control]:
    for field in dataclasses.fields(record):
        if (key := field.metadata.get("key")) and field.name not in (
            "effects",
            "material",
        ):  # they have their own sections
            blank = Control(f"{path}.{field.name}", f"{label} {field.name}".strip(), key.doc, "")
            yield from _controls(key.kind, getattr(record, field.name), _child(node, field.name), blank)


def _parameters(use: Use, node: Node | None, path: str) -> Iterator[Control]:
    for name, param in use.effect.params.items():
        blank = Control(f"{path}.{name}", name, param.doc or "", "")
        yield from _controls(param.kind, use.values[name], _child(node, name), blank)


def _controls(kind: Kind[Any], value: Any, node: Node | None, blank: Control) -> Iterator[Control]:
    """Gives the controls for one key: none if it is a file or a name, and several if it is a mapping."""
    kind, named = getattr(kind, "kind", kind), dataclasses.replace(blank, label=blank.label or "preset")
    if isinstance(value, Gradient) and value.top is value.bottom:  # it is written as one colour
        kind, value = Color(), value.top
    if isinstance(value, Stagger) and value.is_step:  # it is written as one number, which is not its `total`
        kind, value = Number(0), value.total
    if isinstance(kind, Optional):
        if not value or not isinstance(node, Mapping):  # switching off a mapping would throw its keys away
            yield dataclasses.replace(named, type="switch", value=bool(value))
    elif isinstance(kind, Flag):
        yield dataclasses.replace(named, type="switch", value=value)
    elif isinstance(kind, Number):
        yield dataclasses.replace(_bounded(named, kind), type="number", value=value)
    elif isinstance(kind, Animated):
        yield from _animatable(kind, value, node, _bounded(named, kind.number))
    elif isinstance(value, Track) and len(value.constant) in (1, 3):  # of a key that takes other forms too
        yield from _animatable(Vector() if len(value.constant) == 3 else Animated(), value, node, named)
    elif isinstance(kind, Choice) or (isinstance(value, str) and value in _choices(kind.schema())):
        yield dataclasses.replace(named, type="choice", value=value, choices=_choices(kind.schema()))
    if _has_keys(value):
        yield from _fields(value, node, blank.path, blank.label)
    elif isinstance(value, tuple) and all(map(_has_keys, value)):
        for index, item in enumerate(value):
            yield from _fields(item, _child(node, str(index)), f"{blank.path}.{index}", f"{blank.label} {index + 1}")


def _animatable(kind: Animated, track: Track | None, node: Node | None, control: Control) -> Iterator[Control]:
    """An animation is never replaced by one value, but the ends of one with `from` and `to` can be moved."""
    form = "switch" if isinstance(kind, Switch) else "color" if isinstance(kind, Color) else "number"
    form = "vector" if form == "number" and kind.width > 1 else form
    control = dataclasses.replace(control, type=form, width=kind.width, is_angle=bool(kind.period))
    if not isinstance(track, Track) or not track.curve:
        yield dataclasses.replace(control, value=_shown(form, track.constant) if isinstance(track, Track) else None)
        return
    curves = [part.curve for part in track.parts or (track,)]
    curves = [curve.run if isinstance(curve, OutAndBack) else curve for curve in curves]
    times = tuple(time for curve in curves if isinstance(curve, Keys) for time in curve.times.tolist())
    if not (isinstance(track.curve, Keys) and _child(node, "from")):
        yield dataclasses.replace(control, type="animated", key_times=times)
        return
    for end, numbers, time in zip(("from", "to"), track.curve.values, times, strict=True):
        path, label = f"{control.path}.{end}", f"{control.label} {end}"
        yield dataclasses.replace(control, path=path, label=label, value=_shown(form, numbers), key_times=(time,))


def _shown(form: str, numbers: Floats) -> Any:
    if form == "color":
        return "#" + np.rint(255 * srgb_from_linear(numbers).clip(0, 1)).astype("u1").tobytes().hex()
    rounded = [float(f"{number:.6g}") for number in numbers]
    return rounded if form == "vector" else rounded[0] >= 0.5 if form == "switch" else rounded[0]


def _bounded(control: Control, number: Number) -> Control:
    low, high = (bound if math.isfinite(bound) else None for bound in (number.low + 1e-3 * number.above, number.high))
    return dataclasses.replace(control, low=low, high=high, is_whole=number.whole)


def _choices(schema: Schema) -> tuple[str, ...]:
    nested = (choice for option in schema.get("anyOf", ()) for choice in _choices(option))
    return (*(str(choice).lower() for choice in schema.get("enum", ())), *nested)


def _has_keys(value: Any) -> bool:
    return dataclasses.is_dataclass(value) and any("key" in field.metadata for field in dataclasses.fields(value))


def _child(node: Node | None, *words: str) -> Node | None:
    """Follows keys and indices. As in a scene, the one entry of a list may stand without brackets."""
    for word in words:
        if isinstance(node, Sequence):
            node = node.items[int(word)] if word.isdecimal() and int(word) < len(node.items) else None
        elif isinstance(node, Mapping):
            found = (value for name, value in node.entries if word in (name.text, canonical(name.text)))
            node = next(found, node if word == "0" else None)
        else:
            return None
    return node
