"""Lists the kinds of content. A layer has the one whose word is among its keys."""

from __future__ import annotations

from vfxrender.values.forms import Forms

CONTENTS = Forms(
    {
        "text": ("vfxrender.scene.keys.layers.text:TextContent", "a text layer"),
        "rect": ("vfxrender.scene.keys.layers.shapes:RectContent", "a rect layer"),
        "ellipse": ("vfxrender.scene.keys.layers.shapes:EllipseContent", "an ellipse layer"),
        "line": ("vfxrender.scene.keys.layers.shapes:LineContent", "a line layer"),
        "image": ("vfxrender.scene.keys.layers.screens:ImageContent", "an image layer"),
        "video": ("vfxrender.scene.keys.layers.screens:VideoContent", "a video layer"),
        "svg": ("vfxrender.scene.keys.layers.drawing:DrawingContent", "an svg layer"),
        "terminal": ("vfxrender.scene.keys.layers.terminal:TerminalContent", "a terminal layer"),
        "code": ("vfxrender.scene.keys.layers.code:CodeContent", "a code layer"),
        "scene": ("vfxrender.scene.keys.layers.screens:SceneContent", "a scene layer"),
        "row": ("vfxrender.scene.keys.layers.layer:RowContent", "a row"),
        "column": ("vfxrender.scene.keys.layers.layer:ColumnContent", "a column"),
    }
)
