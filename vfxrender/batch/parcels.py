"""Packs a scene for a cluster's worker, as a pickle with the contents of the files that it leaves on the disk."""

from __future__ import annotations

import io
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from vfxrender import limits
from vfxrender.encode.files import writing
from vfxrender.errors import InputError, quoted
from vfxrender.files import LocalFile, reading_errors


def packed(value: object) -> bytes:
    contents: dict[Path, bytes] = {}  # a pickle holds the same object only once

    class Packer(pickle.Pickler):
        def persistent_id(self, file: object) -> tuple[str, str, bytes] | None:
            if not isinstance(file, LocalFile):
                return None
            if file.path not in contents:
                if (total := file.size + sum(map(len, contents.values()))) > limits.PARCEL_BYTES:
                    excess = f"{total:,} bytes in its files; the limit for a cluster is {limits.PARCEL_BYTES:,}"
                    raise InputError(f"with {quoted(file.name)} the scene has {excess}")
                with reading_errors(Path(file.name)):
                    contents[file.path] = file.path.read_bytes()
                file.require_unchanged()
            return str(file.path), file.name, contents[file.path]

    Packer(parcel := io.BytesIO()).dump(value)
    return parcel.getvalue()


@contextmanager
def unpacked(parcel: bytes, scratch: Path) -> Iterator[Any]:
    """Gives what was packed. Its files lie in a folder under `scratch` until the block ends."""
    copies: dict[str, LocalFile] = {}

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, file: tuple[str, str, bytes]) -> LocalFile:
            origin, name, data = file
            if origin not in copies:
                copies[origin] = LocalFile(Path(folder, str(len(copies))), name, len(data))
                with writing(scratch):
                    copies[origin].path.write_bytes(data)
            return replace(copies[origin], name=name)

    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        yield Unpacker(io.BytesIO(parcel)).load()
