"""Rendering and encoding a scene's targets."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from vfxrender.encode.ffmpeg import executable
from vfxrender.encode.files import Drafts
from vfxrender.encode.threads import cores
from vfxrender.job.crew import Crew
from vfxrender.job.division import Draft, processes_for, shares_of, takes_of
from vfxrender.job.drawing import Task, draw
from vfxrender.job.finishing import finish
from vfxrender.job.plan import Target
from vfxrender.job.report import Report, Written
from vfxrender.scene.model import Scene

__all__ = ["Report", "Written", "run", "try_destinations"]


def run(
    scene: Scene,
    targets: Sequence[Target],
    *,
    device: str = "auto",
    jobs: int | None = 1,
    progress: Callable[[int, int], None] | None = None,
    on_device: Callable[[str], None] | None = None,
    crew: Crew | None = None,
) -> Report:
    """Writes all the targets, or none of them. `jobs` None takes what suits the machine.

    `progress` gets the frames done and the frames in all, and `on_device` the name of the device that was taken.
    A `crew` may hold workers that were started ahead.
    """
    began, available = time.perf_counter(), cores()
    with Drafts() as files, crew or Crew() as crew:
        drafts = [Draft(target, [files.open(path) for path in target.files()]) for target in targets]
        takes = takes_of(drafts)

        def processes(on_cpu: bool) -> list[int]:
            return [processes_for(scene, take, jobs, available, on_cpu=on_cpu) for take in takes]

        # Those that either kind of device needs start now, and load their modules while this process opens it.
        fewest, most = sorted(max(processes(on_cpu)) for on_cpu in (True, False))
        crew.keep(most - 1)
        crew.hire(fewest - 1)
        ffmpeg = executable() if any(target.format.video for target in targets) else ""
        from vfxrender.gpu.device import open_device

        opened = open_device(device)
        counts = processes(opened.is_cpu)
        crew.keep(max(counts) - 1)
        crew.hire(max(counts) - 1)
        if on_device:
            on_device(opened.renderer)

        shares = [shares_of(take, n, available, on_cpu=opened.is_cpu) for take, n in zip(takes, counts, strict=True)]
        own, *others = (
            Task(scene, [each[index] for each in shares if index < len(each)], str(opened.index), ffmpeg)
            for index in range(max(counts))
        )
        crew.assign(others)
        tally = _Tally(sum(len(take.frames) for take in takes), progress, crew)
        triangles = draw(own, tally.own_frame)
        tally.gather(wait=True)

        written, notes = {}, []
        for take, each in zip(takes, shares, strict=True):
            stretches = [stretch for share in each for stretch in share.stretches]
            for draft in take.drafts:
                written[draft.target], said = finish(scene, take, draft, stretches, ffmpeg)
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
    def __init__(self, total: int, progress: Callable[[int, int], None] | None, crew: Crew) -> None:
        self._done, self._total, self._progress, self._crew = 0, total, progress, crew

    def own_frame(self) -> None:
        self._count()
        self.gather()

    def gather(self, *, wait: bool = False) -> None:
        for _ in self._crew.drawn(wait=wait):
            self._count()

    def _count(self) -> None:
        self._done += 1
        if self._progress:
            self._progress(self._done, self._total)
