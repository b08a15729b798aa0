"""Defines the plain kinds of value. A kind reads a YAML node, and describes itself in words and as JSON Schema."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from vfxrender import limits
from vfxrender.errors import InputError, Problem, Where, nearest, quoted, suggestion
from vfxrender.files import Files, local_path
from vfxrender.values.nodes import QUOTE_THE_TEXT, Mapping, Node, Scalar, Sequence, canonical, repeated
from vfxrender.values.tracks import Track

T = TypeVar("T")
Schema = dict[str, Any]
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass
class Loaded:
    """This records a slow load with the files and warnings that it brought, so that a later reading can reuse it."""

    value: Any  # or the InputError
    inputs: dict[Path, None]  # the files that were asked for
    warnings: list[Problem]
    is_used: bool = True  # the preview clears this, and then forgets what no reading has asked for


@dataclass
class Reading:
    """A reading holds the state that is gathered while one scene is read, so that one run can report every problem."""

    files: Files = field(default_factory=Files)
    duration: float | None = None  # None while it is not known
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    animated: list[Track] = field(default_factory=list)
    references: list[Scalar] = field(default_factory=list)  # to objects, by name
    loaded: dict[Any, Loaded] = field(default_factory=dict)
    triangles: dict[Any, int] = field(default_factory=dict)  # of each different mesh
    curve_points: int = 0  # of all the different curves
    playbacks: set[Any] = field(default_factory=set)  # the different ways in which videos play
    doubted: set[tuple[Where, str]] = field(default_factory=set)
    """This lists, by their mapping's place, the keys that hold a default because they were wrong or misspelled."""
    seed: int = 0
    loop: str = "false"
    stagger: float | None = None
    """While values are read for pieces, this is the seconds by which their 100% comes before the clip's."""
    animated_pieces: dict[Where, list[Track]] = field(default_factory=dict)  # what was read so, by its object's place

    def within(self, duration: float | None) -> Reading:
        """Gives a reading for a scene inside this one, which has its own clock but shares its files and findings."""
        return Reading(self.files, duration, self.problems, self.warnings, loaded=self.loaded, triangles=self.triangles)

    def refuse(self, message: str, where: Where) -> None:
        self.problems.append(Problem(message, where))

    def stop_if_hopeless(self) -> None:
        """Each suggestion takes time, so a file that is nothing but mistakes is not read to its end."""
        if len(self.problems) >= limits.PROBLEMS:
            raise InputError(())

    def trusts(self, where: Where, *words: str) -> bool:
        """Tells whether these keys were read as the user meant, so that checking them repeats no problem."""
        return not any((where, word) in self.doubted for word in words)

    @contextmanager
    def noting(self, where: Where) -> Iterator[None]:
        """Notes the problems that the block raises, and goes on after it."""
        try:
            yield
        except InputError as error:
            self.problems += error.located(where)
            self.stop_if_hopeless()

    def each(self, read: Callable[[Node], T], nodes: Iterable[Node]) -> list[T]:
        """Reads every node and notes the problems of each. Raises InputError if any of them failed."""
        values, count = [], 0
        for node in nodes:
            count += 1
            with self.noting(node.where):
                values.append(read(node))
        if len(values) < count:
            raise InputError(())
        return values

    def once(self, identity: Any, load: Callable[[], T]) -> T:
        """Loads once for each `identity`, so that objects that name one file or shape share it, or its problems."""
        if identity not in self.loaded:
            self.loaded[identity] = self._load(load)
        loaded = self.loaded[identity]
        loaded.is_used = True
        self.files.asked |= loaded.inputs
        self.warnings += [warning for warning in loaded.warnings if warning not in self.warnings]
        if isinstance(loaded.value, InputError):
            raise InputError(loaded.value.problems)
        return loaded.value

    def _load(self, load: Callable[[], object]) -> Loaded:
        earlier, self.files.asked, warned = self.files.asked, {}, len(self.warnings)
        try:
            value = load()
        except InputError as error:
            value = error
        finally:
            inputs, self.files.asked = self.files.asked, earlier
        return Loaded(value, inputs, self.warnings[warned:])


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
            raise self.refusal(node, name, "; put it in quotes")
        if node.lost:
            cut = f"{name} ends at {quoted(node.text)}, because YAML reads {quoted(node.lost)} as a comment"
            reading.warnings.append(Problem(f"{cut}; {QUOTE_THE_TEXT}, or a space after a comment's #", node.where))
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
        reading.references.append(node)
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
            raise self.refusal(node, name, _number_hint(text)) from None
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
        whole = reading.duration - (reading.stagger or 0) if reading.duration else 1
        seconds = value / 100 * whole if text.endswith("%") else value
        if not math.isfinite(value):
            raise self.refusal(node, name, "; write a finite number")
        if not 0 <= seconds <= (reading.duration or limits.MAGNITUDE):
            span = f", which runs from 0 to {reading.duration:g} s" if reading.duration else ""
            raise InputError(f"the time {text} is outside the clip{span}", node.where)
        return seconds


class Remembered(Kind[T]):
    """Reads a key on which later keys depend, and stores its value in the field of `Reading` that has its name."""

    def __init__(self, kind: Kind[T]) -> None:
        self.kind, self.wanted = kind, kind.wanted

    def read(self, node: Node, name: str, reading: Reading) -> T:
        setattr(reading, name, value := self.kind.read(node, name, reading))
        return value

    def schema(self) -> Schema:
        return self.kind.schema()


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
            with reading.noting(item.where):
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
            with reading.noting(key.where):
                items[key.text] = self.item.read(value, quoted(key.text), reading)
        return items

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self.item.schema()}


def entries(node: Mapping, known: Iterable[str], owner: str, reading: Reading, noun: str = "key") -> dict[str, Node]:
    """Gives a mapping's values by canonical key. Unknown and repeated keys are noted and left out."""
    known = list(known)
    found: dict[str, tuple[Scalar, Node]] = {}
    for key, value in node.entries:
        word = canonical(key.text)
        if word in found:
            reading.problems.append(repeated(key, found[word][0]))
        elif word in known:
            found[word] = key, value
        else:
            reading.refuse(f"{owner} has no {noun} {quoted(key.text)}{_key_hint(word, value, known)}", key.where)
        reading.stop_if_hopeless()
    return {word: value for word, (_, value) in found.items()}


def _key_hint(word: str, value: Node, known: list[str]) -> str:
    if ":" in word:
        return "; put a space after the colon"
    # Inside braces a comma ends the value, and what follows it becomes a key with nothing after it.
    if isinstance(value, Scalar) and value.empty and not nearest(word, known):
        return "; write decimals with a point" if word.isdecimal() else "; put a value that holds a comma in quotes"
    return suggestion(word, known)
