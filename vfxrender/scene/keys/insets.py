"""Reads the scenes that stand inside another: those that users write, and those that show one screen on a card."""

from __future__ import annotations

from vfxrender.geometry.material import LivePicture
from vfxrender.scene.keys.layers.content import Content
from vfxrender.values.kinds import Delegated
from vfxrender.values.reading import Reading

INSET = Delegated[LivePicture](
    "scene", "a scene's path, or a mapping with its keys", {"anyOf": [{"type": "string"}, {"$ref": "#"}]}
)
SCENE_DOC = "A scene, written as a shot is. Its background is transparent unless it names one."
_SIDE = 8000  # of a screen's scene, which only gives its shape


def picture_of(content: Content, extent: tuple[float, float], reading: Reading, background: str) -> LivePicture:
    """Gives a scene of that shape, which the content fills."""
    size = [max(round(_SIDE * side / max(extent)), 1) for side in extent]
    keys = {"size": size, "background": background}
    return reading.delegates["screen"](content, keys, reading)
