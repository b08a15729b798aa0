"""Divides the frames among processes and encoders.

The division depends on the scene and the machine, never on a measured time, so a command always writes the same bytes.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from vfxrender.assets import video
from vfxrender.encode.formats import MP4, WEBM
from vfxrender.job.targets import Target
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import ShotSequence

_SHORTEST = 4  # frames; x264 gives a shorter stretch other timestamps, and the join would stutter
_CPU_STRETCH = 12  # frames
_GPU_STRETCH = 120  # frames; each stretch begins with a key frame, and each context takes long to start
_VP9_STRETCH = 60  # frames; VP9 is four times as slow as H.264, and one encoder cannot keep many cores busy
_BUSY_PIXELS = 200_000  # in a frame; with fewer, a worker's start costs more than it saves


class Draft(NamedTuple):
    """A draft is an output while it is being made, with the temporary files that stand in for its own."""

    target: Target
    paths: list[Path]  # one for each of the target's files

    def stretch(self, frames: range) -> Path:
        """Gives the path of the video or the spool that holds these frames."""
        return self.paths[0].with_name(f"{self.paths[0].name}.{frames.start}")


class FrameSet(NamedTuple):
    """A frame set is the frames of one size and rate, which are drawn once for all the outputs that show them."""

    size: tuple[int, int]
    fps: float
    frames: range
    drafts: list[Draft]

    @property
    def streams(self) -> bool:
        """Tells whether ffmpeg encodes while the frames are drawn."""
        return any(is_streamed(draft.target) for draft in self.drafts)


class WorkerJob(NamedTuple):
    """This is one process's part of a frame set. It draws its stretches in turns, each for its own encoders."""

    frame_set: FrameSet
    stretches: list[range]
    threads: int  # for each encoder; 0 leaves it to the encoder


def is_streamed(target: Target) -> bool:
    return target.format.video and not target.max_bytes


def frame_sets_of(drafts: Sequence[Draft]) -> list[FrameSet]:
    """Groups the drafts by the frames that they show. Clips come first, and then stills."""
    frame_sets: dict[object, FrameSet] = {}
    for draft in sorted(drafts, key=lambda draft: draft.target.is_still):
        key = draft.target.size, draft.target.fps, draft.target.frames
        frame_sets.setdefault(key, FrameSet(*key, [])).drafts.append(draft)
    return list(frame_sets.values())


def processes_for(scene: Scene, frame_set: FrameSet, jobs: int | None, cores: int, *, on_cpu: bool) -> int:
    frames = len(frame_set.frames)
    if jobs is not None:
        return max(1, min(jobs, frames // (_SHORTEST if frame_set.streams else 1)))
    if not on_cpu:
        return max(1, min(cores // 4, 4, frames // (2 * _GPU_STRETCH)))
    # llvmpipe shares out only its pixels; vertices, growth and our own Python run on one core in each process.
    # Past a second or two the length of the clip has no say, which keeps the memory that a scene takes constant.
    grows = any(use.effect.header.growth for use in scene.uses())
    busy = grows or frame_set.size[0] * frame_set.size[1] >= _BUSY_PIXELS
    return max(1, min(cores, 4, frames // _CPU_STRETCH)) if busy else 1


def has_shots(scene: Scene) -> bool:
    return any(isinstance(part, ShotSequence) for part in scene.walk())


def takes_turns(scene: Scene, frame_set: FrameSet) -> bool:
    """Tells whether processes on a CPU should take turns at the frames, in place of drawing a stretch each.

    That spreads costly frames evenly, but every process would have to open every shot and decode every video.
    """
    has_videos = any(path.suffix.lower() in video.SUFFIXES for path in scene.inputs)
    return frame_set.streams and not has_videos and not has_shots(scene)


def job_in_turns(frame_set: FrameSet, processes: int, cores: int) -> WorkerJob:
    """Gives the job of the process that gathers the turns. One x264 thread keeps up with two cores of drawing."""
    is_x264 = all(draft.target.format == MP4 for draft in frame_set.drafts if is_streamed(draft.target))
    return WorkerJob(frame_set, [frame_set.frames], 1 if is_x264 and processes == cores == 2 else min(cores, 16))


def worker_jobs_of(frame_set: FrameSet, processes: int, cores: int, *, on_cpu: bool) -> list[WorkerJob]:
    """Gives a job for each process. A GPU draws faster than one encoder follows, so there it feeds several."""
    frames, lanes = frame_set.frames, 1
    if frame_set.streams and not on_cpu:
        has_vp9 = any(is_streamed(draft.target) and draft.target.format == WEBM for draft in frame_set.drafts)
        lanes = max(1, min(cores // 2, len(frames) // (_VP9_STRETCH if has_vp9 else _GPU_STRETCH)) // processes)
    count = processes * lanes
    stretches = [frames[start:end] for start, end in pairwise(len(frames) * n // count for n in range(count + 1))]
    threads = 0 if count == 1 and not on_cpu else max(1, -(-cores // count)) + (not on_cpu)
    return [
        WorkerJob(frame_set, stretches[start : start + lanes], min(threads, 16)) for start in range(0, count, lanes)
    ]
