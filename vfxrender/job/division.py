"""Dividing the frames among processes and encoders.

The division depends on the scene and the machine, never on a measured time, so a command always writes the same bytes.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from vfxrender.job.plan import Target
from vfxrender.scene.model import Scene

_SHORTEST = 4  # frames; x264 gives a shorter stretch other timestamps, and the join would stutter
_CPU_STRETCH = 12  # frames
_GPU_STRETCH = 120  # frames; each stretch begins with a key frame, and each context takes long to start
_BUSY_PIXELS = 200_000  # in a frame; with fewer, a worker's start costs more than it saves


class Draft(NamedTuple):
    target: Target
    paths: list[Path]  # one for each of the target's files

    def stretch(self, frames: range) -> Path:
        """Where these frames go, as a video or a spool."""
        return self.paths[0].with_name(f"{self.paths[0].name}.{frames.start}")


class Take(NamedTuple):
    """Frames that are drawn once for several outputs."""

    size: tuple[int, int]
    fps: float
    frames: range
    drafts: list[Draft]

    @property
    def streams(self) -> bool:
        """Whether ffmpeg encodes while the frames are drawn."""
        return any(is_streamed(draft.target) for draft in self.drafts)


class Share(NamedTuple):
    """What one process draws of a take. It draws its stretches in turns, each for encoders of its own."""

    take: Take
    stretches: list[range]
    threads: int  # for each encoder; 0 leaves it to the encoder


def is_streamed(target: Target) -> bool:
    return target.format.video and not target.max_bytes


def takes_of(drafts: Sequence[Draft]) -> list[Take]:
    """Clips first, then stills."""
    takes: dict[object, Take] = {}
    for draft in sorted(drafts, key=lambda draft: draft.target.is_still):
        key = draft.target.size, draft.target.fps, draft.target.frames
        takes.setdefault(key, Take(*key, [])).drafts.append(draft)
    return list(takes.values())


def processes_for(scene: Scene, take: Take, jobs: int | None, cores: int, *, on_cpu: bool) -> int:
    frames = len(take.frames)
    if jobs is not None:
        return max(1, min(jobs, frames // (_SHORTEST if take.streams else 1)))
    if not on_cpu:
        return max(1, min(cores // 4, 4, frames // (2 * _GPU_STRETCH)))
    # llvmpipe shares out only its pixels; vertices, growth and our own Python run on one core in each process.
    # Past a second or two the length of the clip has no say, which keeps the memory that a scene takes constant.
    grows = any(use.effect.header.growth for thing in scene.objects.values() for use in thing.effects)
    busy = grows or take.size[0] * take.size[1] >= _BUSY_PIXELS
    return max(1, min(cores, 4, frames // _CPU_STRETCH)) if busy else 1


def shares_of(take: Take, processes: int, cores: int, *, on_cpu: bool) -> list[Share]:
    """One for each process. A GPU draws faster than one encoder can follow, so there a process feeds several."""
    frames, lanes = take.frames, 1
    if take.streams and not on_cpu:
        lanes = max(1, min(cores // 2, len(frames) // _GPU_STRETCH) // processes)
    count = processes * lanes
    stretches = [frames[start:end] for start, end in pairwise(len(frames) * n // count for n in range(count + 1))]
    threads = 0 if count == 1 and not on_cpu else max(1, -(-cores // count)) + (not on_cpu)
    return [Share(take, stretches[start : start + lanes], min(threads, 16)) for start in range(0, count, lanes)]
