"""Defines an edit, which is one change that the page holds until it is saved.

The scene's files may change under it, so it does not say "the second effect". It carries a sketch of each list on its
way, by which its own entry can be found again.
"""

from __future__ import annotations

from typing import Any, NamedTuple

_EDITABLE_LISTS = ("effects", "post", "steps")


class Sketch(NamedTuple):
    """A sketch is what an entry of a list is known by."""

    names: frozenset[str]  # an effect's name, a shot's file or its objects, or what a step does
    values: frozenset[int]  # a checksum of each value in it, with its path


class Entry(NamedTuple):
    """This is an entry of a list, as the list was when an edit was last placed."""

    place: int
    among: tuple[Sketch, ...]


class Added(NamedTuple):
    """This is an entry that another edit adds."""

    edit: str


class Titled(NamedTuple):
    """This says which transition or entrance the keys after it belong to."""

    title: str


Address = tuple[str | Entry | Added | Titled, ...]


class Edit(NamedTuple):
    """An edit sets a value, or adds, removes or moves an entry of a list."""

    id: str
    action: str  # set, add, remove or move
    address: Address  # of the value, of the list that is added to, or of the entry
    value: str = ""  # as YAML
    was: str | None = None  # what the files had there
    variant: str | None = None  # the one that showed
    is_shared: bool = True  # it is meant for every variant, unless its own sets that value
    before: Address = ()  # the entry in front of which it moves
    seed: tuple[int, str] | None = None
    """This is an effect's default animation, to be written first, and how many words before the end it goes."""
    is_saved: bool = False  # it is in the file by now, and is sent only because later edits may build on it


def edits_from_json(edits: list[dict[str, Any]], lists: dict[str, list[Any]]) -> tuple[Edit, ...]:
    """`lists` has the sketches that the addresses name. Raises ValueError, KeyError or TypeError."""
    sketches = {name: tuple(Sketch(*map(frozenset, one)) for one in among) for name, among in dict(lists).items()}

    def address(words: list[Any]) -> Address:
        return tuple(word if isinstance(word, str) else token(word) for word in words)

    def token(word: dict[str, Any]) -> Entry | Added | Titled:
        if "list" not in word:
            return Added(str(word["added"])) if "added" in word else Titled(str(word["title"]))
        if word["place"] not in range(len(among := sketches[word["list"]])):
            raise ValueError(word)
        return Entry(word["place"], among)

    def edit(given: dict[str, Any]) -> Edit:
        action, place, seed = given["action"], address(given["address"]), given.get("seed")
        owner = place[-1:] if action == "add" else place[-2:-1]
        if not place or not (action == "set" or (action in ("add", "remove", "move") and owner[0] in _EDITABLE_LISTS)):
            raise ValueError(given)
        return Edit(
            str(given["id"]),
            action,
            place,
            str(given.get("value", "")),
            given.get("was"),
            given.get("variant") and str(given["variant"]),
            bool(given.get("isShared", True)),
            address(given.get("before", [])),
            seed and (int(seed[0]), str(seed[1])),
            bool(given.get("isSaved")),
        )

    return tuple(map(edit, edits))
