"""Groups a run's outputs by the frames that they show, so that each frame is drawn once."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vfxrender.job.targets import Target


class Draft(NamedTuple):
    """A draft is an output while it is being made, with the temporary files that stand in for its own."""

    target: Target
    paths: list[Path]  # one for each of the target's files

    def segment(self, frames: range) -> Path:
        """Gives the path of the video or the spool that holds these frames."""
        return self.paths[0].with_name(f"{self.paths[0].name}.{frames.start}")


class FrameSet(NamedTuple):
    """A frame set is the frames of one size and rate, which are drawn once for all the outputs that show them."""

    size: tuple[int, int]
    fps: float
    frames: range
    drafts: list[Draft]
    has_alpha: bool = False

    @property
    def streams(self) -> bool:
        """Tells whether ffmpeg encodes while the frames are drawn."""
        return any(is_streamed(draft.target) for draft in self.drafts)


def is_streamed(target: Target) -> bool:
    return target.format.video and not target.max_bytes


def frame_sets_of(drafts: Sequence[Draft], has_alpha: bool = False) -> list[FrameSet]:
    """Groups the drafts by the frames that they show. Clips come first, and then stills."""
    frame_sets: dict[object, FrameSet] = {}
    for draft in sorted(drafts, key=lambda draft: draft.target.is_still):
        key = draft.target.size, draft.target.fps, draft.target.frames
        frame_sets.setdefault(key, FrameSet(*key, [], has_alpha)).drafts.append(draft)
    return list(frame_sets.values())
