"""Lists the kinds of content. A layer has the one whose word is among its keys."""

from __future__ import annotations

from typing import Any

from vfxrender.scene.keys.layers.code import CodeContent
from vfxrender.scene.keys.layers.drawing import DrawingContent
from vfxrender.scene.keys.layers.layer import ColumnContent, RowContent
from vfxrender.scene.keys.layers.screens import ImageContent, SceneContent, VideoContent
from vfxrender.scene.keys.layers.shapes import EllipseContent, LineContent, RectContent
from vfxrender.scene.keys.layers.terminal import TerminalContent
from vfxrender.scene.keys.layers.text import TextContent
from vfxrender.values.records import Record

CONTENTS: dict[str, Record[Any]] = {
    "text": Record(TextContent, "a text layer"),
    "rect": Record(RectContent, "a rect layer"),
    "ellipse": Record(EllipseContent, "an ellipse layer"),
    "line": Record(LineContent, "a line layer"),
    "image": Record(ImageContent, "an image layer"),
    "video": Record(VideoContent, "a video layer"),
    "svg": Record(DrawingContent, "an svg layer"),
    "terminal": Record(TerminalContent, "a terminal layer"),
    "code": Record(CodeContent, "a code layer"),
    "scene": Record(SceneContent, "a scene layer"),
    "row": Record(RowContent, "a row"),
    "column": Record(ColumnContent, "a column"),
}
