"""Chooses every time at which the analysis looks at a clip. No frame rate or quality changes them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.links import Links
from vfxrender.scene.keys.objects import Object
from vfxrender.values.nodes import Scalar
from vfxrender.values.ranges import peaks, step_times
from vfxrender.values.timeline import Moments, Timeline
from vfxrender.values.tracks import Keys, Track

if TYPE_CHECKING:  # `check` needs no world
    from vfxrender.world.placement import Placer
    from vfxrender.world.posing import Poser

_SAMPLES = 24
_FINE_SAMPLES = 2000
_MOST_EXTRA = 48  # of keys, and again of peaks
_POSE_SAMPLES = 97
_LABEL_RATE = 15  # steps a second
_LABEL_STEPS = (24, 240)  # the fewest and the most
_MOST_POSED = 8  # in a crowd, each model decides little


def tracks_of(*owners: object) -> list[Track]:
    """Gives the animated keys of records, such as the camera's or an object's own."""
    return [value for one in owners for value in vars(one).values() if isinstance(value, Track) and value.curve]


def shaping_tracks(item: Object) -> list[Track]:
    """Gives the animated keys that decide an object's shape: those of its pose, its effects and its pieces."""
    values: list[object] = [*(item.posing.tracks if item.posing else ())]
    values += [value for use in item.effects for value in use.values.values()]
    values += [*item.pieces.each.tracks, item.pieces.length] if item.pieces else ()
    return [value for value in values if isinstance(value, Track) and value.curve]


def placing_tracks(item: Object, links: Links) -> list[Track]:
    """Gives the animated keys that decide where an object is, and whether it shows."""
    return tracks_of(*links.lineage(item))


def camera_tracks(scene: Stage, links: Links) -> list[Track]:
    """Gives the animated keys that decide the camera's view, with those of an object that it follows."""
    target = scene.camera.target
    followed = placing_tracks(scene.objects[links.find(target.text).name], links) if isinstance(target, Scalar) else []
    return tracks_of(scene.camera) + followed + ([scene.time] if scene.time and isinstance(target, Scalar) else [])


def peak_times(tracks: Iterable[Track], timeline: Timeline) -> Floats:
    """Gives time 0, and those at which any component of the tracks is least or greatest."""
    clocks = (peaks(track, timeline).times.ravel() for track in tracks if track.curve)
    return timeline.first_times(np.unique(np.concatenate([[0.0], *clocks])))


def tracing_times(tracks: Iterable[Track], timeline: Timeline) -> Floats:
    """Gives times from 0 that follow every move of the tracks, however brief, in small steps."""
    return timeline.first_times(np.unique(np.concatenate([[0.0], *(step_times(one, timeline) for one in tracks)])))


def clip_times(placer: Placer, own_times: Floats) -> Floats:
    """Gives for each of the objects' own times one of the clip at which they come nearest to seeing it."""
    if not placer.time:
        return own_times
    timeline = placer.timeline
    times = np.union1d(tracing_times([placer.time], timeline), np.linspace(0, timeline.end, _FINE_SAMPLES)[:-1])
    seen, firsts = np.unique(placer.own_times(times), return_index=True)
    return times[firsts[np.searchsorted((seen[:-1] + seen[1:]) / 2, own_times)]]


def label_clocks(duration: float) -> Floats:
    """Gives the even steps of the smooth paths on which labels move. What they point at is found at every frame."""
    return np.linspace(0, duration, int(np.clip(round(_LABEL_RATE * duration), *_LABEL_STEPS)) + 1)


def key_times(scene: Stage, timeline: Timeline, posers: Iterable[Poser] = ()) -> Floats:
    """Gives the times that the picture is composed for: uneven ones, and the keys and plain peaks of what moves.

    They decide the look of a scene, so they must stay as they are. `strays.py` finds what happens between them.
    """
    duration, count = scene.duration, np.arange(_SAMPLES)
    times = {0.0, duration / 2, duration, *((count + count * 0.618034 % 1) / _SAMPLES * duration).tolist()}
    tracks = [track for item in scene.objects.values() for track in tracks_of(item) + shaping_tracks(item)]
    curves = [part.curve for track in tracks for part in track.parts or (track,)]
    keys = {time for curve in curves if isinstance(curve, Keys) for time in curve.times.tolist()}
    times |= {time / 2 if scene.loop == "pingpong" else time for time in _some(keys)}

    # In a loop the very end is the start again, so the last instant is taken just before it.
    last = duration * (1 - 1e-9)
    fine = np.linspace(0, last, _FINE_SAMPLES)
    moments, is_peak = timeline.moments(fine), np.zeros(_FINE_SAMPLES, bool)
    for values in chain((track.sample(moments) for track in tracks), _values_of_pieces(scene, moments)):
        columns = np.ascontiguousarray(values.T)
        is_peak[columns.argmin(axis=1)] = is_peak[columns.argmax(axis=1)] = True
    is_new = np.abs(fine[is_peak, None] - np.array(list(times))).min(axis=1) > 1.5 * fine[1]
    times |= set(_some(set(fine[is_peak][is_new].tolist())))
    poses = (poser.extreme_times(timeline, np.linspace(0, duration, _POSE_SAMPLES)) for poser in posers)
    times |= set(_some(set[float]().union(*islice(poses, _MOST_POSED))))
    return np.minimum(sorted(times), last)


def _values_of_pieces(scene: Stage, moments: Moments) -> Iterator[Floats]:
    """Gives the animations of some of each object's pieces."""
    for pieces in (item.pieces for item in scene.objects.values() if item.pieces):
        for number in pieces.telling_numbers:
            own = pieces.moments(moments, np.full(len(moments.times), number))
            yield from (track.sample(own) for track in pieces.animated if not track.parts)


def _some(times: set[float]) -> list[float]:
    return sorted(times)[:: len(times) // _MOST_EXTRA + 1]
