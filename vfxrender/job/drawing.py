"""Does one process's part of the work: it asks a source for frames, and hands them to their sinks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from vfxrender.job.division import WorkerJob, has_shots
from vfxrender.job.sinks import open_sinks, wants_nv12
from vfxrender.job.turns import in_turns, start_turns
from vfxrender.scene.clips.scene import Scene
from vfxrender.source import FrameSource, open_source
from vfxrender.workers.pool import Progress, Worker

if TYPE_CHECKING:
    from vfxrender.arrays import Pixels
    from vfxrender.gpu.gl.readback import Layout


class Task(NamedTuple):
    """A task is all that one process draws of a scene."""

    scene: Scene
    jobs: list[WorkerJob]
    device: str
    ffmpeg: str


def draw(task: Task, progress: Progress, helpers: Sequence[Worker] = ()) -> int:
    """Reports progress after each frame, and gives the triangles of the first.

    `helpers` take turns with this process at the frames of the first job, which must have only one stretch.
    """
    sources: dict[object, FrameSource] = {}
    triangles, done = [], 0
    total = sum(len(stretch) for job in task.jobs for stretch in job.stretches)
    for job in task.jobs:
        frame_set = job.frame_set
        with ExitStack() as stack:
            # First, so that the encoders start up while the shaders compile.
            lanes = [open_sinks(stack, task.scene, job, frames, task.ffmpeg) for frames in job.stretches]
            layout: Layout = "nv12" if wants_nv12(task.scene, frame_set) else "rgba"
            shares = start_turns(helpers, task.scene, frame_set, task.device, layout) if job is task.jobs[0] else []
            if (key := (frame_set.size, frame_set.fps)) not in sources:
                sources.clear()
                sources[key] = open_source(task.scene, *key, task.device)
            if shares:
                own = sources[key].frames(frame_set.frames[:: len(shares) + 1], layout)
                frames = in_turns([own, *shares], len(frame_set.frames))
            else:
                frames = _frames(task, job, sources[key], layout)
            for (lane, number), frame in zip(_order(job), frames, strict=True):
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


def _frames(task: Task, job: WorkerJob, source: FrameSource, layout: Layout) -> Iterator[Pixels]:
    """Gives the job's frames in the order of `_order`."""
    frame_set = job.frame_set
    if not has_shots(task.scene):
        return source.frames((number for _, number in _order(job)), layout)
    # A source keeps only the shots that it shows, so one that served every lane would open a shot for each frame.
    others = (open_source(task.scene, frame_set.size, frame_set.fps, task.device) for _ in job.stretches[1:])
    lanes = [one.frames(numbers, layout) for one, numbers in zip((source, *others), job.stretches, strict=True)]
    return (next(lanes[lane]) for lane, _ in _order(job))


def _order(job: WorkerJob) -> Iterator[tuple[int, int]]:
    """Yields each frame's lane (the index of its stretch) and its number, in the order of drawing."""
    for numbers in zip_longest(*job.stretches):
        yield from ((lane, number) for lane, number in enumerate(numbers) if number is not None)
