"""Finds out what a video holds. There is no ffprobe, so one run of ffmpeg lists its frames and decodes one."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Ints
from vfxrender.assets.media import CODEC_DELAY, Log, Packets, cut_off, input_options, lacks_its_end, start_reading
from vfxrender.assets.video.decoder import CONTAINERS, SHOW_FRAMES, FfmpegVideo
from vfxrender.assets.video.playback import check_extent
from vfxrender.assets.video.yuv import Encoding
from vfxrender.errors import InputError, WorkError, quoted
from vfxrender.files import LocalFile

_WITH_ALPHA = re.compile(r"^(yuva|ya|gbrap|pal8|ayuv|vuya)|rgba|bgra|argb|abgr")
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # ffmpeg's own drop the alpha channel
_PAINTED_OVER = ("gif", "apng")  # each frame needs all those before it
_LUMA_SHARES = {"bt709": (0.2126, 0.0722), "bt470bg": (0.299, 0.114), "smpte170m": (0.299, 0.114)}  # of red and blue
_CONVERSION = "flags=bilinear+accurate_rnd+full_chroma_int"  # the default darkens colours by a code or two


class _Frames(NamedTuple):
    """These are the frames that a file lists, in the order in which they show. Times are in microseconds."""

    codec: str
    stamps: Ints
    keys: Ints
    end: int


def probe(file: LocalFile, warn: Callable[[str], None]) -> FfmpegVideo:
    log, name = Log(), quoted(file.name)
    source = ["-threads", "1", "-copyts", "-max_pixels", str(limits.IMAGE_PIXELS), *input_options(file, CONTAINERS)]
    listing = ["-map", "0:V:0", "-c", "copy", "-f", "framecrc", "pipe:1"]
    first_frame = ["-map", "0:V:0", "-vf", f"trim=end_frame=1,{SHOW_FRAMES}", "-frames:v", "1", "-f", "null", "-"]
    with start_reading(file, [*source, *listing, *first_frame], log.add) as ffmpeg:
        frames = _list_frames(Packets(ffmpeg.output), file)
        try:
            ffmpeg.finish()
        except WorkError as error:
            raise _explained(file, log, error) from None
    first = log.find(r"\] n: *0 .* fmt:(\w+) .*sar:(\d+)/(\d+) s:(\d+)x(\d+)")
    if log.is_cut_off or not (frames and first) or lacks_its_end(file, log.container):
        raise cut_off(file)
    pixel_format, (pixel_width, pixel_height, width, height) = first[0], map(int, first[1:])
    check_extent(file, (width, height), len(frames.stamps))

    if log.find(r"color_trc:(smpte2084|arib-std-b67)"):
        warn(f"{name} has a high dynamic range (HDR), so its colours will look pale; export it as SDR")
    # Players take a file that names no matrix for BT.709 if it is HD. ffmpeg would take it for BT.601.
    is_hd = max(width, height) >= 1280 or min(width, height) > 576
    named = "".join(log.find(r"color_space:(\w+)")) or "unknown"
    matrix = "bt709" if is_hd and named == "unknown" else "auto"
    encoding = _encoding(log, pixel_format, ("bt709" if is_hd else "bt470bg") if named == "unknown" else named)
    decoder = _ALPHA_DECODERS.get(frames.codec) if log.find(r"(?i)^\[info\] +(alpha_mode) *: 1") else None
    has_alpha = bool(decoder or _WITH_ALPHA.search(pixel_format))
    planes = "gbrap" if has_alpha else "gbrp"  # ffmpeg's exact conversion is quicker by way of these
    conversion = f"in_color_matrix={matrix}:{_CONVERSION},format={planes},format=rgba"
    if has_alpha or width % 2 or height % 2:
        encoding = None
    origin = _origin(log, frames)
    return FfmpegVideo(
        file=file,
        size=(width, height),
        aspect=width / height * (pixel_width / pixel_height if pixel_width and pixel_height else 1),
        has_alpha=has_alpha,
        times=(frames.stamps - origin) / 1e6,
        duration=_on_a_frame((frames.end - origin) / 1e6, log),
        stamps=frames.stamps,
        keys=frames.keys[:1] if log.container in _PAINTED_OVER else frames.keys,
        options=("-c:v", decoder) if decoder else (),
        filters=f"scale={width}:{height}" + (f",format={pixel_format}" if encoding else f":{conversion}"),
        encoding=encoding,
    )


def _encoding(log: Log, pixel_format: str, matrix: str) -> Encoding | None:
    """Describes the usual kind of video, which `Converter` takes. ffmpeg converts all the other kinds."""
    is_sited_left = log.find(r"\] n: *0 .* cl:(\w+)") in ((), ("left",), ("unspecified",))
    if pixel_format not in ("yuv420p", "yuvj420p") or matrix not in _LUMA_SHARES or not is_sited_left:
        return None
    return Encoding(*_LUMA_SHARES[matrix], pixel_format == "yuvj420p" or log.find(r"color_range:(\w+)") == ("pc",))


def _list_frames(packets: Packets, file: LocalFile) -> _Frames | None:
    numbers = array("q")
    for count, packet in enumerate(packets, 1):
        numbers.extend(packet)
        check_extent(file, (1, 1), count)
    if not numbers:
        return None
    table, tick = np.array(numbers).reshape(-1, 3), packets.tick * 1e6
    ticks, rows = np.unique(table[:, 0], return_index=True)
    last_length = table[rows[-1], 1] or (np.median(np.diff(ticks)) if len(ticks) > 1 else 40_000 / tick)
    keys = np.union1d([0], np.flatnonzero(table[rows, 2]))
    return _Frames(packets.codec, np.rint(ticks * tick).astype(int), keys, round((ticks[-1] + last_length) * tick))


def _origin(log: Log, frames: _Frames) -> int:
    """Gives the timestamp at which a player's clock is 0."""
    first = int(frames.stamps[0])
    start = log.find(r"^\[info\] +Duration: [^,]+, start: (-?[\d.]+)")
    return round(float(start[0]) * 1e6) if start and first / 1e6 - float(start[0]) > CODEC_DELAY else first


def _on_a_frame(duration: float, log: Log) -> float:
    """Undoes Matroska's rounding to milliseconds, which would add up in a loop."""
    found = log.find(r"config in time_base: \S+ frame_rate: ([1-9]\d*/[1-9]\d*)")
    exact = float(round(duration * (rate := Fraction(found[0]))) / rate) if found else duration
    return exact if abs(exact - duration) < 0.0015 else duration


def _explained(file: LocalFile, log: Log, error: WorkError) -> InputError:
    name = quoted(file.name)
    if log.is_cut_off:
        return cut_off(file)
    if not log.container:
        return InputError(f"{name} is not an MP4, MOV, WebM, MKV, GIF, WebP or APNG video, or is cut off in its header")
    if log.lacks_stream:
        return InputError(f"{name} has no picture in it; to use its sound, name it under audio")
    return InputError(error.problems)
