"""Lists the packets of a file's picture or sound, and works out the one clock on which both play.

There is no ffprobe, so ffmpeg copies a track to a muxer that prints its packets. Timestamps are in microseconds.

ffmpeg follows a movie's single edit well, but leaves gaps and overlaps between several, so those are followed here.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Ints
from vfxrender.assets.containers import Edit, edit_list, is_open_ended, lacks_its_end
from vfxrender.assets.media import Log, Packets, check_extent, cut_off, input_options, never_finished, start_reading
from vfxrender.errors import InputError, WorkError, quoted
from vfxrender.files import LocalFile

PICTURE_CONTAINERS = "mov,matroska,apng"
# ffmpeg's names for the containers that hold their own sound. Playlists, which name other files, are not among them.
SOUND_CONTAINERS = (
    "wav,w64,aiff,caf,au,voc,sox,ircam,nistsphere,flac,wv,ape,tta,tak,shn,dsf,iff,mp3,aac,loas,ac3,eac3,dts,truehd,mlp,"
    "amr,amrnb,amrwb,mpc,mpc8,oma,xwma,ogg,mov,matroska,asf,avi,flv,mpeg,mpegts,mxf,nut,rm,dv,wtv,gif,apng"
)
SHOW_FRAMES = "showinfo=checksum=0"
_CODEC_DELAY = 100_000  # tracks that begin or end this close together differ only because of their encoders
_EDIT_ROUNDING = 1_000  # a movie usually counts in milliseconds, and its tracks more finely
_JOINABLE = ("ogg", "mpeg", "mpegts")  # files of these kinds are joined end to end, each with its own timestamps
_LONGEST_GAP = 10  # seconds; ffmpeg takes a longer one in such a file for a join
_LATEST = 2**60  # a timestamp beyond this is damage


class PictureTrack(NamedTuple):
    """These are the frames that a file lists, in the order of their timestamps."""

    log: Log  # it also describes the first decoded frame
    options: tuple[str, ...]  # for ffmpeg's input, under which these are the timestamps
    codec: str
    stamps: Ints
    keys: Ints  # the numbers of the frames from which decoding can begin; the first is 0
    shown: Ints | None  # the numbers of the frames that the edits play, in turn, unless ffmpeg follows them
    starts: Ints  # when each frame that plays begins, on the movie's clock
    end: int


class SoundTrack(NamedTuple):
    """This is what listing a file's first sound track has found."""

    log: Log  # it also describes the first decoded frame
    options: tuple[str, ...]  # for ffmpeg's input; `-copyts` is among them unless ffmpeg has to mend the timestamps
    edits: tuple[Edit, ...]
    end: int  # on the movie's clock


class Clock(NamedTuple):
    """A file's picture and its sound both play by this, so they begin together, and stay together in a loop."""

    origin: int  # the time of the movie at which it reads 0
    duration: float  # in seconds


def list_picture(file: LocalFile, warn: Callable[[str], None], *, follow_edits: bool = False) -> PictureTrack:
    """Raises InputError if the file has no picture, or is cut off."""
    log, name, edits, numbers = Log(), quoted(file.name), edit_list(file, b"vide"), array("q")
    follow_edits |= len(edits) > 1
    options = ("-copyts", *("-ignore_editlist", "1") * follow_edits)
    options += ("-default_fps", "10") * (file.part(1, 3) == b"PNG")  # as browsers play frames that have no delay
    source = ["-threads", "1", "-max_pixels", str(limits.IMAGE_PIXELS), *options]
    first = ["-map", "0:V:0", "-vf", f"trim=end_frame=1,{SHOW_FRAMES}", "-frames:v", "1", "-f", "null", "-"]
    try:
        with _listing(file, [*source, *input_options(file, PICTURE_CONTAINERS)], "V", first, log, warn) as packets:
            for count, packet in enumerate(packets, 1):
                numbers.extend(packet)
                check_extent(file, (1, 1), count)
    except WorkError as error:
        if not log.container:
            formats = "MP4, MOV, WebM, MKV, GIF, WebP or APNG"
            raise InputError(f"{name} is not an {formats} video, or is cut off in its header") from None
        if log.lacks_stream:
            raise InputError(f"{name} has no picture in it; to use its sound, name it under audio") from None
        raise InputError(error.problems) from None
    table, tick = np.array(numbers).reshape(-1, 3), packets.tick * 1e6
    if not (numbers and tick) or np.abs(table[:, :2] * tick).max() > _LATEST:
        raise cut_off(file)
    ticks, rows = np.unique(table[:, 0], return_index=True)
    last_length = max(table[rows[-1], 1], 0) or (np.median(np.diff(ticks)) if len(ticks) > 1 else 40_000 / tick)
    stamps, end = np.rint(ticks * tick).astype(int), round((ticks[-1] + last_length) * tick)
    # ffmpeg also keeps or drops a frame whole, though an edit may begin or end within a long one.
    if edits and packets.is_trimmed and not follow_edits and abs(end - stamps[0] - edits[0].length) > _CODEC_DELAY:
        return list_picture(file, warn, follow_edits=True)
    keys = np.union1d([0], np.flatnonzero(table[rows, 2]))
    timing = _edited(file, stamps, edits) if follow_edits else (None, stamps, end)
    return PictureTrack(log, options, packets.codec, stamps, keys, *timing)


def list_sound(file: LocalFile, warn: Callable[[str], None], *, mend: bool = False) -> SoundTrack:
    """With `mend`, ffmpeg closes jumps in the timestamps. Raises InputError if there is no sound, or it is cut off."""
    log, name, edits = Log(), quoted(file.name), edit_list(file, b"soun")
    edits = edits if len(edits) > 1 else ()
    options = () if mend else ("-copyts", *("-ignore_editlist", "1") * bool(edits))
    first = ["-map", "0:a:0", "-af", "asettb=AVTB,ashowinfo", "-frames:a", "1", "-f", "null", "-"]
    last, end, jumps = None, 0, False
    try:
        with _listing(file, [*options, *input_options(file, SOUND_CONTAINERS)], "a", first, log, warn) as packets:
            for time, length, _ in packets:
                jumps |= last is not None and not 0 < (time - last) * packets.tick < _LONGEST_GAP
                last, end = time, max(end, time + length)
    except WorkError as error:
        if not log.container:
            raise InputError(f"{name} is not a sound or video file, such as WAV, MP3, FLAC, Ogg or M4A") from None
        if not log.lacks_stream:
            raise InputError(error.problems) from None
    if last is None:
        raise InputError(f"{name} has no sound in it")
    if jumps and not mend and log.container in _JOINABLE:
        return list_sound(file, warn, mend=True)
    return SoundTrack(
        log, options, edits, edits[-1].at + edits[-1].length if edits else round(end * packets.tick * 1e6)
    )


def clock_of(file: LocalFile, picture: PictureTrack, sound: SoundTrack | None = None) -> Clock:
    """The clock is the picture's, and reaches further only for a sound that begins well before it or ends well after.

    The sound is listed here if it is not given and may matter.
    """
    log, is_edited = picture.log, picture.shown is not None
    origin = origin_of(int(picture.starts[0]), 0 if is_edited else log.start)
    stated_end = max(log.start or 0, 0) + 1e6 * (math.inf if is_edited else log.duration or math.inf)
    if sound is None and log.has_track("Audio") and stated_end > picture.end + _CODEC_DELAY / 2:
        with suppress(InputError):  # the picture plays whatever is wrong with the sound
            sound = list_sound(file, lambda _: None)
    if sound and sound.end > picture.end + _CODEC_DELAY:
        return Clock(origin, (sound.end - origin) / 1e6)
    return Clock(origin, _on_a_frame((picture.end - origin) / 1e6, log))


def origin_of(first: int, start: int | None) -> int:
    """Gives the time at which a player's clock is 0, from when a track begins and when the earliest one does."""
    return start if start is not None and first - start > _CODEC_DELAY else first


@contextmanager
def _listing(
    file: LocalFile, source: Sequence[str], kind: str, beside: Sequence[str], log: Log, warn: Callable[[str], None]
) -> Iterator[Packets]:
    """Gives the packets of the first track of a kind, and then judges whether the file is whole."""
    # A muxer moves frames whose decoding times do not ascend, so they are given some that do.
    listing = ["-map", f"0:{kind}:0", "-c", "copy", "-bsf:v", "setts=pts=PTS:dts=N-1000000000"]
    listing += ["-f", "framecrc", "pipe:1"]
    untagged = ["-map_metadata", "-1", "-map_chapters", "-1"]  # or the log would quote the tags among its errors
    with start_reading(file, [*source, *untagged, *listing, *untagged, *beside], log.add) as ffmpeg:
        yield Packets(ffmpeg.output)
        try:
            ffmpeg.finish()
        except WorkError:
            if not log.is_cut_off:
                raise
    if log.is_cut_off or lacks_its_end(file, log.container):
        if not is_open_ended(file, log.container):
            raise cut_off(file)
        warn(never_finished(file))


def _edited(file: LocalFile, stamps: Ints, edits: Sequence[Edit]) -> tuple[Ints, Ints, int]:
    """Gives the numbers of the frames that the edits play, when each begins, and when the last one ends."""
    ats, begins, lengths = np.array(edits).T
    firsts = np.maximum(np.searchsorted(stamps, begins + _EDIT_ROUNDING) - 1, 0)
    counts = np.maximum(np.searchsorted(stamps, begins + lengths - _EDIT_ROUNDING) - firsts, 1)
    check_extent(file, (1, 1), counts.sum())
    shown = np.concatenate([first + np.arange(count) for first, count in zip(firsts, counts, strict=True)])
    into = (stamps[shown] - begins.repeat(counts)).clip(0, lengths.repeat(counts))
    return shown, ats.repeat(counts) + into, int(ats[-1] + lengths[-1])


def _on_a_frame(duration: float, log: Log) -> float:
    """Undoes Matroska's rounding to milliseconds, which would add up in a loop."""
    found = log.find(r"config in time_base: \S+ frame_rate: ([1-9]\d*/[1-9]\d*)")
    exact = float(round(duration * (rate := Fraction(found[0]))) / rate) if found else duration
    return exact if exact and abs(exact - duration) < 0.0015 else duration
