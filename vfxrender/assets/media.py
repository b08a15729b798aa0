"""Lets ffmpeg open one local file and nothing else, and reads what it says. Video and sound both use this."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from vfxrender import limits
from vfxrender.errors import InputError, quoted
from vfxrender.files import LocalFile
from vfxrender.workers.ffmpeg import Ffmpeg, address, executable

_CUT_OFF = re.compile(r"partial file|ended prematurely|moov atom not found")
_PACKET = re.compile(rb"0, *\S+, *(-?\d+), *(-?\d+), *\d+, 0x\w+(?:, F=0x(\w+))?")
_KEY, _CORRUPT, _DISCARDED = 1, 2, 4  # among a packet's flags
_NO_TIME = -(2**63)


def input_options(file: LocalFile, containers: str) -> list[str]:
    """Gives the options that open `file` if its contents are one of `containers`, by ffmpeg's names for them.

    ffmpeg goes by contents and not by names, and would follow a playlist called `clip.mp4` to other files and hosts.
    """
    return ["-protocol_whitelist", "file", "-format_whitelist", containers, "-i", address(file.path)]


def start_reading(
    file: LocalFile, arguments: Sequence[str], on_line: Callable[[str], None], cwd: Path | None = None
) -> Ffmpeg:
    """Starts an ffmpeg that reads `file`. `on_line` gets each line of its log, and an empty one at the end."""
    return Ffmpeg(executable(), ["-nostdin", "-nostats", *arguments], f"read {quoted(file.name)}", on_line, cwd)


def check_extent(file: LocalFile, size: tuple[int, int], frames: int) -> None:
    if max(size) > limits.PICTURE_SIDE:
        raise InputError(f"{quoted(file.name)} is {size[0]}x{size[1]}; the limit is {limits.PICTURE_SIDE:,} a side")
    if frames > limits.VIDEO_FRAMES:
        raise InputError(f"{quoted(file.name)} has more than {limits.VIDEO_FRAMES:,} frames, the limit; cut it first")


def cut_off(file: LocalFile) -> InputError:
    return InputError(f"{quoted(file.name)} is cut off or damaged; copy or export it again")


def never_finished(file: LocalFile) -> str:
    return f"{quoted(file.name)} is a recording that was never finished, so it plays only as far as it goes"


class Log:
    """A log keeps the first lines that ffmpeg says about a file, and whether it ever says that the file stops short."""

    def __init__(self) -> None:
        self.text, self.is_cut_off = "", False
        self._is_past_input = False

    def add(self, line: str) -> None:
        if len(self.text) < 500_000:
            self.text += line
        # The description of the input quotes its name and tags, which may say anything. After it ffmpeg logs from
        # several threads, so an error can land in a half-written line of another level.
        self._is_past_input |= line.rstrip() == "[info] Stream mapping:"
        self.is_cut_off |= (self._is_past_input or "[info]" not in line) and bool(_CUT_OFF.search(line))

    @property
    def container(self) -> str:
        """Gives ffmpeg's name for the file's format, or nothing if it could not open the file."""
        return "".join(self.find(r"^\[info\] Input #0, (\w+)"))

    @property
    def lacks_stream(self) -> bool:
        """Tells whether the file has no track of the kind that was asked for."""
        return bool(self.find(r"\[(?:error|fatal)\] .*(matches no streams)"))

    @property
    def start(self) -> int | None:
        """Gives the timestamp at which the earliest track begins, in microseconds, if the file says it."""
        found = self.find(r"^\[info\] +Duration: [^,]+, start: (-?[\d.]+)")
        return round(float(found[0]) * 1e6) if found else None

    @property
    def duration(self) -> float | None:
        """Gives the file's length in seconds, roughly, if its header says it."""
        found = self.find(r"^\[info\] +Duration: (\d+):(\d+):([\d.]+)")
        return 3600 * int(found[0]) + 60 * int(found[1]) + float(found[2]) if found else None

    def has_track(self, kind: str) -> bool:
        """Tells whether the file has `Video` or `Audio`. An album's cover does not count."""
        return bool(self.find(rf"^\[info\] +Stream #0:\S+ ({kind}): (?!.*\((?:attached pic|timed thumbnails)\))"))

    def find(self, pattern: str) -> tuple[str, ...]:
        """Gives the groups of the first match, or none."""
        found = re.search(pattern, self.text, re.MULTILINE)
        return found.groups() if found else ()


class Packet(NamedTuple):
    """A packet is one encoded frame of picture or sound. Its times are in ticks."""

    time: int
    length: int
    is_key: bool  # decoding can begin here


class Packets:
    """Reads the output of ffmpeg's `framecrc` muxer, and leaves out the packets that do not play.

    Those are the ones that an edit cuts away, a last one that is not whole, and those without a time, which a cut in
    an open group of pictures leaves behind.
    """

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._lines = lines
        self.tick, self.codec = 0.0, ""
        """The seconds in a tick, and ffmpeg's name for the codec. They are known from the first packet on."""
        self.is_trimmed = False  # by an edit

    def __iter__(self) -> Iterator[Packet]:
        for line in self._lines:
            if found := _PACKET.match(line):
                flags = int(found[3], 16) if found[3] else _KEY
                self.is_trimmed |= bool(flags & _DISCARDED)
                if not flags & (_CORRUPT | _DISCARDED) and int(found[1]) != _NO_TIME:
                    yield Packet(int(found[1]), int(found[2]), bool(flags & _KEY))
            elif line.startswith(b"#tb "):
                self.tick = float(Fraction(line.split()[-1].decode()))
            elif line.startswith(b"#codec_id "):
                self.codec = line.split()[-1].decode()
