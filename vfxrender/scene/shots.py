"""Works out where a clip's shots lie in time, and where its panes lie in the picture."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from vfxrender.frozen import frozen

if TYPE_CHECKING:
    from vfxrender.scene.model import Scene
    from vfxrender.scene.spill import Spilled
    from vfxrender.scene.transitions import Transition


@frozen
class Shot:
    """A shot is one entry of `shots`: a complete scene with its own clock, and the transition that leads into it."""

    scene: Scene
    transition: Transition | None = None  # None is a cut
    spill: Spilled[tuple[Scene, object]] | None = None
    """A large scene is kept here, with what was loaded for it. The arrays of `scene` are then a map of that file."""

    @classmethod
    def of(cls, spill: Spilled[tuple[Scene, object]], transition: Transition | None) -> Shot:
        return cls(spill.mapped()[0], transition, spill)

    def opened(self) -> Scene:
        """Gives the scene to draw. Whatever drawing reads of it leaves memory when that scene is freed."""
        return self.spill.mapped()[0] if self.spill else self.scene

    def __reduce__(self) -> tuple[object, ...]:
        return (Shot.of, (self.spill, self.transition)) if self.spill else (Shot, (self.scene, self.transition))


class Span(NamedTuple):
    """A span is a shot's place in its clip at one frame rate. All three numbers are frames."""

    shot: Shot
    start: int
    frames: int
    overlap: int
    """It shares this many frames with the shot before. For the first shot of a loop, that is the last shot."""

    @property
    def end(self) -> int:
        """Gives the frame after its last. In a loop the last shot may run past the clip's end, and
        so into its start.
        """
        return self.start + self.frames


def spans_of(shots: Sequence[Shot], fps: float) -> list[Span]:
    spans: list[Span] = []
    for shot in shots:
        overlap = shot.transition.timeline(fps).frames if shot.transition else 0
        spans.append(Span(shot, spans[-1].end - overlap if spans else 0, shot.scene.timeline(fps).frames, overlap))
    return spans


class PaneBox(NamedTuple):
    """This is a pane's place in the picture, in pixels from the top left."""

    left: int
    top: int
    width: int
    height: int


def pane_boxes(scene: Scene, size: tuple[int, int]) -> list[PaneBox]:
    """Gives the panes' places row by row. Where the pixels do not divide evenly, sides differ by one."""
    columns = scene.columns or (1 if size[1] > size[0] else len(scene.panes))
    rows = -(-len(scene.panes) // columns)
    across, down = _divided(size[0], columns, scene.gap), _divided(size[1], rows, scene.gap)
    return [PaneBox(left, top, width, height) for top, height in down for left, width in across][: len(scene.panes)]


def shows_gaps(scene: Scene) -> bool:
    """Tells whether the scene's own background shows between its panes, or where the last row is short."""
    return bool(scene.panes) and bool(len(scene.panes) % (scene.columns or 1) or (scene.gap and scene.panes[1:]))


def _divided(length: int, count: int, gap: int) -> list[tuple[int, int]]:
    edges = ((length + gap) * index // count for index in range(count + 1))
    return [(start, end - gap - start) for start, end in pairwise(edges)]
