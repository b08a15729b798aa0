"""Reads an object's `animation`, and works out which of its model's clips play and what time it is in each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import NOWHERE, InputError, Where, quoted, suggestion
from vfxrender.frozen import frozen
from vfxrender.geometry.clips import KEY_TOLERANCE, AnimationClip, blend
from vfxrender.geometry.parts import Hierarchy
from vfxrender.values.animated import Animated
from vfxrender.values.instant import Instant
from vfxrender.values.kinds import Flag, ListOf, Number, Text
from vfxrender.values.nodes import Node, Scalar, canonical
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.stretches import Moment
from vfxrender.values.tracks import Track

if TYPE_CHECKING:
    from vfxrender.geometry.rig import Skeleton


@frozen
class Cue:
    """A cue is one entry of `animation`. It names a clip of the model, and says how that plays."""

    clip: str = key(Text(), REQUIRED, "A clip's name, its index from 0, or `all` for all of them together.")
    speed: Track = key(
        Animated(), 1, "The playback speed. In a looping scene, a single clip's speed is rounded to whole cycles."
    )
    start: float = key(Moment(), 0, "When the clip starts. Its time is `(t - start) * speed`, and 0 before that.")
    loop: bool = key(Flag(), True, "Repeats the clip. With `false` it plays once and holds its last pose.")
    time: Track | None = key(
        Animated(), None, "Sets the clip's time directly, in seconds, in place of the time that `speed` gives."
    )
    blend: float = key(
        Number(0), 0.25, "In a list of clips, the length in seconds of the cross-fade that begins at `start`."
    )
    where: Where = NOWHERE


def _lone_clip(node: Node) -> dict[str, Node] | None:
    return {"clip": node} if isinstance(node, Scalar) else None


CUE = Record(Cue, "an animation", _lone_clip, {"type": ["string", "integer"]})
CUE.wanted = "a clip's name, or a mapping with keys such as clip, speed, start"
CUES = ListOf(CUE, limits.PLAYED_CLIPS)


class Playing(NamedTuple):
    """This is a cue together with the clip that it names."""

    cue: Cue
    clip: AnimationClip

    def time(self, instant: Instant, *, is_alone: bool) -> float:
        """Gives the time within the clip."""
        cue, length, timeline = self.cue, self.clip.duration, instant.timeline
        if not length:
            return 0.0
        if cue.time:
            time = instant.number(cue.time)
            wraps = cue.loop and not 0 <= time <= length + KEY_TOLERANCE  # so that its very end can be asked for
        else:
            speed, wraps = instant.number(cue.speed), cue.loop
            if is_alone and wraps:
                speed = timeline.whole_cycles(speed / length) * length
            time = max(instant.clock - cue.start, 0) * speed
        if wraps:
            time = (time + KEY_TOLERANCE) % length - KEY_TOLERANCE
        return min(max(time, 0.0), length)


def playing(cue: Cue, model: Hierarchy | None, read_clip: Callable[[int], AnimationClip]) -> Playing:
    """Finds the clip of a cue. A clip that has exactly that name wins over an index and over `all`."""
    names, word = model.clip_names if model else (), cue.clip
    subject = quoted(str(model.path)) if model and model.path else "this object's mesh"
    if not names:
        raise InputError(f"{subject} has no animations, so it cannot play {quoted(word)}", cue.where)
    if word in names:
        return Playing(cue, read_clip(names.index(word)))
    if canonical(word) == "all":
        clips = [read_clip(index) for index in range(len(names))]
        return Playing(
            cue, AnimationClip(max(one.duration for one in clips), tuple(c for one in clips for c in one.channels))
        )
    if word.isdecimal() and len(word) < 10 and int(word) < len(names):
        return Playing(cue, read_clip(int(word)))
    hint = f": it has {len(names)}, counted from 0" if word.lstrip("-").isdecimal() else suggestion(word, names)
    raise InputError(f"{subject} has no animation {quoted(word)}{hint or '; vfxrender inspect lists them'}", cue.where)


def clip_times(sequence: Sequence[Playing], instant: Instant) -> tuple[tuple[int, float, float], ...]:
    """Gives the clips that show, each as its place in the sequence, its time and how far it has taken over."""
    shown: list[tuple[int, float, float]] = []
    for number, one in enumerate(sequence):
        since = instant.clock - one.cue.start + 1e-9
        share = 1.0 if number == 0 or since >= one.cue.blend else since / (one.cue.blend or 1)
        if share > 0:
            shown = [*(shown if share < 1 else ()), (number, one.time(instant, is_alone=len(sequence) == 1), share)]
    return tuple(shown)


def blended_state(sequence: Sequence[Playing], shown: Sequence[tuple[int, float, float]], skeleton: Skeleton) -> Floats:
    """Gives the state of the nodes for what `clip_times` gave. What a clip does not animate is at rest in it."""
    state = skeleton.rest
    for number, time, share in shown:
        own = sequence[number].clip.state(skeleton.rest, time)
        state = own if share == 1 else blend(state, own, share, skeleton.nodes)
    return state
