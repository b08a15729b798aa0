"""Checks the times of what comes and goes, as a layer or a part of a drawing does, and notes them for the clip."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from vfxrender.errors import InputError, Where
from vfxrender.scene.keys.layers.entrances import Entrance
from vfxrender.values.reading import Reading, Scope, ShareOfDuration


class Stay(Protocol):
    """These are the keys that say when something shows."""

    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...
    @property
    def enter(self) -> Entrance | None: ...
    @property
    def exit(self) -> Entrance | None: ...
    @property
    def where(self) -> Where: ...


def scope_between(start: float, end: float, outer: Scope) -> Scope:
    """Gives the scope of a clock that runs from `start` to `end` of another."""
    is_known = outer.duration is not None or not any(isinstance(one, ShareOfDuration) for one in (start, end))
    is_share = any(isinstance(one, ShareOfDuration) for one in (outer.origin, start))
    origin = (ShareOfDuration if is_share else float)(outer.origin + start)
    return outer._replace(duration=end - start if is_known and end > start else None, origin=origin)


def check_stay(
    stay: Stay,
    noun: str,
    name: str,
    seconds_of: Callable[[Entrance], float],
    place: Callable[[str], Where],
    reading: Reading,
) -> None:
    """`seconds_of` may raise InputError for an entrance that the thing cannot have. `place` finds one of its keys."""
    log, own = reading.log, replace(reading, scope=scope_between(stay.start, stay.end, reading.scope))
    if reading.scope.duration and log.trusts(stay.where, "start", "end") and stay.end <= stay.start:
        times = f"starts at {stay.start:g} s and ends at {stay.end:g} s"
        log.refuse(f"the {noun} {name} {times}, so it never shows; give it a later end", place("start"))
    reading.note_stay(stay.start, stay.end)
    taken = 0.0
    for word, entrance in (("enter", stay.enter), ("exit", stay.exit)):
        with log.noting(place(word)):
            seconds = seconds_of(entrance) if entrance else 0.0
            if entrance and (lasts := own.scope.duration) and (taken := taken + seconds) > lasts + 1e-9:
                what = "enter and exit take" if taken > seconds else f"{word} takes"
                cure = f"shorten it, or let the {noun} last longer"
                cure = f"lower its stagger, {cure}" if entrance.by else cure
                raise InputError(f"{what} {taken:g} s, but the {noun} {name} lasts {lasts:g} s; {cure}")
            if entrance and entrance.transition and (card := entrance.transition.scene):
                reading.inventory.insets.append((card, own.scope.origin, own.scope.duration))
            if entrance and word == "enter":
                own.note_event(seconds)
            elif entrance and isinstance(stay.end, ShareOfDuration) and not reading.scope.duration:
                reading.inventory.closing.append(seconds)
