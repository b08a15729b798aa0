"""Groups a scene's controls into the sections of the page's panel."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from vfxrender.effects.use import Use
from vfxrender.preview.controls import Control, controls_of, record_controls
from vfxrender.preview.parameters import effect_controls, effect_names, entrance_controls, transition_controls
from vfxrender.preview.trees import Cursor, Words
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import ShotSequence
from vfxrender.scene.clips.stage import STAGE, Stage
from vfxrender.scene.keys.layers.contents import CONTENTS
from vfxrender.scene.keys.layers.layer import ColumnContent, Layer
from vfxrender.scene.keys.layers.reading import LAYER
from vfxrender.scene.keys.layers.steps import ACTIONS, GO_WITH, Step
from vfxrender.scene.keys.objects import Object

Area = tuple[float, float, float, float]
"""An area is the left, top, right and bottom of a part of the picture, as shares of its width and height."""

_OF_ANY_PICTURE = ("background", "duration", "motion_blur", "seed")
_OF_A_WORLD = ("exposure", "shadows", "ground", "bloom", "fog", "environment")
_OF_A_LAYER = {
    "Place": {"at", "anchor", "width", "height", "scale", "rotation", "follow", "progress"},
    "Look": {"opacity", "blur", "shadow", "radius", "behind"},
    "Time": {"start", "end"},
}


class Section(NamedTuple):
    """A section holds the controls of one object, layer, effect or step."""

    title: str
    kind: str
    words: Words
    controls: list[Control]
    depth: int = 0  # how many other sections it belongs to
    origin: float = 0.0  # the time of its scene at which its own clock reads 0
    area: Area | None = None  # of the picture that a camera draws
    offers: tuple[str, ...] = ()  # a section that stands for a list has the effects that can be added to it


def sections_of(scene: Scene, root: Cursor, prefix: Words = (), area: Area = (0, 0, 1, 1)) -> Iterator[Section]:
    """`root` is at what the scene was read from. The paths of a shot's or pane's controls begin with its `prefix`."""
    (left, top, right, bottom), (width, height) = area, scene.size
    for index, inner in enumerate(scene.nested(size=(round((right - left) * width), round((bottom - top) * height)))):
        x, y = left + inner.box.left / width, top + inner.box.top / height
        own, words = (x, y, x + inner.box.width / width, y + inner.box.height / height), inner.path.partition(".")[:1]
        yield from sections_of(inner.scene, root.at((*words, index)), (*prefix, *words, index), own)
        if isinstance(scene, ShotSequence) and (index or scene.shots[0].transition):
            place = "shots", index, "transition"
            blank = Control(prefix + place, "", "How this shot takes over from the one before.")
            controls = transition_controls(scene.shots[index].transition, root.at(place), blank)
            yield Section("Transition", "transition", blank.words, list(controls))
    yield from _layers(scene.layers, root.into("layers"), (*prefix, "layers"), 0, 0)
    if isinstance(scene, Stage):
        for name, item in scene.objects.items():
            yield from _object(name, item, root.at(("objects", name)), (*prefix, "objects", name), scene)
        for word, drawn in (("camera", area), ("lights", None)) if scene.objects else ():
            controls = _keys_of(scene, [word], root, prefix, labelled=False)
            yield Section(word.title(), word, (*prefix, word), list(controls), area=drawn)
        keys = (*_OF_ANY_PICTURE, *_OF_A_WORLD * bool(scene.objects))
        yield Section("Picture", "picture", (*prefix, "picture"), list(_keys_of(scene, keys, root, prefix)))
    yield from _effects(scene.post, root.into("post"), (*prefix, "post"), scene, int(isinstance(scene, Stage)))
    for index, caption in enumerate(scene.captions):
        yield _section(caption.text, "caption", caption, root.at(("captions", index)), (*prefix, "captions", index))
    if scene.subtitles:
        yield _section("Subtitles", "subtitles", scene.subtitles, root.into("subtitles"), (*prefix, "subtitles"))


def _section(title: str, kind: str, record: object, cursor: Cursor, words: Words, *but: str) -> Section:
    return Section(title, kind, words, list(record_controls(record, cursor, Control(words, "", ""), but)))


def _keys_of(
    scene: Scene, words: Iterable[str], root: Cursor, prefix: Words, labelled: bool = True
) -> Iterator[Control]:
    for word in words:
        blank = Control((*prefix, word), word * labelled, STAGE.keys[word].doc)
        yield from controls_of(STAGE.keys[word], getattr(scene, word), root.into(word), blank)


def _object(name: str, item: Object, cursor: Cursor, words: Words, scene: Scene) -> Iterator[Section]:
    yield _section(name, "object", item, cursor, words, "effects", "material")
    if item.mesh is None:
        return
    material = _section("Material", "material", item.material, cursor.into("material"), (*words, "material"))
    if item.each and item.each.color:
        color = (*words, "material", "color")
        controls = [one.locked("set by each") if one.words[: len(color)] == color else one for one in material.controls]
        material = material._replace(controls=controls)
    yield material._replace(depth=1)
    yield from _effects(item.effects, cursor.into("effects"), (*words, "effects"), scene, 1)


def _effects(uses: tuple[Use, ...], cursor: Cursor, words: Words, scene: Scene, depth: int) -> Iterator[Section]:
    if len(uses) != len(cursor.items):  # they come from a preset
        return
    for index, use in enumerate(uses):
        controls = effect_controls(use, cursor.into(index), Control((*words, index), "", ""), scene)
        yield Section(use.effect.name, "effect", (*words, index), list(controls), depth)
    on_picture = words[-1] == "post"
    title = "Add a picture effect" if on_picture else "Add an effect"
    yield Section(title, "list", words, [], depth, offers=effect_names(on_picture=on_picture))


def inner_layers(layer: Layer) -> Iterator[tuple[str, dict[str, Layer]]]:
    """Gives its members and its children, each under their key."""
    yield "column" if isinstance(layer.content, ColumnContent) else "row", layer.members
    yield "layers", layer.layers


def _layers(layers: dict[str, Layer], listed: Cursor, prefix: Words, depth: int, start: float) -> Iterator[Section]:
    for name, layer in layers.items():
        cursor, owner, origin = listed.into(name), Control((*prefix, name), "", ""), start + layer.start
        kind = next((word for word, record in CONTENTS.items() if type(layer.content) is record.cls), "group")
        unused = ["at"] * bool(layer.follow or prefix[-1] != "layers") + ["behind"] * bool(depth)
        controls = _layer_controls(layer, kind, cursor, owner, unused + ["follow", "progress"] * (not layer.follow))
        yield Section(name, kind, owner.words, controls, depth, origin)
        for step in _steps(getattr(layer.content, "steps", ()), cursor.into("steps"), (*owner.words, "steps")):
            yield step._replace(depth=depth + 1, origin=origin)
        for word, inner in inner_layers(layer):
            yield from _layers(inner, cursor.into(word), (*owner.words, word), depth + 1, origin)


def _layer_controls(layer: Layer, kind: str, cursor: Cursor, owner: Control, unused: list[str]) -> list[Control]:
    """What it shows comes first, and then the keys of any layer under their headings."""
    hidden = ("steps", "row", "column", *["value"] * (not cursor.into("value").node))
    controls = sorted(
        record_controls(layer.content, cursor, owner, hidden), key=lambda one: kind not in one.words[len(owner.words) :]
    )
    for heading, words in _OF_A_LAYER.items():
        others = [*LAYER.keys.keys() - words, *unused]
        controls += record_controls(layer, cursor, replace(owner, heading=heading), others)
    for word, verb in (("enter", "comes"), ("exit", "goes")):
        blank = replace(owner.inner(word, word), help=f"How it {verb}.", heading="Time")
        controls += entrance_controls(getattr(layer, word), cursor.into(word), blank)
    return controls


def _steps(steps: tuple[Step, ...], listed: Cursor, words: Words) -> Iterator[Section]:
    """Steps have been sorted by time, so each is found in its list by its place in the file."""
    places = [item.where for item in listed.items]
    for step in (step for step in steps if places.count(step.where) == 1):
        index, actions = places.index(step.where), [word for word in ACTIONS if getattr(step, word)]
        unused = [word for word, owners in GO_WITH.items() if not set(owners) & set(actions)]
        yield _section(" and ".join(actions), "step", step, listed.into(index), (*words, index), "code", *unused)
