"""Lists what the timeline marks: shots, layers, steps, keys and captions, each by its frames."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from vfxrender.document.nesting import PartTree
from vfxrender.preview.sections import Section, inner_layers
from vfxrender.preview.trees import Cursor, Words, path_of
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.layers.layer import Layer


class Marker(NamedTuple):
    """A marker is a key or a step at one frame, or else runs up to, but not including, `end`."""

    kind: str  # shot, layer, step, key or caption
    label: str
    start: int
    end: int
    path: str = ""  # of its shot or its section
    parent: tuple[float, float] | None = None  # the frames at which a layer's parent starts and ends
    rate: float = 0.0  # the frames to a second of that parent's clock


def markers_of(
    scene: Scene, root: Cursor, sections: Sequence[Section], prefix: Words = (), start: int = 0
) -> Iterator[Marker]:
    """`start` is the frame of the whole clip at which this shot or pane begins."""
    speed, last = 2 if scene.loop == "pingpong" else 1, start + scene.timeline().frames
    rate = scene.fps / speed

    def frame(time: float) -> int:
        return min(start + round(time * rate), last - 1)

    def bars(layers: dict[str, Layer], words: Words, parent: tuple[float, float]) -> Iterator[Marker]:
        for name, layer in layers.items():
            own = parent[0] + layer.start * rate, min(parent[0] + layer.end * rate, parent[1])
            yield Marker("layer", name, round(own[0]), round(own[1]), path_of((*words, name)), parent, rate)
            for word, inner in inner_layers(layer):
                yield from bars(inner, (*words, name, word), own)

    yield from bars(scene.layers, (*prefix, "layers"), (start, start + scene.duration * rate))
    nested = scene.nested()
    places = [(inner.path.partition(".")[0], index) for index, inner in enumerate(nested)]
    names = _names([inner.scene for inner in nested], [root.at(place) for place in places])
    for inner, place, name in zip(nested, places, names, strict=True):
        first, end = start + inner.shown.start // speed, start + inner.shown.stop // speed
        if place[0] == "shots":
            yield Marker("shot", f"{place[1] + 1} {name}".strip(), first, end, path_of(prefix + place))
        yield from markers_of(inner.scene, root.at(place), sections, prefix + place, first)
    for caption in scene.captions:
        yield Marker("caption", caption.text, frame(caption.start), frame(caption.end) + 1)
    for section in sections:
        if section.words[: len(prefix)] != prefix or section.words[len(prefix)] in ("shots", "panes"):
            continue
        for control in section.controls:
            times = [frame(section.origin + time) for time in control.key_times]
            yield from (Marker("key", f"{section.title}: {control.label}", time, time) for time in times)
            if section.kind == "step" and control.label == "at" and control.type == "number":
                time = frame(section.origin + control.value)
                yield Marker("step", section.title, time, time, path_of(section.words))


def _names(scenes: list[Scene], cursors: list[Cursor]) -> Iterator[str]:
    """A shot goes by its own file, or else by the first layer or object that tells it from the others."""

    def things(scene: Scene) -> list[str]:
        texts = [getattr(layer.content, "text", name) for name, layer in scene.layers.items()]
        return [*(scene.objects if isinstance(scene, Stage) else ()), *texts, *(one.text for one in scene.captions)]

    files = [cursor.node.file if isinstance(cursor.node, PartTree) else "" for cursor in cursors]
    common = set.intersection(*(set(things(scene)) for scene in scenes)) if scenes else set()
    for scene, file in zip(scenes, files, strict=True):
        stem, telling = PurePath(file).stem, [name for name in things(scene) if name not in common]
        is_base = files.count(file) > 1 or stem.startswith("_") or ":" in file
        yield str(next(iter([stem] if file and not is_base else telling or things(scene)), ""))
