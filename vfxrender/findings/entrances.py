"""Recognises the entrances and exits that are made of effects, or of an animated opacity."""

from __future__ import annotations

from vfxrender.scene.keys.objects import Object
from vfxrender.values.instant import Instant
from vfxrender.values.ranges import value_range
from vfxrender.values.tracks import Track

_GONE = 0.02  # an opacity


def is_fading(opacity: Track | None, instant: Instant) -> bool:
    """Tells whether an opacity is changing, and is one that at some time hides its owner."""
    if not (opacity and opacity.curve) or value_range(opacity, instant.timeline).min() > _GONE:
        return False
    step = instant.timeline.time_of(1)
    return len({Instant(instant.timeline, instant.time + way * step).number(opacity) for way in (-1, 0, 1)}) > 1


def is_passing(item: Object, instant: Instant) -> bool:
    """Tells whether an effect is still bringing in any piece of an object, or has begun to take one away."""
    for use in item.effects:
        is_entrance, traits = use.effect.header.entrance, use.effect.traits
        track = use.values.get("shown" if is_entrance else "progress")
        if isinstance(track, Track) and track.curve and (use.effect.moves or traits.changes_opacity or traits.clips):
            pieces = item.pieces
            values = pieces.values(track, pieces.moments(instant.moments)) if pieces else instant.value(track)
            if (values != is_entrance).any():
                return True
    return False
