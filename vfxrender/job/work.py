"""These records pass between a run and whatever draws its segments: this machine or a cluster."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from vfxrender.job.cache.segments import SegmentCache
from vfxrender.job.frame_sets import FrameSet
from vfxrender.job.plan import Segment
from vfxrender.scene.clips.scene import Scene
from vfxrender.workers.ffmpeg import executable
from vfxrender.workers.pool import Progress


class Tally:
    """A tally reports how many frames are done, and remembers which were drawn."""

    def __init__(self, frame_sets: Sequence[FrameSet], progress: Progress | None) -> None:
        self._done, self._total, self._progress = 0, sum(len(one.frames) for one in frame_sets), progress
        self._drawn: set[tuple[float, int]] = set()

    def add(self, frames: int = 1) -> None:
        self._done += frames
        if self._progress and frames:
            self._progress(self._done, self._total)

    def note_drawn(self, frame_set: FrameSet, segment: Segment) -> None:
        self._drawn.update((frame_set.fps, number) for number in segment.frames)

    @property
    def frames_drawn(self) -> int:
        """A frame of the clip counts once, however many sizes and stills show it."""
        return len(self._drawn)


class Work(NamedTuple):
    """This is what a run wants drawn, and whom to tell."""

    scene: Scene
    frame_sets: list[FrameSet]
    device: str
    cache: SegmentCache
    tally: Tally
    on_device: Callable[[str], None]

    @property
    def has_video(self) -> bool:
        return any(draft.target.format.video for frame_set in self.frame_sets for draft in frame_set.drafts)

    @property
    def ffmpeg(self) -> str:
        return executable() if self.has_video else ""


class Done(NamedTuple):
    """This says how the frames were cut, once the files of every segment are on the disk."""

    segments: list[list[Segment]]  # of each frame set
    renderer: str
    triangles: int  # of the first frame that was drawn, or 0 if none was
    notes: list[str]
