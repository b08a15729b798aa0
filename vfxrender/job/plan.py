"""Plans a frame set: it cuts the frames into segments, and deals those out to processes and encoders as tasks.

A plan is a pure function of the scene and the machine. It opens nothing and measures nothing, so a command always
writes the same bytes. Those depend only on the segments, and not on how they are dealt out.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Ints
from vfxrender.encode.formats import MP4, WEBM, Format
from vfxrender.job.cost import frame_costs, has_costly_shots, is_sequential, shot_changes, waits_for_python
from vfxrender.job.frame_sets import FrameSet, is_streamed
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import ShotSequence

_SHORTEST = 4  # frames; x264 gives a shorter segment other timestamps, and the join would stutter
SHOT_SEGMENT = 120  # frames in a segment of a clip that is cut at its shots
_LONG = 250  # frames, past which a clip without shots is cut, to be resumable; x264 has a key frame there anyway
_ROUNDS = 4  # segments for each worker of a cluster, so that few are idle while the last are drawn
_UNEVEN = 1.15  # times the mean cost; if a task would have more, the processes take turns
_CPU_FRAMES = 12  # that are worth another process
_GPU_FRAMES = 120  # that are worth another encoder, which begins with a key frame; a process needs twice as many
_PYTHON_FRAMES = 24  # that are worth another process, if a GPU would wait for Python
_VP9_FRAMES = 60  # VP9 is four times as slow as H.264, and one encoder cannot keep many cores busy
_BUSY_COST = 200_000  # of a frame; under it, a worker's start costs more than it saves
_MOST_PROCESSES = 4  # unless `jobs` asks for more
_MOST_SHOT_PROCESSES = 8  # on a GPU, where opening a shot takes about as long as drawing it
_MOST_THREADS = 16  # of an encoder


class Machine(NamedTuple):
    """This is all that a plan knows of the computer that will execute it."""

    cores: int
    draws_on_cpu: bool  # so that drawing and encoding compete for the cores


class Segment(NamedTuple):
    """A segment is a run of frames that is written apart: as a video to be joined, as a spool or as PNG files."""

    frames: range
    threads: int  # of its encoders, whose bytes depend on it; 0 leaves it to them
    is_whole: bool = False  # its video is the finished one, and needs no joining


class Task(NamedTuple):
    """A task is some segments that one process encodes. It needs nothing from any other task."""

    frame_set: FrameSet
    queues: list[list[Segment]]
    """The queues are encoded side by side, a frame of each in turn. A queue's segments follow one another."""
    processes: int = 1
    """This many processes take turns at drawing the frames, so that none is left alone with the costly ones."""


class Plan(NamedTuple):
    """A plan has a frame set's segments in order, and the tasks that make them, which run at the same time."""

    frame_set: FrameSet
    segments: list[Segment]
    tasks: list[Task]

    @property
    def processes(self) -> int:
        return sum(task.processes for task in self.tasks)


def plan_of(scene: Scene, frame_set: FrameSet, machine: Machine, jobs: int | None = None) -> Plan:
    """Gives the quickest plan for drawing all the frames. `jobs` sets the number of processes."""
    has_shots = isinstance(scene, ShotSequence)
    segments = cut_at_shots(scene, frame_set, machine) if has_shots else cut_for_speed(scene, frame_set, machine, jobs)
    return Plan(frame_set, segments, tasks_for(segments, scene, frame_set, machine, jobs))


def is_long(frames: range) -> bool:
    return len(frames) > _LONG


def cut_for_speed(scene: Scene, frame_set: FrameSet, machine: Machine, jobs: int | None = None) -> list[Segment]:
    """Gives a segment for each encoder that the machine can keep busy, or in a long clip several, all of one cost."""
    frames, costs = frame_set.frames, _costs(scene, frame_set)
    is_shared = _prefers_turns(scene, frame_set, machine, jobs)
    encoders = 1 if is_shared else _staff(scene, frame_set, costs, machine, jobs)[1]
    threads = _threads(machine, encoders)
    count = encoders * -(-len(frames) // (_LONG * encoders))
    return [Segment(frames[part], threads, count == 1) for part in _divided(costs, count, _shortest(frame_set))]


def cut_at_shots(scene: Scene, frame_set: FrameSet, machine: Machine, longest: int = SHOT_SEGMENT) -> list[Segment]:
    """Gives short segments that each show one shot or one transition, for keeping them or sending them elsewhere.

    How a shot is cut and encoded depends only on its own length and the machine, so edits elsewhere leave it alone.
    Only what is too short for a video's segment is joined to its neighbour.
    """
    frames, shortest = frame_set.frames, _shortest(frame_set)
    starts = [frames.start]
    for change in shot_changes(scene, frame_set.fps, frames):
        if starts[-1] + shortest <= change <= frames.stop - shortest:
            starts.append(change)
    threads = 1 if _one_thread_keeps_up(frame_set, machine) else max(_threads(machine, 3), min(machine.cores, 2))
    return [
        Segment(range(start, stop)[part], threads)
        for start, stop in pairwise([*starts, frames.stop])
        for part in _divided(np.ones(stop - start, np.int64), -(-(stop - start) // longest))
    ]


def cut_for_cluster(scene: Scene, frame_set: FrameSet, machine: Machine, slots: int) -> list[Segment]:
    """Cuts as `cut_at_shots` does, but more finely if each of so many `slots` would get only a few segments."""
    enough = (one for one in (SHOT_SEGMENT, SHOT_SEGMENT // 2) if len(frame_set.frames) >= _ROUNDS * slots * one)
    return cut_at_shots(scene, frame_set, machine, next(enough, SHOT_SEGMENT // 4))


def tasks_for(
    segments: Sequence[Segment], scene: Scene, frame_set: FrameSet, machine: Machine, jobs: int | None = None
) -> list[Task]:
    """Deals out any of a frame set's segments. Neighbours stay together, so that few processes open the same shot."""
    if not segments:
        return []
    every, first = _costs(scene, frame_set), frame_set.frames.start
    costs = [every[segment.frames.start - first : segment.frames.stop - first] for segment in segments]
    processes, encoders = _staff(scene, frame_set, np.concatenate(costs), machine, jobs)
    sums = np.array([one.sum() for one in costs])
    parts = _divided(sums, min(encoders, len(segments)))
    is_uneven = max(sums[part].sum() for part in parts) > _UNEVEN * sums.sum() / processes
    if (machine.draws_on_cpu and is_uneven) or _prefers_turns(scene, frame_set, machine, jobs):
        return [Task(frame_set, [list(segments)], processes)]
    queues = [list(segments[part]) for part in parts]
    return [
        Task(frame_set, queues[part]) for part in _divided(np.ones(len(queues), np.int64), min(processes, len(queues)))
    ]


def fills_the_cores(plans: Sequence[Plan], cores: int) -> bool:
    """Tells whether every core has a process that takes turns, so that threads in the driver would only compete.

    Processes with tasks of their own end at different times, and then the last one needs those threads.
    """
    shared = [plan for plan in plans if plan.processes > 1]
    return bool(shared) and all(plan.tasks[0].processes >= max(cores, 2) for plan in shared)


def _prefers_turns(scene: Scene, frame_set: FrameSet, machine: Machine, jobs: int | None) -> bool:
    """Processes that take turns need only one encoder, and none of them ends before the others."""
    if jobs is not None or not frame_set.streams:
        return False
    if is_sequential(scene, frame_set.fps):
        return machine.draws_on_cpu and has_costly_shots(scene, _costs(scene, frame_set))
    is_short = len(frame_set.frames) < 2 * _GPU_FRAMES  # a longer clip is worth an encoder for each process
    return machine.draws_on_cpu or (is_short and _streamed_formats(frame_set) == {MP4})


def _one_thread_keeps_up(frame_set: FrameSet, machine: Machine) -> bool:
    """One thread of x264 keeps up with two cores of drawing."""
    return machine.draws_on_cpu and machine.cores == 2 and _streamed_formats(frame_set) == {MP4}


def _costs(scene: Scene, frame_set: FrameSet) -> Ints:
    return frame_costs(scene, frame_set.size, frame_set.fps, frame_set.frames)


def _staff(scene: Scene, frame_set: FrameSet, costs: Ints, machine: Machine, jobs: int | None) -> tuple[int, int]:
    """Gives how many processes should draw frames of these costs, and how many encoders they can feed in all."""
    frames = len(costs)
    if jobs is not None:
        processes = min(jobs, frames // _shortest(frame_set))
    elif machine.draws_on_cpu:
        # llvmpipe shares out only its pixels; vertices, growth and our own Python run on one core in each process.
        # Past a second or two the length of the clip has no say, which keeps the memory that a scene takes constant.
        processes = min(machine.cores, _MOST_PROCESSES, frames // _CPU_FRAMES) if costs.max() >= _BUSY_COST else 1
    elif costs.max() < _BUSY_COST or not waits_for_python(scene):
        processes = min(machine.cores // 4, _MOST_PROCESSES, frames // (2 * _GPU_FRAMES))
    elif isinstance(scene, ShotSequence):
        processes = min(machine.cores // 2, _MOST_SHOT_PROCESSES, frames // _PYTHON_FRAMES)
    else:
        processes = min(machine.cores // 2, _MOST_PROCESSES, frames // _PYTHON_FRAMES)
    processes = max(processes, 1)
    if machine.draws_on_cpu or not frame_set.streams:
        return processes, processes
    # A GPU draws faster than one encoder follows, so each process feeds several.
    each = _VP9_FRAMES if WEBM in _streamed_formats(frame_set) else _GPU_FRAMES
    return processes, processes * max(min(machine.cores // 2, frames // each) // processes, 1)


def _threads(machine: Machine, encoders: int) -> int:
    """Gives the threads of each of this many encoders."""
    share = -(-machine.cores // encoders)
    if machine.draws_on_cpu:
        return min(share, _MOST_THREADS)
    return 0 if encoders == 1 else min(share + 1, _MOST_THREADS)


def _streamed_formats(frame_set: FrameSet) -> set[Format]:
    return {draft.target.format for draft in frame_set.drafts if is_streamed(draft.target)}


def _shortest(frame_set: FrameSet) -> int:
    return _SHORTEST if frame_set.streams else 1


def _divided(costs: Ints, count: int, shortest: int = 1) -> list[slice]:
    """Divides a row of items into `count` runs of about the same cost, each of at least `shortest` items."""
    middles, starts = np.cumsum(costs) - costs / 2, [0]
    for number in range(1, count):
        even = int(np.searchsorted(middles, costs.sum() * number / count))
        starts.append(min(max(even, starts[-1] + shortest), len(costs) - shortest * (count - number)))
    return [slice(*ends) for ends in pairwise([*starts, len(costs)])]
