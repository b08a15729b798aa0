"""Says what a scene costs to draw, and when its nested scenes show. This is all that the plan knows of a scene.

A cost is an estimate for one frame on a CPU, in pixels of a lit 3D picture. It decides only how the work is divided,
so a poor estimate loses time and never changes a frame.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Ints
from vfxrender.assets import video
from vfxrender.scene.clips.scene import Nested, Scene
from vfxrender.scene.clips.sequence import ShotSequence
from vfxrender.scene.clips.stage import Stage

_GROWTH = 200_000  # for an effect that grows geometry, however small the picture is
_GROWTH_FILL = 2  # times the picture, for the thin triangles that it draws
_COSTLY_SHOT = 80_000_000  # three seconds at 720p
_FEW_THINGS = 2  # objects, effects and captions, which Python evaluates about as quickly as x264 encodes a frame


def _own_cost(scene: Scene, size: tuple[int, int]) -> int:
    """Gives the cost of a scene apart from the scenes inside it."""
    grows = any(use.effect.header.growth for use in scene.own_uses())
    pixels = size[0] * size[1]
    return 0 if scene.nested() else pixels + (_GROWTH + _GROWTH_FILL * pixels) * grows


def frame_costs(scene: Scene, size: tuple[int, int], fps: float, frames: range) -> Ints:
    """Gives the cost of each of `frames`. A nested scene adds its mean cost to every frame that shows it."""
    costs = np.full(len(frames), _own_cost(scene, size), np.int64)
    for one, shows, _ in _showing(scene, size, fps, np.arange(frames.start, frames.stop)):
        own_frames = range(max(one.scene.timeline(fps).frames, 1))
        costs[shows] += round(frame_costs(one.scene, (one.box.width, one.box.height), fps, own_frames).mean())
    return costs


def waits_for_python(scene: Scene) -> bool:
    """Tells whether a GPU and an encoder would wait for one process, which evaluates frames and paints their layers."""
    things = 0
    for part in scene.walk():
        objects = part.objects.values() if isinstance(part, Stage) else ()
        has_samples = part.quality == "high" or not part.motion_blur.is_zero
        if has_samples or part.layers or part.subtitles or any(item.pieces or item.falls for item in objects):
            return True
        things += len(objects) + len(part.captions) + len(list(part.own_uses()))
    return things > _FEW_THINGS


def has_costly_shots(scene: Scene, costs: Ints) -> bool:
    """Tells whether it is a clip of 3D shots, each of which takes far longer to draw on a CPU than to open.

    Their real costs differ too much to be divided beforehand, since these estimates know nothing of what they show.
    """
    stages = [part for part in scene.walk() if isinstance(part, Stage)]
    is_3d = isinstance(scene, ShotSequence) and all(stage.objects for stage in stages)
    return is_3d and bool(costs.sum() >= _COSTLY_SHOT * len(stages))


def shot_changes(scene: Scene, fps: float, frames: range) -> list[int]:
    """Gives those of `frames`, after the first, at which a shot comes or goes, or a shot of a shot.

    They are the cuts between shots, and both ends of each transition.
    """
    return [
        frames[index + 1]
        for index in np.flatnonzero(_changes(scene, fps, np.arange(frames.start, frames.stop))).tolist()
    ]


def _changes(scene: Scene, fps: float, numbers: Ints) -> NDArray[np.bool_]:
    changes = np.zeros(len(numbers) - 1, bool)
    for one, shows, own in _showing(scene, scene.size, fps, numbers) if isinstance(scene, ShotSequence) else ():
        changes |= (shows[1:] != shows[:-1]) | (shows[1:] & _changes(one.scene, fps, own))
    return changes


def plays_video(scene: Scene) -> bool:
    return any(path.suffix.lower() in video.SUFFIXES for path in scene.inputs)


def is_sequential(scene: Scene, fps: float) -> bool:
    """Tells whether the scene is much cheaper to draw from one frame to the next than with jumps.

    A jump can open another shot, make a video's decoder seek or decode frames that are not drawn, or play a cast again.
    """
    has_recordings = plays_video(scene) or any(path.suffix.lower() == ".cast" for path in scene.inputs)
    return has_recordings or any(
        one.alone != range(part.timeline(fps).frames) for part in scene.walk() for one in part.nested(fps)
    )


def _showing(
    scene: Scene, size: tuple[int, int], fps: float, numbers: Ints
) -> Iterator[tuple[Nested, NDArray[np.bool_], Ints]]:
    """Yields each scene that is directly inside `scene`, with whether each frame shows it, and as which of its own."""
    if not (nested := scene.nested(fps, size)):
        return
    timeline = scene.timeline(fps)
    times = timeline.moments(numbers / fps).times  # which `pingpong` folds
    places = np.minimum(np.rint(times * fps), timeline.frames - 1)
    for one in nested:
        own = ((places - one.shown.start) % timeline.frames).astype(np.int64)
        yield one, own < len(one.shown), own
