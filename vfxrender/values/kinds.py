"""Defines the plain kinds of value. A kind reads a YAML node, and describes itself in words and as JSON Schema."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Generic, TypeVar

from vfxrender import limits
from vfxrender.errors import InputError, nearest, quoted, suggestion
from vfxrender.files import local_path
from vfxrender.values.nodes import QUOTE_THE_TEXT, Filled, Mapping, Node, Scalar, Sequence, canonical, repeated
from vfxrender.values.reading import Reading, ShareOfDuration

T = TypeVar("T")
Schema = dict[str, Any]
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Kind(Generic[T]):
    """A kind converts a YAML node to a value of type `T`, or refuses it. `wanted` describes it in messages."""

    wanted = "a value"
    may_be_blank = False  # a key with nothing under it, as when its entries are commented out, keeps its default

    def read(self, node: Node, name: str, reading: Reading) -> T:
        """Gives the node's value, or raises InputError. `name` is what messages call the value."""
        raise NotImplementedError

    def schema(self) -> Schema:
        return {"type": ["string", "number"]}

    def refusal(self, node: Node, name: str, hint: str = "") -> InputError:
        if not isinstance(node, Scalar):
            found = f"a list of {len(node.items)}" if isinstance(node, Sequence) else "a mapping"
        else:
            found = "empty" if node.empty else quoted(node.text)
        if isinstance(node, Filled) and not node.text:
            hint = f"; {node.source} is empty, so fill it in, or give it a default under vars"
        return InputError(f"{name} must be {self.wanted}, not {found}{hint}", node.where)

    def text(self, node: Node, name: str) -> str:
        if not isinstance(node, Scalar) or node.empty:
            raise self.refusal(node, name)
        return node.text


class Text(Kind[str]):
    """Reads text, and warns where YAML has taken part of it for a comment."""

    wanted = "text"

    def read(self, node: Node, name: str, reading: Reading) -> str:
        if isinstance(node, Scalar) and node.lost and not node.text:
            raise self.refusal(node, name, f"; YAML reads {quoted(node.lost)} as a comment, so {QUOTE_THE_TEXT}")
        if not isinstance(node, Scalar) or not node.text:
            raise self.refusal(node, name, "; put it in quotes" * (not isinstance(node, Scalar) or node.empty))
        if node.lost:
            cut = f"{name} ends at {quoted(node.text)}, because YAML reads {quoted(node.lost)} as a comment"
            reading.log.warn(f"{cut}; {QUOTE_THE_TEXT}, or a space after a comment's #", node.where)
        return node.text


class Raw(Kind[Node]):
    """Keeps a node as it is, so that it can be read later."""

    def read(self, node: Node, name: str, reading: Reading) -> Node:
        return node

    def schema(self) -> Schema:
        return {}


class InputPath(Kind[Path]):
    """Reads a path, relative to the file in which it is written."""

    wanted = "a file's path"

    def read(self, node: Node, name: str, reading: Reading) -> Path:
        return local_path(self.text(node, name), node.where.folder)


class ObjectName(Kind[Scalar]):
    """Reads the name of an object, and notes it so that it can be checked once all objects are known."""

    wanted = "an object's name"

    def read(self, node: Node, name: str, reading: Reading) -> Scalar:
        if not isinstance(node, Scalar) or not node.text:
            raise self.refusal(node, name)
        reading.inventory.references.append(node)
        return node


class Flag(Kind[bool]):
    """Reads true or false, which may also be written as yes and no, or on and off."""

    wanted = "true or false"

    def read(self, node: Node, name: str, reading: Reading) -> bool:
        word = canonical(self.text(node, name))
        if word not in BOOLEANS:
            raise self.refusal(node, name)
        return BOOLEANS[word]

    def schema(self) -> Schema:
        return {"type": "boolean"}


class Choice(Kind[str]):
    """Reads one of a fixed set of words."""

    def __init__(self, *options: str) -> None:
        self.options = options
        self.wanted = " or ".join(filter(None, (", ".join(options[:-1]), options[-1])))

    def read(self, node: Node, name: str, reading: Reading) -> str:
        word = canonical(text := self.text(node, name))
        if word in BOOLEANS and word not in self.options:
            word = str(BOOLEANS[word]).lower()
        if word not in self.options:
            hint = suggestion(word, self.options) or f"; choose from {', '.join(self.options)}"
            raise InputError(f"{name} cannot be {quoted(text)}{hint}", node.where)
        return word

    def schema(self) -> Schema:
        return {"enum": [{"true": True, "false": False}.get(option, option) for option in self.options]}


class Number(Kind[float]):
    """Reads a finite number within a range. It cannot be animated."""

    def __init__(self, low: float = -math.inf, high: float = math.inf, *, above: bool = False, whole: bool = False):
        """`above` leaves `low` itself out."""
        self.low, self.high, self.above, self.whole = low, high, above, whole
        bounds = [f"{'above' if above else 'from'} {low:.12g}"] if low > -math.inf else []
        bounds += [f"{'to' if bounds and not above else 'up to'} {high:.12g}"] if high < math.inf else []
        self.wanted = " ".join(["a whole number" if whole else "a number", *bounds]) if low != high else f"{low:.12g}"

    def read(self, node: Node, name: str, reading: Reading) -> float:
        text = self.text(node, name)
        if text.strip().lower().lstrip("+-.") in ("nan", "inf", "infinity"):
            raise self.refusal(node, name, "; write a finite number")
        try:
            value = float(text.replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            share = re.fullmatch(r"(\d{1,3}(?:\.\d+)?) ?%", text) if self.high == 1 else None
            raise self.refusal(
                node, name, f"; write {float(share[1]) / 100:g}" if share else _number_hint(text)
            ) from None
        if not abs(value) <= limits.MAGNITUDE:
            raise self.refusal(node, name, f"; the limit is {limits.MAGNITUDE:g}")
        if not self.low <= value <= self.high or (self.above and value == self.low) or (self.whole and value % 1):
            raise self.refusal(node, name)
        return int(value) if self.whole else value

    def schema(self) -> Schema:
        bounds = {"exclusiveMinimum" if self.above else "minimum": self.low, "maximum": self.high}
        return {"type": "integer" if self.whole else "number"} | {k: v for k, v in bounds.items() if math.isfinite(v)}


def _number_hint(text: str) -> str:
    if text.replace(",", "", 1).lstrip("-").isdigit():
        return "; write decimals with a point, and no thousands separator"
    if re.fullmatch(r"[-+.\d]+ ?[a-zA-Z%\xb0]+", text):
        return "; write it without a unit"
    computed = any(sign in text for sign in "*/(")
    return "; arithmetic is written {expr: ...}, where a value can be animated" if computed else ""


class Time(Kind[float]):
    """Reads a time within the clip, given in seconds or as a percentage, and gives it in seconds."""

    wanted = "a time in seconds, or a share of the clip such as 50%"

    def read(self, node: Node, name: str, reading: Reading) -> float:
        text = self.text(node, name).strip().lower()
        try:
            value = float(text.removesuffix("%") if text.endswith("%") else text.removesuffix("s"))
        except ValueError:
            raise self.refusal(node, name, _number_hint(text)) from None
        whole = reading.scope.duration - (reading.scope.stagger or 0) if reading.scope.duration else 1
        seconds = value / 100 * whole if text.endswith("%") else value
        if not math.isfinite(value):
            raise self.refusal(node, name, "; write a finite number")
        if not 0 <= seconds <= (reading.scope.duration or limits.MAGNITUDE):
            span = f", which runs from 0 to {reading.scope.duration:g} s" if reading.scope.duration else ""
            raise InputError(f"the time {text} is outside the {reading.scope.owner}{span}", node.where)
        return ShareOfDuration(seconds) if text.endswith("%") else seconds


class Delegated(Kind[T]):
    """Reads a value that only a package above this one understands, such as a scene inside a layer.

    Whoever reads a whole document puts the real kind in `Reading.delegates` under the same `role`.
    """

    def __init__(self, role: str, wanted: str, schema: Schema) -> None:
        self._role, self.wanted, self._schema = role, wanted, schema

    def read(self, node: Node, name: str, reading: Reading) -> T:
        return reading.delegates[self._role](node, name, reading)

    def schema(self) -> Schema:
        return self._schema


class ListOf(Kind[tuple[T, ...]]):
    """Reads a list of one kind of value. A single item may stand without brackets."""

    def __init__(self, item: Kind[T], most: int = limits.SCENE_VALUES, least: int = 0) -> None:
        self.item, self.most, self.least = item, most, least
        self.wanted = f"a list, each {item.wanted}"
        self.may_be_blank = not least

    def read(self, node: Node, name: str, reading: Reading) -> tuple[T, ...]:
        nodes = node.items if isinstance(node, Sequence) else (node,)
        if len(nodes) > self.most:
            raise InputError(f"{name} has {len(nodes):,} entries; the limit is {self.most:,}", node.where)
        if len(nodes) < self.least:
            raise InputError(f"{name} needs at least {self.least} in its list", node.where)
        items = []
        for item in nodes:
            with reading.log.noting(item.where):
                items.append(self.item.read(item, name, reading))
        if len(items) < self.least:
            raise InputError(())
        return tuple(items)

    def schema(self) -> Schema:
        array = {"type": "array", "items": (item := self.item.schema()), "minItems": self.least, "maxItems": self.most}
        return array if self.least > 1 else {"anyOf": [array, item]}


class Named(Kind[dict[str, T]]):
    """Reads a mapping whose keys are the user's own names, which are taken exactly as written."""

    may_be_blank = True

    def __init__(self, item: Kind[T], wanted: str, most: int = limits.SCENE_VALUES) -> None:
        self.item, self.wanted, self.most = item, wanted, most

    def read(self, node: Node, name: str, reading: Reading) -> dict[str, T]:
        if not isinstance(node, Mapping):
            raise self.refusal(node, name, "; write each name as a key, without a dash" * isinstance(node, Sequence))
        if len(node.entries) > self.most:
            raise InputError(f"{name} has {len(node.entries):,} entries; the limit is {self.most:,}", node.where)
        items = {}
        for key, value in node.entries:
            with reading.log.noting(key.where):
                items[key.text] = self.item.read(value, quoted(key.text), reading)
        return items

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self.item.schema()}


def entries(
    node: Mapping,
    known: Iterable[str],
    owner: str,
    reading: Reading,
    noun: str = "key",
    hints: dict[str, str] | None = None,
) -> dict[str, Node]:
    """Gives a mapping's values by canonical key. Unknown and repeated keys are noted and left out.

    `hints` has advice for keys that belong somewhere else.
    """
    known = list(known)
    found: dict[str, tuple[Scalar, Node]] = {}
    for key, value in node.entries:
        word = canonical(key.text)
        if word in found:
            reading.log.problems.append(repeated(key, found[word][0]))
        elif word in known:
            found[word] = key, value
        else:
            hint = f"; {hints[word]}" if hints and word in hints else _key_hint(word, value, known)
            reading.log.refuse(f"{owner} has no {noun} {quoted(key.text)}{hint}", key.where)
        reading.log.stop_if_hopeless()
    return {word: value for word, (_, value) in found.items()}


def _key_hint(word: str, value: Node, known: list[str]) -> str:
    if ":" in word:
        return "; put a space after the colon"
    # Inside braces a comma ends the value, and what follows it becomes a key with nothing after it.
    if isinstance(value, Scalar) and value.empty and not nearest(word, known):
        return "; write decimals with a point" if word.isdecimal() else "; put a value that holds a comma in quotes"
    return suggestion(word, known)
