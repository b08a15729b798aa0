"""These functions run in the process that draws for a Dask worker, through `remote.call`."""

from __future__ import annotations

import gc
import pickle
from dataclasses import replace
from pathlib import Path
from typing import Any

from vfxrender.job.cluster.parcels import Parcel, unpacked
from vfxrender.job.drawing import Setup, TaskRunner
from vfxrender.job.frame_sets import Draft, FrameSet
from vfxrender.job.plan import Segment, Task
from vfxrender.job.sinks import outputs_of
from vfxrender.job.toolchain import Toolchain, toolchain_of
from vfxrender.workers.ffmpeg import executable
from vfxrender.workers.pool import Progress

_latest: dict[object, TaskRunner] = {}
"""This holds the runner of the last segment, since the next is likely to be of the same shot."""


def identify(folder: Path, device: str, has_video: bool, progress: Progress) -> tuple[Toolchain, list[Path]]:
    return toolchain_of(device, executable() if has_video else ""), []


def request_for(parcel: Parcel, frame_set: FrameSet, segment: Segment, device: str) -> bytes:
    """Gives the argument of `draw`. It is bytes, so that neither the scheduler nor the worker looks inside."""
    drafts = [Draft(replace(draft.target, frames=segment.frames), []) for draft in frame_set.drafts]
    return pickle.dumps((parcel, frame_set._replace(frames=segment.frames, drafts=drafts), segment, device))


def draw(folder: Path, request: bytes, *rest: Any) -> tuple[int, list[Path]]:
    """Draws one segment. `rest` is a file for each of the parcel's names, and then the function for progress."""
    (parcel, frame_set, segment, device), (*copies, progress) = pickle.loads(request), rest
    for index, draft in enumerate(frame_set.drafts):
        draft.paths.extend(folder / f"{index}-{number}" for number in range(len(draft.target.names())))
    key = *copies, device, frame_set.streams
    if key not in _latest:
        _latest.clear()
        gc.collect()  # a renderer's parts refer to one another
        scene = unpacked(parcel, dict(zip(parcel.names, copies, strict=True)))
        _latest[key] = TaskRunner(Setup(scene, device, executable() if frame_set.streams else ""))
    triangles = _latest[key].run(Task(frame_set, [[segment]]), progress)
    return triangles, [path for output in outputs_of(frame_set, segment) for path in output.paths]
