"""Finds what a track does over a whole clip: its range, when it peaks, and times that leave none of its moves out.

No grid of times decides any of these. A span of time is passed over only when the curve's own bounds say that nothing
happens in it. All times here are those that animations see, on the clip's continuous timeline.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.caching import may_reuse
from vfxrender.values.intervals import Interval
from vfxrender.values.timeline import WHOLE_OBJECT, Moments, PieceFacts, Timeline
from vfxrender.values.tracks import Track

_PARTS = 16  # that a span is cut into at a time
_MOST_OPEN = 512  # spans that the search for peaks goes on with; the others keep their wider bounds
_PRECISION = 1e-6  # of a peak, as a share of the track's values
_BRIEFEST_PEAK = 1e-7  # seconds
_STEP, _STEP_OF_A_TURN = 1 / 16, 1 / 24  # how far a track may move between two steps: of its range, and of a period
_BRIEFEST_STEP = 1e-3  # seconds
_MOST_STEPS = 1 << 16


class Peaks(NamedTuple):
    """These are the least and the greatest of each component of a track. Each array has those two rows."""

    bounds: Floats  # no value lies outside them
    values: Floats  # that it really takes; they are the bounds too, unless interval arithmetic could not show that
    times: Floats  # at which it takes them


def value_range(track: Track, timeline: Timeline) -> Floats:
    """Gives two rows between which all its values lie. They are exact, or a little too wide."""
    return peaks(track, timeline).bounds if track.curve else track.constant[None].repeat(2, axis=0)


def rough_range(track: Track, timeline: Timeline) -> Floats:
    """Gives the same more quickly. For an expression the rows may be much too wide."""
    if not track.curve:
        return value_range(track, timeline)
    return np.concatenate(_bounds(track, timeline.continuous, WHOLE_OBJECT, np.array([[0, timeline.duration]])))


def peaks(track: Track, timeline: Timeline) -> Peaks:
    return (_kept_peaks if may_reuse() else _kept_peaks.__wrapped__)(track, timeline.continuous)


@lru_cache(maxsize=4 * limits.OBJECTS)
def _kept_peaks(track: Track, timeline: Timeline) -> Peaks:
    return peaks_of_piece(track, timeline, WHOLE_OBJECT)


def peaks_of_piece(track: Track, timeline: Timeline, piece: PieceFacts) -> Peaks:
    """Searches by branch and bound. The least values are negated throughout, so that both rows are maxima."""
    signs, edges = np.array([-1, 1])[:, None, None], _edges(track, timeline)
    best, bound, when = np.full((3, 2, len(track.constant)), -np.inf)
    while len(edges):
        values = signs * track.sample(Moments(timeline, edges.ravel(), piece))
        when = np.where(values.max(axis=1) > best, edges.ravel()[values.argmax(axis=1)], when)
        best = np.maximum(best, values.max(axis=1))
        spans = _spans(edges)
        tops = signs * np.array(_bounds(track, timeline, piece, spans))
        excess = ((tops - best[:, None]) / (np.abs(best).max() + 1e-30)).max(axis=(0, 2))
        is_open = (excess > _PRECISION) & (spans[:, 1] - spans[:, 0] > _BRIEFEST_PEAK)
        is_open[np.argsort(np.where(is_open, -excess, 0), kind="stable")[_MOST_OPEN:]] = False
        # What has no bound even at close range is a pole or a gap, which `check` has kept every frame out of.
        closed = np.where(tops < limits.MAGNITUDE, tops, -np.inf)[:, ~is_open]
        bound, edges = np.maximum(bound, closed.max(axis=1, initial=-np.inf)), _cut(spans[is_open], _PARTS)
    return Peaks(signs[:, 0] * np.maximum(bound, best), signs[:, 0] * best, when)


def step_times(track: Track, timeline: Timeline) -> Floats:
    """Gives its critical times and its peaks, and as many more that it moves only a little from each to the next.

    A track that shakes for longer than `_MOST_STEPS` can follow is left with longer steps.
    """
    if not track.curve:
        return np.empty(0)
    timeline, found = timeline.continuous, peaks(track, timeline)
    step = _STEP * (found.values[1] - found.values[0]).max()
    step = min(step, _STEP_OF_A_TURN * track.period or np.inf) + _PRECISION * np.abs(found.values).max()
    edges, times = _edges(track, timeline), [found.times.ravel()]
    while len(edges) and sum(map(len, times)) + edges.size < _MOST_STEPS:
        times.append(edges.ravel())
        low, high = _bounds(track, timeline, WHOLE_OBJECT, spans := _spans(edges))
        edges = _cut(spans[((high - low).max(axis=1) > step) & (spans[:, 1] - spans[:, 0] > _BRIEFEST_STEP)], 4)
    return np.unique(np.concatenate(times))


def _edges(track: Track, timeline: Timeline) -> Floats:
    """Gives the first spans to look at, as one row of their edges."""
    whole = _cut(np.array([[0, timeline.end]]), _PARTS)[0]
    return np.unique(np.r_[whole, track.critical_times(timeline)])[None]


def _cut(spans: Floats, parts: int) -> Floats:
    """Gives a row of edges for each span."""
    shares = np.arange(parts + 1) / parts
    return spans[:, :1] * (1 - shares) + spans[:, 1:] * shares


def _spans(edges: Floats) -> Floats:
    return np.column_stack([edges[:, :-1].ravel(), edges[:, 1:].ravel()])


def _bounds(track: Track, timeline: Timeline, piece: PieceFacts, spans: Floats) -> Interval:
    return track.bounds(Moments(timeline, spans[:, 0], piece), Moments(timeline, spans[:, 1], piece))
