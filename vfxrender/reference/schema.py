"""The JSON Schema of a scene, for editors. It knows the usual spelling of each key; `check` has the last word."""

from __future__ import annotations

from vfxrender.scene.model import SCENE
from vfxrender.values.animated import ANIMATION_SCHEMA
from vfxrender.values.kinds import Schema

_SHAPES: dict[str, Schema] = {
    "extends": {"type": "string"},
    "variants": {"type": ["object", "null"], "additionalProperties": {"type": ["object", "null"]}},
}


def scene_schema() -> Schema:
    schema = SCENE.schema()
    schema["properties"] |= {
        word: _SHAPES[word] | {"description": doc} for word, (_, doc) in SCENE.read_earlier.items()
    }
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A vfxrender scene"}
    return head | schema | {"$defs": {"animation": ANIMATION_SCHEMA}}
