"""Renders and encodes a scene's targets."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext

from vfxrender.encode.files import Drafts
from vfxrender.job.division import Draft, frame_sets_of, job_in_turns, processes_for, takes_turns, worker_jobs_of
from vfxrender.job.drawing import Task, draw
from vfxrender.job.finishing import finish
from vfxrender.job.report import Report, Written
from vfxrender.job.targets import Target
from vfxrender.job.turns import draw_on_one_thread
from vfxrender.job.workers import RemoteTasks, drawing_pool, remotely
from vfxrender.scene.clips.scene import Scene
from vfxrender.workers.ffmpeg import executable
from vfxrender.workers.pool import Progress, WorkerPool
from vfxrender.workers.threads import cores

__all__ = ["Report", "Written", "run", "try_destinations"]


def run(
    scene: Scene,
    targets: Sequence[Target],
    *,
    device: str = "auto",
    jobs: int | None = 1,
    progress: Progress | None = None,
    on_device: Callable[[str], None] | None = None,
    pool: WorkerPool | None = None,
    is_only_run: bool = False,
) -> Report:
    """Writes all the targets, or none of them. `jobs` None takes what suits the machine.

    `progress` gets the frames done and the frames in all, and `on_device` the name of the device that was taken.
    A `pool` from `drawing_pool` may hold workers that were started ahead. `is_only_run` says that this process
    will draw nothing else, so that its driver may be set up for this run.
    """
    began, available = time.perf_counter(), cores()
    with Drafts() as files, nullcontext(pool) if pool else drawing_pool() as pool:
        drafts = [Draft(target, [files.open(path) for path in target.files()]) for target in targets]
        frame_sets = frame_sets_of(drafts)

        def processes(on_cpu: bool) -> list[int]:
            return [processes_for(scene, frame_set, jobs, available, on_cpu=on_cpu) for frame_set in frame_sets]

        # Those that either kind of device needs start now, and load their modules while this process opens it.
        fewest, most = sorted(max(processes(is_cpu)) for is_cpu in (True, False))
        pool.keep_idle(fewest - 1, most - 1)
        ffmpeg = executable() if any(target.format.video for target in targets) else ""
        from vfxrender.gpu.gl.device import open_device

        on_cpu = processes(True)
        may_take_turns = (
            jobs is None and on_cpu[0] > max(on_cpu[1:], default=1) == 1 and takes_turns(scene, frame_sets[0])
        )
        if may_take_turns and is_only_run and on_cpu[0] >= available:
            draw_on_one_thread()
        opened = open_device(device)
        counts = processes(opened.is_cpu)
        pool.keep_idle(max(counts) - 1, max(counts) - 1)
        if on_device:
            on_device(opened.renderer)

        worker_jobs = [
            worker_jobs_of(frame_set, n, available, on_cpu=opened.is_cpu)
            for frame_set, n in zip(frame_sets, counts, strict=True)
        ]
        helper_count = counts[0] - 1 if may_take_turns and opened.is_cpu else 0
        if helper_count:
            worker_jobs[0] = [job_in_turns(frame_sets[0], counts[0], available)]
        own, *others = (
            Task(scene, [each[index] for each in worker_jobs if index < len(each)], str(opened.index), ffmpeg)
            for index in range(max(map(len, worker_jobs)))
        )
        with remotely(others, pool) as remote, ExitStack() as lent:
            helpers = [lent.enter_context(pool.worker()) for _ in range(helper_count)]
            tally = _Tally(sum(len(frame_set.frames) for frame_set in frame_sets), progress, remote)
            triangles = draw(own, tally.own_frame, helpers)
            tally.gather(wait=True)
        pool.keep_idle(0, 0)  # encoding what was spooled needs the memory

        written, notes = {}, []
        for frame_set, each in zip(frame_sets, worker_jobs, strict=True):
            stretches = [stretch for job in each for stretch in job.stretches]
            for draft in frame_set.drafts:
                written[draft.target], said = finish(scene, frame_set, draft, stretches, ffmpeg)
                notes += said
        files.publish()
    outputs = [file for target in targets for file in written[target]]
    return Report(outputs, opened.renderer, triangles, time.perf_counter() - began, notes)


def try_destinations(targets: Sequence[Target]) -> None:
    """Raises WorkError if a file could not be written. `run` does this for its own targets."""
    with Drafts() as files:
        for target in targets:
            for path in target.files():
                files.open(path)


class _Tally:
    """Adds up the frames of this process and of its workers."""

    def __init__(self, total: int, progress: Progress | None, remote: RemoteTasks) -> None:
        self._done, self._total, self._progress, self._remote = 0, total, progress, remote

    def own_frame(self, *_: int) -> None:
        self._count()
        self.gather()

    def gather(self, *, wait: bool = False) -> None:
        for _ in self._remote.drawn(wait=wait):
            self._count()

    def _count(self) -> None:
        self._done += 1
        if self._progress:
            self._progress(self._done, self._total)
