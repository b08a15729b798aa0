"""Reads video files. They stay on the disk: a scene holds only their frames' times, and decodes those it shows."""

from __future__ import annotations

from collections.abc import Callable

from vfxrender.assets.video.playback import Video
from vfxrender.files import LocalFile

SUFFIXES = (".mp4", ".mov", ".webm", ".mkv", ".gif")
"""These files play where an image may stand. A WebP or PNG plays only as `{video: FILE}`."""


def read_video(file: LocalFile, warn: Callable[[str], None]) -> Video:
    """Raises InputError if the file is not a video, or is cut off."""
    from vfxrender.assets.video.gif import read_gif
    from vfxrender.assets.video.probe import probe
    from vfxrender.assets.video.webp import read_webp

    if file.part(0, 4) == b"GIF8":
        return read_gif(file, warn)
    return read_webp(file) if file.part(8, 4) == b"WEBP" else probe(file, warn)
