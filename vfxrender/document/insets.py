"""Reads a scene that stands in a layer or on a card."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace

from vfxrender import limits
from vfxrender.document.bases import base_path, circle, extended
from vfxrender.document.nesting import OF_THE_FILE, outlined, with_base_filled
from vfxrender.document.variables import Variables
from vfxrender.errors import InputError
from vfxrender.scene.clips.insets import ScenePicture
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.stage import STAGE
from vfxrender.scene.keys.layers.content import Content
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.values.nodes import Mapping, Node, Scalar, from_python
from vfxrender.values.reading import Reading, Scope
from vfxrender.values.records import Record

ReadPart = Callable[[Mapping, Reading], Scene | None]
"""Reads and checks a finished tree, or gives None if its problems have been noted."""


class InsetReader:
    """Reads the insets of one clip, and keeps them from containing themselves."""

    def __init__(self, clip: Mapping, read_part: ReadPart) -> None:
        self._clip, self._read_part = clip, read_part
        self._open: list[str | None] = []  # the real path of each inset that is being read, if it is a file
        self._counts: dict[int, int] = {}  # by the log, since a scene is read once more to find its duration

    def __call__(self, node: Node, name: str, reading: Reading) -> ScenePicture:
        if isinstance(node, Scalar) and not node.empty:
            node = Mapping(((Scalar("extends", node.where), node),), node.where)
        if not isinstance(node, Mapping):
            raise InputError(f"{name} is a scene's path, or a mapping with keys such as objects and layers", node.where)
        node = with_base_filled(node, Variables())
        path = (base := node.get("extends")) and base_path(base)
        self._admit(real := os.path.realpath(path) if path else None, reading)
        self._open.append(real)
        try:
            own = extended(node, reading.loader.files, reading.log.problems, ())
            scene = self._read_part(self._tree(own, reading), reading)
        finally:
            self._open.pop()
        if scene is None:
            raise InputError(())
        reading.inventory.insets.append((scene, reading.scope.origin, reading.scope.duration))
        if scene.loop == "false":
            reading.note_playback(0, scene.duration)
        return ScenePicture(scene, own.get("size") is not None)

    def _admit(self, real: str | None, reading: Reading) -> None:
        if real and real in self._open:
            raise InputError(f"this scene contains itself: {circle(tuple(filter(None, self._open)), real)}")
        if len(self._open) >= limits.SHOT_DEPTH:
            raise InputError(f"scenes are nested more than {limits.SHOT_DEPTH} deep here, which is the limit")
        count = self._counts[id(reading.log)] = self._counts.get(id(reading.log), 0) + 1
        if count > limits.SHOTS:
            excess = f"with this the clip has more than {limits.SHOTS} scenes in layers and on cards, the limit"
            raise InputError(excess if count == limits.SHOTS + 1 else ())

    def _tree(self, own: Mapping, reading: Reading) -> Mapping:
        """Adds what it takes from the clip and from its layer, and writes out its shots."""
        usual: dict[str, object] = {"background": "transparent"} | (
            {} if own.get("size") else {"size": self._clip.get("size")}
        )
        if not (own.get("shots") or own.get("panes")):
            usual["duration"] = reading.scope.duration
        defaults = from_python({word: value for word, value in usual.items() if value and not own.get(word)}, own.where)
        assert isinstance(defaults, Mapping)
        kept = own.without(OF_THE_FILE - {"size"}).entries
        whole = Mapping((*kept, *defaults.entries, *self._clip.only(("fps", "quality")).entries), own.where)
        return outlined(whole, (), reading.loader.files, reading.log.problems, ())


def screen_scene(clip: Mapping, content: Content, keys: dict[str, object], reading: Reading) -> ScenePicture:
    """Gives a scene with these `keys` that one content fills. It runs on the clock on which the content was read."""
    duration, where = reading.scope.duration, content.where
    given = {"duration": duration, "fps": clip.get("fps"), "quality": clip.get("quality")} | keys
    own = replace(Reading.new(), scope=Scope(duration))  # the clip's own reading names any problem of its keys
    scene = STAGE.read(from_python({word: value for word, value in given.items() if value}, where), "", own)
    layer = Record(Layer, "a layer").read(from_python({"width": "100%", "height": "100%"}, where), "", own)
    scene = replace(scene, layers={"screen": replace(layer, content=content)})
    reading.inventory.insets.append((scene, reading.scope.origin, duration))
    return ScenePicture(scene, True)
