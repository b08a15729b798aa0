"""Builds the tree of a clip's shots and panes from each one's file, the keys beneath it, and changes to it.

The result is a tree in which every shot and pane is a complete scene, and the mapping round them has only its own keys.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from vfxrender import limits
from vfxrender.document.bases import base_path, circle, extended
from vfxrender.document.durations import is_automatic
from vfxrender.document.overrides import INHERITED, LISTS_OF_SCENES, TAKEN_FIRST, Override, merged_scenes, override
from vfxrender.document.variables import Variables
from vfxrender.errors import InputError, Problem, quoted
from vfxrender.files import Files
from vfxrender.frozen import frozen_with_eq
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, canonical, repeated

OF_THE_FILE = frozenset(("size", "fps", "quality", "output", "poster", "variants", "table"))
"""Only the outermost scene has these keys. In a shot's own file they are ignored."""
OF_THE_WHOLE = OF_THE_FILE | {
    "layers",
    "captions",
    "subtitles",
    "post",
    "audio",
    "loop",
    "columns",
    "gap",
    "vars",
    *LISTS_OF_SCENES,
}
"""Beside `shots` or `panes`, these keys belong to the whole and are not passed down to each."""
_OF_BOTH = frozenset(("version", "font", "seed", "background", "duration", "motion_blur"))
"""These keys are passed down to each, and the whole has a use for them too."""


def outlined(
    root: Mapping,
    changes: Iterable[Override],
    files: Files,
    problems: list[Problem],
    chain: tuple[str, ...],
    given: Variables | None = None,
) -> Mapping:
    """Applies `changes`, writes out the shots and panes, and puts in the variables, of which the `given` ones win.

    What cannot be done is noted and left out.
    """
    top = _Part(root, _Context(files, problems), chain, 0, given or Variables())
    changes = list(changes)
    # Changes that put in whole scenes come first, so that a file that they replace is never opened.
    # So do changes to variables, which may be in the paths of those files.
    early = sorted(filter(_decides_files, changes), key=lambda one: -1 if _sets_vars(one) else one.path.count("."))
    for change in (*early, *(change for change in changes if not _decides_files(change))):
        try:
            top.change(change)
        except InputError as error:
            problems += error.problems
    return top.tree()


def _sets_vars(change: Override) -> bool:
    return canonical(change.path.partition(".")[0]) == "vars"


def _decides_files(change: Override) -> bool:
    parts = [canonical(part) for part in change.path.split(".")]
    is_scene = all(part in LISTS_OF_SCENES for part in parts[::2]) and all(part.isdecimal() for part in parts[1::2])
    return is_scene or _sets_vars(change)


def with_base_filled(scene: Mapping, variables: Variables) -> Mapping:
    """Puts the variables into the path of a scene's `extends`. Its other problems are noted with the rest of it."""
    base, own = scene.get("extends"), variables.over(scene, [])
    return Mapping(tuple((name, own.path(one) if one is base else one) for name, one in scene.entries), scene.where)


@frozen_with_eq
class PartTree(Mapping):
    """This is the tree of a shot or a pane, which remembers the file that its entry names."""

    file: str = ""


@dataclass(eq=False, repr=False)
class _Context:
    files: Files
    problems: list[Problem]
    count: int = 0  # of the shots and panes so far, at every depth


class _Part:
    """This is the whole clip, a shot or a pane, while changes are made to it."""

    def __init__(self, keys: Mapping, context: _Context, chain: tuple[str, ...], depth: int, outer: Variables) -> None:
        self.keys, self._context, self._chain, self._depth = keys, context, chain, depth
        self._outer = outer  # they win over its own `vars`
        self.file = ""
        self.lead = Mapping((), keys.where)
        """It holds the `transition` into this shot. One in `keys`, beside `shots`, is the default for those."""

    @property
    def word(self) -> str | None:
        """Tells which of `shots` and `panes` it has."""
        return next((word for word in LISTS_OF_SCENES if self.keys.get(word)), None)

    def tree(self) -> Mapping:
        problems = self._context.problems
        tree = self._outer.over(self.keys, problems).into(self._as_written(), problems)
        return PartTree(tree.entries, tree.where, self.file) if self.file else tree

    def _as_written(self) -> Mapping:
        if not self.word:
            return Mapping((*self.keys.entries, *self.lead.entries), self.keys.where)
        self._check_neighbours()
        listed = self.keys.get(self.word)
        assert listed is not None
        trees = tuple(part.tree() if part else Scalar("", listed.where) for part in self._parts)
        own = self.keys.only(OF_THE_WHOLE - set(LISTS_OF_SCENES) | _OF_BOTH)
        written = Scalar(self.word, listed.where), Sequence(trees, listed.where)
        return Mapping((*own.entries, *self.lead.entries, written), self.keys.where)

    def change(self, change: Override) -> None:
        first, _, rest = change.path.partition(".")
        word = canonical(first)
        if word in LISTS_OF_SCENES and rest:
            self._change_one(word, change._replace(path=rest))
        elif word in LISTS_OF_SCENES and word != self.word:  # what was here becomes their base
            self.keys = merged_scenes(self.keys, override(Mapping((), self.keys.where), change))
        elif word == "layers" and self.word and not self._has_own(word, rest) and self._has_named(word, rest):
            self._change_all(word, change)
        elif not self.word or word in OF_THE_WHOLE or word in TAKEN_FIRST:
            self.keys = override(self.keys, change)
        elif word == "duration" and self.word == "shots":
            cure = "use --frames for a part of it, or set one shot's, as shots.0.duration"
            raise InputError(f"a clip lasts as long as its shots, so it takes no duration; {cure}", change.value.where)
        else:
            self._change_all(word, change)

    def _change_one(self, word: str, change: Override) -> None:
        """The path of `change` begins with an index."""
        number, _, rest = change.path.partition(".")
        where, items = change.value.where, list(self._items()) if word == self.word else []
        if not number.isdecimal() or int(number[:9]) >= len(items):
            raise InputError(f"{word} has no entry {quoted(number)}: it has {len(items)}, counted from 0", where)
        if not rest:
            items[int(number)] = change.value
            self.keys = override(self.keys, Override(word, Sequence(tuple(items), where)))
        elif (first := canonical(rest.partition(".")[0])) in OF_THE_FILE:
            raise InputError(f"{first} belongs to the whole clip, so set it without {word}.{number}", where)
        elif part := self._parts[int(number)]:
            part._change_as_entry(change._replace(path=rest))

    def _change_as_entry(self, change: Override) -> None:
        if canonical(change.path.partition(".")[0]) == "transition":
            self.lead = override(self.lead, change)
        else:
            self.change(change)

    def _change_all(self, word: str, change: Override) -> None:
        """A path must fit one shot at least. An object or a layer is changed only where it is, if anywhere."""
        parts = [part for part in self._parts if part]
        if word in ("objects", "layers"):
            parts = [part for part in parts if part._has_named(word, change.path.partition(".")[2])] or parts
        failures = []
        for part in parts:
            try:
                part._change_as_entry(change)
            except InputError as error:
                failures.append(error)
        if failures and len(failures) == len(parts):
            raise failures[0]
        if word in _OF_BOTH:
            self.keys = override(self.keys, change)

    def _has_named(self, word: str, path: str) -> bool:
        """Tells whether the path begins with one of its `objects` or `layers`, or with one of a scene inside it."""
        inner = self._parts if self.word else ()
        return self._has_own(word, path) or any(part._has_named(word, path) for part in inner if part)

    def _has_own(self, word: str, path: str) -> bool:
        named = self.keys.get(word) if word == "layers" or not self.word else None
        names = [name.text for name, _ in named.entries] if isinstance(named, Mapping) else []
        return any(f"{path}.".startswith(f"{name}.") for name in names)

    def _check_neighbours(self) -> None:
        found = {canonical(name.text): name for name, _ in reversed(self.keys.entries)}
        faults = {
            ("shots", "panes"): "panes cannot stand beside shots; make them one of the shots",
            ("shots", "duration"): "a clip lasts as long as its shots, so it takes no duration; give it to each shot",
            ("panes", "objects"): "objects cannot stand beside panes; put them in each pane, or in a base scene",
        }
        for (word, other), message in faults.items():
            if word == self.word and other in found and not (other == "duration" and is_automatic(self.keys)):
                self._context.problems.append(Problem(message, found[other].where))
        names = [name for name, _ in self.keys.entries if canonical(name.text) == self.word]
        self._context.problems += [repeated(name, names[0]) for name in names[1:]]

    def _items(self) -> tuple[Node, ...]:
        listed = self.keys.get(self.word or "")
        if listed is None or (isinstance(listed, Scalar) and listed.empty):
            return ()
        return listed.items if isinstance(listed, Sequence) else (listed,)

    @cached_property
    def _parts(self) -> list[_Part | None]:
        """Opens its shots or panes. None stands for one whose problem has been noted."""
        listed = self.keys.get(self.word or "")
        assert listed is not None
        before, self._context.count = self._context.count, self._context.count + len(self._items())
        if not self._items():
            fault = f"{self.word} needs at least one scene in its list"
        elif self._depth >= limits.SHOT_DEPTH:
            fault = f"shots and panes are nested more than {limits.SHOT_DEPTH} deep here, which is the limit"
        elif self.word == "panes" and len(self._items()) > limits.PANES:
            fault = f"there are {len(self._items()):,} panes; the limit is {limits.PANES}"
        elif self._context.count > limits.SHOTS:
            fault = f"with these the clip has more than {limits.SHOTS} shots and panes, which is the limit"
        else:
            return list(self._opened())
        if before <= limits.SHOTS:
            self._context.problems.append(Problem(fault, listed.where))
        return [None] * max(len(self._items()), 1)

    def _opened(self) -> Iterator[_Part | None]:
        inherited, is_refused = self.keys.get(INHERITED), self.word == "shots" and not is_automatic(self.keys)
        beneath = self.keys.without(OF_THE_WHOLE | {INHERITED, "duration" if is_refused else ""})
        if isinstance(inherited, Mapping):
            beneath = merged_scenes(inherited, beneath)
        for item in self._items():
            try:
                yield self._part(item, beneath)
            except InputError as error:
                self._context.problems += error.located(item.where)
                yield None

    def _part(self, item: Node, beneath: Mapping) -> _Part:
        noun = (self.word or "")[:-1]
        if isinstance(item, Scalar) and not item.empty:
            item = Mapping(((Scalar("extends", item.where), item),), item.where)
        if not isinstance(item, Mapping):
            raise InputError(f"a {noun} is a scene's path, or a mapping with keys such as objects and duration")
        chain, variables = self._chain, self._outer.over(self.keys, [])
        item = with_base_filled(item, variables)
        if (base := item.get("extends")) and (path := base_path(base)):
            if (real := os.path.realpath(path)) in chain:
                raise InputError(f"this {noun} includes itself: {circle(chain, real)}", base.where)
            chain += (real,)
        scene = extended(item.without(["transition"]), self._context.files, self._context.problems, self._chain)
        scene = scene.without(OF_THE_FILE | set(TAKEN_FIRST))
        # In a file that has shots, `transition` is between those. In any other it leads into the scene.
        leads = () if scene.get("shots") else ("transition",)
        lead = merged_scenes(beneath.only(["transition"]), scene.only(leads))
        keys = merged_scenes(beneath.without(["transition"]), scene.without(leads))
        part = _Part(Mapping(keys.entries, item.where), self._context, chain, self._depth + 1, variables)
        own, part.file = item.only(["transition"]), base.text if isinstance(base, Scalar) else ""
        part.lead = merged_scenes(lead, own) if self.word == "shots" else own
        return part
