"""Writes a scene's JSON Schema, for editors. It knows each key's usual spelling only; `check` has the last word."""

from __future__ import annotations

from vfxrender.scene.model import SCENE
from vfxrender.scene.transitions import TransitionEntry
from vfxrender.values.animated import ANIMATION_SCHEMA
from vfxrender.values.kinds import Schema

_SCENES: Schema = {"type": "array", "items": {"anyOf": [{"type": "string"}, {"$ref": "#"}]}, "minItems": 1}
_SHAPES: dict[str, Schema] = {
    "extends": {"type": "string"},
    "shots": _SCENES,
    "panes": _SCENES,
    "variants": {"type": ["object", "null"], "additionalProperties": {"type": ["object", "null"]}},
}


def scene_schema() -> Schema:
    schema, shapes = SCENE.schema(), _SHAPES | {"transition": TransitionEntry().schema()}
    schema["properties"] |= {word: shapes[word] | {"description": doc} for word, (_, doc) in SCENE.read_earlier.items()}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A vfxrender scene"}
    return head | schema | {"$defs": {"animation": ANIMATION_SCHEMA}}
