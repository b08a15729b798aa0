"""Checks a scene's animations at every frame, before any is drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import Problem
from vfxrender.scene.clips.stage import Stage
from vfxrender.values.nodes import Scalar
from vfxrender.values.ranges import peaks
from vfxrender.values.reading import Reading
from vfxrender.values.timeline import Moments, Timeline
from vfxrender.values.tracks import Track

_CHUNK = 16_384  # frames at a time, so that memory does not grow with the clip
_FEWEST_FRAMES = 1000  # an operation on fewer frames than this takes no less time

Chunks = Iterator[tuple[Floats, Moments]]
"""Each chunk is some times of the clip, with what animations see at those times."""


def check_motion(scene: Stage, timelines: list[Timeline], reading: Reading) -> None:
    if not timelines or not _affordable(_risky(reading.inventory.animated), timelines, reading):
        return
    bad = bad_tracks(reading.inventory.animated, lambda: _chunks(timelines), reading)
    if reading.log.trusts(scene.camera.where, "position", "offset", "target"):
        reading.log.problems += _camera_on_target(scene, timelines, bad, reading)
    if scene.loop == "true":
        ends = Moments(timelines[0], np.array([0, timelines[0].end]))
        seams = (seam(one, one.sample(ends), ends.timeline) for one in reading.inventory.animated if not one.parts)
        reading.log.warnings += filter(None, seams)


def bad_tracks(tracks: Sequence[Track], chunks: Callable[[], Chunks], reading: Reading) -> set[Track]:
    """Notes the first impossible value of each track that has one, and gives those tracks."""
    bad = set[Track]()
    for track in _risky(tracks):
        if not bad.intersection(track.parts) and (problem := _first_bad_value(track, chunks())):
            reading.log.problems.append(problem)
            bad.add(track)
    return bad | {track for track in tracks if bad.intersection(track.parts)}


def _risky(tracks: Sequence[Track]) -> list[Track]:
    """Picks the expressions and the directions. No other track can go bad, as finite keys give finite values."""
    return [track for track in tracks if track.nonzero or track.is_computed]


def _affordable(tracks: list[Track], timelines: list[Timeline], reading: Reading) -> bool:
    frames = sum(timeline.frames for timeline in timelines)
    cost = max(frames, _FEWEST_FRAMES) * sum(track.cost for track in tracks)
    if cost > limits.ANIMATION_COST:
        excess = f"take {cost:,} operations over the clip; the limit is {limits.ANIMATION_COST:,}"
        dearest = max(tracks, key=lambda track: track.cost)
        reading.log.refuse(f"the scene's expressions {excess}, so shorten them or the clip", dearest.where)
    return cost <= limits.ANIMATION_COST


def _chunks(timelines: list[Timeline]) -> Chunks:
    for timeline in timelines:
        for first in range(0, timeline.frames, _CHUNK):
            times = np.arange(first, min(first + _CHUNK, timeline.frames)) / timeline.rate
            yield times, timeline.moments(times)


def _first_bad_value(track: Track, chunks: Chunks) -> Problem | None:
    for times, moments in chunks:
        values = track.raw(moments)
        largest = np.abs(values).max(axis=1)
        wrong = ~(largest <= limits.MAGNITUDE) | (track.nonzero & (largest < 1e-9))
        if wrong.any():
            size, when = largest[wrong][0], f"at t = {times[wrong][0]:.6g} s"
            if moments.pieces.total > 1:
                when += f" for piece {moments.pieces.numbers[wrong][0]:.0f}"
            if not np.isfinite(size):
                cause = "a division by zero or an overflow" if np.isinf(size) else "0 / 0 or a negative root"
                return Problem(f"{track.name} is not finite {when}; look for {cause}", track.where)
            if size < 1e-9:
                return Problem(f"{track.name} is zero {when}, so it points nowhere; steer it round zero", track.where)
            return Problem(f"{track.name} reaches {size:.3g} {when}; the limit is {limits.MAGNITUDE:g}", track.where)
    return None


def _camera_on_target(scene: Stage, timelines: list[Timeline], bad: set[Track], reading: Reading) -> list[Problem]:
    camera = scene.camera
    eye = camera.position or camera.offset
    target = _target(scene, reading) if camera.position else Track(None, np.zeros(3))
    if eye is None or target is None or bad & {eye, target}:
        return []
    for times, moments in _chunks(timelines):
        eyes = eye.sample(moments)
        gaps = np.linalg.norm(eyes - target.sample(moments), axis=1)
        if (met := gaps <= 1e-9 * np.abs(eyes).max(axis=1)).any():
            message = f"the camera is on its target at t = {times[met][0]:.6g} s, so it looks nowhere"
            return [Problem(f"{message}; move one of the two", eye.where)]
    return []


def _target(scene: Stage, reading: Reading) -> Track | None:
    """Gives the point that the camera looks at, or None where only the renderer can tell."""
    target = scene.camera.target
    if not isinstance(target, Scalar):
        return target
    item = scene.objects.get(target.text)
    if not item or item.parent or item.rest_on or item.falls or scene.time:
        return None
    if not reading.log.trusts(item.where, "position", "parent", "mesh"):
        return None
    centred = item.mesh is None or np.abs(item.mesh.box.center).max() <= 1e-6 * item.mesh.box.size
    return item.position if centred else None


def seam(track: Track, values: Floats, timeline: Timeline) -> Problem | None:
    """Gives a warning if `values`, which are those at the two ends of a loop, do not meet."""
    jump = values[-1] - values[0]
    if track.period:
        jump = (jump + track.period / 2) % track.period - track.period / 2
    gap = np.abs(jump).max() - 1e-9
    if gap <= 0 or gap <= 1e-4 * np.ptp(peaks(track, timeline).values, axis=0).max():
        return None
    cure = "end it where it starts, or use loop: pingpong"
    return Problem(f"{track.name} differs at the two ends of the loop, so it jumps; {cure}", track.where)
