"""Finds the times, between a clip's key times, at which something may stray out of the picture.

Where an object's keys put it is followed through every step of their moves, on the CPU. What its pose and its effects
do is known only by looking, so those are looked at whenever one of their own keys peaks or turns.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

import numpy as np

from vfxrender.analysis.bounds import ClipBounds
from vfxrender.analysis.times import camera_tracks, clip_times, placing_tracks, shaping_tracks, tracing_times
from vfxrender.arrays import Floats
from vfxrender.caching import may_reuse
from vfxrender.geometry.outline import extremes
from vfxrender.scene.keys.objects import Object
from vfxrender.values.ranges import peaks, peaks_of_piece, rough_range
from vfxrender.values.timeline import Moments
from vfxrender.values.tracks import Track
from vfxrender.world.camera import CameraRig

_SEEN = 0.02  # a key time this near a peak, as a share of the track's range, stands for it
_MOST_POSES = 100  # that are tried of one animation clip


def suspects(bounds: ClipBounds, rig: CameraRig, without: Collection[str]) -> Iterator[tuple[float, list[str]]]:
    """Gives times at which some objects may be out of the rig's frame, each with those objects."""
    left_out = {*without, *bounds.simulated, *bounds.emitters}
    names = [name for name in bounds.placer.bodies if name not in left_out]
    moves = camera_tracks(bounds.scene, bounds.placer.links)
    yield from ((time, names) for time in sorted(unseen_peaks(bounds, moves, bounds.times)))
    looks = map(bounds.placer.at, bounds.times if moves else [0.0])
    sides = np.array([rig.framed(one.clip_instant, rig.target(one))[0].sides for one in looks])
    for name in names:
        times = _farthest_times(bounds, name, sides) | shaping_times(bounds, name)
        unseen = np.array(sorted(times.difference(bounds.own_times)))
        yield from ((time, [name]) for time in clip_times(bounds.placer, unseen).tolist())


def unseen_peaks(bounds: ClipBounds, tracks: Iterable[Track], times: list[float]) -> set[float]:
    """Gives the times of the tracks' peaks that none of these comes near."""
    timeline, found = bounds.placer.timeline, set[float]()
    for track in tracks:
        own, seen = peaks(track, timeline), track.sample(timeline.moments(np.array(times)))
        is_unseen = np.abs(own.values - [seen.min(axis=0), seen.max(axis=0)]) > _SEEN * np.ptp(own.values, axis=0)
        found.update(timeline.first_times(own.times[is_unseen]).tolist())
    return found


def shaping_times(bounds: ClipBounds, name: str) -> set[float]:
    """Gives the times at which an object's pose, effects or pieces may give it a shape that the key times lack."""
    item, timeline = bounds.scene.objects[name], bounds.placer.timeline
    if item.is_rigid:
        return set()
    tracks = shaping_tracks(item)
    clocks = np.concatenate([[], *(track.critical_times(timeline) for track in tracks), *_piece_peaks(item, bounds)])
    times = (
        unseen_peaks(bounds, tracks, bounds.own_times)
        | {*timeline.first_times(clocks).tolist()}
        | _pose_times(bounds, name)
    )
    return times.difference(bounds.own_times)


def _piece_peaks(item: Object, bounds: ClipBounds) -> Iterator[Floats]:
    timeline, pieces = bounds.placer.timeline, item.pieces
    for number in pieces.telling_numbers if pieces else ():
        assert pieces is not None
        own = pieces.moments(Moments(timeline, np.zeros(1)), np.array([number]))
        for track in (one for one in pieces.animated if pieces.varies(one) and not one.parts):
            clocks = peaks_of_piece(track, own.timeline, own.pieces).times.ravel() + pieces.delays[number]
            yield clocks % timeline.end if timeline.loop == "true" else np.minimum(clocks, timeline.end)


def _pose_times(bounds: ClipBounds, name: str) -> set[float]:
    """Goes through the keyframes of each animation clip's first run, and gives those at which it reaches farthest."""
    posing, timeline, found = bounds.scene.objects[name].posing, bounds.placer.timeline, set[float]()
    for cue, clip in posing.sequence if posing else ():
        keys = np.unique(np.concatenate([[0.0], *(channel.times for channel in clip.channels)]))
        speed = np.abs(peaks(cue.speed, timeline).values).max() or 1
        clocks = np.minimum(cue.start + keys[:: len(keys) // _MOST_POSES + 1] / speed, timeline.end)
        found |= bounds.placer.posers[name].extreme_times(timeline, np.unique(timeline.first_times(clocks)))
    return found


def _farthest_times(bounds: ClipBounds, name: str, sides: Floats) -> set[float]:
    """Gives for each side of the frame the time at which an object's transform takes it farthest toward that.

    `sides` has the frame's planes at each key time, or only once if the camera stands still.
    """
    placer, item = bounds.placer, bounds.scene.objects[name]
    tracks = placing_tracks(item, placer.links)
    is_exact = _follows_its_keys(item, bounds)
    if not tracks or (is_exact and may_reuse() and _stays_within(item, bounds, sides.reshape(-1, 4))):
        return set()
    times = tracing_times(tracks, placer.timeline)
    moments = placer.timeline.moments(times)
    times = times[(item.visible.sample(moments)[:, 0] >= 0.5) & placer.links.enabled(name, moments)]
    if not len(times):
        return set()
    # A resting object's lift, and the moves of a part that carries it, are left out here. A real look follows.
    matrices = placer.transforms[name].at(times)[1]
    for owner in placer.links.ancestry(name):
        matrices = placer.transforms[owner].at(times)[0] @ matrices
    planes = np.array(
        [np.interp(clip_times(placer, times), bounds.times[: len(sides)], one) for one in sides.reshape(-1, 16).T]
    )
    in_object_space, points = planes.T.reshape(-1, 4, 4) @ matrices, placer.shaper.mesh(name).positions
    points = points[extremes(points)]
    depths = (in_object_space[..., :3] @ points.T).min(axis=2) + in_object_space[..., 3]
    is_sure = is_exact and len(sides) == 1
    return {float(times[one.argmin()]) for one in depths.T if one.min() < 0 or not is_sure}


def _follows_its_keys(item: Object, bounds: ClipBounds) -> bool:
    """Tells whether transform keys alone say where its vertices are."""
    links = bounds.placer.links
    is_carried = (
        one.rest_on or (one.parent and one.parent.text not in bounds.scene.objects) for one in links.lineage(item)
    )
    return item.is_rigid and not any(is_carried)


def _stays_within(item: Object, bounds: ClipBounds, planes: Floats) -> bool:
    """Tells whether a sphere round it stays inside the planes, however it turns. That is enough for most of a crowd."""
    assert item.mesh is not None
    timeline, box = bounds.placer.timeline, item.mesh.box
    radius = float(np.linalg.norm(np.maximum(-box.low, box.high)))
    places: Floats = np.zeros((2, 3))
    radius *= rough_range(item.fit, timeline).max() / item.fitted if item.fit else 1
    for one in bounds.placer.links.lineage(item):
        radius += float(np.linalg.norm(np.abs(places).max(axis=0)))
        radius *= float(np.abs(rough_range(one.scale, timeline)).max())
        places = rough_range(one.position, timeline)
    return bool(((planes[:, None, :3] * places).min(axis=1).sum(axis=1) + planes[:, 3] >= radius).all())
