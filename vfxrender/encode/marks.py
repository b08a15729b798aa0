"""Every clip and still says in its metadata that vfxrender wrote it, so that no other file is replaced by default."""

from __future__ import annotations

import os
import struct
from pathlib import Path
from typing import BinaryIO

MARK = "Made with vfxrender"
PNG_TEXT = "Software", "vfxrender"
GIF_COMMENT = b"\x21\xfe%c%b\0" % (len(MARK), MARK.encode())
XMP = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    b'<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreatorTool="vfxrender"/></rdf:RDF></x:xmpmeta>'
)
"""This is the last chunk of a WebP file."""

_HEAD = 4096  # bytes; PNG, GIF and WebM have their metadata before the first picture
_PLAIN_WRITING_APP = b"\x57\x41\x84Lavf"  # Matroska's element, as ffmpeg writes it under `bitexact`


def is_marked(path: Path) -> bool:
    """Tells whether vfxrender wrote a file.

    Video tools copy the comment into what they make of a clip. They also sign their work, which is then not ours.
    """
    if not os.path.isfile(path):
        return False
    try:
        with path.open("rb") as file:
            head, length = file.read(_HEAD), file.seek(0, os.SEEK_END)
            if head.startswith(b"\x89PNG"):
                return "tEXt{}\0{}".format(*PNG_TEXT).encode() in head
            if head.startswith(b"GIF8"):
                return GIF_COMMENT in head
            if head.startswith(b"\x1a\x45\xdf\xa3"):
                return MARK.encode() in head and _PLAIN_WRITING_APP in head
            if head.startswith(b"RIFF"):
                file.seek(max(0, length - len(XMP) - 1))
                return XMP in file.read()
            tags = _box(file, range(length), b"moov", b"udta")
            return MARK.encode() in tags and b"\xa9too" not in tags and b"\xa9swr" not in tags
    except (OSError, struct.error):
        return False


def _box(file: BinaryIO, within: range, name: bytes, *inner: bytes) -> bytes:
    """Gives the start of a nested box of an MP4 or a MOV. Ours come before any box with a 64-bit length."""
    start = within.start
    while start < within.stop:
        file.seek(start)
        length, found = struct.unpack(">I4s", file.read(8))
        if length < 8:
            break
        if found == name:
            return _box(file, range(start + 8, start + length), *inner) if inner else file.read(min(length - 8, _HEAD))
        start += length
    return b""
