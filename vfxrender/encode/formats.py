"""Lists the kinds of file that can be written, by extension."""

from __future__ import annotations

from typing import NamedTuple


class Format(NamedTuple):
    """A format is one kind of output file, with what it can hold."""

    extension: str
    name: str
    video: bool = False  # encoded by ffmpeg; the others are made of pictures
    alpha: bool = True
    crf: bool = False
    subsampled: bool = False  # 4:2:0


MP4 = Format(".mp4", "MP4", video=True, alpha=False, crf=True, subsampled=True)
WEBM = Format(".webm", "WebM", video=True, crf=True, subsampled=True)
MOV = Format(".mov", "ProRes", video=True)
GIF = Format(".gif", "GIF")
WEBP = Format(".webp", "WebP")
APNG = Format(".apng", "APNG")
PNG = Format(".png", "PNG")

FORMATS = {format.extension: format for format in (MP4, GIF, WEBP, WEBM, MOV, APNG, PNG)}
