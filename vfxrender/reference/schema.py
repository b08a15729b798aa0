"""Writes a scene's JSON Schema, for editors. It knows each key's usual spelling only; `check` has the last word."""

from __future__ import annotations

from vfxrender.document.transitions import TransitionEntry
from vfxrender.scene.clips.panes import PANE_GRID
from vfxrender.scene.clips.stage import STAGE
from vfxrender.scene.clips.top_level import READ_EARLIER
from vfxrender.scene.keys.layers.reading import LAYER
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
    schema, shapes = STAGE.schema(), _SHAPES | {"transition": TransitionEntry().schema()}
    schema["properties"] |= PANE_GRID.schema()["properties"]
    schema["properties"] |= {word: shapes[word] | {"description": doc} for word, (_, doc) in READ_EARLIER.items()}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A vfxrender scene"}
    return head | schema | {"$defs": {"animation": ANIMATION_SCHEMA, "layer": LAYER.schema()}}
