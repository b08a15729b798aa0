"""Chooses the instants at which a clip is sampled to find its bounds. No frame rate or quality changes them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.scene.clips.stage import Stage
from vfxrender.values.timeline import Moments, Timeline
from vfxrender.values.tracks import Keys, Track

_SAMPLES = 24
_FINE_SAMPLES = 2000
_MOST_EXTRA = 48  # of keys, and again of peaks
_MOST_POSED = 8  # in a crowd, each model decides little


def key_times(scene: Stage, timeline: Timeline, poses: Iterable[set[float]] = ()) -> Floats:
    """Gives uneven times, so that no steady rhythm hides between them, and the keys and peaks of what moves.

    `poses` has the peaks of each model that is posed.
    """
    duration, count = scene.duration, np.arange(_SAMPLES)
    times = {0.0, duration / 2, duration, *((count + count * 0.618034 % 1) / _SAMPLES * duration).tolist()}
    tracks = _moving_tracks(scene)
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
    times |= set(_some(set[float]().union(*islice(poses, _MOST_POSED))))
    return np.minimum(sorted(times), last)


def _moving_tracks(scene: Stage) -> list[Track]:
    values: list[object] = []
    for item in scene.objects.values():
        values += vars(item).values()
        values += item.posing.tracks if item.posing else ()
        values += [value for use in item.effects for value in use.values.values()]
        values += [*item.pieces.each.tracks, item.pieces.length] if item.pieces else ()
    return [value for value in values if isinstance(value, Track) and value.curve]


def _values_of_pieces(scene: Stage, moments: Moments) -> Iterator[Floats]:
    """Gives the animations of each object's first, last and latest pieces, which are likely to be its outermost."""
    for pieces in (item.pieces for item in scene.objects.values() if item.pieces):
        for number in {0, pieces.count - 1, int(pieces.delays.argmax())}:
            own = pieces.moments(moments, np.full(len(moments.times), number))
            yield from (track.sample(own) for track in pieces.animated if not track.parts)


def _some(times: set[float]) -> list[float]:
    return sorted(times)[:: len(times) // _MOST_EXTRA + 1]
