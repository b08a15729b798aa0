"""Decodes a video with ffmpeg, exactly from a given frame."""

from __future__ import annotations

import re
from collections.abc import Generator
from contextlib import ExitStack, closing
from functools import partial
from queue import SimpleQueue

import numpy as np

from vfxrender.arrays import Ints, Pixels
from vfxrender.assets.colorimetry import ColorSpace
from vfxrender.assets.media import input_options, start_reading
from vfxrender.assets.tracks import PICTURE_CONTAINERS, SHOW_FRAMES
from vfxrender.assets.video.lut import srgb_pixels, write_lut
from vfxrender.assets.video.playback import Decoded, Video
from vfxrender.assets.video.yuv import Converter, Encoding
from vfxrender.errors import InputError, quoted
from vfxrender.frozen import frozen
from vfxrender.workers.child import widen

# A line lacks its prefix when another of ffmpeg's threads is in the middle of one.
_SHOWN = re.compile(r"n: *\d+ pts: *(-?\d+) +pts_time:.*(sar:\S+ s:\S+)")
_SLACK = 2  # microseconds, for rounding
_SPACING = 1_000_000  # seconds between renumbered frames; ffmpeg repeats one whose own duration is longer than this
_START_COST = 8  # of starting ffmpeg, in frames
_SKIP_COST = 0.3  # of decoding a frame without converting it


@frozen
class FfmpegVideo(Video):
    """This video is an MP4, MOV, WebM, MKV or APNG file, which ffmpeg decodes."""

    stamps: Ints  # each frame's timestamp in the file, in microseconds
    keys: Ints  # the numbers of the frames from which decoding can begin; the first is 0
    options: tuple[str, ...]  # for ffmpeg's input
    shape: str  # of the first frame, as ffmpeg's log gives it
    conversion: str  # what follows the size in a `scale` filter; it gives 4:2:0 for an `encoding`, or else RGB planes
    encoding: Encoding | None
    space: ColorSpace | None  # unless it is sRGB
    is_interlaced: bool
    is_premultiplied: bool

    def seek_cost(self, number: int) -> float:
        return _START_COST + _SKIP_COST * (number - self._key_before(number))

    def frames(self, first: int) -> Generator[tuple[int, Decoded]]:
        """A frame is known by its timestamp and not by counting, so it is the same wherever decoding began."""
        number = first
        for key in dict.fromkeys((self._key_before(first), 0)):
            with closing(self._decode(key, number)) as decoded:
                for stamp, frame in decoded:
                    if key and number == first and stamp > self.stamps[first] + _SLACK:
                        break  # the file's index led past the frame
                    while number < len(self.stamps) and self.stamps[number] <= stamp + _SLACK:
                        yield number, frame
                        number += 1
        time = self.times[min(number, len(self.times) - 1)]
        raise InputError(f"{quoted(self.file.name)} is damaged at {time:.2f} s; copy or export it again")

    def _key_before(self, number: int) -> int:
        """Gives the key frame from which to decode a frame. Joining its fields also takes the frame before it."""
        return int(self.keys[np.searchsorted(self.keys, max(number - self.is_interlaced, 0), "right") - 1])

    def _decode(self, key: int, first: int, *, fitting: bool = False) -> Generator[tuple[int, Decoded]]:
        """Begins at the key frame `key`, and gives the frames from `first` on with their timestamps.

        Fitting costs a copy of each frame, so it begins only once a frame of another shape has turned up.
        """
        shown = SimpleQueue[tuple[int, str] | None]()

        def on_line(line: str) -> None:
            if (found := _SHOWN.search(line)) or not line:
                shown.put((int(found[1]), found[2]) if found else None)

        seek = ["-noaccurate_seek", "-seek_timestamp", "1", "-ss", f"{self.stamps[key] + _SLACK}us"] if key else []
        source = [*seek, *self.options, "-reinit_filter", "0", *input_options(self.file, PICTURE_CONTAINERS)]
        filters = "yadif=deint=interlaced," * self.is_interlaced
        filters += f"settb=AVTB,select=gte(pts\\,{self.stamps[first] - _SLACK}),{SHOW_FRAMES},"
        filters += self._fitted() if fitting else f"scale={self.size[0]}:{self.size[1]}{self.conversion}"
        filters += ",format=rgba" * (not (self.encoding or self.space))  # the exact conversion is quicker by planes
        # The frames are renumbered to a steady rate, so that none is dropped or repeated: the options that say so
        # differ between versions of ffmpeg. They come bottom row first, which spares the renderer a copy.
        last_filters, output = f"vflip,settb=1,setpts=N*{_SPACING}", ["-map", "0:V:0", "-r", f"1/{_SPACING}"]
        output += ["-filter_threads", "1", "-threads", "1"]  # which saves CPU time
        output += ["-avioflags", "direct"]  # without this, a frame is copied once more and written in small pieces
        output += ["-f", "rawvideo", "pipe:1"]
        converter = self.encoding and Converter(self.size, self.encoding)
        bits = 12 if converter else 16 * (3 + self.has_alpha) if self.space else 32
        length = self.size[0] * self.size[1] * bits // 8

        def levels(data: bytes) -> list[Pixels]:
            return [level[::-1] for level in (converter.convert(data) if converter else [self._pixels(data)])]

        with ExitStack() as stack:
            if lut := self.space and write_lut(self.space):
                stack.callback(lut.unlink, missing_ok=True)
                filters += f",lut3d={lut.name}"
            arguments = [*source, "-vf", f"{filters},{last_filters}", *output]
            ffmpeg = stack.enter_context(start_reading(self.file, arguments, on_line, lut.parent if lut else None))
            widen(ffmpeg.output)
            while len(data := ffmpeg.output.read(length)) == length and (frame := shown.get()):
                stamp, shape = frame
                if shape != self.shape and not fitting:
                    break
                yield stamp, partial(levels, data)
            else:
                ffmpeg.finish()
                return
        first = int(np.searchsorted(self.stamps[:-1], stamp - _SLACK))
        yield from self._decode(key, first, fitting=True)

    def _fitted(self) -> str:
        """Gives the filters that bring a frame of any shape to the video's size, centred between empty bars."""
        step, shares = 2 if self.encoding else 1, (f"dar/{self.aspect}", f"{self.aspect}/dar")
        sides = (
            f"'{step}*max(round({n / step}*min({share},1)),1)'" for n, share in zip(self.size, shares, strict=True)
        )
        bars = f"pad={self.size[0]}:{self.size[1]}:(ow-iw)/2:(oh-ih)/2:black@0:eval=frame"
        return f"scale={':'.join(sides)}:eval=frame{self.conversion},{bars}"

    def _pixels(self, data: bytes) -> Pixels:
        width, height = self.size
        pixels = srgb_pixels(data, self.size) if self.space else np.frombuffer(data, np.uint8).reshape(height, width, 4)
        if not self.is_premultiplied:
            return pixels
        from PIL import Image

        return np.asarray(Image.frombytes("RGBa", self.size, pixels).convert("RGBA"))
