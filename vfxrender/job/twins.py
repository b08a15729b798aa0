"""A frame on the way back of a pingpong has a twin on the way out, so only the first of the two is drawn."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Mapping
from tempfile import TemporaryFile

import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.caching import may_reuse
from vfxrender.encode.files import writing
from vfxrender.job.frame_sets import FrameSet
from vfxrender.scene.clips.scene import Scene

_MOST_BYTES = 1_000_000_000  # that wait on the disk; the frames past that are drawn twice


def retraces_its_frames(scene: Scene) -> bool:
    """Tells whether its way back shows the very frames of its way out.

    Subtitles run straight on. Motion blur, delayed copies and trails show earlier times, which differ on the way back.
    """
    looks_back = any(use.looks_back for use in scene.own_uses())
    return scene.loop == "pingpong" and scene.motion_blur.is_zero and not (scene.subtitles or looks_back)


def twins_among(numbers: Iterable[int], scene: Scene, frame_set: FrameSet) -> dict[int, int]:
    """Gives each of these frames that need not be drawn, with its twin, which comes earlier among them."""
    if not (retraces_its_frames(scene) and may_reuse()):
        return {}
    count, most = scene.timeline(frame_set.fps).frames, _MOST_BYTES // (4 * frame_set.size[0] * frame_set.size[1])
    seen, twins = set[int](), dict[int, int]()
    for number in numbers:
        if count - number in seen and len(twins) < most:
            twins[number] = count - number
        seen.add(number)
    return twins


def with_twins(
    numbers: Iterable[int], twins: Mapping[int, int], drawn: Iterator[Pixels], frame_set: FrameSet
) -> Generator[Pixels]:
    """Gives all these frames. `drawn` has those that are not in `twins`, and the others wait in a nameless file."""
    if not twins:
        yield from drawn
        return
    draft, awaited, places = frame_set.drafts[0], set(twins.values()), dict[int, int]()
    with writing(draft.target.path):
        file = TemporaryFile(dir=draft.paths[0].parent, buffering=0)  # noqa: SIM115
    with file:
        for number in numbers:
            if number in twins:
                file.seek(places[twins[number]])
                yield np.load(file)
                continue
            frame = next(drawn)
            if number in awaited:
                with writing(draft.target.path):
                    places[number] = file.seek(0, 2)
                    np.save(file, frame)
            yield frame
