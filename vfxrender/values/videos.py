"""Declares the keys that play a video, wherever one can stand: on a card, as a texture or as the background."""

from __future__ import annotations

from dataclasses import field
from pathlib import PurePath

from vfxrender import limits
from vfxrender.assets import images, video
from vfxrender.assets.video.playback import Playback, Video
from vfxrender.errors import NOWHERE, InputError, Where
from vfxrender.frozen import frozen_keywords, frozen_keywords_with_eq
from vfxrender.values.kinds import Flag, InputPath, Kind, Number
from vfxrender.values.nodes import Mapping, Node, Scalar
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.stretches import Moment, Trim, trimmed


class VideoFile(Kind[Video]):
    """Reads the path of a video, and probes the file without keeping its frames."""

    wanted = "the path of an MP4, MOV, WebM, MKV, GIF, WebP or APNG file"

    def read(self, node: Node, name: str, reading: Reading) -> Video:
        path = InputPath().read(node, name, reading)

        def warn(message: str) -> None:
            reading.log.warn(message, node.where)

        return reading.loader.once(("video", path), lambda: video.read_video(reading.loader.files.locate(path), warn))


@frozen_keywords
class PlaybackKeys:
    """These keys say how a recording plays."""

    speed: float = key(Number(0, 1000), 1, "The playback speed: 2 is twice as fast, and 0 holds the first frame.")
    trim: tuple[float, float] | None = key(
        Trim(), None, "The part of the file to play. It includes `from` but not `to`."
    )
    loop: bool = key(Flag(), False, "Repeats it. Otherwise it holds its last frame.")


@frozen_keywords_with_eq
class VideoKeys(PlaybackKeys):
    """These keys name a video and say how it plays. At time t it shows the frame at `from + (t - start) * speed`."""

    video: Video = key(VideoFile(), REQUIRED, "The video file. To hear its sound, list it under `audio` as well.")
    start: float = key(Moment(), 0, "The time at which it starts to play. Until then it shows its first frame.")
    where: Where = field(default=NOWHERE, compare=False)

    def picture(self, reading: Reading, owner: object = None) -> Playback:
        """Equal playbacks share a decoder, unless each has an `owner` with a clock of its own."""
        trim = trimmed(self.trim, self.video.duration, self.video.file.name, self.where)
        playback = Playback(self.video, trim, self.start, self.speed, self.loop)
        if reading.inventory.add("videos", (playback, owner)) > limits.VIDEOS:
            excess = f"this scene plays more than {limits.VIDEOS} videos, the limit"
            raise InputError(f"{excess}; a file counts again for each start, speed or trim", self.where)
        if self.speed and not self.loop:
            reading.note_playback(self.start, (trim[1] - trim[0]) / self.speed)
        return playback


VIDEO = Record(VideoKeys, "a video")


def as_mapping(node: Node, *, stills: bool = False) -> Mapping | None:
    """Gives `{video: FILE}` for a bare video file, the like for a cast, and with `stills` the like for an image."""
    suffix = PurePath(node.text).suffix.lower() if isinstance(node, Scalar) else ""
    suffixes = {"video": video.SUFFIXES, "terminal": (".cast",), "image": images.SUFFIXES if stills else ()}
    word = next((word for word, some in suffixes.items() if suffix in some), None)
    return Mapping(((Scalar(word, node.where), node),), node.where) if word else None
