"""Lets a clip's expressions hear its finished mix, which is known only once the whole clip has been read.

So a clip that listens is read twice. The levels are then part of its scene, and go with it to every worker.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from vfxrender import limits
from vfxrender.errors import Problem
from vfxrender.scene.clips.scene import Scene
from vfxrender.values.hearing import Hearing, StandInLevels
from vfxrender.values.reading import Reading, Scope
from vfxrender.values.timeline import Loop

_HELD = 1.0  # seconds past its duration that a scene may be asked for, as its length is rounded to frames


def with_sound_heard(read: Callable[[Reading], Scene], reading: Reading) -> Scene:
    """`read` reads and checks the whole clip."""

    def hearing(heard: Hearing) -> Scene:
        return read(replace(reading, scope=reading.scope._replace(hearing=heard)))

    log, warned, stand_in = reading.log, len(reading.log.warnings), StandInLevels()
    scene = hearing(Hearing(stand_in))
    if not stand_in.listeners or log.problems:
        return scene
    from vfxrender.analysis.levels import levels_of, mix_identity
    from vfxrender.analysis.mix import has_sound

    where = stand_in.listeners[0]
    if scene.duration > limits.LISTENED_SECONDS:
        excess = f"a clip that uses sound() or beat() may last {limits.LISTENED_SECONDS:,} s"
        log.refuse(f"{excess}, and this one lasts {scene.duration:g} s", where)
        return scene
    del log.warnings[warned:]
    if not has_sound(scene):
        log.warn("the clip has no sound, so sound() and beat() are always 0; add audio: FILE", where)
    log.warnings += _repeats(scene)
    levels = reading.loader.once(("levels", mix_identity(scene)), lambda: levels_of(scene))
    return hearing(Hearing(levels, scene.timeline().end if scene.loop == "true" else math.inf))


def hearing_inside(outer: Scope, duration: float | None, loop: Loop | None) -> Hearing | None:
    """Gives the hearing of a scene whose clock starts at the `origin` of the scope round it."""
    if not outer.hearing:
        return None
    hearing = outer.hearing.later(outer.origin)
    hearing = hearing._replace(pace=hearing.pace / 2) if loop == "pingpong" else hearing
    return hearing.during(0, duration + _HELD) if duration else hearing


def _repeats(clip: Scene) -> Iterator[Problem]:
    """A scene that plays again shows the same pictures again, while the sound goes on."""
    for scene in clip.walk():
        inside = [
            one.scene for one in scene.on_screen() if one.repeats and len(one.shown) > one.scene.timeline().frames
        ]
        for looped in [scene] * (scene.loop == "pingpong") + inside:
            if any(part.hearing for part in looped.walk()):
                fault = f"with loop: {looped.loop}, this scene shows its first pass again while the sound goes on"
                cure = "remove loop to keep sound() and beat() in step"
                yield Problem(f"{fault}; {cure}", looped.where)
