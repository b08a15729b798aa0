"""Writes the page that lists every key of a scene."""

from __future__ import annotations

from typing import Any

from vfxrender.errors import NOWHERE
from vfxrender.reference.markdown import GENERATED, page, table
from vfxrender.scene.clips.top_level import KEYS, READ_EARLIER
from vfxrender.scene.clips.transitions import TIMING
from vfxrender.scene.keys import background
from vfxrender.scene.keys.animation import CUE
from vfxrender.scene.keys.camera import CAMERA
from vfxrender.scene.keys.captions import CAPTION
from vfxrender.scene.keys.layers.code_sources import CODE_SOURCE
from vfxrender.scene.keys.layers.contents import CONTENTS
from vfxrender.scene.keys.layers.drawing import DRAWING_PART
from vfxrender.scene.keys.layers.entrances import ENTRANCE
from vfxrender.scene.keys.layers.layer import SHADOW
from vfxrender.scene.keys.layers.reading import LAYER
from vfxrender.scene.keys.layers.steps import STEP
from vfxrender.scene.keys.layers.subjects import TEXT_SUBJECT
from vfxrender.scene.keys.layers.terminal import ACT, OUTPUT_FILE
from vfxrender.scene.keys.lights import LIGHT
from vfxrender.scene.keys.materials import MATERIAL
from vfxrender.scene.keys.meshes import FORMS
from vfxrender.scene.keys.object_reading import ObjectEntry
from vfxrender.scene.keys.objects import TESSELLATION
from vfxrender.scene.keys.outputs import OUTPUT
from vfxrender.scene.keys.parts import PART
from vfxrender.scene.keys.physics import PHYSICS, SHATTER
from vfxrender.scene.keys.pieces.declarations import EACH, REPEAT_FORMS, STAGGER
from vfxrender.scene.keys.pieces.presets import PARTICLES
from vfxrender.scene.keys.sounds import SoundEntry
from vfxrender.scene.keys.subtitles import SUBTITLES
from vfxrender.scene.keys.surroundings import BLOOM, ENVIRONMENT, FOG, GROUND
from vfxrender.scene.keys.type import SPAN
from vfxrender.values.animated import Animated
from vfxrender.values.nodes import from_python
from vfxrender.values.records import REQUIRED, Key, Record
from vfxrender.values.writing import inline

# Each has a section, to which the key of that name links.
SECTIONS: dict[str, Record[Any]] = {
    "output": OUTPUT,
    "ground": GROUND.record,
    "lights": LIGHT,
    "camera": CAMERA,
    "objects": ObjectEntry(),
    "animation": CUE,
    "parts": PART,
    "each": EACH,
    "stagger": STAGGER,
    "particles": PARTICLES,
    "physics": PHYSICS.record,
    "shatter": SHATTER.record,
    "material": MATERIAL,
    "tessellation": TESSELLATION,
    "bloom": BLOOM.record,
    "fog": FOG.record,
    "environment": ENVIRONMENT,
    "layers": LAYER,
    "svg parts": DRAWING_PART,
    "steps": STEP,
    "place in a text": TEXT_SUBJECT,
    "version of code": CODE_SOURCE,
    "acted session": ACT,
    "acted output": OUTPUT_FILE,
    "shadow": SHADOW.record,
    "enter": ENTRANCE,
    "span": SPAN,
    "captions": CAPTION,
    "subtitles": SUBTITLES,
    "audio": SoundEntry(),
    "transition": TIMING,
}
_LINKS = {word: f"#{word}" for word in (*SECTIONS, "mesh", "background", "repeat")} | {
    "effects": "effects/index.md",
    "split": "pieces.md#split",
    "time": "physics.md#slow-motion",
    "post": "picture-effects.md",
}
_EXPLAINED = {"shots": "shots.md", "transition": "shots.md#transitions", "panes": "shots.md#panes"}
_EXPLAINED |= {"vars": "tables.md#variables", "table": "tables.md#tables"}


def scene_reference() -> str:
    earlier = [
        (f"[`{word}`]({_EXPLAINED.get(word, f'scenes.md#{word}')})", wanted, "", doc)
        for word, (wanted, doc) in READ_EARLIER.items()
    ]
    parts = [
        "# Scene reference",
        GENERATED,
        "This page lists every key of a scene. [Scenes](scenes.md) explains how values are written. A key marked ~ "
        "can be [animated](scenes.md#animation), and where a key takes a list, a single entry "
        "needs no brackets. `vfxrender schema` prints the same keys as JSON Schema.",
        "## Top level",
        _table([*_rows(KEYS, linked=True), *earlier]),
    ]
    for word, record in SECTIONS.items():
        parts += [f"## {word}", _table(_rows(record.keys, linked=word == "objects"))]
        if word == "output":
            parts += ["## background", "Besides a name or a colour, `background` takes one of these mappings."]
            for form, keys in background.FORMS.items():
                parts += [f"### {form} background", _table(_rows(keys.keys))]
        if word == "objects":
            parts += ["## mesh", "Besides a shape's name or a file's path, `mesh` takes one of these mappings."]
            parts += [text for form, keys in FORMS.items() for text in (f"### {form}", _table(_rows(keys.keys)))]
        if word == "layers":
            parts += ["A layer has at most one of the following contents. [Layers](layers.md) explains them."]
            parts += ["A gradient is a mapping with the colours `top` and `bottom`, or `left` and `right`."]
            parts += [
                text for form, keys in CONTENTS.items() for text in (f"### {form} layer", _table(_rows(keys.keys)))
            ]
        if word == "parts":
            parts += ["## repeat", "It takes one of these mappings. [Pieces](pieces.md) explains them."]
            parts += [text for form, keys in REPEAT_FORMS.items() for text in (f"### {form}", _table(_rows(keys.keys)))]
    return page(*parts)


def _table(rows: list[tuple[str, str, str, str]]) -> str:
    return table(("Key", "Value", "Default", "Meaning"), rows)


def _rows(keys: dict[str, Key], linked: bool = False) -> list[tuple[str, str, str, str]]:
    rows = []
    for word, key in keys.items():
        name = f"[`{word}`]({_LINKS[word]})" if linked and word in _LINKS else f"`{word}`"
        rows.append((name + " ~" * isinstance(key.kind, Animated), key.kind.wanted, default_of(key), key.doc))
    return rows


def default_of(key: Key) -> str:
    if key.default is REQUIRED:
        return "required"
    return "" if key.default in (None, [], {}) else f"`{inline(from_python(key.default, NOWHERE))}`"
