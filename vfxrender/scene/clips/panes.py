"""A pane grid shows several scenes side by side."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from vfxrender import limits
from vfxrender.frozen import frozen_keywords
from vfxrender.scene.clips.scene import Box, Nested, Scene
from vfxrender.values.kinds import Number
from vfxrender.values.records import Record, key
from vfxrender.values.timeline import Timeline


@frozen_keywords
class PaneGrid(Scene):
    """These keys arrange `panes`."""

    columns: int | None = key(
        Number(1, limits.PANES, whole=True),
        None,
        "How many `panes` stand in a row. By default all of them, or one in a tall picture.",
    )
    gap: int = key(Number(0, limits.PICTURE_SIDE, whole=True), 0, "The gap between `panes`, in pixels.")
    panes: tuple[Scene, ...] = ()
    lasts_its_panes: bool = False  # no `duration` is written beside them

    def timeline(self, fps: float | None = None) -> Timeline:
        timeline = super().timeline(fps)
        if not (self.lasts_its_panes and self.panes):
            return timeline
        return replace(timeline, count=max(pane.timeline(timeline.fps).frames for pane in self.panes))

    def nested(self, fps: float | None = None, size: tuple[int, int] | None = None) -> list[Nested]:
        """The panes come row by row. Where the pixels do not divide evenly, sides differ by one."""
        (width, height), frames = size or self.size, range(self.timeline(fps).frames)
        columns = self.columns or (1 if height > width else max(len(self.panes), 1))
        across, down = _divided(width, columns, self.gap), _divided(height, -(-len(self.panes) // columns), self.gap)
        boxes = (Box(left, top, wide, high) for top, high in down for left, wide in across)
        return [
            Nested(f"panes.{index}", pane, box, frames, frames, repeats=pane.loop != "false")
            for index, (pane, box) in enumerate(zip(self.panes, boxes, strict=False))
        ]

    @property
    def shows_background(self) -> bool:
        """It shows between the panes, and where the last row is short."""
        return bool(len(self.panes) % (self.columns or 1) or (self.gap and self.panes[1:]))


def _divided(length: int, count: int, gap: int) -> list[tuple[int, int]]:
    edges = ((length + gap) * index // max(count, 1) for index in range(count + 1))
    return [(start, end - gap - start) for start, end in pairwise(edges)]


PANE_GRID = Record(PaneGrid, "a scene")
