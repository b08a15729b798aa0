"""Finds the layer that another one follows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from vfxrender.errors import InputError, quoted, suggestion
from vfxrender.scene.keys.layers.layer import Layer


class Followed(NamedTuple):
    """This is what a `follow` names."""

    layer: Layer
    part: str | None


class LayerTree:
    """Knows every layer's name and parent."""

    def __init__(self, top: Mapping[str, Layer]) -> None:
        self.names: dict[Layer, str] = {}
        self.parents: dict[Layer, Layer | None] = {}
        self._named: dict[str, list[Layer]] = {}
        for name, layer in top.items():
            self._add(name, layer, None)

    def _add(self, name: str, layer: Layer, parent: Layer | None) -> None:
        self.names[layer], self.parents[layer] = name, parent
        self._named.setdefault(name, []).append(layer)
        for inner_name, inner in layer.inner():
            self._add(inner_name, inner, layer)

    def lineage(self, layer: Layer | None) -> Iterator[Layer]:
        """Gives a layer and then its ancestors."""
        while layer:
            yield layer
            layer = self.parents[layer]

    def followed(self, follower: Layer) -> Followed:
        """Of several layers with one name, the nearest relative counts. Both sides of `LAYER/PART` may hold slashes."""
        text = follower.follow or ""
        cuts = [len(text), *(index for index, letter in enumerate(text) if letter == "/")]
        if (cut := next((cut for cut in cuts if text[:cut] in self._named), None)) is None:
            wanted = text.partition("/")[0]
            raise InputError(f"there is no layer {quoted(wanted)}{suggestion(wanted, self._named)}")
        family = set(self.lineage(follower))
        layer = max(self._named[text[:cut]], key=lambda other: len(family.intersection(self.lineage(other))))
        return Followed(layer, text[cut + 1 :] or None)
