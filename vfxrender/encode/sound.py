"""Encodes a clip's sound, and puts it into the finished video: AAC in MP4, Opus in WebM and PCM in MOV."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.assets.sound import RATE
from vfxrender.encode.formats import MOV, MP4, WEBM
from vfxrender.encode.video import Video
from vfxrender.workers.ffmpeg import Ffmpeg, address

PCM = ("-c:a", "pcm_s16le")
_LOSSY = {MP4: ("aac", 192), WEBM: ("libopus", 128)}  # the encoder, and its usual kilobits a second
_LEAST_KILOBITS = 16
_BUDGET_SHARE = 0.25  # of `max_bytes` that the sound may take, once the clip has proved too large


def write_sound(program: str, blocks: Iterable[Floats], options: Sequence[str], path: Path, name: str) -> None:
    """Encodes the blocks of a mix. `options` name the codec and the container, and `name` is for messages."""
    source = ["-f", "f32le", "-ar", str(RATE), "-ac", "2", "-i", "pipe:0"]
    output = [*options, "-flags", "+bitexact", "-y", address(path)]
    with Ffmpeg(program, [*source, *output], f'encode the sound of "{name}"') as encoder:
        for block in blocks:
            encoder.write(block.view(np.uint8))
        encoder.finish()


class Soundtrack:
    """A soundtrack is the sound of one video. `mix` gives its samples, which last as long as the picture."""

    def __init__(self, mix: Callable[[], Iterable[Floats]], seconds: float, most_bytes: int | None) -> None:
        self._mix, self._encoded = mix, dict[int, Path]()
        self._affordable = max(int(_BUDGET_SHARE * (most_bytes or 0) / 125 / seconds), _LEAST_KILOBITS)

    def encoded(self, video: Video, path: Path) -> Path:
        """Gives the file of the sound alone. It is encoded beside `path`, unless it is there."""
        codec, kilobits, _ = self._codec(video)
        if kilobits not in self._encoded:
            self._encoded[kilobits] = path.with_name(f"{path.name}.sound{kilobits}")
            options = PCM if video.format == MOV else ("-c:a", codec, "-b:a", f"{kilobits}k")
            container = video.container(whole=False)
            write_sound(video.program, self._mix(), [*options, *container], self._encoded[kilobits], video.name)
        return self._encoded[kilobits]

    def add_to(self, video: Video, path: Path) -> str:
        """Replaces the silent video at `path`, without encoding it again. Says what the sound gave up, if anything."""
        both = path.with_name(f"{path.name}.both")
        video.copy(["-i", address(path)], self.encoded(video, path), both)
        os.replace(both, path)
        _, kilobits, usual = self._codec(video)
        return f"sound at {kilobits} kb/s" if kilobits < usual else ""

    def _codec(self, video: Video) -> tuple[str, int, int]:
        """Gives the encoder, the kilobits a second that it gets, and the usual number."""
        codec, usual = _LOSSY.get(video.format, ("", 0))
        kilobits = min(usual, self._affordable) if video.loss else usual
        return codec, kilobits, usual
