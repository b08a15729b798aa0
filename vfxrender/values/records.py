"""Reads dataclasses from mappings. A field's `key(...)` declares it once for the parser, the schema and the manual."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable
from keyword import iskeyword
from typing import Any, NamedTuple, TypeVar

from vfxrender.errors import InputError, nearest, quoted
from vfxrender.values.animated import is_animation
from vfxrender.values.kinds import BOOLEANS, Kind, Schema, entries
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical, from_python
from vfxrender.values.reading import Reading

T = TypeVar("T")
REQUIRED = "(required)"
Shorthand = Callable[[Node], dict[str, Node] | None]
"""Gives the entries that a lone value or an animation stands for, or None if it stands for none."""


class Key(NamedTuple):
    """A key is the declaration of one field: its kind, its default and its text in the manual."""

    kind: Kind[Any]
    default: Any  # as it would be written in YAML; None leaves the field None
    doc: str


def key(kind: Kind[Any], default: Any, doc: str) -> Any:
    """Declares a dataclass field as a key. `default` is written as it would be in YAML."""
    return dataclasses.field(metadata={"key": Key(kind, default, doc)})


class Record(Kind[T]):
    """Reads a mapping into the dataclass `cls`.

    Fields without a `key` keep their defaults, except one named `where`, which gets the mapping's place. A key
    that is one of Python's words, such as `from`, has a field with an underscore after that.
    """

    def __init__(self, cls: type[T], title: str, short: Shorthand | None = None, lone: Schema | None = None) -> None:
        """`lone` describes the values that `short` takes."""
        self.cls, self.title, self.short, self.lone = cls, title, short, lone or {"type": "string"}
        fields = dataclasses.fields(cls)  # type: ignore[arg-type]
        self.keys: dict[str, Key] = {f.name.rstrip("_"): f.metadata["key"] for f in fields if f.metadata}
        self.taken_out: tuple[str, ...] = ()
        """These keys are removed before the record is read. A misspelled key may be one of them."""
        self.hints: dict[str, str] = {}
        """This is advice for keys that people may write here, but that belong somewhere else."""
        self.located = any(f.name == "where" for f in fields)
        self.wanted = f"a mapping with keys such as {', '.join(list(self.keys)[:3])}"

    def read(self, node: Node, name: str, reading: Reading) -> T:
        lone = not node.empty if isinstance(node, Scalar) else not isinstance(node, Mapping) or is_animation(node)
        short = self.short(node) if self.short and lone else None
        if short is not None:
            given = short
        elif isinstance(node, Mapping):
            given = entries(node, [*self.keys, *self.taken_out], self.title, reading, hints=self.hints)
            meant = [nearest(word, self.keys) for word in list(node.keys() - self.keys.keys())[:20]]
            # A key that resembles none may be any that is absent.
            unsure = self.keys if None in meant else meant
            reading.log.doubted |= {(node.where, word) for word in unsure if word and word not in given}
        else:
            raise self.refusal(node, name, self.hint(node))
        values: dict[str, Any] = {"where": node.where} if self.located else {}
        for word, (kind, default, _) in self.keys.items():
            if word in given and not (kind.may_be_blank and default is not REQUIRED and _blank(given[word])):
                before = len(reading.log.problems)
                with reading.log.noting(given[word].where):
                    own = self.reading_for(word, values, reading)
                    values[word] = kind.read(given[word], word if short is None else name, own)
                if len(reading.log.problems) > before:
                    reading.log.doubted.add((node.where, word))
            if word not in values and default is not REQUIRED:
                values[word] = None if default is None else kind.read(from_python(default, node.where), word, reading)
        if missing := [word for word in self.keys if word not in values]:
            absent = [word for word in missing if word not in given and reading.log.trusts(node.where, word)]
            raise InputError(f"{self.title} needs {' and '.join(absent)}" if absent else (), node.where)
        return self.cls(**{f"{word}_" if iskeyword(word) else word: value for word, value in values.items()})

    def reading_for(self, word: str, earlier: dict[str, Any], reading: Reading) -> Reading:
        """Gives the reading for a given key, in a record whose `earlier` values decide what that key means."""
        return reading

    def hint(self, node: Node) -> str:
        if isinstance(node, Scalar) and (found := re.match(r"([\w-]+):\S", node.text)):
            return f"; put a space after {quoted(found[1] + ':')}"
        if isinstance(node, Scalar) and "color" in self.keys:
            return '; a colour is written {color: "#f80"}'
        return "; indent its keys under it, or remove it" if _blank(node) else ""

    def schema(self) -> Schema:
        """No key is required here, because a base scene may give it."""
        properties = {}
        for word, (kind, default, doc) in self.keys.items():
            properties[word] = {"anyOf": [kind.schema(), {"type": "null"}]} if kind.may_be_blank else kind.schema()
            properties[word] |= {"description": doc} | ({} if default in (None, REQUIRED) else {"default": default})
        mapping = {"type": "object", "properties": properties, "additionalProperties": False}
        return {"anyOf": [mapping, self.lone]} if self.short else mapping


def _blank(node: Node) -> bool:
    return isinstance(node, Scalar) and node.empty


class Optional(Kind[T | None]):
    """Reads a record that can be switched off: `false` gives None, and `true` the record with its defaults."""

    def __init__(self, record: Record[T]) -> None:
        self.record = record
        self.wanted = f"true, false or {record.wanted}"

    def read(self, node: Node, name: str, reading: Reading) -> T | None:
        if isinstance(node, Scalar) and (word := canonical(node.text)) in BOOLEANS:
            return self.record.read(Mapping((), node.where), name, reading) if BOOLEANS[word] else None
        if not isinstance(node, Mapping) and not self.record.short:
            raise self.refusal(node, name, self.record.hint(node))
        return self.record.read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [{"type": "boolean"}, self.record.schema()]}
