"""Reads one entry of an object's `effects` or of a scene's `post`."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

from vfxrender.effects.effect import Effect, builtin, builtin_names, named_effect
from vfxrender.effects.header import Param
from vfxrender.errors import InputError, Where, quoted
from vfxrender.frozen import frozen
from vfxrender.values.animated import is_animation
from vfxrender.values.kinds import Kind, Schema, entries
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical
from vfxrender.values.reading import Reading
from vfxrender.values.tracks import Keys, OutAndBack, Track

_TIMING_WORDS = frozenset(("start", "end", "delay", "duration", "ease"))


@frozen
class Use:
    """A use is an effect with a value for each of its parameters."""

    effect: Effect
    values: dict[str, Any]
    """Each is a Track, a choice's name, an Image or objects' names. It is None for `auto` and for an absent image."""
    where: Where

    def listed(self) -> list[Scalar]:
        """Gives the names of the objects that its parameters list."""
        lists = (self.values[name] for name, param in self.effect.params.items() if param.type == "objects")
        return [name for names in lists for name in names or ()]

    @property
    def looks_back(self) -> bool:
        """Tells whether it shows the recent past too, as delayed copies or as the trails of listed objects."""
        copies, params = self.effect.header.copies, self.effect.params
        spans = [param.history for name, param in params.items() if param.history and self.values[name]]
        return any(not self.values[name].is_zero for name in [*spans, copies and copies.delay] if name)

    @cached_property
    def may_move_with_time(self) -> bool:
        """Tells whether the clock can move vertices. It cannot if the time is only ever multiplied by a constant 0."""
        traits, members = self.effect.traits, self.effect.members
        zeros = {members[name] for name, value in self.values.items() if isinstance(value, Track) and value.is_zero}
        return traits.shapes_with_time or not traits.time_factors <= zeros


class EffectEntry(Kind[Use]):
    """Reads an effect on an object or, with `on_picture`, one on the whole picture."""

    wanted = "an effect's name, or name: {parameters}"

    def __init__(self, *, on_picture: bool = False) -> None:
        self.on_picture = on_picture

    def read(self, node: Node, name: str, reading: Reading) -> Use:
        title, body = self.split(node, name)
        try:
            place = title.text, title.where.folder
            effect = reading.loader.once(("effect", *place), lambda: named_effect(*place, reading.loader.files))
        except InputError as error:
            raise InputError(error.located(title.where)) from None
        if effect.is_on_picture != self.on_picture:
            subject, home = ("the picture", "post") if effect.is_on_picture else ("an object", "that object's effects")
            raise InputError(f"{effect.name} is an effect on {subject}, so list it under {home}", title.where)
        if not effect.is_builtin:
            reading.log.warnings += reading.loader.once(
                ("near misses", effect), lambda: list(effect.code.near_misses())
            )
        given = entries(_without_timing(body, effect, reading), effect.params, effect.name, reading, "parameter")
        values = {}
        for word, param in effect.params.items():
            if word not in given and param.required:
                if len(given) == len(body.entries):
                    reading.log.refuse(f"{effect.name} needs the parameter {word}", title.where)
            else:
                with reading.log.noting(given.get(word, title).where):
                    values[word] = _value(param, word, given.get(word), reading)
        if len(values) < len(effect.params):
            raise InputError(())
        return Use(effect, values, title.where)

    def split(self, node: Node, name: str) -> tuple[Scalar, Mapping]:
        """Gives an entry's name and its parameters."""
        if isinstance(node, Scalar) and not node.empty:
            return node, Mapping((), node.where)
        if not isinstance(node, Mapping) or not node.entries:
            raise self.refusal(node, f"an entry of {name}")
        (title, body), *others = node.entries
        if others:
            cure = "further than its name, and begin each effect with a dash"
            raise InputError(f"indent the parameters of {quoted(title.text)} {cure}", others[0][0].where)
        if isinstance(body, Scalar) and body.empty:
            return title, Mapping((), node.where)
        if not isinstance(body, Mapping):
            raise InputError(f"{title.text} takes a mapping of parameters, such as {{name: value}}", body.where)
        return title, body

    def schema(self) -> Schema:
        own = r"\.[gG][lL][sS][lL]$"
        known = {name: _schema(builtin(name)) for name in builtin_names(on_picture=self.on_picture)}
        mapping = {"type": "object", "properties": known, "patternProperties": {own: {}}, "additionalProperties": False}
        return {"anyOf": [{"enum": list(known)}, {"type": "string", "pattern": own}, mapping | {"maxProperties": 1}]}


def _without_timing(body: Mapping, effect: Effect, reading: Reading) -> Mapping:
    """Refuses keys such as `start` that were meant for the effect's animation, and gives the other parameters."""
    animated = [name for name, param in effect.params.items() if param.default and is_animation(param.default)]
    strays = _TIMING_WORDS - effect.params.keys() if animated else frozenset()
    kept = []
    for key, value in body.entries:
        if canonical(key.text) in strays:
            cure = f"to time it, animate {animated[0]} with {{from, to, start, end}}"
            reading.log.refuse(f"{effect.name} has no parameter {quoted(key.text)}; {cure}", key.where)
        else:
            kept.append((key, value))
    return Mapping(tuple(kept), body.where)


def _value(param: Param, name: str, given: Node | None, reading: Reading) -> Any:
    node = given or param.default
    if param.type == "objects" and isinstance(node, Scalar) and node.empty:
        return None
    if node is None or (param.auto and isinstance(node, Scalar) and canonical(node.text) == "auto"):
        return None
    value = param.kind.read(node, name, reading)
    if given is None and isinstance(value, Track) and isinstance(value.curve, Keys):
        reading.inventory.animated[-1] = value = replace(value, curve=OutAndBack(value.curve))
    return value


def _schema(effect: Effect) -> Schema:
    properties = {
        name: {"anyOf": [param.kind.schema(), *[{"const": "auto"}] * param.auto], "description": param.doc or ""}
        for name, param in effect.params.items()
    }
    described = {"description": effect.header.summary or "", "properties": properties}
    return {"type": ["object", "null"], "additionalProperties": False} | described
