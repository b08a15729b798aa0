"""Renders a scene's targets: it has their segments fetched or drawn, here or on a cluster, and finishes the files."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from vfxrender.encode.files import Drafts
from vfxrender.job.cache.segments import SegmentCache
from vfxrender.job.cache.store import CacheMode
from vfxrender.job.cost import plays_video
from vfxrender.job.finishing import finish, remove_old_frames
from vfxrender.job.frame_sets import Draft, frame_sets_of
from vfxrender.job.local import Staffing, draw_here
from vfxrender.job.report import Report, Written
from vfxrender.job.soundtrack import Soundtracks
from vfxrender.job.targets import Target
from vfxrender.job.work import Tally, Work
from vfxrender.scene.clips.scene import Scene
from vfxrender.workers.pool import Progress, WorkerPool

__all__ = ["Report", "Written", "run", "try_destinations"]


def run(
    scene: Scene,
    targets: Sequence[Target],
    *,
    device: str = "auto",
    jobs: int | None = 1,
    cache: CacheMode = "on",
    scheduler: str | None = None,
    progress: Progress | None = None,
    on_device: Callable[[str], None] | None = None,
    pool: WorkerPool | None = None,
    is_only_run: bool = False,
    takes_spare_cores: bool = False,
) -> Report:
    """Writes all the targets, or none of them. `jobs` None takes what suits the machine.

    With the address of a Dask `scheduler`, its workers draw the frames.
    `progress` gets the frames done and the frames in all, and `on_device` the name of each device that is taken.
    A `pool` from `drawing_pool` may hold workers that were started ahead. `is_only_run` says that this process
    will draw nothing else, so that its driver may be set up for this run. With `takes_spare_cores` the files are
    those that `jobs` processes would write, but as many draw them as suit the machine.
    """
    began = time.perf_counter()
    with Drafts() as files:
        drafts = [Draft(target, [files.open(path) for path in target.files()]) for target in targets]
        frame_sets = frame_sets_of(drafts, scene.has_alpha)
        with SegmentCache(scene, frame_sets, cache) as segments, Soundtracks(scene, frame_sets) as sounds:
            work = Work(scene, frame_sets, device, segments, Tally(frame_sets, progress), on_device or (lambda _: None))
            if scheduler:
                from vfxrender.job.cluster.dispatch import draw_on_cluster

                drawn = draw_on_cluster(work, scheduler)
            else:
                # Processes that took turns at a video would each decode all of it.
                drawing = None if takes_spare_cores and not plays_video(scene) else jobs
                drawn = draw_here(work, Staffing(jobs, drawing), pool, is_only_run)
            written, notes = {}, [*drawn.notes]
            for frame_set, parts in zip(frame_sets, drawn.segments, strict=True):
                for draft in frame_set.drafts:
                    written[draft.target], said = finish(scene, frame_set, draft, parts, sounds.of(draft), work.ffmpeg)
                    notes += said
            files.publish()
        notes += remove_old_frames(scene, targets)
    outputs = [file for target in targets for file in written[target]]
    seconds = time.perf_counter() - began
    return Report(outputs, drawn.renderer, drawn.triangles, seconds, notes, work.tally.frames_drawn)


def try_destinations(targets: Sequence[Target]) -> None:
    """Raises WorkError if a file could not be written. `run` does this for its own targets."""
    with Drafts() as files:
        for target in targets:
            for path in target.files():
                files.open(path)
