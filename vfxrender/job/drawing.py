"""Does one process's part of a task: it asks sources for the frames, and hands them to the sinks of their segments."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from vfxrender.errors import VfxError, WorkError
from vfxrender.job.cost import is_sequential
from vfxrender.job.frame_sets import FrameSet
from vfxrender.job.plan import SHOT_SEGMENT, Segment, Task
from vfxrender.job.sinks import Sink, open_sinks, wants_nv12
from vfxrender.job.turns import Turn, Turns
from vfxrender.job.twins import twins_among, with_twins
from vfxrender.scene.clips.scene import Scene
from vfxrender.source import FrameSource, open_source
from vfxrender.workers.cores import cores
from vfxrender.workers.pool import Progress, Worker

if TYPE_CHECKING:
    from vfxrender.arrays import Pixels
    from vfxrender.job.cache.segments import Keeper

_DRAINED = 12  # frames into a segment, by which the encoders of the one before have usually ended
_FEW_CORES = 4  # up to this many, drawing waits for the encoders of a long segment


class Setup(NamedTuple):
    """This is what a process needs, beside a task, to run it."""

    scene: Scene
    device: str
    ffmpeg: str
    on_one_thread: bool = False  # a worker's software driver starts no threads
    keeper: Keeper | None = None


def draw_on_one_thread() -> None:
    """Keeps llvmpipe from starting threads. It must be called before the device is opened."""
    os.environ.setdefault("LP_NUM_THREADS", "0")


def _use_shader_cache(place: int) -> None:
    """Gives a worker the compiled shaders of the last one that had its place. Call it before the device is opened.

    NVIDIA's driver lends each process one of its cache files, whichever is free, and reads no other.
    """
    os.environ.setdefault("__GL_SHADER_DISK_CACHE_APP_NAME", f"vfxrender-{place}-")


class TaskRunner:
    """This runs tasks of one scene in this process. It keeps its source open for the next of the same size and rate."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._sources: dict[tuple[tuple[int, int], float], FrameSource] = {}

    def run(self, task: Task, progress: Progress, helpers: Sequence[Worker] = ()) -> int:
        """Writes the task's segments, and gives the triangles of its first frame.

        `helpers` take turns with this process at drawing. The files are the same with any number of them.
        """
        total, twins = sum(len(segment.frames) for queue in task.queues for segment in queue), self._twins(task)
        with ExitStack() as stack:
            # First, so that the encoders start up while the shaders compile.
            writers = [_QueueWriter(stack, self._setup, task.frame_set, queue) for queue in task.queues]
            shares: list[Iterator[Turn]] = []
            if helpers:
                draft = task.frame_set.drafts[0]
                turns = Turns(draft.paths[0].with_name(f"{draft.paths[0].name}.turns"), draft.target.path)
                turns.begin()
                shares += [
                    helper.stream(f"{__name__}:draw_share", self._setup, task, turns, place)
                    for place, helper in enumerate(helpers, 1)
                ]
                drawn = turns.in_order([self.share(task, turns, 0), *shares], total - len(twins))
            else:
                drawn = self._all_frames(task)
            frames = stack.enter_context(closing(with_twins(_numbers(task), twins, drawn, task.frame_set)))
            for done, ((queue, number), frame) in enumerate(zip(_order(task), frames, strict=True), 1):
                writers[queue].put(number, frame)
                progress(done, total)
            for writer in writers:
                writer.finish()
            for share in shares:
                with suppress(WorkError):  # every frame is in, so a helper that failed had claimed none
                    deque(share, 0)  # this lets it finish
        return self._source(task.frame_set).triangles or 0

    def share(self, task: Task, turns: Turns, place: int) -> Iterator[Turn]:
        """Draws the frames that fall to this process. Those that have a twin are left out."""
        twins, source = self._twins(task), self._source(task.frame_set)
        numbers = [number for number in _numbers(task) if number not in twins]
        return turns.taken(place, numbers, partial(_frames, source, task.frame_set))

    def _all_frames(self, task: Task) -> Iterator[Pixels]:
        """Draws the task's frames in the order of `_order`. Those that have a twin are left out."""
        twins, frame_set, source = self._twins(task), task.frame_set, self._source(task.frame_set)

        def steps() -> Iterator[tuple[int, int]]:
            return (step for step in _order(task) if step[1] not in twins)

        def numbers_in(wanted: int) -> Iterator[int]:
            return (number for queue, number in steps() if queue == wanted)

        if not is_sequential(self._setup.scene, frame_set.fps):
            return _frames(source, frame_set, (number for _, number in steps()))
        # One source for all the queues would jump at every frame.
        sources = [source, *(self._opened(frame_set) for _ in task.queues[1:])]
        drawn = [_frames(one, frame_set, numbers_in(queue)) for queue, one in enumerate(sources)]
        return (next(drawn[queue]) for queue, _ in steps())

    def _twins(self, task: Task) -> dict[int, int]:
        return twins_among(_numbers(task), self._setup.scene, task.frame_set)

    def _source(self, frame_set: FrameSet) -> FrameSource:
        if (key := (frame_set.size, frame_set.fps)) not in self._sources:
            self._sources.clear()
            self._sources[key] = self._opened(frame_set)
        return self._sources[key]

    def _opened(self, frame_set: FrameSet) -> FrameSource:
        return open_source(self._setup.scene, frame_set.size, frame_set.fps, self._setup.device)


def open_ahead(device: str, place: int, progress: Progress) -> None:
    """A worker calls this before it has a task, since a GPU is slow to give many processes their contexts."""
    from vfxrender.gpu.gl.device import open_device

    _use_shader_cache(place)
    with suppress(VfxError):  # the first process reports it
        open_device(device)


def run_task(setup: Setup, task: Task, place: int, progress: Progress) -> int:
    """A worker calls this to run a whole task, which has this `place` in its plan."""
    _use_shader_cache(place)
    return TaskRunner(setup).run(task, progress)


def draw_share(setup: Setup, task: Task, turns: Turns, place: int, progress: Progress) -> Iterator[Turn]:
    """A worker calls this to take its turns at the task of another process."""
    _use_shader_cache(place)
    if setup.on_one_thread:
        draw_on_one_thread()
    yield from TaskRunner(setup).share(task, turns, place)


def _frames(source: FrameSource, frame_set: FrameSet, numbers: Iterator[int]) -> Iterator[Pixels]:
    return source.frames(numbers, "nv12" if wants_nv12(frame_set) else "rgba", shared=True)


def _order(task: Task) -> Iterator[tuple[int, int]]:
    """Yields the index of each frame's queue and the frame's number, in the order of drawing."""
    for numbers in zip_longest(*(chain(*(segment.frames for segment in queue)) for queue in task.queues)):
        yield from ((queue, number) for queue, number in enumerate(numbers) if number is not None)


def _numbers(task: Task) -> Iterator[int]:
    return (number for _, number in _order(task))


class _OpenSegment(NamedTuple):
    segment: Segment
    sinks: list[Sink]
    close: Callable[[], None]


class _QueueWriter:
    """This writes the segments of one queue.

    The encoders of one finish while the next is being drawn. On few cores that saves next to nothing after a long
    segment, so there it waits, and a long clip takes no more memory than a short one.
    """

    def __init__(self, stack: ExitStack, setup: Setup, frame_set: FrameSet, queue: Sequence[Segment]) -> None:
        def opened(segment: Segment) -> _OpenSegment:
            own = stack.enter_context(ExitStack())
            return _OpenSegment(segment, open_sinks(own, frame_set, segment, setup.ffmpeg), own.close)

        self._frame_set, self._keeper, self._segments = frame_set, setup.keeper, map(opened, queue)
        self._current = next(self._segments, None)
        self._ended: _OpenSegment | None = None

    def put(self, number: int, frame: Pixels) -> None:
        assert self._current
        for sink in self._current.sinks:
            sink.put(number, frame)
        frames = self._current.segment.frames
        if number == frames[-1]:
            for sink in self._current.sinks:
                sink.end()
            self.finish()
            self._ended = self._current
            if len(frames) > SHOT_SEGMENT and cores() <= _FEW_CORES:
                self.finish()
            self._current = next(self._segments, None)
        elif number == frames.start + _DRAINED:
            self.finish()

    def finish(self) -> None:
        """Waits until the last segment that has all its frames is on the disk, and gives it to the cache."""
        ended, self._ended = self._ended, None
        if ended:
            for sink in ended.sinks:
                sink.finish()
            ended.close()
            if self._keeper:
                self._keeper.keep(self._frame_set, ended.segment)
