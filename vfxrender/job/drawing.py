"""Does one process's part of the work: it asks a source for frames, and hands them to their sinks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from vfxrender.job.division import WorkerJob
from vfxrender.job.sinks import open_sinks, wants_nv12
from vfxrender.scene.model import Scene
from vfxrender.source import FrameSource, open_source
from vfxrender.workers.pool import Progress

if TYPE_CHECKING:
    from vfxrender.arrays import Pixels
    from vfxrender.gpu.gl.readback import Layout


class Task(NamedTuple):
    """A task is all that one process draws of a scene."""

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
            frames = _frames(task, job, sources[key])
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


def _frames(task: Task, job: WorkerJob, source: FrameSource) -> Iterator[Pixels]:
    """Gives the job's frames in the order of `_turns`."""
    frame_set = job.frame_set
    layout: Layout = "nv12" if wants_nv12(task.scene, frame_set) else "rgba"
    if not any(part.shots for part in task.scene.walk()):
        return source.frames((number for _, number in _turns(job)), layout)
    # A source keeps only the shots that it shows, so one that served every lane would open a shot for each frame.
    others = (open_source(task.scene, frame_set.size, frame_set.fps, task.device) for _ in job.stretches[1:])
    lanes = [one.frames(numbers, layout) for one, numbers in zip((source, *others), job.stretches, strict=True)]
    return (next(lanes[lane]) for lane, _ in _turns(job))


def _turns(job: WorkerJob) -> Iterator[tuple[int, int]]:
    """Yields each frame's lane (the index of its stretch) and its number, in the order of drawing."""
    for numbers in zip_longest(*job.stretches):
        yield from ((lane, number) for lane, number in enumerate(numbers) if number is not None)
