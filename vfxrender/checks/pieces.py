"""Checks pieces once the clip is known: how many there are, and their animations at every frame."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats, Ints
from vfxrender.checks.motion import bad_tracks, seam
from vfxrender.errors import Problem, quoted
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.links import Links
from vfxrender.scene.keys.pieces.emission import Emission
from vfxrender.scene.keys.pieces.layout import Pieces
from vfxrender.values.reading import Reading
from vfxrender.values.timeline import Moments, Timeline

_CHECKED = 20_000_000  # operations for one object; past this, only some pieces are tried at every frame
_CHUNK = 65_536
_FIXED_VALUES = 8  # that each piece has whatever its effects: its matrix, place, clock, colour and bounds
_SEAM_PIECES = 16


def check_pieces(scene: Stage, timelines: list[Timeline], reading: Reading) -> None:
    links, total = Links(scene.objects), 0
    for reference in reading.inventory.references:
        name, part = links.find(reference.text)
        if part is not None and scene.objects[name].repeat:
            message = f"{quoted(name)} has repeat, so {quoted(reference.text)} names many parts; name the whole object"
            reading.log.refuse(message, reference.where)
    for name, item in scene.objects.items():
        if not (pieces := item.pieces):
            continue
        total += pieces.count
        if total > limits.PIECES:
            excess = f"the scene has {total:,} pieces; the limit is {limits.PIECES:,}, so use fewer"
            reading.log.refuse(f"with {quoted(name)} {excess}", item.where)
            return
        values = _FIXED_VALUES + sum(2 + len(pieces.varying_params(use)) for use in item.effects)
        cost = sum(track.cost for track in pieces.animated if not track.parts)
        for each, limit, noun in ((values, limits.PIECE_VALUES, "values"), (cost, limits.ANIMATION_COST, "operations")):
            if pieces.count * each > limit:
                excess = f"need {pieces.count * each:,} {noun} a frame; the limit is {limit:,}"
                reading.log.refuse(f"the pieces of {quoted(name)} {excess}, so use fewer or animate less", item.where)
                return
        if timelines and isinstance(pieces, Emission):
            bad_tracks(pieces.launch_tracks, partial(_births, pieces, timelines[0]), reading)
        if timelines and pieces.animated:
            bad = bad_tracks(pieces.animated, partial(_chunks, pieces, timelines, cost), reading)
            if scene.loop == "true" and not bad and not isinstance(pieces, Emission):
                reading.log.warnings += _seams(pieces, timelines[0])


def _chunks(pieces: Pieces, timelines: list[Timeline], cost: int) -> Iterator[tuple[Floats, Moments]]:
    """Gives every piece at every frame; in a crowd, some pieces at every frame and all at the first and the last."""
    most = _CHECKED // max(cost, 20)
    for timeline in timelines:
        frames, numbers = np.arange(timeline.frames), np.arange(pieces.count)
        tried: list[tuple[Ints, Ints]] = [(frames, numbers)]
        if len(frames) * len(numbers) > most:
            tried = [(frames, _spread(len(numbers), max(most // len(frames), 2))), (frames[[0, -1]], numbers)]
        for when, which in tried:
            for first in range(0, count := len(when) * len(which), _CHUNK):
                frame, number = np.divmod(np.arange(first, min(first + _CHUNK, count)), len(which))
                times = when[frame] / timeline.rate
                yield times, pieces.moments(timeline.moments(times), which[number])


def _births(pieces: Emission, timeline: Timeline) -> Iterator[tuple[Floats, Moments]]:
    lives = pieces.lives(Moments(timeline, np.array([timeline.end])))
    yield lives.births, pieces.at_births(timeline, lives)


def _seams(pieces: Pieces, timeline: Timeline) -> Iterator[Problem]:
    numbers = _spread(pieces.count, _SEAM_PIECES)
    clip = Moments(timeline, np.repeat([0, timeline.end], len(numbers)))
    # Each piece is taken through its own clock from end to end, which the clip's would wrap.
    moments = pieces.moments(clip, np.tile(numbers, 2))._replace(times=clip.times)
    for track in pieces.animated:
        if not track.parts and (problem := seam(track, track.sample(moments).reshape(2, len(numbers), -1), timeline)):
            yield problem


def _spread(count: int, most: int) -> Ints:
    return np.linspace(0, count - 1, min(count, most)).astype(int)
