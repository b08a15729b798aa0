"""Places the page's edits in the scene as its files are now, and turns those that fit into overrides."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from vfxrender.document.overrides import NAMED_WITH_KEYS, Override, has_own_names, override_of, title_of
from vfxrender.document.variables import MENTION
from vfxrender.errors import InputError, Where, quoted
from vfxrender.preview.edits import Added, Address, Edit, Entry, Sketch, Titled
from vfxrender.preview.originals import Originals
from vfxrender.preview.sketches import followed, namesakes, sketches_of
from vfxrender.preview.trees import Cursor, Words, path_of, variables_in
from vfxrender.values import nodes
from vfxrender.values.animated import is_animation
from vfxrender.values.kinds import BOOLEANS
from vfxrender.values.meaning import meaning
from vfxrender.values.nodes import Node, Scalar, canonical
from vfxrender.values.writing import inline

Member = int | Added
"""A member of a list is known by its index in the file, or by the edit that adds it."""


@dataclass
class Placement:
    """This is what has become of one edit."""

    edit: Edit
    address: Address  # brought up to date, as `before` and `was` are
    before: Address
    was: str | None
    state: str = "pending"
    """A `covered` edit is undone by a later one, and an `idle` one changes nothing. A `misfit` and a `conflict` are
    left out."""
    trouble: str = ""
    variant: str | None = None  # into which it is written
    words: Words = ()  # of its value or its list, in the edited scene
    found: Node | None = None  # in the files
    value: Node | None = None

    @property
    def theirs(self) -> str | None:
        return inline(self.found) if self.found else None


class Change(NamedTuple):
    """A change is an override, with the variant that it belongs to. None is the shared scene."""

    variant: str | None
    words: Words
    value: Node
    is_order: bool = False  # it gives the entries of a list

    @property
    def override(self) -> Override:
        return Override(path_of(self.words), self.value)


class Plan:
    """Lists are put in their new order first, and values are then set by their new indices."""

    def __init__(self, originals: Originals, edits: Sequence[Edit], refused: Mapping[str, str] | None = None) -> None:
        """`refused` has the reasons, by id, for which edits are to be left out."""
        self.originals, self._refused = originals, refused or {}
        self.placements = [Placement(edit, edit.address, edit.before, edit.was) for edit in edits]
        self._orders: dict[tuple[str | None, Words], list[Member]] = {}
        self._entries: dict[tuple[str | None, Words], tuple[Node, ...]] = {}
        self._added: dict[Added, Node] = {}
        for one in sorted(self.placements, key=lambda one: one.edit.action == "set"):
            with self._noting(one):
                (self._place_value if one.edit.action == "set" else self._place_in_list)(one)
        values = [one for one in self.placements if one.edit.action == "set" and one.state == "pending"]
        self._settle(values)
        self.changes = [*self._list_changes(), *self._value_changes([one for one in values if one.state == "pending"])]

    def overrides(self, variant: str | None) -> list[Override]:
        """Gives what follows the variant's own changes. Those win over the shared scene, as they will after a save."""
        originals, shared = self.originals, [one for one in self.changes if one.variant is None]
        shared = [one for one in shared if not originals.replaces(variant, one.words)]
        under = [one.override for one in shared if originals.changes(variant, one.words)]
        over = [one.override for one in shared if not originals.changes(variant, one.words)]
        own = [one.override for one in self.changes if variant is not None and one.variant == variant]
        return [*under, *(originals.variants[variant] if under and variant else ()), *originals.sets, *over, *own]

    def address(self, variant: str | None, edited: Cursor, words: Words) -> tuple[Address, Node | None]:
        """Gives the address of a place in the `edited` tree, and what the files have there."""
        address, original, cursor = list[str | Entry | Added | Titled](), self.originals.root(variant), edited
        for count, word in enumerate(words):
            if cursor.key in NAMED_WITH_KEYS and (title := title_of(cursor.node)):
                address.append(Titled(canonical(title.text)))
            order = self._order(variant, words[:count]) if isinstance(word, int) else None
            member = order[word] if order and isinstance(word, int) else word
            original, cursor = Cursor(None) if isinstance(member, Added) else original.into(member), cursor.into(word)
            if isinstance(member, int):
                address.append(Entry(member, self.originals.sketches(variant, words[:count])))
            else:
                address.append(member)
        return tuple(address), original.node

    @contextmanager
    def _noting(self, one: Placement) -> Iterator[None]:
        try:
            yield
            if one.edit.id in self._refused and one.edit.action == "set":
                raise InputError(self._refused[one.edit.id])
        except InputError as error:
            one.state, one.trouble = "misfit", "; ".join(problem.message for problem in error.problems)
        if one.edit.is_saved:
            one.state = "idle"

    def _located(self, edit: Edit, address: Address) -> tuple[Address, tuple[str | Member, ...], Cursor]:
        """Gives the address brought up to date, its way through the files' tree, and its end. Raises InputError."""
        if edit.variant is not None and edit.variant not in self.originals.variants:
            raise InputError(f"the variant {quoted(edit.variant)} is no longer there")
        cursor, new, way = self.originals.root(edit.variant), list(address), list[str | Member]()
        for count, word in enumerate(address):
            if isinstance(word, Titled):
                self._require_title(word, cursor, address[:count])
                continue
            listed = tuple(one for one in way if not isinstance(one, Added))
            if not isinstance(word, str):
                among = self.originals.sketches(edit.variant, listed)
                step: str | Member = self._member(word, among, cursor)
                new[count] = Entry(step, among) if isinstance(step, int) else step
            else:
                step = word
            is_name = has_own_names(cursor.trail)
            cursor = Cursor(None) if isinstance(step, Added) else cursor.into(step)
            if is_name and cursor.node is None:
                raise InputError(f"{quoted(str(word))} is no longer in {way[-1]}")
            way.append(step)
        return tuple(new), tuple(way), cursor

    def _require_title(self, wanted: Titled, cursor: Cursor, address: Address) -> None:
        setters = (one.edit for one in self.placements if one.edit.address == address and not one.edit.is_saved)
        titles = [*(edit.value for edit in setters), *(one.text for one in [title_of(cursor.node)] if one)]
        if wanted.title not in map(canonical, titles):
            raise InputError(f"the {cursor.key} is no longer {quoted(wanted.title)}")

    def _member(self, word: Entry | Added, among: tuple[Sketch, ...], listed: Cursor) -> Member:
        if isinstance(word, Entry):
            if (place := followed(word.place, word.among, among)) is not None:
                return place
            sketch = word.among[word.place]
            name = quoted(min(sketch.names)) if sketch.names else "its entry"
            if namesakes(sketch, among):
                raise InputError(f"{listed.key} has changed, and it is not clear which entry {name} is now")
            raise InputError(f"{name} is no longer in {listed.key}")
        if word in self._added:
            return word
        for one in self.placements:
            if one.edit.id == word.edit and one.edit.is_saved:
                (sketch,) = sketches_of(listed._replace(node=override_of("", one.edit.value).value))
                if len(places := namesakes(sketch, among)) == 1:
                    return places[0]
                if among.count(sketch) == 1:
                    return among.index(sketch)
        raise InputError(f"what it belongs to has not been added to {listed.key}")

    def _destination(self, edit: Edit, words: Words) -> str | None:
        variant, originals = edit.variant, self.originals
        is_own = not edit.is_shared or originals.changes(variant, words) or originals.replaces(variant, words)
        in_own_list = any((variant, words[:count]) in self._orders for count in range(len(words) + 1))
        return variant if is_own or in_own_list else None

    def _order(self, variant: str | None, listed: Words) -> list[Member] | None:
        """Gives the members of a list that edits have changed."""
        if (variant, listed) in self._orders:
            return self._orders[variant, listed]
        shared = self._orders.get((None, listed))
        return None if shared is None or self.originals.replaces(variant, listed) else shared

    def _place_in_list(self, one: Placement) -> None:
        if (edit := one.edit).is_saved:
            return
        address, way, cursor = self._located(edit, edit.address)
        before, next_way, _ = self._located(edit, edit.before)
        listed = tuple(word for word in (way if edit.action == "add" else way[:-1]) if not isinstance(word, Added))
        one.address, one.before, one.words, one.variant = address, before, listed, self._destination(edit, listed)
        if edit.id in self._refused:
            raise InputError(self._refused[edit.id])
        one.found = cursor.node if edit.action == "remove" and isinstance(edit.address[-1], Entry) else None
        if one.found and one.theirs != edit.was:
            one.state, one.trouble = "conflict", f"the file has changed it, to {one.theirs}"
            return
        entries, known = self.originals.root(edit.variant).at(listed).items, self._order(one.variant, listed)
        order: list[Member] = list(range(len(entries)) if known is None else known)
        if edit.action == "add":
            # Each has a place of its own, by which it is told from the others once it has been read.
            where = Where(f"--set {path_of(listed)}.{len(entries) + len(self._added)}")
            order.append(Added(edit.id))
            self._added[Added(edit.id)] = nodes.parse(edit.value, where, [])
        elif not {way[-1], *next_way[-1:]} <= set(order):
            raise InputError("another change has removed that entry")
        else:
            self._require_no_index_into(listed, one.variant)
            member = order.pop(order.index(way[-1]))  # type: ignore[arg-type]
            if edit.action == "move":
                order.insert(order.index(next_way[-1]) if next_way else len(order), member)  # type: ignore[arg-type]
        self._orders[one.variant, listed] = order
        self._entries.setdefault((one.variant, listed), entries)

    def _require_no_index_into(self, listed: Words, destination: str | None) -> None:
        """A variant's `effects.0.color` would come to mean another effect."""
        for name, overrides in () if destination else self.originals.variants.items():
            tails = (f".{one.path}".partition(f".{listed[-1]}.")[2] for one in overrides)
            is_counted = any(tail[:1].isdecimal() for tail in tails)
            if is_counted and self.originals.changes(name, listed) and not self.originals.replaces(name, listed):
                raise InputError(f"the variant {quoted(name)} counts on this order, so change it in the file")

    def _place_value(self, one: Placement) -> None:
        edit = one.edit
        one.address, way, cursor = self._located(edit, edit.address)
        in_files = tuple(word for word in way[: _first_added(way)] if not isinstance(word, Added))
        one.variant, one.found = self._destination(edit, in_files), cursor.node
        for word in way:
            order = None if isinstance(word, str) else self._order(one.variant, one.words)
            if order is not None and word not in order:
                one.state, one.words = "covered", ()
                return
            if order is not None and not isinstance(word, str):
                word = order.index(word)
            elif isinstance(word, Added):
                raise InputError("what it belongs to has been added only in a variant")
            one.words += (word,)
        one.value = _value(edit, one.words, one.found)
        now = one.theirs
        saved = [other.words for other in self.placements if other.edit.is_saved and other.words]
        is_own_doing = _first_added(edit.address) < len(edit.address) or any(_overlap(one.words, w) for w in saved)
        is_same = meaning(one.found) == meaning(one.value)
        if now != edit.was and not (is_own_doing or is_same):
            one.state, one.trouble = "conflict", f"the file has changed it too, to {now or 'its default'}"
        else:
            one.was = now

    def _settle(self, values: list[Placement]) -> None:
        """Finds the values that later ones undo, and those that the files already have."""
        for index, one in enumerate(values):
            for later in values[index + 1 :]:
                if one.variant and later.edit.variant == one.variant and _overlap(one.words, later.words):
                    later.variant = one.variant
                if later.variant == one.variant and one.words[: len(later.words)] == later.words:
                    one.state = "idle" if one.words == later.words else "covered"
        for one in (one for one in values if one.state == "pending"):
            others = (other for other in values if other is not one and other.state != "idle")
            if meaning(one.found) == meaning(one.value) and not any(_overlap(one.words, o.words) for o in others):
                one.state = "idle"

    def _list_changes(self) -> Iterator[Change]:
        for (variant, listed), order in sorted(self._orders.items(), key=lambda pair: pair[0][0] is not None):
            entries = self._entries[variant, listed]
            items = tuple(entries[one] if isinstance(one, int) else self._added[one] for one in order)
            if items != entries:
                yield Change(variant, listed, nodes.Sequence(items, Where(f"--set {path_of(listed)}")), is_order=True)

    def _value_changes(self, values: list[Placement]) -> Iterator[Change]:
        seeded = set[tuple[str | None, Words]]()
        for one in values:
            if seed := one.edit.seed:
                words, (*_, cursor) = one.words[: -seed[0]], self._located(one.edit, one.address[: -seed[0]])
                if cursor.node is None and seeded.isdisjoint([(None, words), (one.variant, words)]):
                    seeded.add((one.variant, words))
                    yield Change(one.variant, words, override_of(path_of(words), seed[1]).value)
            assert one.value
            yield Change(one.variant, one.words, one.value)


def _value(edit: Edit, words: Words, found: Node | None) -> Node:
    """Reads an edit's value. Raises InputError if that would replace more than the user has seen."""
    value = override_of(path_of(words), edit.value).value
    is_off = not isinstance(found, Scalar) or found.empty or BOOLEANS.get(canonical(found.text)) is False
    if found and edit.value == "true" and not is_off and found.text != "0":  # type: ignore[union-attr]
        return found  # `bloom: 0.9` is on already
    parts = (found, *found.items) if isinstance(found, nodes.Sequence) else (found,)
    if any(part and is_animation(part) for part in parts):
        raise InputError("this would replace an animation, so change it in the file")
    if (written := next(variables_in(found), None)) and not MENTION.search(edit.value):
        raise InputError(f"this would replace {quoted(written)}, so give the variable another value")
    return value


def _first_added(way: Sequence[object]) -> int:
    return next((count for count, word in enumerate(way) if isinstance(word, Added)), len(way))


def _overlap(first: Words, second: Words) -> bool:
    return first[: len(second)] == second[: len(first)]
