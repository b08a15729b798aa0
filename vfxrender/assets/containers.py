"""Reads from the boxes of an MP4 or MOV file, and from other files' headers, what ffmpeg does not say or gets wrong."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

from vfxrender import limits
from vfxrender.errors import InputError, quoted
from vfxrender.files import LocalFile

_UNKNOWN_SEGMENT_SIZES = tuple(b"\x18\x53\x80\x67" + size for size in (b"\x01" + b"\xff" * 7, b"\xff"))


class Edit(NamedTuple):
    """An edit plays a stretch of a track at some time of the movie. Its times are in microseconds."""

    at: int  # on the movie's clock
    begin: int  # among the track's own timestamps
    length: int


def boxes(part: Callable[[int, int], bytes], within: range) -> Iterator[tuple[bytes, range]]:
    """Gives the kind of each box in a run of them, and the offsets of its contents, which may pass the run's end.

    `part` gives the bytes at an offset, up to a number. A size of 1 is followed by a longer one, and 0 means the rest.
    """
    offset = within.start
    while offset + 8 <= within.stop and len(head := part(offset, 16)) >= 8:
        length, header = (int.from_bytes(head[8:]), 16) if head[:4] == b"\0\0\0\1" else (int.from_bytes(head[:4]), 8)
        if (length := length or within.stop - offset) < header:
            return
        yield head[4:8], range(offset + header, offset + length)
        offset += length


def lacks_its_end(file: LocalFile, container: str) -> bool:
    """Tells whether a file stops short in a way that ffmpeg need not notice."""
    if container == "mov":
        found = boxes(file.part, range(file.size))
        return any(contents.stop > file.size and kind in (b"mdat", b"moof", b"moov") for kind, contents in found)
    return container == "apng" and b"IEND" not in file.part(-32, 32)


def is_open_ended(file: LocalFile, container: str) -> bool:
    """Tells whether a file promises no length, as a recorder leaves it until it is stopped."""
    if container == "matroska":
        head = file.part(0, 256)
        return any(start in head for start in _UNKNOWN_SEGMENT_SIZES)
    if container != "mov":
        return False
    whole = range(file.size)
    fragments = _box(file, whole, b"moov", b"mvex")
    return (
        bool(fragments) and not any(_bytes(file, _box(file, fragments, b"mehd"))[4:]) and not _box(file, whole, b"sidx")
    )


def edit_list(file: LocalFile, handler: bytes) -> tuple[Edit, ...]:
    """Gives the edits of a movie's first track of a kind, `vide` or `soun`."""
    if file.part(4, 4) not in (b"ftyp", b"moov", b"mdat", b"wide", b"free"):
        return ()
    movie = _box(file, range(file.size), b"moov")
    tracks = (contents for kind, contents in boxes(file.part, movie) if kind == b"trak")
    track = next((one for one in tracks if _bytes(file, _box(file, one, b"mdia", b"hdlr"))[8:12] == handler), range(0))
    movie_scale = _timescale(file, _box(file, movie, b"mvhd"))
    track_scale = _timescale(file, _box(file, track, b"mdia", b"mdhd"))
    table = _box(file, track, b"edts", b"elst")
    head = _bytes(file, table)
    row = struct.Struct(">Qq4x" if head[:1] == b"\1" else ">Ii4x")
    if (count := int.from_bytes(head[4:8])) > limits.MEDIA_EDITS:
        raise InputError(f"{quoted(file.name)} has more than {limits.MEDIA_EDITS:,} edits, the limit; export it again")
    rows = _bytes(file, table[8:], count * row.size)
    if len(rows) < count * row.size or not (movie_scale and track_scale):
        return ()
    edits, at = [], 0
    for ticks, begin in row.iter_unpack(rows):
        edit = Edit(round(at * 1e6 / movie_scale), round(begin * 1e6 / track_scale), round(ticks * 1e6 / movie_scale))
        if max(edit) >= 2**60:
            return ()
        if begin >= 0 and edit.length:  # the others are pauses
            edits.append(edit)
        at += ticks
    return tuple(edits)


def _box(file: LocalFile, within: range, *path: bytes) -> range:
    """Gives the contents of the first box along a path of kinds. They are empty if there is none."""
    for wanted in path:
        within = next((contents for kind, contents in boxes(file.part, within) if kind == wanted), range(0))
    return range(within.start, min(within.stop, file.size))


def _bytes(file: LocalFile, contents: range, most: int = 32) -> bytes:
    return file.part(contents.start, len(contents[:most]))


def _timescale(file: LocalFile, header: range) -> int:
    """Gives the ticks in a second, from the header of a movie or of a track's media."""
    data = _bytes(file, header)
    return int.from_bytes(data[20:24] if data[:1] == b"\1" else data[12:16])
