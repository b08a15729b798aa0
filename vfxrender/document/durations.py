"""Works out how long a scene with `duration: auto` lasts."""

from __future__ import annotations

from collections.abc import Sequence

from vfxrender.scene.keys.sounds import Sound
from vfxrender.values.nodes import Mapping, Scalar, canonical
from vfxrender.values.reading import AFTER_EVENTS, AFTER_PLAYBACK, Inventory, ShareOfDuration

_USUAL = 3.0  # seconds


def is_automatic(root: Mapping) -> bool:
    return isinstance(node := root.get("duration"), Scalar) and canonical(node.text) == "auto"


def sound_ends(sounds: Sequence[Sound]) -> list[float]:
    """Gives the time at which each sound ends, unless it loops or its start depends on the duration."""
    played_once = (one for one in sounds if not one.loop and not isinstance(one.start, ShareOfDuration))
    return [one.start + one.trim[1] - one.trim[0] for one in played_once]


def automatic_duration(found: Inventory, sounds: Sequence[Sound], at_least: float) -> float:
    """`found` is from a reading of the scene with no duration."""
    reaches = [*found.reaches, *(end + AFTER_PLAYBACK for end in sound_ends(sounds))]
    closing = max(found.closing, default=0.0)
    if not (latest := max(reaches, default=0.0)):
        return max(_USUAL, AFTER_EVENTS + closing, at_least)
    if latest <= max(found.openings, default=0.0):  # what appears just as the clip ends would never show
        latest += AFTER_EVENTS
    return round(max(latest + closing, at_least), 9)
