"""Lists what the scrubber marks: shots, keys and captions, each by its frames."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from vfxrender.preview.controls import Section
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.stage import Stage


class Marker(NamedTuple):
    """A marker is a key at one frame, or a shot or a caption that runs up to, but not including, `end`."""

    kind: str  # shot, key or caption
    label: str
    start: int
    end: int
    prefix: str = ""  # with which the paths of a shot's controls begin


def markers_of(scene: Scene, sections: Sequence[Section], prefix: str = "", start: int = 0) -> Iterator[Marker]:
    """`start` is the frame of the whole clip at which this shot or pane begins."""
    timeline, speed = scene.timeline(), 2 if scene.loop == "pingpong" else 1

    def frame(time: float) -> int:
        return start + min(round(time * scene.fps / speed), timeline.frames - 1)

    for index, inner in enumerate(scene.nested()):
        first, path, where = start + inner.shown.start // speed, f"{prefix}{inner.path}.", inner.scene.where
        if inner.path.startswith("shots"):
            name = Path(where.file).stem if where.file and where.file != scene.where.file else ""
            name = name or next(iter(inner.scene.objects if isinstance(inner.scene, Stage) else ()), "")
            yield Marker("shot", f"{index + 1} {name}", first, start + inner.shown.stop // speed, path)
        yield from markers_of(inner.scene, sections, path, first)
    for caption in scene.captions:
        yield Marker("caption", caption.text, frame(caption.start), frame(caption.end) + 1)
    for section in sections:
        if section.path.startswith(prefix) and not section.path.startswith((f"{prefix}shots.", f"{prefix}panes.")):
            for control in section.controls:
                label = f"{section.title}: {control.label}"
                yield from (Marker("key", label, frame(time), frame(time)) for time in control.key_times)
