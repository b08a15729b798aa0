"""Lists what the scrubber marks: shots, keys and captions, each by its frames."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from vfxrender.preview.controls import Section
from vfxrender.scene.model import Scene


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

    for index, span in enumerate(scene.spans()):
        first, path, where = start + span.start // speed, f"{prefix}shots.{index}.", span.shot.scene.where
        name = Path(where.file).stem if where.file and where.file != scene.where.file else ""
        yield Marker(
            "shot",
            f"{index + 1} {name or next(iter(span.shot.scene.objects), '')}",
            first,
            start + span.end // speed,
            path,
        )
        yield from markers_of(span.shot.scene, sections, path, first)
    for index, pane in enumerate(scene.panes):
        yield from markers_of(pane, sections, f"{prefix}panes.{index}.", start)
    for caption in scene.captions:
        yield Marker("caption", caption.text, frame(caption.start), frame(caption.end) + 1)
    for section in sections:
        if section.path.startswith(prefix) and not section.path.startswith((f"{prefix}shots.", f"{prefix}panes.")):
            for control in section.controls:
                label = f"{section.title}: {control.label}"
                yield from (Marker("key", label, frame(time), frame(time)) for time in control.key_times)
