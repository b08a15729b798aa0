"""Defines `vfxrender schema`, which prints the JSON Schema of a scene."""

import json


def schema() -> None:
    """Print the JSON Schema of a scene, for completion in an editor."""
    from vfxrender.reference.schema import scene_schema

    print(json.dumps(scene_schema(), indent=1))
