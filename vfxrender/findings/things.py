"""Names the things that a finding can be about, at any depth of a clip."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import takewhile

from vfxrender.errors import Where, quoted
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.keys.captions import Caption
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.subtitles import Subtitles


@dataclass(frozen=True)
class Thing:
    """A thing is a layer, an object, a caption, subtitles or a scene. It is known by its path alone."""

    path: tuple[str, ...]  # such as ("shots.2", "layers.card", "layers.title")
    noun: str = field(compare=False)
    name: str = field(compare=False)
    where: Where = field(compare=False)
    allow: frozenset[str] = field(compare=False, default=frozenset())  # its own, and that of the layers round it
    is_behind: bool = field(compare=False, default=False)

    @classmethod
    def of_clip(cls, scene: Scene) -> Thing:
        return cls((), "scene", scene.name, scene.where)

    def __str__(self) -> str:
        if self.noun in ("scene", "subtitles"):
            return f"the {self.noun}"
        if self.noun in ("shot", "pane"):
            return f"the {self.noun} at {self.name}"
        return f"the {self.noun} {quoted(self.name)}"

    def holds(self, other: Thing) -> bool:
        """Tells whether the other is this thing, or lies inside it."""
        return other.path[: len(self.path)] == self.path

    def lies_over(self, scene: Thing) -> bool:
        """Tells whether it belongs to a clip of which that scene is a shot or a pane."""
        steps = takewhile(lambda step: step.startswith(("shots.", "panes.")), self.path)
        return (home := tuple(steps)) == scene.path[: len(home)]

    def part(self, path: str, scene: Scene) -> Thing:
        """Gives a shot or a pane of this scene."""
        return self._inner(path, path.partition("s.")[0], ".".join((*self.path, path)), scene.where)

    def layer(self, name: str, layer: Layer) -> Thing:
        return self._inner(f"layers.{name}", "layer", name, layer.where, layer.allow, is_behind=layer.behind)

    def layers(self, top: dict[str, Layer]) -> dict[Layer, Thing]:
        """Gives these layers and all their descendants."""
        found = {}
        for name, layer in top.items():
            found[layer] = thing = self.layer(name, layer)
            found |= thing.layers(layer.members) | thing.layers(layer.layers)
        return found

    def object(self, name: str, item: Object) -> Thing:
        return self._inner(f"objects.{name}", "object", name, item.where, item.allow)

    def caption(self, index: int, caption: Caption) -> Thing:
        return self._inner(f"captions.{index}", "caption", " ".join(caption.text.split()), caption.where, caption.allow)

    def subtitles(self, keys: Subtitles) -> Thing:
        return self._inner("subtitles", "subtitles", "subtitles", keys.where, keys.allow)

    def _inner(
        self, step: str, noun: str, name: str, where: Where, allow: tuple[str, ...] = (), *, is_behind: bool = False
    ) -> Thing:
        return Thing((*self.path, step), noun, name, where, self.allow.union(allow), self.is_behind or is_behind)
