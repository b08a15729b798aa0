"""Lists the view of each kind of content. Its module is imported when a scene first has such a layer."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import Any

from vfxrender.compose.layers.view import ContentView, Setup
from vfxrender.scene.keys.layers.content import Content
from vfxrender.scene.keys.layers.contents import CONTENTS

_VIEWS = {
    "text": "text:TextView",
    "rect": "shapes:ShapeView",
    "ellipse": "shapes:ShapeView",
    "line": "shapes:LineView",
    "image": "pictures:ImageView",
    "video": "pictures:VideoView",
    "svg": "drawing:DrawingView",
    "terminal": "terminal:TerminalView",
    "code": "code:CodeView",
    "scene": "pictures:SceneView",
    "row": "stacks:StackView",
    "column": "stacks:StackView",
}


def view_of(content: Content, setup: Setup) -> ContentView[Any]:
    word = next((word for word, kind in CONTENTS.items() if kind.cls is type(content)), None)
    return (resolve_name(f"{__package__}.{_VIEWS[word]}") if word else ContentView)(content, setup)
