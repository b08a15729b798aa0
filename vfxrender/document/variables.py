"""Puts the values of variables into a scene's tree, after it is parsed and before it is read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from vfxrender import limits
from vfxrender.document.overrides import LISTS_OF_SCENES, Override, has_own_names
from vfxrender.document.rows import Cell, Row, is_empty_cell, variable_name
from vfxrender.errors import InputError, Problem, Where, quoted, suggestion
from vfxrender.frozen import frozen_with_eq
from vfxrender.values.nodes import QUOTE_THE_HASH, Filled, Mapping, Node, Scalar, Sequence, canonical

MENTION = re.compile(r"\$(?:\$|(?P<bare>[^\W\d]\w*)|\{(?P<braced>[^{}$]*)\}|\{)")
_OF_EFFECTS = ("effects", "post", "transition", "enter", "exit")  # two keys below these are an effect's parameters


class Assignment(Override):
    """This is a `--var`. Its `path` is the variable's name, and it wins over every other value of that."""


def parse_assignment(text: str) -> Assignment:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise InputError(f"--var takes NAME=VALUE, such as city=Oslo, not {quoted(text)}")
    return Assignment(name, Scalar(value, Where(f"--var {name.strip()}"), plain=False))


class Unfilled(Problem):
    """A variable had no value here. What the key then makes of the text is not worth a second message."""


def written_value(name: str, node: Node) -> Scalar | Problem:
    """Reads a variable's value as YAML has it."""
    if not isinstance(node, Scalar):
        return Problem(f"the value of {quoted(name)} must be text or a number, not a list or a mapping", node.where)
    if node.lost and not node.text:
        return Problem(QUOTE_THE_HASH, node.where)
    return replace(node, text="") if node.empty else node


class _Place(NamedTuple):
    """This is what the keys above a value say about it."""

    trail: tuple[str, ...] = ()  # with "" for each of the user's own names
    is_lenient: bool = False  # `$HOME` is at home here
    counts: bool = False  # it is the template of a counter


@dataclass(eq=False, repr=False)
class _Tally:
    used: set[str] = field(default_factory=set)  # the names that were asked for
    characters: int = 0


@frozen_with_eq
class Variables:
    """These are the variables of one scene. Until something gives it some, a `$` is only a `$`."""

    values: dict[str, Scalar | Problem] = field(default_factory=dict)
    is_on: bool = False
    tally: _Tally = field(default_factory=_Tally)  # of the whole clip

    @classmethod
    def given(cls, assignments: Iterable[Override], row: Row | None = None, columns: Iterable[str] = ()) -> Variables:
        """Gives those that win over any `vars`."""
        values: dict[str, Scalar | Problem] = {}
        if row:
            for name in set(columns) - row.cells.keys():
                cure = "give it one, or give the scene a default under vars"
                values[name] = Unfilled(f"this row has no value for the column {quoted(name)}; {cure}", row.where)
            values |= row.cells
        values |= {variable_name(name): written_value(name, value) for name, value in assignments}
        return cls(values, bool(row or values))

    def over(self, scene: Mapping, problems: list[Problem]) -> Variables:
        """Adds a scene's own `vars` beneath these. They also stand in for empty and missing cells."""
        if (own := scene.get("vars")) is None:
            return self
        values = dict(self.values)
        if isinstance(own, Mapping):
            for title, node in own.entries:
                name, value = variable_name(title.text), written_value(title.text, node)
                above = self.values.get(name)
                if above is None or isinstance(above, Unfilled) or is_empty_cell(above):
                    values[name] = value
                problems += [value] if isinstance(value, Problem) else []
        elif not (isinstance(own, Scalar) and own.empty):
            problems.append(Problem("vars is a mapping from name to value, such as {city: Oslo}", own.where))
        return replace(self, values=values, is_on=True)

    def into(self, scene: Mapping, problems: list[Problem]) -> Mapping:
        """Fills in a scene's own keys. Its shots and panes have variables of their own."""
        scene = scene.without(["vars"])
        return self._mapping(scene, _Place(), problems) if self.is_on else scene

    def path(self, node: Node) -> Node:
        """Fills in the path of a file that is needed before the rest is. Raises InputError."""
        problems = list[Problem]()
        node = self._scalar(node, _Place(), problems) if self.is_on and isinstance(node, Scalar) else node
        if problems:
            raise InputError(problems)
        return node

    def _node(self, node: Node, place: _Place, problems: list[Problem]) -> Node:
        if isinstance(node, Scalar):
            return self._scalar(node, place, problems)
        if isinstance(node, Sequence):
            return Sequence(tuple(self._node(item, place, problems) for item in node.items), node.where)
        return self._mapping(node, place, problems)

    def _mapping(self, node: Mapping, place: _Place, problems: list[Problem]) -> Mapping:
        trail, entries = place.trail, []
        are_keys = not has_own_names(trail) and not (len(trail) > 1 and trail[-2] in _OF_EFFECTS)
        for name, value in node.entries:
            word = canonical(name.text) if are_keys else ""
            if word == "scene":
                value = self._handed_on(value, problems)
            elif trail or word not in LISTS_OF_SCENES:
                is_session = word in ("terminal", "code") and not isinstance(value, Scalar)
                is_lenient = place.is_lenient or is_session or word in ("prompt", "find")
                counts = word == "text" and (place.counts or node.get("value") is not None)
                value = self._node(value, _Place((*trail, word), is_lenient, counts), problems)
            entries.append((name, value))
        return Mapping(tuple(entries), node.where)

    def _handed_on(self, inset: Node, problems: list[Problem]) -> Node:
        """A scene in a layer or on a card is opened only when it is read, so it takes these along as its `vars`."""
        if isinstance(inset, Scalar) and not inset.empty:
            inset = Mapping(((Scalar("extends", inset.where), inset),), inset.where)
        if not isinstance(inset, Mapping):
            return inset
        values, where = self.over(inset, problems).values, inset.where
        self.tally.used.update(values)
        kept = tuple((Scalar(name, where), value) for name, value in values.items() if isinstance(value, Scalar))
        return Mapping((*inset.without(["vars"]).entries, (Scalar("vars", where), Mapping(kept, where))), where)

    def _scalar(self, node: Scalar, place: _Place, problems: list[Problem]) -> Scalar:
        if "$" not in node.text or isinstance(node, Filled):
            return node
        parts, values, end = [""], [], 0
        for found in MENTION.finditer(node.text):
            parts[-1] += node.text[end : found.start()]
            value, end = self._value(found, node.where, place), found.end()
            if isinstance(value, str):
                parts[-1] += value
                continue
            if isinstance(value, Scalar):
                self.tally.characters += len(value.text)
                if self.tally.characters > limits.FILLED_TEXT:
                    excess = f"variables add more than {limits.FILLED_TEXT:,} characters to the scene, the limit"
                    value = Problem(excess, node.where)
            if isinstance(value, Problem):
                problems.append(Unfilled(*value))
                return Filled(node.text, value.where, parts=(node.text,), source=node.text)
            parts += [value.text.replace("{", "{{").replace("}", "}}") if place.counts else value.text, ""]
            values.append(value)
        parts[-1] += node.text[end:]
        text, where = "".join(parts), _origin(node, parts, values)
        return Filled(text, where, not text, node.lost, tuple(parts), node.text)

    def _value(self, found: re.Match[str], where: Where, place: _Place) -> Scalar | Problem | str:
        """Gives a variable's value, or the text that stands for itself."""
        written, title = found[0], found["bare"] or found["braced"] or ""
        name = variable_name(title)
        if written == "$$":
            return "$"
        if written.startswith("${value:") or (written == "${value}" and (place.counts or name not in self.values)):
            return written
        # In a shell, `${name:-x}` and `${#name}` are not `name`.
        if name in self.values and (not place.is_lenient or re.fullmatch(r"\w+", title)):
            self.tally.used.add(name)
            return self.values[name]
        if place.is_lenient:
            return written
        self.tally.used.add(name)
        if not name:
            return Problem('"${" needs a name and a "}" after it; write $$ for a dollar sign', where)
        hint = suggestion(name, self.values) or "; give it a value under vars, or write $$ for a dollar sign"
        if found["bare"] and (starts := [known for known in self.values if name.startswith(known)]):
            hint = (
                hint if hint.endswith("?") and "_" not in name else f"; write ${{{max(starts)}}} before other letters"
            )
        return Problem(f"there is no variable {quoted(title)}{hint}", where)


def _origin(node: Scalar, parts: list[str], values: list[Scalar]) -> Where:
    """Gives the place to blame for a filled value. A path is relative to the file that its beginning came from."""
    folder = values[0].where.folder if values and not parts[0] else node.where.folder
    alone = values[0] if len(values) == 1 and not parts[0] and not parts[-1] else node
    return next((value for value in values if isinstance(value, Cell)), alone).where._replace(folder=folder)
