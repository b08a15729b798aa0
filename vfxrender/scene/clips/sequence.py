"""A shot sequence plays scenes one after another, and works out where each lies in time."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from vfxrender.frozen import frozen, frozen_keywords
from vfxrender.scene.clips.scene import Box, Nested, Scene
from vfxrender.values.instant import Instant
from vfxrender.values.records import Record
from vfxrender.values.timeline import Timeline

if TYPE_CHECKING:
    from vfxrender.scene.clips.spill import Spilled
    from vfxrender.scene.clips.transitions import Transition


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

    @property
    def overlap(self) -> float:
        """Gives the seconds that it shares with the shot before."""
        return self.transition.duration if self.transition else 0.0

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
    """Rounds the times at which shots begin and end, and not their lengths, so that they never drift from the sound.

    A span can therefore be a frame longer or shorter than its shot, which then holds or drops its last frame.
    """

    def frame(seconds: float) -> int:
        return round(round(seconds * fps, 6))  # the inner rounding removes the error of a long sum

    overlaps = [shot.overlap for shot in shots]
    spans: list[Span] = []
    end = overlaps[0] if shots else 0.0
    for shot, overlap in zip(shots, overlaps, strict=True):
        start, end = end - overlap, end - overlap + shot.scene.duration
        shared = spans[-1].end - frame(start) if spans else 0
        spans.append(Span(shot, frame(start), frame(end) - frame(start), shared))
    if spans:
        spans[0] = spans[0]._replace(overlap=frame(end) - frame(end - overlaps[0]))
    return spans


def place_of(timeline: Timeline, number: float) -> int:
    """Gives the frame of its shots or panes that a clip's frame shows. They differ in a pingpong, and outside it."""
    if timeline.loop == "true":
        return round(number) % timeline.frames
    return min(round(Instant(timeline, timeline.time_of(number)).clock / timeline.time_of(1)), timeline.frames - 1)


def shots_at(spans: Sequence[Span], place: int) -> list[tuple[int, int]]:
    """Gives the index of the shot at a place, with the frame of its span. In a transition the outgoing one is first."""
    index = bisect_right(spans, place, key=lambda span: span.start) - 1
    frame, overlap = place - spans[index].start, spans[index].overlap
    outgoing = (index - 1) % len(spans), spans[index - 1].frames - overlap + frame
    return [outgoing, (index, frame)] if frame < overlap else [(index, frame)]


@frozen_keywords
class ShotSequence(Scene):
    """A sequence lasts as long as its shots, less their transitions."""

    shots: tuple[Shot, ...] = ()

    def spans(self, fps: float | None = None) -> list[Span]:
        return spans_of(self.shots, fps or self.fps)

    def timeline(self, fps: float | None = None) -> Timeline:
        spans = self.spans(fps)
        return replace(super().timeline(fps), count=spans[-1].end - spans[0].overlap if spans else None)

    def nested(self, fps: float | None = None, size: tuple[int, int] | None = None) -> list[Nested]:
        spans, whole, found = self.spans(fps), Box(0, 0, *size or self.size), []
        for index, span in enumerate(spans):
            shown, leaving = range(span.start, span.end), spans[(index + 1) % len(spans)].overlap
            alone = shown[max(span.overlap - 1, 0) : span.frames - leaving + 1]
            found.append(Nested(f"shots.{index}", span.shot.scene, whole, shown, alone))
        return found

    def children(self) -> Iterator[Scene]:
        yield from super().children()
        yield from (card for shot in self.shots if shot.transition and (card := shot.transition.scene))

    @property
    def shows_background(self) -> bool:
        return False


def has_transitions(scene: Scene) -> bool:
    has_own = isinstance(scene, ShotSequence) and any(shot.transition for shot in scene.shots)
    return has_own or any(has_transitions(inner.scene) for inner in scene.nested())


SHOT_SEQUENCE = Record(ShotSequence, "a scene")
