"""Writes a scene's JSON Schema, for editors. It knows each key's usual spelling only; `check` has the last word."""

from __future__ import annotations

from typing import Any

from vfxrender.document.transitions import TransitionEntry
from vfxrender.scene.clips.panes import PANE_GRID
from vfxrender.scene.clips.stage import STAGE
from vfxrender.scene.clips.top_level import READ_EARLIER
from vfxrender.scene.keys.layers.reading import LAYER
from vfxrender.values.animated import ANIMATION_SCHEMA
from vfxrender.values.kinds import Schema

_SCENES: Schema = {"type": "array", "items": {"anyOf": [{"type": "string"}, {"$ref": "#"}]}, "minItems": 1}
_VALUES: Schema = {
    "type": ["object", "null"],
    "additionalProperties": {"type": ["string", "number", "boolean", "null"]},
}
_VARIABLE: Schema = {"type": "string", "pattern": r"\$[^\s\d$]", "description": "A value with a variable in it."}
_NOTES = ("description", "default")
_SHAPES: dict[str, Schema] = {
    "extends": {"type": "string"},
    "shots": _SCENES,
    "panes": _SCENES,
    "vars": _VALUES,
    "table": {"anyOf": [{"type": ["string", "null"]}, {"type": "array", "items": _VALUES}]},
    "variants": {"type": ["object", "null"], "additionalProperties": {"type": ["object", "null"]}},
}


def scene_schema() -> Schema:
    schema, shapes = STAGE.schema(), _SHAPES | {"transition": TransitionEntry().schema()}
    schema["properties"] |= PANE_GRID.schema()["properties"]
    schema["properties"] |= {word: shapes[word] | {"description": doc} for word, (_, doc) in READ_EARLIER.items()}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A vfxrender scene"}
    whole = _with_variables(head | schema | {"$defs": {"animation": ANIMATION_SCHEMA, "layer": LAYER.schema()}})
    whole["$defs"]["variable"] = _VARIABLE
    return whole


def _with_variables(schema: Any) -> Any:
    """Lets a variable stand for each single value that cannot be any text anyway."""
    if isinstance(schema, list):
        return [_with_variables(one) for one in schema]
    if not isinstance(schema, dict):
        return schema
    found = dict(schema)
    for word in schema.keys() & {"anyOf", "oneOf", "allOf", "items", "prefixItems", "additionalProperties"}:
        found[word] = _with_variables(schema[word])
    for word in schema.keys() & {"properties", "patternProperties", "$defs"}:
        found[word] = {name: _with_variables(one) for name, one in schema[word].items()}
    types = set(given if isinstance(given := schema.get("type", []), list) else [given])
    if schema.keys() & {"enum", "const", "pattern"} or (
        types & {"number", "integer", "boolean"} and "string" not in types
    ):
        notes = {word: found.pop(word) for word in _NOTES if word in found}
        return {"anyOf": [found, {"$ref": "#/$defs/variable"}]} | notes
    return found
