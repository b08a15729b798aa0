"""Words the advice for the mistakes that people often make in a layer."""

from __future__ import annotations

from collections.abc import Container
from pathlib import PurePath

from vfxrender.errors import Problem
from vfxrender.scene.keys.layers.contents import CONTENTS
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.scene.keys.layers.lengths import POINTS
from vfxrender.scene.keys.layers.shapes import LineContent
from vfxrender.scene.keys.layers.text import TextContent
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical
from vfxrender.values.reading import Reading

_FOR_OBJECTS_KEYS = {
    "position": "at",
    "material": "color",
    "mesh": "text, image, video, svg or scene",
    "effects": "enter or exit",
    "parent": "layers, with this layer inside its parent",
    "visible": "start and end, or opacity",
    "split": "enter: {rise: {by: words}}",
}
"""A layer takes these in place of an object's keys."""
_FOR_OTHER_TOOLS_KEYS = {
    "size": ("font_size", "fontsize"),
    "font": ("font_family", "fontfamily"),
    "weight, as in weight: bold": ("font_weight", "fontweight", "bold"),
    "line_spacing": ("line_height",),
    "tracking": ("letter_spacing",),
    "align": ("text_align",),
    "color": ("fill", "font_color", "text_color"),
    "radius": ("border_radius", "corner_radius"),
    "at: [x, y]": ("x", "y", "left", "top"),
    "start and end": ("duration", "delay"),
    "enter or exit": ("animation", "animate", "transition", "effect"),
    "layers": ("children",),
    "ellipse: [width, height]": ("circle",),
    "image, video or svg": ("src",),
}
"""People bring these keys from CSS and from editors, and each group stands under what a layer takes for it."""
_FILE_CONTENTS = {
    ".svg": "svg",
    ".cast": "terminal",
    ".yaml": "scene",
    **dict.fromkeys((".png", ".jpg", ".jpeg"), "image"),
    **dict.fromkeys((".mp4", ".mov", ".webm", ".mkv", ".gif"), "video"),
}


def key_hints() -> dict[str, str]:
    """Gives the advice for each key that a layer may lack."""
    hints = {
        word: f"it goes with {', '.join(name for name, other in CONTENTS.items() if word in other.keys)}"
        for kind in CONTENTS.values()
        for word in kind.keys
    }
    hints["size"] += ", and other layers take width, height or scale"
    hints["stroke"] += ", and a line takes color"
    hints |= {word: f"that is an object's key, and a layer takes {own}" for word, own in _FOR_OBJECTS_KEYS.items()}
    return hints | {word: f"use {own}" for own, words in _FOR_OTHER_TOOLS_KEYS.items() for word in words}


def entry_hint(node: Node, name: str, layer_keys: Container[str]) -> str:
    """Gives the advice for an entry of `layers` that is no mapping."""
    if name in CONTENTS:
        return f"; give the layer a name, as in first: {{{name}: ...}}"
    if name in layer_keys or name in CONTENTS["row"].keys:
        return f"; here it is a layer's name, so move the key {name} out by one level"
    return "; a text is written {text: ...}" * (isinstance(node, Scalar) and not node.empty)


def with_right_content(problem: Problem, node: Mapping) -> Problem:
    """Where a file could not be read, names the content that takes files with its suffix."""
    for word, value in node.only(set(_FILE_CONTENTS.values())).entries:
        if isinstance(value, Scalar) and value.where == problem.where:
            right = _FILE_CONTENTS.get(PurePath(value.text).suffix.lower())
            if right and right != canonical(word.text):
                return problem._replace(
                    message=f"{problem.message}; for such a file write {right} in place of {word.text}"
                )
    return problem


def warn_of_slips(layer: Layer, reading: Reading) -> None:
    """These are valid, but hardly what anyone means."""
    content, warn = layer.content, reading.log.warn
    x, share_x, y, share_y = (0, 0, 0, 0) if layer.at.curve else layer.at.constant.tolist()
    if 0 < x < 1 and 0 < y < 1 and not (share_x or share_y):
        warn(f"at is in points, so this is the top left corner; write [{x * 100:g}%, {y * 100:g}%]", layer.at.where)
    if isinstance(content, TextContent) and not content.size.curve and 0 < content.size.constant[0] < 1:
        warn(f"size is in points, of which the picture has {POINTS}, so this text cannot be seen", content.size.where)
    if isinstance(content, LineContent) and layer.width:
        warn("width does nothing on a line; its thickness is stroke_width", layer.width.where)
