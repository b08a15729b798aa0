"""Works out how to decode a video, from the list of its frames and from what ffmpeg says of the first one."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.assets.colorimetry import BT709, HLG, PQ, ColorSpace
from vfxrender.assets.media import Log, check_extent, cut_off, input_options, start_reading
from vfxrender.assets.tracks import PICTURE_CONTAINERS, PictureTrack, clock_of, list_picture
from vfxrender.assets.video.decoder import FfmpegVideo
from vfxrender.assets.video.edited import EditedVideo
from vfxrender.assets.video.playback import Video, animation_times
from vfxrender.assets.video.yuv import Encoding
from vfxrender.errors import InputError, quoted
from vfxrender.files import LocalFile

_WITH_ALPHA = re.compile(r"^(yuva|ya|gbrap|pal8|ayuv|vuya)|rgba|bgra|argb|abgr")
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # ffmpeg's own drop the alpha channel
_HEVC_ALPHA = re.compile(
    rb"\x00\x00\x01\x4e[\x01\x09]\xa5.(.)", re.DOTALL
)  # the message that describes a layer of alpha
_LUMA_SHARES = {"bt709": (0.2126, 0.0722), "bt470bg": (0.299, 0.114), "smpte170m": (0.299, 0.114)}  # of red and blue
_CONVERSION = "flags=bilinear+accurate_rnd+full_chroma_int"  # the default darkens colours by a code or two
# ffmpeg's names for the codes of H.273 that differ from sRGB's
_PRIMARIES = {"bt470m": 4, "bt470bg": 5, "smpte170m": 6, "smpte240m": 7, "film": 8, "bt2020": 9, "smpte428": 10}
_PRIMARIES |= {"smpte431": 11, "smpte432": 12, "ebu3213": 22, "jedec-p22": 22, "bt709": BT709}
_TRANSFERS = {"bt470m": 4, "bt470bg": 5, "smpte240m": 7, "linear": 8, "log100": 9, "log316": 10, "smpte428": 17}
_TRANSFERS |= {"smpte2084": PQ, "arib-std-b67": HLG}


def probe(file: LocalFile, warn: Callable[[str], None]) -> Video:
    track = list_picture(file, warn)
    log = track.log
    first = log.find(r"\] n: *0 .* fmt:(\w+) .*sar:(\d+)/(\d+) s:(\d+)x(\d+)")
    if not first:
        raise cut_off(file)
    pixel_format, (pixel_width, pixel_height, width, height) = first[0], map(int, first[1:])
    check_extent(file, (width, height), len(track.stamps))
    aspect = width / height * (pixel_width / pixel_height if pixel_width and pixel_height else 1)

    decoder = _ALPHA_DECODERS.get(track.codec) if log.find(r"(?i)^\[info\] +(alpha_mode) *: 1") else None
    has_alpha = bool(decoder or _WITH_ALPHA.search(pixel_format))
    space = ColorSpace(_PRIMARIES.get(_tag(log, "primaries"), 0), _TRANSFERS.get(_tag(log, "trc"), 0))
    matrix = _matrix(log, (width, height), space)
    is_usual = space.is_srgb and not (has_alpha or width % 2 or height % 2)
    encoding = _encoding(log, pixel_format, matrix) if is_usual else None
    planes = ("gbrap" if has_alpha else "gbrp") + ("" if space.is_srgb else "16le")
    conversion = f":in_color_matrix={matrix if _tag(log, 'space') == 'unknown' else 'auto'}:{_CONVERSION}"

    origin, duration = clock_of(file, track)
    times: Floats = (track.starts - origin) / 1e6
    if log.container == "apng":
        ends = animation_times(np.diff([*track.starts, track.end]) / 1000)
        times, duration = ends[:-1], float(ends[-1])
    video = FfmpegVideo(
        file=file,
        size=(width, height),
        aspect=aspect,
        has_alpha=has_alpha,
        times=times if track.shown is None else track.stamps / 1e6,
        duration=duration,
        stamps=track.stamps,
        keys=track.keys[:1] if log.container == "apng" else track.keys,  # its frames are painted over one another
        options=(*track.options, *(("-c:v", decoder) if decoder else ())),
        shape=f"sar:{pixel_width}/{pixel_height} s:{width}x{height}",
        conversion=f",format={pixel_format}" if encoding else f"{conversion},format={planes}",
        encoding=encoding,
        space=None if space.is_srgb else space,
        is_interlaced=bool(log.find(r"\] n: *0 .* i:([TB]) ")),
        is_premultiplied=_has_premultiplied_layer(file, track, has_alpha),
    )
    if track.shown is None:
        return video
    return EditedVideo(file, video.size, aspect, has_alpha, times, duration, video, track.shown)


def _tag(log: Log, name: str) -> str:
    """Gives the first frame's `range`, `space`, `primaries` or `trc`."""
    return "".join(log.find(rf"^\[Parsed_showinfo.* color_{name}:([\w-]+)")) or "unknown"


def _matrix(log: Log, size: tuple[int, int], space: ColorSpace) -> str:
    """Players take a file that names no matrix for BT.709 if it is HD. ffmpeg would take it for BT.601."""
    if (named := _tag(log, "space")) != "unknown":
        return named
    return "bt2020" if space.transfer in (PQ, HLG) else "bt709" if max(size) >= 1280 or min(size) > 576 else "smpte170m"


def _encoding(log: Log, pixel_format: str, matrix: str) -> Encoding | None:
    """Describes the usual kind of video, which `Converter` takes. ffmpeg converts all the other kinds."""
    is_sited_left = log.find(r"\] n: *0 .* cl:(\w+)") in ((), ("left",), ("unspecified",))
    if pixel_format not in ("yuv420p", "yuvj420p") or matrix not in _LUMA_SHARES or not is_sited_left:
        return None
    return Encoding(*_LUMA_SHARES[matrix], pixel_format == "yuvj420p" or _tag(log, "range") == "pc")


def _has_premultiplied_layer(file: LocalFile, track: PictureTrack, has_alpha: bool) -> bool:
    """HEVC keeps alpha in a layer of its own. Raises InputError if this ffmpeg silently leaves that out."""
    if track.codec != "hevc":
        return False
    output = ["-map", "0:V:0", "-c", "copy", "-frames:v", "1", "-f", "hevc", "pipe:1"]
    with start_reading(file, [*input_options(file, PICTURE_CONTAINERS), *output], Log().add) as ffmpeg:
        message = _HEVC_ALPHA.search(ffmpeg.output.read(65536))
    if message and not has_alpha:
        fault = f"{quoted(file.name)} is HEVC with alpha, which needs ffmpeg 8 or later"
        raise InputError(f"{fault}; upgrade imageio-ffmpeg, or export it as ProRes 4444")
    return message is not None and message[1][0] >> 4 == 1
