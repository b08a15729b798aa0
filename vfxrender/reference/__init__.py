"""Writes the manual's reference, the schema and starter scenes from the declarations of scenes and effects."""

from vfxrender.reference.effects import effect_index, effect_page
from vfxrender.reference.scene import scene_reference

__all__ = ["effect_index", "effect_page", "scene_reference"]
