"""Decodes a video with ffmpeg, exactly from a given frame."""

from __future__ import annotations

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue

import numpy as np

from vfxrender.arrays import Ints, Pixels
from vfxrender.assets.media import input_options, start_reading
from vfxrender.assets.video.playback import Decoded, Video
from vfxrender.assets.video.yuv import Converter, Encoding
from vfxrender.errors import InputError, quoted
from vfxrender.workers.child import widen

CONTAINERS = "mov,matroska,gif,apng"
SHOW_FRAMES = "showinfo=checksum=0"
_SHOWN = re.compile(r"\[Parsed_showinfo[^]]*\] \[info\] n: *\d+ pts: *(-?\d+)")
_SLACK = 2  # microseconds, for rounding
_START_COST = 8  # of starting ffmpeg, in frames
_SKIP_COST = 0.3  # of decoding a frame without converting it


@dataclass(frozen=True, eq=False)
class FfmpegVideo(Video):
    """This video is an MP4, MOV, WebM, MKV, GIF or APNG file, which ffmpeg decodes."""

    stamps: Ints  # each frame's timestamp in the file, in microseconds
    keys: Ints  # the numbers of the frames from which decoding can begin; the first is 0
    options: tuple[str, ...]  # for ffmpeg's input
    filters: str  # from a decoded frame to one of its `size`: 4:2:0 planes if there is an `encoding`, or else RGBA
    encoding: Encoding | None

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
        return int(self.keys[np.searchsorted(self.keys, number, "right") - 1])

    def _decode(self, key: int, first: int) -> Generator[tuple[int, Decoded]]:
        """Begins at the key frame `key`, and gives the frames from `first` on with their timestamps."""
        stamps = SimpleQueue[int | None]()

        def on_line(line: str) -> None:
            if (found := _SHOWN.search(line)) or not line:
                stamps.put(int(found[1]) if found else None)

        seek = ["-noaccurate_seek", "-seek_timestamp", "1", "-ss", f"{self.stamps[key] + _SLACK}us"] if key else []
        source = [*seek, *self.options, "-copyts", "-reinit_filter", "0", *input_options(self.file, CONTAINERS)]
        chosen = f"settb=AVTB,select=gte(pts\\,{self.stamps[first] - _SLACK}),{SHOW_FRAMES}"
        # The frames are renumbered to one a second, so that none is dropped or repeated: the options that say so
        # differ between versions of ffmpeg. They come bottom row first, which spares the renderer a copy.
        output = ["-vf", f"{chosen},{self.filters},vflip,settb=1,setpts=N", "-r", "1"]
        output += ["-filter_threads", "1", "-threads", "1"]  # which saves CPU time
        output += ["-avioflags", "direct"]  # without this, a frame is copied once more and written in small pieces
        output += ["-f", "rawvideo", "pipe:1"]
        (width, height), converter = self.size, self.encoding and Converter(self.size, self.encoding)
        length = width * height * 3 // 2 if converter else width * height * 4

        def levels(data: bytes) -> list[Pixels]:
            made = converter.convert(data) if converter else [np.frombuffer(data, np.uint8).reshape(height, width, 4)]
            return [level[::-1] for level in made]

        with start_reading(self.file, [*source, "-map", "0:V:0", *output], on_line) as ffmpeg:
            widen(ffmpeg.output)
            while len(data := ffmpeg.output.read(length)) == length:
                if (stamp := stamps.get()) is None:
                    break
                yield stamp, partial(levels, data)
            ffmpeg.finish()
