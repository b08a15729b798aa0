"""Holds a scene's trees as its files have them, one for each variant, and gives addresses within those."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Any

from vfxrender.document.document import Document
from vfxrender.document.overrides import Override
from vfxrender.errors import InputError
from vfxrender.preview.edits import Added, Address, Entry, Sketch
from vfxrender.preview.sketches import sketches_of
from vfxrender.preview.trees import Cursor, Words, path_of


class Originals:
    """These are the trees before any edit, but with the command line's `sets`."""

    def __init__(self, document: Document, sets: Sequence[Override], row: str | None) -> None:
        self.document, self.sets, self.row, self.variants = document, sets, row, document.variants()
        self._roots: dict[str | None, Cursor] = {}
        self._sketches: dict[tuple[str | None, Words], tuple[Sketch, ...]] = {}

    def root(self, variant: str | None) -> Cursor:
        """With None it is the shared scene, which need not be complete if there are variants."""
        if variant not in self._roots:
            try:
                self._roots[variant] = Cursor(self.document.resolved(self.sets, variant, self.row))
            except InputError:
                if variant is not None or not self.variants:
                    raise
                self._roots[variant] = Cursor(None)
        return self._roots[variant]

    def sketches(self, variant: str | None, words: Words) -> tuple[Sketch, ...]:
        if (variant, words) not in self._sketches:
            self._sketches[variant, words] = sketches_of(self.root(variant).at(words))
        return self._sketches[variant, words]

    def changes(self, variant: str | None, words: Words) -> bool:
        """Tells whether the variant sets this value or something in it."""
        return self.root(variant).at(words).node != self.root(None).at(words).node

    def replaces(self, variant: str | None, words: Words) -> bool:
        """Tells whether the variant sets this value as a whole, or something round it."""
        if any(f"{path_of(words)}.".startswith(f"{one.path}.") for one in self.variants.get(variant or "", ())):
            return True
        pairs = list(zip(self.root(variant).along(words), self.root(None).along(words), strict=True))
        for (own, trail), (shared, _) in pairs:
            is_needed = trail == pairs[-1][0].trail or trail[-1:] == ("",)  # the value itself, or a name on its way
            if own and (own.where != shared.where if shared else is_needed):
                return True
        return False


class AddressBook:
    """Writes addresses as JSON. The sketches of each list are written once, in `lists`."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = {}
        self._names: dict[tuple[Sketch, ...], str] = {}

    def written(self, address: Address) -> list[Any]:
        return [word if isinstance(word, str) else self._token(word) for word in address]

    def _token(self, word: Any) -> dict[str, Any]:
        if not isinstance(word, Entry):
            return {"added": word.edit} if isinstance(word, Added) else {"title": word.title}
        if word.among not in self._names:
            among = [[sorted(one.names), sorted(one.values)] for one in word.among]
            self._names[word.among] = name = hashlib.sha256(ascii(among).encode()).hexdigest()[:12]
            self.lists[name] = among
        return {"list": self._names[word.among], "place": word.place}
