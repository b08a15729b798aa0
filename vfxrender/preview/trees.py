"""Finds values in a scene's tree by the words of their paths, through the short forms that a scene may use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from vfxrender.document.overrides import EFFECT_LISTS, LISTS_OF_SCENES, NAMED_WITH_KEYS, has_own_names, spelled_out
from vfxrender.document.variables import MENTION
from vfxrender.values.animated import FORMS, is_animation
from vfxrender.values.nodes import Filled, Mapping, Node, Scalar, Sequence, canonical

Words = tuple[str | int, ...]
"""These are the keys, names and indices of a path. A name may hold dots."""


def path_of(words: Iterable[object]) -> str:
    """Gives the path as `--set` takes it."""
    return ".".join(map(str, words))


class Cursor(NamedTuple):
    """A cursor stands at one place of a tree, where there need not be a value."""

    node: Node | None
    trail: tuple[str, ...] = ()  # the keys since the nearest scene, with "" for each of the user's own names

    @property
    def key(self) -> str:
        return self.trail[-1] if self.trail else ""

    @property
    def items(self) -> tuple[Node, ...]:
        """As in a scene, the one entry of a list may stand without brackets."""
        if isinstance(self.node, Sequence):
            return self.node.items
        return () if self.node is None or (isinstance(self.node, Scalar) and self.node.empty) else (self.node,)

    def into(self, word: str | int) -> Cursor:
        node = self.node
        if isinstance(word, int):
            item = self.items[word] if word < len(self.items) else None
            return Cursor(item, () if self.key in LISTS_OF_SCENES else self.trail)
        if has_own_names(self.trail):
            entries = node.entries if isinstance(node, Mapping) else ()
            return Cursor(next((value for name, value in entries if name.text == word), None), (*self.trail, ""))
        if self.key in (*EFFECT_LISTS, *NAMED_WITH_KEYS):
            node = node.entries[0][1] if isinstance(node, Mapping) and node.entries else None
        elif not (node and is_animation(node) and word in FORMS):
            node = node if isinstance(node, Mapping) and word == "to" else spelled_out(node, self.key)
        found = node.get(canonical(word)) if isinstance(node, Mapping) else None
        return Cursor(found, (*self.trail, canonical(word)))

    def along(self, words: Words) -> list[Cursor]:
        """Gives itself, and the cursor after each word."""
        return list(accumulate(words, Cursor.into, initial=self))

    def at(self, words: Words) -> Cursor:
        return self.along(words)[-1]


def variables_in(node: Node | None) -> Iterator[str]:
    """Gives each text within a value that names a variable, as it is written."""
    if isinstance(node, Filled) and any(found[0] != "$$" for found in MENTION.finditer(node.source)):
        yield node.source
    elif isinstance(node, Sequence | Mapping):
        for child in node.items if isinstance(node, Sequence) else (value for _, value in node.entries):
            yield from variables_in(child)
