"""Lets ffmpeg open one local file and nothing else, and reads what it says. Video and sound both use this."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from vfxrender.errors import InputError, quoted
from vfxrender.files import LocalFile
from vfxrender.workers.ffmpeg import Ffmpeg, address, executable

CODEC_DELAY = 0.1  # seconds; a track that begins this little after another does so only because of their encoders
_CUT_OFF = re.compile(r"partial file|ended prematurely|moov atom not found")
_PACKET = re.compile(rb"0, *\S+, *(-?\d+), *(-?\d+), *\d+, 0x\w+(?:, F=0x(\w+))?")
_LAST_BYTES = {"gif": b"\0;", "apng": b"IEND"}
_KEY, _DISCARDED = 1, 4  # among a packet's flags


def input_options(file: LocalFile, containers: str) -> list[str]:
    """Gives the options that open `file` if its contents are one of `containers`, by ffmpeg's names for them.

    ffmpeg goes by contents and not by names, and would follow a playlist called `clip.mp4` to other files and hosts.
    """
    return ["-protocol_whitelist", "file", "-format_whitelist", containers, "-i", address(file.path)]


def start_reading(file: LocalFile, arguments: Sequence[str], on_line: Callable[[str], None]) -> Ffmpeg:
    """Starts an ffmpeg that reads `file`. `on_line` gets each line of its log, and an empty one at the end."""
    return Ffmpeg(executable(), ["-nostdin", "-nostats", *arguments], f"read {quoted(file.name)}", on_line)


def cut_off(file: LocalFile) -> InputError:
    return InputError(f"{quoted(file.name)} is cut off or damaged; copy or export it again")


def lacks_its_end(file: LocalFile, container: str) -> bool:
    """Tells whether a file stops short in a way that ffmpeg need not notice."""
    offset = 0
    while container == "mov" and len(box := file.part(offset, 16)) == 16:
        length = int.from_bytes(box[8:] if box[:4] == b"\0\0\0\1" else box[:4])
        offset += length
        if length < 8 or offset > file.size:
            return offset > file.size and box[4:8] in (b"mdat", b"moof", b"moov")
    return _LAST_BYTES.get(container, b"") not in file.part(-32, 32)


class Log:
    """A log keeps the first lines that ffmpeg says about a file, and whether it ever says that the file stops short."""

    def __init__(self) -> None:
        self.text, self.is_cut_off = "", False

    def add(self, line: str) -> None:
        if len(self.text) < 500_000:
            self.text += line
        self.is_cut_off |= "[info]" not in line and bool(_CUT_OFF.search(line))

    @property
    def container(self) -> str:
        """Gives ffmpeg's name for the file's format, or nothing if it could not open the file."""
        return "".join(self.find(r"^\[info\] Input #0, (\w+)"))

    @property
    def lacks_stream(self) -> bool:
        """Tells whether the file has no track of the kind that was asked for."""
        return bool(self.find(r"\[(?:error|fatal)\] .*(matches no streams)"))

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
    """Reads the output of ffmpeg's `framecrc` muxer, and leaves out what the file's edit list cuts away."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._lines = lines
        self.tick, self.codec = 0.0, ""
        """The seconds in a tick, and ffmpeg's name for the codec. They are known from the first packet on."""

    def __iter__(self) -> Iterator[Packet]:
        for line in self._lines:
            if found := _PACKET.match(line):
                flags = int(found[3], 16) if found[3] else _KEY
                if not flags & _DISCARDED:
                    yield Packet(int(found[1]), int(found[2]), bool(flags & _KEY))
            elif line.startswith(b"#tb "):
                self.tick = float(Fraction(line.split()[-1].decode()))
            elif line.startswith(b"#codec_id "):
                self.codec = line.split()[-1].decode()
