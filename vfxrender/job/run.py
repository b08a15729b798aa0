"""Renders a scene's targets: it plans them, opens the device, has the plans executed and finishes the files."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING

from vfxrender.encode.files import Drafts
from vfxrender.job.cache.store import CacheMode
from vfxrender.job.drawing import Setup, draw_on_one_thread
from vfxrender.job.executor import execute
from vfxrender.job.finishing import finish, remove_old_frames
from vfxrender.job.frame_sets import Draft, frame_sets_of
from vfxrender.job.plan import Machine, Plan, fills_the_cores, plan_of
from vfxrender.job.report import Report, Written
from vfxrender.job.simulations import simulate_ahead
from vfxrender.job.targets import Target
from vfxrender.job.workers import drawing_pool
from vfxrender.scene.clips.scene import Scene
from vfxrender.workers.ffmpeg import executable
from vfxrender.workers.pool import Progress, WorkerPool
from vfxrender.workers.threads import cores

if TYPE_CHECKING:
    from vfxrender.gpu.gl.device import Device

__all__ = ["Report", "Written", "run", "try_destinations"]


def run(
    scene: Scene,
    targets: Sequence[Target],
    *,
    device: str = "auto",
    jobs: int | None = 1,
    cache: CacheMode = "on",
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
        on_cpu, on_gpu = (
            [plan_of(scene, frame_set, Machine(available, draws_on_cpu), jobs) for frame_set in frame_sets]
            for draws_on_cpu in (True, False)
        )
        # The workers that both kinds of device need start now, and load their modules while this process opens it.
        pool.keep_idle(*sorted(map(_workers_for, (on_cpu, on_gpu))))
        ffmpeg = executable() if any(target.format.video for target in targets) else ""
        on_one_thread = fills_the_cores(on_cpu, available)  # a GPU's driver ignores it
        opened = _opened(device, on_one_thread and is_only_run)
        plans = on_cpu if opened.profile.competes_for_cores else on_gpu
        pool.keep_idle(_workers_for(plans), _workers_for(plans))
        if on_device:
            on_device(opened.renderer)

        notes = simulate_ahead(scene, opened)
        triangles = execute(plans, Setup(scene, str(opened.index), ffmpeg, on_one_thread), pool, progress)
        pool.keep_idle(0, 0)  # encoding what was spooled needs the memory

        written = {}
        for plan in plans:
            segments = [segment.frames for segment in plan.segments]
            for draft in plan.frame_set.drafts:
                written[draft.target], said = finish(scene, plan.frame_set, draft, segments, ffmpeg)
                notes += said
        files.publish()
        notes += remove_old_frames(scene, targets)
    outputs = [file for target in targets for file in written[target]]
    drawn = len({(one.fps, number) for one in frame_sets for number in one.frames})
    return Report(outputs, opened.renderer, triangles, time.perf_counter() - began, notes, drawn)


def try_destinations(targets: Sequence[Target]) -> None:
    """Raises WorkError if a file could not be written. `run` does this for its own targets."""
    with Drafts() as files:
        for target in targets:
            for path in target.files():
                files.open(path)


def _workers_for(plans: Sequence[Plan]) -> int:
    return max(plan.processes for plan in plans) - 1


def _opened(device: str, on_one_thread: bool) -> Device:
    from vfxrender.gpu.gl.device import open_device

    if on_one_thread:
        draw_on_one_thread()
    return open_device(device)
