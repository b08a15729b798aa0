"""Works out when each sound of a scene, and of the scenes inside it, is heard, and mixes them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from vfxrender.arrays import Floats
from vfxrender.assets.mixing import Voice, mixed
from vfxrender.assets.sound import RATE, SAMPLE_BYTES
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.keys.sounds import Sound
from vfxrender.values.timeline import Timeline

_CUT_FADE = 0.005  # seconds; a sound that its shot cuts short would click without it


class Playthrough(NamedTuple):
    """This is one playing of a sound, on the clock of its own scene. Times are frames of the whole clip."""

    sound: Sound
    timeline: Timeline
    zero: int  # when that clock reads 0
    shown: range  # while its scene shows


def has_sound(scene: Scene) -> bool:
    return any(part.audio for part in scene.walk())


def playthroughs(scene: Scene, fps: float, zero: int, shown: range) -> Iterator[Playthrough]:
    """Yields one for each time that a sound plays. Sound runs straight on through a pingpong."""
    timeline = scene.timeline(fps)
    shown = range(max(shown.start, zero), min(shown.stop, zero + timeline.frames))
    if not (shown and has_sound(scene)):
        return
    yield from (Playthrough(sound, timeline, zero, shown) for sound in scene.audio)
    for inner in scene.on_screen(fps):
        first = zero + inner.shown.start
        within = range(max(shown.start, first), min(shown.stop, zero + inner.shown.stop))
        for start in range(first, within.stop, inner.scene.timeline(fps).frames or 1) if inner.repeats else [first]:
            yield from playthroughs(inner.scene, fps, start, within)
        if inner.shown.stop > timeline.frames:  # the last shot of a loop runs on into the first
            tail = range(shown.start, min(shown.stop, zero + inner.shown.stop - timeline.frames))
            yield from playthroughs(inner.scene, fps, first - timeline.frames, tail)


def mix_of(scene: Scene, fps: float, frames: range, stem: Path) -> Iterator[Floats]:
    """Gives the samples that go with `frames`. Each sound is decoded into a file whose name begins as `stem`."""
    whole = range(scene.timeline(fps).frames)
    decoded: dict[Sound, Path] = {}
    voices = []
    for played in playthroughs(scene, fps, 0, whole):
        sound = played.sound
        if sound not in decoded:
            decoded[sound] = stem.with_name(f"{stem.name}.pcm{len(decoded)}")
            begin, end = sound.trim
            sound.file.decode(
                begin, min(end, begin + max(played.timeline.frames / fps - sound.start, 0) + 1), decoded[sound]
            )
        voices.append(_voice(played, fps, decoded[sound], whole.stop))
    first = round(frames.start / fps * RATE)
    return mixed(voices, range(first, first + round(len(frames) / fps * RATE)))


def _voice(played: Playthrough, fps: float, path: Path, clip_frames: int) -> Voice:
    sound, zero, (begin, end) = played.sound, played.zero / fps, played.sound.trim
    start, length = round((zero + sound.start) * RATE), path.stat().st_size // SAMPLE_BYTES
    # A sound file's duration may count its encoder's padding, which a loop leaves out.
    period = (end - begin) * RATE if sound.file.has_picture or end < sound.file.duration else length
    scene_end = round((played.zero + played.timeline.frames) / fps * RATE)
    own = range(max(start, round(zero * RATE)), scene_end if sound.loop and length else min(start + length, scene_end))
    heard = range(
        max(own.start, round(played.shown.start / fps * RATE)), min(own.stop, round(played.shown.stop / fps * RATE))
    )
    is_cut = played.shown.stop < clip_frames and (sound.loop or heard.stop < start + length)
    # The last shot of a loop is heard in two parts, across the clip's ends. Its fades belong to the whole of it.
    fade_in = range(own.start, own.start + round(sound.fade_in * RATE))
    fade_end = heard.stop if is_cut else own.stop
    fade_out = range(fade_end - round(max(sound.fade_out, _CUT_FADE * is_cut) * RATE), fade_end)

    def volume(times: Floats) -> Floats:
        track = sound.volume
        return track.sample(played.timeline.moments(times - zero))[:, 0] if track.curve else track.constant

    return Voice(path, period, start, heard, fade_in, fade_out, volume)
