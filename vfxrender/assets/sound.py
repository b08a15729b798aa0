"""Reads sound files, or the sound of a video, through ffmpeg. They stay on the disk until a clip's sound is mixed."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from vfxrender import limits
from vfxrender.assets.containers import Edit
from vfxrender.assets.media import cut_off, input_options, start_reading
from vfxrender.assets.tracks import (
    PICTURE_CONTAINERS,
    SOUND_CONTAINERS,
    Clock,
    clock_of,
    list_picture,
    list_sound,
    origin_of,
)
from vfxrender.errors import InputError, WorkError, quoted
from vfxrender.files import LocalFile
from vfxrender.frozen import frozen

RATE = 48_000  # samples a second; Opus knows no other
SAMPLE_BYTES = 8  # of a decoded sample: a 32-bit float for the left, and one for the right
# A line lacks its prefix when another of ffmpeg's threads is in the middle of one.
_SHOWN = re.compile(r"n:(\d+) pts:(-?\d+) pts_time:.*nb_samples:(\d+)")
_BY_NAME = "pan=stereo|FL=FL+FC|FR=FR+FC"  # keeps the level of mono and stereo, in a file that changes between them too
_NEAR = 10 * RATE  # a stretch that begins this early is reached by decoding, and a later one by seeking
_RUN_UP = 2 * RATE  # from where a seek lands; a decoder needs some packets before it gives the right samples
_MARGIN = RATE // 10  # that the resampler gets on each side of a stretch


@frozen
class Recording:
    """A recording is what is known of a file's first sound track without decoding it."""

    file: LocalFile
    duration: float  # in a video, that of the whole video
    has_picture: bool
    origin: int  # the time of the movie at which it begins, in microseconds
    edits: tuple[Edit, ...]
    options: tuple[str, ...]  # for ffmpeg's input
    to_stereo: str  # a filter

    def decode(self, begin: float, end: float, path: Path) -> None:
        """Writes a stretch, given in seconds, as raw stereo at `RATE`. It stops where the sound does."""
        first = _samples(self.origin) + round(begin * RATE)
        wanted = range(first, first + round((end - begin) * RATE))
        with path.open("wb") as output:
            if not self.edits:
                self._copy(wanted, output, 0)
            for edit in self.edits:
                at, shift = _samples(edit.at), _samples(edit.begin) - _samples(edit.at)
                start, stop = max(at, wanted.start), min(_samples(edit.at + edit.length), wanted.stop)
                self._copy(range(start + shift, stop + shift), output, start - first)

    def _copy(self, stretch: range, output: BinaryIO, place: int) -> None:
        """Writes a stretch of the track from sample `place` of the output on. What the track lacks stays silent."""
        may_seek = "-copyts" in self.options and stretch.start - _samples(self.origin) > _NEAR
        for seek in [True] * may_seek + [False] * bool(stretch):
            found = False
            with closing(self._blocks(stretch, seek)) as blocks:
                for at, data in blocks:
                    if seek and not found and at > stretch.start:
                        break  # the file's index led past the stretch
                    found, start = True, max(at, stretch.start)
                    output.seek((place + start - stretch.start) * SAMPLE_BYTES)
                    output.write(data[(start - at) * SAMPLE_BYTES : max(stretch.stop - at, 0) * SAMPLE_BYTES])
            if found:
                return

    def _blocks(self, stretch: range, seek: bool) -> Generator[tuple[int, bytes]]:
        """Decodes a little more than a stretch, and gives each block with the timestamp of its first sample.

        ffmpeg starts its filters afresh where the rate or the channels change, so they must not count samples.
        """
        shown = SimpleQueue[tuple[int, ...]]()

        def on_line(line: str) -> None:
            if (found := _SHOWN.search(line)) or not line:
                shown.put(tuple(map(int, found.groups())) if found else ())

        jump = ["-noaccurate_seek", "-seek_timestamp", "1", "-ss", f"{(stretch.start - _RUN_UP) / RATE:.6f}"] * seek
        source = ["-max_error_rate", "1", *jump, *self.options, *input_options(self.file, SOUND_CONTAINERS)]
        filters = f"atrim=start={(stretch.start - _MARGIN) / RATE:.6f}:end={(stretch.stop + _MARGIN) / RATE:.6f}"
        # `async` fills gaps in the timestamps, as screen recorders leave them. Beside a picture, that happens as soon
        # as the sound is a frame out of step.
        filters += f",aformat=fltp,{self.to_stereo},aresample={RATE}:async=1{':min_hard_comp=0.03' * self.has_picture}"
        filters += f",aformat=flt:{RATE}:stereo,asettb=1/{RATE},ashowinfo"
        output = ["-map", "0:a:0", "-af", filters, "-f", "f32le", "pipe:1"]
        with start_reading(self.file, [*source, *output], on_line) as ffmpeg:
            at = 0
            for number, stamp, count in iter(shown.get, ()):
                at = at if number else stamp
                yield at, ffmpeg.output.read(count * SAMPLE_BYTES)
                at += count
            ffmpeg.finish()

    def can_be_decoded(self) -> bool:
        """Tells whether ffmpeg gives any samples with these options and filters."""
        start = _samples(self.origin)
        with (
            suppress(WorkError),
            closing(self._blocks(range(start, start + limits.SOUND_SECONDS * RATE), False)) as blocks,
        ):
            return any(data for _, data in blocks)
        return False


def read_recording(file: LocalFile, warn: Callable[[str], None]) -> Recording:
    """Lists the file's packets and decodes its start. Raises InputError if it has no sound, or is cut off."""
    track = list_sound(file, warn)
    log, clock = track.log, None
    first = log.find(r"\] n:0 pts:(-?\d+) .*channels:(\d+) chlayout:(.+?) rate:")
    if not first:
        raise cut_off(file)
    if log.has_track("Video") and log.container in PICTURE_CONTAINERS.split(","):
        with suppress(InputError):  # the sound plays whatever is wrong with the picture
            clock = clock_of(file, list_picture(file, lambda _: None), track)
    start = 0 if track.edits or "-copyts" not in track.options else log.start
    own_origin = origin_of(track.edits[0].at if track.edits else int(first[0]), start)
    origin, duration = clock or Clock(own_origin, (track.end - own_origin) / 1e6)
    if duration <= 0:
        raise InputError(f"{quoted(file.name)} has no sound in it")
    recording = Recording(file, duration, bool(clock), origin, track.edits, track.options, _BY_NAME)
    if first[2] in ("mono", "stereo"):
        return recording
    for downmix in _downmixes(int(first[1])):
        if (recording := replace(recording, to_stereo=downmix)).can_be_decoded():
            return recording
    raise InputError(f"the {first[1]} channels of {quoted(file.name)} cannot be mixed; export it as stereo")


def _downmixes(channels: int) -> list[str]:
    """Gives filters that may turn other channels than mono and stereo into stereo, with the best first."""
    if channels <= 2:
        return [f"channelmap=0|{channels - 1}:stereo"]
    # Where ffmpeg knows no downmix for a layout, the channels lose their names, and go left and right in turn.
    unnamed = f"channelmap={'|'.join(map(str, range(channels)))}:{channels}C"
    left, right = ("+".join(f"c{number}" for number in range(side, channels, 2)) for side in (0, 1))
    in_turn = f"pan=stereo|c0<{left}|c1<{right}"
    return ["aformat=channel_layouts=stereo", in_turn, f"{unnamed},{in_turn}"]


def _samples(microseconds: int) -> int:
    return round(microseconds * RATE / 1e6)
