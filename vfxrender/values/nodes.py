"""Parses YAML into a tree of text in which each node knows its place. A value's declared kind converts it later."""

from __future__ import annotations

import collections.abc
import os
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import yaml

from vfxrender import limits
from vfxrender.errors import BACKSLASH_IN_QUOTES, InputError, Problem, Where, quoted
from vfxrender.frozen import frozen_with_eq

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TOO_DEEP = f"this is nested more than {limits.SCENE_DEPTH} deep, which is the limit"
QUOTE_THE_HASH = 'YAML reads an unquoted # as the start of a comment, so write a colour in quotes: "#f80"'
QUOTE_THE_TEXT = "put text that holds a # in quotes"
# These look like spaces, but YAML reads them as text.
_ODD_SPACES = ("\xa0", *map(chr, range(0x2000, 0x200B)), "\u202f", "\u3000")
# A comment as people write one has a space after its #, or two before it.
_LIKE_TEXT = re.compile(r" (#[^\s#].*|# ?\d+\s*$)")


@frozen_with_eq
class Scalar:
    """A scalar is a single value, kept as the text that was written."""

    text: str
    where: Where
    plain: bool = True  # written without quotes
    lost: str = ""  # a comment right after it that looks like the rest of its text, as in `Issue #12`

    @property
    def empty(self) -> bool:
        return self.plain and self.text in ("", "~", "null", "Null", "NULL")


@frozen_with_eq
class Filled(Scalar):
    """This is a scalar whose variables have been put in, so that a `$` in it is only a `$`."""

    parts: tuple[str, ...] = ()  # of its text: what was written and a variable's value, in turn
    source: str = ""  # as it was written


@frozen_with_eq
class Sequence:
    """A sequence is a YAML list."""

    items: tuple[Node, ...]
    where: Where


@frozen_with_eq
class Mapping:
    """A mapping keeps its entries in their written order, and finds them by their `canonical` keys."""

    entries: tuple[tuple[Scalar, Node], ...]
    where: Where

    def get(self, key: str) -> Node | None:
        return next((value for name, value in self.entries if canonical(name.text) == key), None)

    def keys(self) -> set[str]:
        return {canonical(name.text) for name, _ in self.entries}

    def only(self, keys: collections.abc.Container[str]) -> Mapping:
        return Mapping(tuple(entry for entry in self.entries if canonical(entry[0].text) in keys), self.where)

    def without(self, keys: collections.abc.Container[str]) -> Mapping:
        return Mapping(tuple(entry for entry in self.entries if canonical(entry[0].text) not in keys), self.where)


Node = Scalar | Sequence | Mapping


def canonical(word: str) -> str:
    """Gives the spelling by which keys and named choices are compared: in lower case, with _ in place of -."""
    return word.strip().lower().replace("-", "_")


def parse(data: bytes | str, origin: Where, problems: list[Problem]) -> Node:
    """Gives the tree of one YAML document. `origin` is the place of its first character."""
    builder = _Builder(data, origin, problems)
    try:
        for event in yaml.parse(data, _LOADER):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, builder) from None
    except (yaml.YAMLError, UnicodeError) as error:
        reason, before = getattr(error, "reason", error), data[: getattr(error, "position", 0)]
        where = builder.where(before.count(b"\n") if isinstance(before, bytes) else before.count("\n"), 0)
        cure = "remove them, or " * ("control" in str(reason)) + "save it as UTF-8"
        raise InputError(f"this is not YAML text ({reason}); {cure}", where) from None
    return builder.root or Scalar("", builder.where(0, 0))


def from_python(value: Any, where: Where) -> Node:
    """Gives the tree that the YAML of `value` would give. A part of it that is a tree already stays as it is."""
    count = 0

    def convert(value: Any, depth: int) -> Node:
        nonlocal count
        count += 1
        _check_size(count, depth, where)
        if isinstance(value, Node):
            return value
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, collections.abc.Mapping):
            return Mapping(tuple((Scalar(str(k), where), convert(v, depth + 1)) for k, v in value.items()), where)
        if isinstance(value, list | tuple):
            return Sequence(tuple(convert(item, depth + 1) for item in value), where)
        if isinstance(value, str | os.PathLike):
            return Scalar(os.fspath(value), where, plain=False)
        return Scalar("" if value is None else str(value).lower() if isinstance(value, bool) else str(value), where)

    return convert(value, 0)


def to_python(node: Node) -> Any:
    """Converts a tree to lists, dicts and strings, without their places."""
    if isinstance(node, Mapping):
        return {name.text: to_python(value) for name, value in node.entries}
    if isinstance(node, Sequence):
        return [to_python(item) for item in node.items]
    return None if node.empty else node.text


def _check_size(count: int, depth: int, where: Where) -> None:
    if depth > limits.SCENE_DEPTH:
        raise InputError(_TOO_DEEP, where)
    if count > limits.SCENE_VALUES:
        raise InputError(f"more than {limits.SCENE_VALUES:,} values with aliases expanded, which is the limit", where)


@dataclass(eq=False, repr=False)
class _Open:
    """This is a list or a mapping whose end has not been parsed yet."""

    event: Any
    where: Where
    count_before: int
    children: list[Node] = field(default_factory=list)
    height: int = 0


class _Builder:
    """Builds the tree from parser events, without recursion, counting aliases at their expanded size."""

    def __init__(self, data: bytes | str, origin: Where, problems: list[Problem]) -> None:
        self.data = data
        self.origin = origin
        self.problems = problems
        self.root: Node | None = None
        self.open: list[_Open] = []
        self.anchors: dict[str, tuple[Node, int, int]] = {}  # node, values in it, its height
        self.count = 0

    @cached_property
    def lines(self) -> list[str]:
        try:
            return yaml.reader.Reader(self.data).buffer.removeprefix("\ufeff").removesuffix("\0").splitlines()
        except yaml.YAMLError:
            return []

    def where(self, line: int, column: int) -> Where:
        if self.origin.line is None:
            return self.origin
        return self.origin._replace(line=self.origin.line + line, column=(self.origin.column or 1) + column)

    def take(self, event: Any) -> None:
        where = self.where(event.start_mark.line, event.start_mark.column)
        if (tag := getattr(event, "tag", None)) and not re.fullmatch(r"!|.*:(str|int|float|bool|seq|map)", tag):
            raise InputError(f"YAML tags such as {quoted(tag)} are not supported; remove it", where)
        if isinstance(event, yaml.ScalarEvent):
            self.count += 1
            self._add(self._scalar(event, where), event.anchor, 1, 0)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise InputError(f"the alias *{event.anchor} needs a finished &{event.anchor} above it", where)
            node, size, height = self.anchors[event.anchor]
            self.count += size
            _check_size(self.count, len(self.open) + height, where)
            self._add(node, None, size, height)
        elif isinstance(event, yaml.CollectionStartEvent):
            self.open.append(_Open(event, where, self.count))
            self.count += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            done = self.open.pop()
            is_list = isinstance(event, yaml.SequenceEndEvent)
            whole = Sequence(tuple(done.children), done.where) if is_list else self._mapping(done)
            self._add(whole, done.event.anchor, self.count - done.count_before, done.height + 1)
        _check_size(self.count, len(self.open), where)

    def _scalar(self, event: Any, where: Where) -> Scalar:
        start, end = event.start_mark, event.end_mark
        if event.style or end.line >= len(self.lines):
            return Scalar(event.value, where, plain=not event.style)
        line = self.lines[start.line]
        if (
            event.value.startswith(_ODD_SPACES)
            and not line[: start.column].strip(" ")
            and not self._names_an_object(line)
        ):
            raise InputError(_odd_space(event.value[0], "this line is indented with"), where)
        comment = _LIKE_TEXT.match(self.lines[end.line], end.column)
        return Scalar(event.value, where, lost=comment[1].rstrip() if comment else "")

    def _names_an_object(self, line: str) -> bool:
        """An object's name may be any text, and one whose keys follow in braces is whole whatever its indentation."""
        section = self.open[0].children[-1:] if len(self.open) == 2 else []
        return "{" in line and any(isinstance(key, Scalar) and canonical(key.text) == "objects" for key in section)

    def _add(self, node: Node, anchor: str | None, size: int, height: int) -> None:
        if anchor:
            self.anchors[anchor] = node, size, height
        if self.open:
            self.open[-1].children.append(node)
            self.open[-1].height = max(self.open[-1].height, height)
        elif isinstance(node, Scalar) and node.empty:
            return
        elif self.root is None:
            self.root = node
        else:
            raise InputError('a second YAML document begins here; remove the "---" or use two files', node.where)

    def _mapping(self, done: _Open) -> Mapping:
        own: dict[str, tuple[Scalar, Node]] = {}
        merged: list[tuple[Scalar, Node]] = []
        for name, value in zip(done.children[::2], done.children[1::2], strict=True):
            if not isinstance(name, Scalar):
                raise InputError("a key must be plain text; put text that begins with { or [ in quotes", name.where)
            if name.text == "<<" and name.plain:
                for source in value.items if isinstance(value, Sequence) else (value,):
                    if not isinstance(source, Mapping):
                        raise InputError("<< merges a mapping, or a list of mappings", source.where)
                    merged += source.entries
            elif name.text in own:
                self.problems.append(repeated(name, own[name.text][0]))
            else:
                own[name.text] = name, value
        taken = {canonical(text) for text in own}
        inherited: dict[str, tuple[Scalar, Node]] = {}
        for name, value in merged:
            if canonical(name.text) not in taken:
                inherited.setdefault(name.text, (name, value))
        return Mapping((*inherited.values(), *own.values()), done.where)


def repeated(name: Scalar, first: Scalar) -> Problem:
    place = f" (first on line {first.where.line})" if first.where.line else ""
    return Problem(f"the key {quoted(name.text)} is repeated{place}; remove or rename one of the two", name.where)


def _odd_space(space: str, subject: str) -> str:
    name = unicodedata.name(space).lower()
    return f"{subject} {'an' if name[0] in 'ei' else 'a'} {name}; type a plain one in place of each"


def _syntax_error(error: yaml.MarkedYAMLError, builder: _Builder) -> InputError:
    mark = error.problem_mark or error.context_mark
    line, column = (mark.line, mark.column) if mark else (0, 0)
    lines = builder.lines
    first = error.context_mark.line if error.context_mark else line
    if "nesting depth" in (error.problem or ""):  # libyaml scans ahead of the events, and has a limit of its own
        return InputError(_TOO_DEEP, builder.where(line, column))
    if re.search("escape|hexa?decimal", error.problem or "") and "quoted" in (error.context or ""):
        return InputError(f"this is not valid YAML: {BACKSLASH_IN_QUOTES}", builder.where(line, column))
    # A comment that swallowed a closing bracket is noticed only lines later.
    opened = min((part.event.start_mark.line for part in builder.open if part.event.flow_style), default=first)
    for number, text in list(enumerate(lines))[opened : line + 1]:
        if number == line and (tab := re.match(r" *\t", text)):
            return InputError("this line is indented with a tab; use spaces", builder.where(number, tab.end() - 1))
        if number == line and text.startswith("```"):
            return InputError("this is a Markdown fence, not YAML; remove the line", builder.where(number, 0))
        if "flow" in (error.context or "") and (color := re.search(r"(?<=[:,\[] )#[0-9a-fA-F]{3,8}\b", text)):
            return InputError(QUOTE_THE_HASH, builder.where(number, color.start()))
        if "flow" in (error.context or "") and (rest := re.search(r"""^[^#"']*[{\[][^#"']* (#.*[\]}])""", text)):
            return InputError(
                f"YAML reads {quoted(rest[1])} as a comment; {QUOTE_THE_TEXT}", builder.where(number, rest.start(1))
            )
    if "flow" in (error.context or "") and line < len(lines) and lines[line][:column].endswith("$"):
        return InputError("inside brackets, put a value that holds ${...} in quotes", builder.where(line, column - 1))
    for number in range(max(line - 1, 0), min(line + 1, len(lines))):
        if space := re.search(rf"(^[ -]*|:)([{''.join(_ODD_SPACES)}])", lines[number]):
            return InputError(_odd_space(space[2], "this is"), builder.where(number, space.start(2)))
    if line < len(lines) and (name := re.search(r"(?:^|[\s\[,])(\{(?:name|frame)\})", lines[line])):
        return InputError(f"put a path that begins with {name[1]} in quotes", builder.where(line, name.start(1)))
    if "mapping values are not allowed" in (error.problem or ""):
        cure = 'check this line\'s indentation and the colon on the line above, and put text that holds ": " in quotes'
        return InputError(f"this is not valid YAML: a key cannot begin here; {cure}", builder.where(line, column))
    context = f" {error.context} from line {builder.where(first, 0).line or 1}" if error.context else ""
    cure = "; check its indentation, and that quotes and brackets close" * ("block" in context)
    return InputError(f"this is not valid YAML: {error.problem}{context}{cure}", builder.where(line, column))
