"""Reads animated WebP, which Pillow can decode and ffmpeg cannot."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing

import numpy as np

from vfxrender.assets.media import check_extent, cut_off
from vfxrender.assets.video.playback import Decoded, Video, animation_times
from vfxrender.errors import InputError, quoted
from vfxrender.files import LocalFile

_ALPHA = 0x10  # among the flags of the VP8X chunk


class WebpVideo(Video):
    """This video is an animated WebP. Each frame is painted over the one before, so decoding begins at the first."""

    def seek_cost(self, number: int) -> float:
        return number + 1

    def frames(self, first: int) -> Generator[tuple[int, Decoded]]:
        from PIL import Image

        try:
            with Image.open(self.file.path, formats=["WEBP"]) as picture:
                for number in range(first, len(self.times)):
                    picture.seek(number)
                    yield number, [np.asarray(picture.convert("RGBA"))].copy
        except (OSError, EOFError, ValueError):
            raise cut_off(self.file) from None


def read_webp(file: LocalFile) -> WebpVideo:
    """Takes the size and the times from the chunks' headers, and decodes only the first frame."""
    size, has_alpha, lengths = (0, 0), False, []
    for kind, head in _chunks(file):
        if kind == b"VP8X":
            size, has_alpha = (1 + _number(head[4:7]), 1 + _number(head[7:10])), bool(_number(head[:1]) & _ALPHA)
        elif kind == b"ANMF":
            lengths.append(_number(head[12:15]))
        check_extent(file, size, len(lengths))
    if not lengths or not all(size):
        raise InputError(f"{quoted(file.name)} is a still image; write image in place of video")
    times = animation_times(lengths)
    video = WebpVideo(file, size, size[0] / size[1], has_alpha, times[:-1], float(times[-1]))
    with closing(video.frames(0)) as frames:
        next(frames)
    return video


def _chunks(file: LocalFile) -> Iterator[tuple[bytes, bytes]]:
    """Gives the kind and the first bytes of each chunk of the RIFF container."""
    offset, end = 12, 8 + _number(file.part(4, 4))
    if end > file.size:
        raise cut_off(file)
    while offset + 8 <= end:
        head = file.part(offset, 24)
        if not head[:4].strip().isalnum():
            raise cut_off(file)
        yield head[:4], head[8:]
        offset += 8 + (_number(head[4:8]) + 1) // 2 * 2


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")
