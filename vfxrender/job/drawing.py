"""One process's part of the work: asking a source for frames and handing them to their sinks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import zip_longest
from typing import NamedTuple

from vfxrender.job.division import WorkerJob
from vfxrender.job.sinks import open_sinks, wants_nv12
from vfxrender.scene.model import Scene
from vfxrender.source import FrameSource, open_source
from vfxrender.workers.pool import Progress


class Task(NamedTuple):
    """All that one process draws of a scene."""

    scene: Scene
    jobs: list[WorkerJob]
    device: str
    ffmpeg: str


def draw(task: Task, progress: Progress) -> int:
    """Reports progress after each frame, and gives the triangles of the first."""
    sources: dict[object, FrameSource] = {}
    triangles, done = [], 0
    total = sum(len(stretch) for job in task.jobs for stretch in job.stretches)
    for job in task.jobs:
        frame_set = job.frame_set
        with ExitStack() as stack:
            # First, so that the encoders start up while the shaders compile.
            lanes = [open_sinks(stack, task.scene, job, frames, task.ffmpeg) for frames in job.stretches]
            if (key := (frame_set.size, frame_set.fps)) not in sources:
                sources.clear()
                sources[key] = open_source(task.scene, *key, task.device)
            numbers = (number for _, number in _turns(job))
            frames = sources[key].frames(numbers, "nv12" if wants_nv12(task.scene, frame_set) else "rgba")
            for (lane, number), frame in zip(_turns(job), frames, strict=True):
                for sink in lanes[lane]:
                    sink.put(number, frame)
                progress(done := done + 1, total)
            sinks = [sink for lane in lanes for sink in lane]
            for sink in sinks:
                sink.end()
            for sink in sinks:
                sink.finish()
            triangles.append(sources[key].triangles or 0)
    return triangles[0]


def _turns(job: WorkerJob) -> Iterator[tuple[int, int]]:
    """Each frame's lane and number, in the order of drawing."""
    for numbers in zip_longest(*job.stretches):
        yield from ((lane, number) for lane, number in enumerate(numbers) if number is not None)
