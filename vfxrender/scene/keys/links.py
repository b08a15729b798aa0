"""Resolves the links between objects: what a name such as `fox/Head` stands for, and whose child each is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.scene.keys.objects import Object
from vfxrender.values.timeline import Moments
from vfxrender.values.tracks import Track


class NamedThing(NamedTuple):
    """This is what a name stands for: an object, or one of its parts."""

    name: str
    part: int | None = None


class Links:
    """Finds objects, parts and ancestors by name. It keeps its answers, since every frame asks the same."""

    def __init__(self, objects: Mapping[str, Object]) -> None:
        self._objects = objects
        self._found: dict[str, NamedThing] = {}

    def splits(self, text: str) -> Iterator[tuple[str, str]]:
        """Gives each way to read the text as an object's name, a slash and more. Both sides may hold slashes."""
        return ((name, text[len(name) + 1 :]) for name in self._objects if text.startswith(f"{name}/"))

    def find(self, text: str) -> NamedThing:
        """An object that has exactly this name wins. A text that names nothing is given back as an object's name."""
        if text in self._objects:
            return NamedThing(text)
        if text not in self._found:
            meshes = ((name, part, self._objects[name].mesh) for name, part in self.splits(text) if part)
            parts = (
                NamedThing(name, m.part_names.index(part)) for name, part, m in meshes if m and part in m.part_names
            )
            self._found[text] = next(parts, NamedThing(text))
        return self._found[text]

    def lineage(self, item: Object) -> Iterator[Object]:
        """Gives an object and then its ancestors, each once even if they go in a circle."""
        seen = set[Object]()
        while item not in seen:
            seen.add(item)
            yield item
            item = self._objects.get(self.find(item.parent.text).name, item) if item.parent else item

    def ancestry(self, name: str) -> list[str]:
        """Gives the names of an object and of its ancestors."""
        parents = (self.find(one.parent.text).name for one in self.lineage(self._objects[name]) if one.parent)
        return [name, *parents]

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """Gives the objects that each `parent` is written on."""
        found: dict[str, list[str]] = {}
        for name, item in self._objects.items():
            if item.parent:
                found.setdefault(item.parent.text, []).append(name)
        return found

    @cached_property
    def switches(self) -> dict[str, list[Track]]:
        """Gives the `enabled` keys of each object that may be left out: its own and its ancestors'."""
        may_be_off = {item for item in self._objects.values() if item.enabled.curve or not item.enabled.constant[0]}
        found = {
            name: [one.enabled for one in self.lineage(item) if one in may_be_off]
            for name, item in (self._objects.items() if may_be_off else ())
        }
        return {name: tracks for name, tracks in found.items() if tracks}

    @cached_property
    def walkers(self) -> dict[str, str]:
        """Gives the support of each object that walks on another: it has an `animation` or a `heading`, and rests."""
        found = {}
        for name, item in self._objects.items():
            lineage = list(self.lineage(item))
            support = next((one.rest_on.text for one in lineage if one.rest_on), None)
            if support and item.mesh and any(one.animation or one.heading == "path" for one in lineage):
                found[name] = self.find(support).name
        return found

    def enabled(self, name: str, moments: Moments) -> NDArray[np.bool_]:
        """Tells for each moment whether the object and all its ancestors are enabled."""
        enabled = np.ones(len(moments.times), bool)
        for track in self.switches.get(name, ()):
            enabled &= track.sample(moments)[:, 0] >= 0.5
        return enabled
