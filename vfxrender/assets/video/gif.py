"""Plays a GIF as browsers do. Pillow decodes each frame alone, and the frames are painted over one another here.

ffmpeg and Pillow both fill what a frame leaves bare with the file's background colour, where browsers show nothing.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import BinaryIO, NamedTuple

import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.assets.media import check_extent, cut_off, never_finished
from vfxrender.assets.video.playback import Decoded, Video, animation_times
from vfxrender.files import LocalFile, reading_errors
from vfxrender.frozen import frozen

_IMAGE, _EXTENSION, _TRAILER, _CONTROL = b",", b"!", b";", b"\xf9"
_HAS_PALETTE, _INTERLACED = 0x80, 0x40
_CLEAR, _RESTORE = (2,), (3, 4)  # the disposal methods; some old encoders write 4 for 3


class _Frame(NamedTuple):
    """This is one image of the file, which may cover only a part of the picture."""

    box: tuple[int, int, int, int]  # left, top, width and height
    is_interlaced: bool
    palette: range  # among the file's bytes
    data: range  # likewise: its code size, and then its blocks
    delay: int  # in milliseconds
    disposal: int
    transparent: int | None  # an index into the palette


@frozen
class GifVideo(Video):
    """This video is a GIF. Each frame is painted over the one before, so decoding begins at the first."""

    images: tuple[_Frame, ...]

    def seek_cost(self, number: int) -> float:
        return number + 1

    def frames(self, first: int) -> Generator[tuple[int, Decoded]]:
        pixels = np.zeros((self.size[1], self.size[0], 4), np.uint8)
        for number, frame in enumerate(self.images):
            left, top, width, height = frame.box
            covered = pixels.view("<u4")[top : top + height, left : left + width, 0]
            before = covered.copy() if frame.disposal in _RESTORE else None
            if covered.size:
                indices = self._indices(frame)[: covered.shape[0], : covered.shape[1]]
                np.copyto(covered, self._colors(frame).take(indices), where=indices != frame.transparent)
            if number >= first:
                yield number, [pixels].copy
            if before is not None or frame.disposal in _CLEAR:
                covered[:] = 0 if before is None else before

    def _indices(self, frame: _Frame) -> Pixels:
        from PIL import Image

        data = self.file.part(frame.data.start, len(frame.data))
        try:
            return np.asarray(Image.frombytes("L", frame.box[2:], data[1:], "gif", data[0], frame.is_interlaced, -1))
        except (ValueError, IndexError):
            raise cut_off(self.file) from None

    def _colors(self, frame: _Frame) -> np.ndarray:
        """Gives the palette as 256 opaque RGBA words."""
        colors = np.full((256, 4), 255, np.uint8)
        palette = self.file.part(frame.palette.start, len(frame.palette)).ljust(768, b"\0")
        colors[:, :3] = np.frombuffer(palette, np.uint8).reshape(256, 3)
        return colors.view("<u4")[:, 0]


def read_gif(file: LocalFile, warn: Callable[[str], None]) -> GifVideo:
    """Takes the size and the times from the blocks' headers, and decodes only the first frame."""
    frames: list[_Frame] = []
    with reading_errors(file.path), file.path.open("rb") as stream:
        try:
            width, height, flags = struct.unpack("<6xHHB2x", stream.read(13))
            for frame in _frames(stream, _palette(stream, flags), lambda: warn(never_finished(file))):
                frames.append(frame)
                check_extent(file, frame.box[2:], len(frames))
        except struct.error:
            raise cut_off(file) from None
    if not frames:
        raise cut_off(file)
    left, top, first_width, first_height = frames[0].box
    size = max(width, left + first_width), max(height, top + first_height)  # browsers make room for the first frame
    if not all(size):
        raise cut_off(file)
    check_extent(file, size, len(frames))
    times = animation_times([frame.delay for frame in frames])
    video = GifVideo(file, size, size[0] / size[1], True, times[:-1], float(times[-1]), tuple(frames))
    with closing(video.frames(0)) as decoded:
        next(decoded)
    return video


def _frames(stream: BinaryIO, global_palette: range, on_no_trailer: Callable[[], None]) -> Iterator[_Frame]:
    """Raises `struct.error` if the file ends inside a block."""
    control, delay, transparent = 0, 0, 0
    while (kind := stream.read(1)) not in (_TRAILER, b""):
        if kind == _EXTENSION:
            label, start = stream.read(1), stream.tell()
            if label == _CONTROL:
                control, delay, transparent = struct.unpack("<xBHB", stream.read(5))
            _skip_blocks(stream, start)
        elif kind == _IMAGE:
            left, top, width, height, flags = struct.unpack("<4HB", stream.read(9))
            palette, start = _palette(stream, flags) or global_palette, stream.tell()
            data = range(start, _skip_blocks(stream, start + 1))
            shown = 10 * delay, control >> 2 & 7, transparent if control & 1 else None
            yield _Frame((left, top, width, height), bool(flags & _INTERLACED), palette, data, *shown)
            control = delay = 0
        elif kind != b"\0":  # some encoders pad between blocks
            raise struct.error
    if not kind:
        on_no_trailer()


def _palette(stream: BinaryIO, flags: int) -> range:
    """Steps over the palette that the flags may announce, and gives its place."""
    return range(stream.tell(), stream.seek(6 << (flags & 7) if flags & _HAS_PALETTE else 0, 1))


def _skip_blocks(stream: BinaryIO, start: int) -> int:
    """Steps over a run of blocks, each of which begins with its length, and gives the offset after it."""
    stream.seek(start)
    while length := struct.unpack("B", stream.read(1))[0]:
        stream.seek(length, 1)
    return stream.tell()
