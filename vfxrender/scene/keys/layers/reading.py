"""Reads one layer: it finds the content, sets up the layer's clock, and checks what concerns that layer alone."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from vfxrender import limits
from vfxrender.errors import InputError, Where
from vfxrender.scene.keys.layers.content import Content
from vfxrender.scene.keys.layers.contents import CONTENTS
from vfxrender.scene.keys.layers.entrances import Entrance
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.scene.keys.layers.slips import entry_hint, key_hints, warn_of_slips, with_right_content
from vfxrender.scene.keys.layers.stays import check_stay, scope_between
from vfxrender.values.kinds import Schema, entries
from vfxrender.values.nodes import Mapping, Node, canonical
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record

_GROUP = Record(Content, "a group")


class LayerEntry(Record[Layer]):
    """Reads the keys of any layer, and hands the others to its content."""

    def __init__(self) -> None:
        super().__init__(Layer, "a layer")
        self.wanted = f"a mapping with one of {', '.join(CONTENTS)} or layers"
        self.hints |= key_hints()

    def read(self, node: Node, name: str, reading: Reading) -> Layer:
        if not isinstance(node, Mapping):
            raise self.refusal(node, name, entry_hint(node, name.strip('"'), self.keys))
        if reading.scope.depth >= limits.LAYER_DEPTH:
            raise InputError(f"layers are nested more than {limits.LAYER_DEPTH} deep here, which is the limit")
        if reading.inventory.add("layers", None, reading.inventory.total("layers") + 1) > limits.LAYERS:
            is_first = reading.inventory.total("layers") == limits.LAYERS + 1
            raise InputError(f"the scene has more than {limits.LAYERS:,} layers, the limit" if is_first else ())
        kind = _content_kind(node, name)
        known = self._refuse_strays(node, kind, reading)
        layer = super().read(known.only(self.keys), name, reading)
        own = self.reading_for("content", vars(layer), reading)
        before, content = len(reading.log.problems), None
        with reading.log.noting(node.where):
            content = kind.read(known.without(self.keys), name, own)
        if content is None or len(reading.log.problems) > before:
            reading.log.problems[before:] = [with_right_content(one, known) for one in reading.log.problems[before:]]
            raise InputError(())  # with a default in place of a wrong key, it would report more than is wrong
        layer = replace(layer, content=content.finished(own).with_steps_placed(own))
        _check(layer, known, name, reading)
        warn_of_slips(layer, reading)
        return layer

    def reading_for(self, word: str, earlier: dict[str, Any], reading: Reading) -> Reading:
        if word in ("start", "end"):
            return reading
        scope = scope_between(earlier["start"], earlier["end"], reading.scope)
        scope = scope._replace(owner="layer", depth=scope.depth + 1)
        return reading.on_clock(scope, earlier["where"])

    def schema(self) -> Schema:
        common = super().schema()
        forms: list[Schema] = [kind.schema() | {"required": [word]} for word, kind in CONTENTS.items()]
        forms = [form | {"properties": dict.fromkeys(self.keys, True) | form["properties"]} for form in forms]
        group = {"properties": dict.fromkeys(self.keys, True), "additionalProperties": False}
        # A base scene may give the content, and this one only some of its keys.
        partial = {"propertyNames": {"enum": [*self.keys, *_content_keys()]}, "not": _any_of(CONTENTS)}
        return {"type": "object", "properties": common["properties"], "anyOf": [*forms, group, partial]}

    def _refuse_strays(self, node: Mapping, kind: Record[Any], reading: Reading) -> Mapping:
        """Notes each key that neither the layer nor its content has, and gives the others."""
        known = [*self.keys, *kind.keys]
        entries(node, [*known, *(CONTENTS if kind is _GROUP else ())], kind.title, reading, hints=self.hints)
        if kind is _GROUP and node.keys() - set(known):
            raise InputError(())  # its content may be among the keys that are wrong
        once = {canonical(name.text): (name, value) for name, value in node.only(known).entries}
        return Mapping(tuple(once.values()), node.where)


def _content_keys() -> list[str]:
    return list(dict.fromkeys(word for kind in CONTENTS.values() for word in kind.keys))


def _any_of(words: Iterable[str]) -> Schema:
    return {"anyOf": [{"required": [word]} for word in words]}


def _content_kind(node: Mapping, name: str) -> Record[Any]:
    found = [word for word, _ in node.only(CONTENTS).entries]
    if len({canonical(word.text) for word in found}) > 1:
        cure = "keep one, and put the other in its layers"
        raise InputError(f"the layer {name} has both {found[0].text} and {found[1].text}; {cure}", found[1].where)
    return CONTENTS[canonical(found[0].text)] if found else _GROUP


def _check(layer: Layer, node: Mapping, name: str, reading: Reading) -> None:
    log = reading.log

    def place(word: str) -> Where:
        return (node.get(word) or node).where

    if layer.follow and node.get("at"):
        log.refuse(f"the layer {name} has both at and follow; keep one of the two", place("follow"))
    if layer.progress and not node.get("follow"):
        log.refuse("progress says how far a layer has followed a path, so it needs follow too", place("progress"))
    if layer.behind and reading.scope.depth:
        log.refuse("only a top layer can be behind the objects; give behind to its parent", place("behind"))
    if type(layer.content) is Content and not node.get("layers"):
        log.refuse(f"the layer {name} shows nothing; give it one of {', '.join(CONTENTS)} or layers", layer.where)
    is_whole = log.trusts(layer.where, "layers")
    check_stay(layer, "layer", name, lambda entrance: _seconds(layer, entrance) if is_whole else 0.0, place, reading)


def _seconds(layer: Layer, entrance: Entrance) -> float:
    """Gives how long an entrance takes. Raises InputError if the layer's content cannot have it."""
    has_inner = any(layer.inner())
    if entrance.by and entrance.by not in (*layer.content.units, *["layers"] * has_inner):
        takers = [word for word, kind in CONTENTS.items() if entrance.by in kind.cls.units] or ["layers, row or column"]
        raise InputError(f"by: {entrance.by} needs a layer with {' or '.join(takers)}")
    takers = [word for word, kind in CONTENTS.items() if entrance.name in kind.cls.entrances]
    if takers and entrance.name not in layer.content.entrances and not has_inner:
        raise InputError(f"{entrance.name} is for {', '.join(takers)}; use fade or wipe for this layer")
    return entrance.seconds(layer.units(entrance))


LAYER = LayerEntry()
