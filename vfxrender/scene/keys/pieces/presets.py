"""Reads an object's `particles`, and lays the object's own keys over those of the preset in `shaders/particles/`."""

from __future__ import annotations

from functools import cache
from typing import Any

from vfxrender.effects.effect import Effect, read_effect
from vfxrender.effects.use import Use
from vfxrender.errors import NOWHERE, InputError, Where
from vfxrender.files import Files
from vfxrender.frozen import frozen
from vfxrender.resources import bundled
from vfxrender.scene.keys.pieces.declarations import COUNT, REPEAT_FORMS, Colors
from vfxrender.values.kinds import Choice, Time
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical, from_python, parse, to_python
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.tracks import Track

_NAMES = Choice("confetti", "sparks", "snow", "bubbles")
_MERGED = ("repeat", "each", "material")  # key by key; any other key of the object replaces the preset's


@frozen
class Particles:
    """These keys pick a preset. It is sized for the camera's view, and the object's own keys override it."""

    preset: str = key(_NAMES, REQUIRED, "The kind of particles.")
    count: int | None = key(COUNT, None, "How many there are in the burst of confetti, or at a time of the others.")
    colors: Track | None = key(Colors(), None, "The colours that the particles take in turn.")
    start: float | None = key(
        Time(), None, "When the first is born. Without it, all but confetti are already under way."
    )
    where: Where = NOWHERE
    is_centred: bool = False  # the object has no place of its own, so it goes where the camera looks


PARTICLES = Record(
    Particles, "particles", lambda node: {"preset": node} if isinstance(node, Scalar) else None, _NAMES.schema()
)


def with_preset(node: Node, reading: Reading) -> Node:
    """Gives an object's keys with those of its preset, which stand at the place of `particles`."""
    if not isinstance(node, Mapping) or not (given := node.get("particles")):
        return node
    trial = Reading.new(duration=reading.scope.duration)  # the object's own reading reports what is wrong
    try:
        preset = PARTICLES.read(given, "particles", trial).preset
    except InputError:
        reading.log.doubted.add((node.where, "mesh"))
        return node.only(["particles"])  # its other keys mean nothing without the preset's
    keys = to_python(_preset_keys(preset))
    if isinstance(given, Mapping) and not trial.log.problems:
        own = {"emit": given.get("count"), "start": given.get("start")}
        keys["repeat"] |= {word: value for word, value in own.items() if value}
        if colors := given.get("colors"):
            keys["each"]["color"] = {"cycle": colors}
    if _is_colored(node.get("material")) and not (isinstance(given, Mapping) and given.get("colors")):
        del keys["each"]["color"]
    if (
        (repeat := node.get("repeat"))
        and isinstance(repeat, Mapping)
        and repeat.keys() & (REPEAT_FORMS.keys() - {"emit"})
    ):
        raise InputError("particles are emitted, so their repeat takes only the keys of emit", repeat.where)
    entries = [(name, _over(keys.pop(canonical(name.text), None), name, value)) for name, value in node.entries]
    added = [(Scalar(word, given.where), from_python(value, given.where)) for word, value in keys.items()]
    return Mapping((*entries, *added), node.where)


def _over(preset: Any, name: Scalar, own: Node) -> Node:
    if canonical(name.text) not in _MERGED or not isinstance(own, Mapping) or own.get("preset"):
        return own
    left = {word: value for word, value in (preset or {}).items() if word not in own.keys()}  # noqa: SIM118
    added = ((Scalar(word, own.where), from_python(value, own.where)) for word, value in left.items())
    return Mapping((*own.entries, *added), own.where)


def _is_colored(material: Node | None) -> bool:
    return isinstance(material, Scalar) or (
        isinstance(material, Mapping) and bool(material.keys() & {"color", "preset", "texture"})
    )


@cache
def _preset_keys(name: str) -> Node:
    return parse((bundled("shaders") / "particles" / f"{name}.yaml").read_bytes(), NOWHERE, [])


def preset_effect(particles: Particles) -> Use:
    """Gives the effect that shades the preset's own mesh."""
    return Use(_effect(particles.preset), {}, particles.where)


@cache
def _effect(name: str) -> Effect:
    return read_effect(bundled("shaders") / "particles" / f"{name}.glsl", Files())
