"""Reads clips and stills back, one frame at a time."""

from __future__ import annotations

import re
import struct
from collections.abc import Generator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import imageio.v3 as imageio
import numpy as np
from PIL import Image, UnidentifiedImageError

from vfxrender import limits
from vfxrender.arrays import Pixels
from vfxrender.encode.formats import FORMATS, WEBM
from vfxrender.errors import InputError, WorkError
from vfxrender.workers.ffmpeg import Ffmpeg, address, executable


class Shown(NamedTuple):
    """This is one decoded frame, with the time for which it shows."""

    pixels: Pixels
    seconds: float  # 0 for a still


def decoded(path: Path) -> Generator[Shown]:
    """Yields the frames of a file. Raises InputError if it is missing or damaged."""
    if not path.is_file():
        raise InputError(f'"{path}" is not a file' if path.exists() else f'cannot find "{path}"')
    format = FORMATS.get(path.suffix.lower())
    return _video(path, "matroska" if format == WEBM else "mov") if format and format.video else _pictures(path)


def _pictures(path: Path) -> Generator[Shown]:
    try:
        # The header is judged first, since imageio would open any of Pillow's formats, at any size.
        with Image.open(path, formats=["PNG", "GIF", "WEBP", "JPEG"]) as file:
            _check_size(path, *file.size)
        with imageio.imopen(path.absolute(), "r", plugin="pillow") as clip:
            for index, pixels in enumerate(clip.iter(mode="RGBA")):  # type: ignore[call-arg]
                yield Shown(pixels, clip.metadata(index=index).get("duration", 0) / 1000)
    except UnidentifiedImageError:
        raise InputError(f'"{path}" is not a clip or still in one of the formats {", ".join(FORMATS)}') from None
    except (
        OSError,
        ValueError,
        SyntaxError,
        EOFError,
        IndexError,
        struct.error,
        Image.DecompressionBombError,
    ) as error:
        raise InputError(f'cannot read "{path}": {getattr(error, "strerror", None) or error}') from None


def _video(path: Path, container: str) -> Generator[Shown]:
    program, task = executable(), f'read "{path}"'
    # The container is named, or a playlist under a video's name could make ffmpeg open other files.
    source = ["-xerror", "-f", container, "-i", address(path), "-map", "0:v:0"]
    with Ffmpeg(program, [*source, "-c", "copy", "-f", "framecrc", "pipe:1"], task) as lister:
        listing = lister.output.read().decode(errors="replace")
        _finish(lister)
    header = dict(re.findall(r"^#(\w+) 0: (.+)$", listing, re.MULTILINE))
    packets = [
        (int(start), int(span)) for start, span in re.findall(r"^0, +\S+, +(\S+), +(\d+),", listing, re.MULTILINE)
    ]
    if not packets:
        raise InputError(f'"{path}" has no frames')
    packets.sort()
    width, height = map(int, header["dimensions"].split("x"))
    _check_size(path, width, height)
    starts = [start for start, _ in packets] + [sum(packets[-1])]

    decoder = ["-c:v", "libvpx-vp9"] if header["codec_id"] == "vp9" else []  # ffmpeg's own drops the alpha channel
    # One frame a second, in and out, passes each frame once. The option for that has no name that all versions know.
    filters = "scale=flags=bilinear+accurate_rnd+full_chroma_int,settb=1,setpts=N"
    raw = ["-vf", filters, "-r", "1", "-pix_fmt", "rgba"]
    with Ffmpeg(program, [*decoder, "-noautorotate", *source, *raw, "-f", "rawvideo", "pipe:1"], task) as reader:
        for ticks in np.diff(starts).tolist():
            if len(data := reader.output.read(4 * width * height)) < 4 * width * height:
                break
            yield Shown(np.frombuffer(data, np.uint8).reshape(height, width, 4), float(ticks * Fraction(header["tb"])))
        while reader.output.read(1 << 20):
            pass
        _finish(reader)


def _finish(ffmpeg: Ffmpeg) -> None:
    try:
        ffmpeg.finish()
    except WorkError as error:
        raise InputError(error.problems) from None


def _check_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > limits.PICTURE_SIDE:
        raise InputError(f'"{path}" is {width}x{height}; the limit is {limits.PICTURE_SIDE} a side')
