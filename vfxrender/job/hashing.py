"""Hashes a file that is read, so that text has the same hash with either line end, as a checkout may have either."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import BinaryIO

# In any other file every byte counts. A binary file need not hold a NUL, nor anything else that text does not.
_TEXT = frozenset(
    (
        *(".yaml", ".yml", ".json", ".csv", ".tsv", ".txt", ".srt", ".vtt", ".ass", ".cast", ".svg"),
        *(".gltf", ".obj", ".mtl", ".ply", ".stl", ".py", ".typed", ".css", ".html", ".js"),
        *(".glsl", ".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"),
    )
)
_NOT_TEXT = (b"\0", b"\nformat binary")  # the start of UTF-16, or of a binary STL or PLY, has one of these


def is_text(path: str | Path, start: bytes) -> bool:
    return os.path.splitext(path)[1].lower() in _TEXT and not any(sign in start for sign in _NOT_TEXT)


def input_digest(path: Path, file: BinaryIO) -> str:
    """`file` has the contents of `path`."""
    hashed, has_lines = hashlib.sha256(), is_text(path, file.read(8000))
    file.seek(0)
    while chunk := file.read(1 << 20):
        if has_lines and b"\r" in chunk:  # one byte is far quicker to look for
            chunk = (chunk + file.readline(1 << 20)).replace(b"\r\n", b"\n")
        hashed.update(chunk)
    return hashed.hexdigest()
