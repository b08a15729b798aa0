"""Declares and reads the entries of a scene's `audio`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from vfxrender import limits
from vfxrender.errors import NOWHERE, InputError, Where, quoted
from vfxrender.frozen import frozen
from vfxrender.values.animated import Animated
from vfxrender.values.kinds import Flag, InputPath, Kind
from vfxrender.values.nodes import Node, Scalar
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.stretches import Moment, Trim, trimmed
from vfxrender.values.tracks import Track

if TYPE_CHECKING:
    from vfxrender.assets.sound import Recording


class SoundFile(Kind["Recording"]):
    """Reads the path of a sound or a video, and probes its first sound track."""

    wanted = "the path of a sound file, or of a video with sound"

    def read(self, node: Node, name: str, reading: Reading) -> Recording:
        from vfxrender.assets.sound import read_recording

        path = InputPath().read(node, name, reading)

        def warn(message: str) -> None:
            reading.log.warn(message, node.where)

        return reading.loader.once(("sound", path), lambda: read_recording(reading.loader.files.locate(path), warn))


@frozen
class Sound:
    """A sound is a recording, with the keys that place it on a scene's clock."""

    file: Recording = key(SoundFile(), REQUIRED, "The file to play. Its first audio track is used.")
    start: float = key(Moment(), 0, "The time at which the sound starts.")
    trim: tuple[float, float] = key(Trim(), None, "The part of the file to play. By default it is the whole file.")
    volume: Track = key(Animated(0, 100), 1, "Multiplies the amplitude, so 0.5 is 6 dB quieter.")
    fade_in: float = key(Moment(0), 0, "How long it takes to rise from silence.")
    fade_out: float = key(
        Moment(0), 0, "How long it takes to fade out, at its own end or at the scene's if that comes first."
    )
    loop: bool = key(Flag(), False, "Repeats the sound until the scene ends.")
    where: Where = NOWHERE


class SoundEntry(Record[Sound]):
    """Reads a sound, where a lone path stands for `{file: PATH}`. The `trim` of what it gives is never None."""

    def __init__(self) -> None:
        super().__init__(Sound, "a sound", lambda node: {"file": node} if isinstance(node, Scalar) else None)
        self.wanted = f"a file's path or {self.wanted}"

    def read(self, node: Node, name: str, reading: Reading) -> Sound:
        sound = super().read(node, name, replace(reading, scope=reading.scope._replace(hearing=None)))
        file, duration = sound.file.file.name, reading.scope.duration or 0
        if duration > limits.SOUND_SECONDS:
            raise InputError(
                f"a clip with sound may last {limits.SOUND_SECONDS:,} s, and this one lasts {duration:g} s"
            )
        if 0 < duration <= sound.start:
            late = f"{quoted(file)} starts at {sound.start:g} s, so it is not heard in a clip of {duration:g} s"
            reading.log.warn(late, sound.where)
        return replace(sound, trim=trimmed(sound.trim, sound.file.duration, file, sound.where))
