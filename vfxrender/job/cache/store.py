"""Keeps files under keys, in a folder that any number of processes may use at once.

Nothing here fails a render. An entry that cannot be written is left out, and one that cannot be read is not found.
An entry is one Zstandard frame with a checksum. It appears by a rename, and is copied out, so it may go at any time.
"""

from __future__ import annotations

import os
import re
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal, NamedTuple

from vfxrender.errors import Where

CacheMode = Literal["on", "write", "off"]
"""With `write` a render keeps what it draws, but takes nothing from the cache."""

_USUAL_BYTES = 2_000_000_000
_SPARED = 500_000_000  # bytes of the disk that are left free, for the clip that is being made
_OURS = re.compile(r"[0-9a-f]{16,64}\.(segment|unfinished|claim)")  # no other file is counted or removed
_ABANDONED = 3600  # seconds after which an untouched file that is no entry is taken for a dead run's
_CHUNK = 1 << 20


class Entry(NamedTuple):
    """An entry is some files that are kept together. The paths are where they lie outside the cache."""

    key: str
    paths: Sequence[Path]


class Store:
    """A store holds up to `limit` bytes of entries, and drops those that were used longest ago."""

    def __init__(self, home: Path, limit: int) -> None:
        self.home, self.folder, self.limit = home, home / "vfxrender-segments", limit
        self._untrimmed = 0  # bytes that this process has added

    @classmethod
    def configured(cls) -> Store:
        """Gives the store that the environment names. Raises InputError if its size is not one."""
        import platformdirs

        home = os.environ.get("VFXRENDER_CACHE") or platformdirs.user_cache_dir("vfxrender", appauthor=False)
        return cls(Path(os.path.abspath(os.path.expanduser(home))), _limit())

    def open(self) -> bool:
        """Makes the folder, for its owner alone. Tells whether it can be used: another user's is not trusted."""
        try:
            for folder in (self.home, self.folder):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            status = self.folder.stat()
            if sys.platform != "win32" and status.st_uid != os.getuid():
                return False
            if status.st_mode & 0o077:
                self.folder.chmod(0o700)
        except OSError:
            return False
        return True

    def has(self, key: str) -> bool:
        return os.path.isfile(self._path(key))

    def get(self, entry: Entry) -> bool:
        """Writes the entry's files, and tells whether they are whole. If not, they may hold anything."""
        import zstandard

        try:
            with self._path(entry.key).open("rb") as file, zstandard.ZstdDecompressor().stream_reader(file) as reader:
                for path in entry.paths:
                    with path.open("wb") as copy:
                        _copy(reader, copy, int.from_bytes(reader.read(8)))
                if reader.read() != entry.key.encode():  # reading to the end tests the checksum
                    raise EOFError
        except (zstandard.ZstdError, EOFError):
            self.remove(entry.key)
            return False
        except OSError:
            return False
        with suppress(OSError):
            os.utime(self._path(entry.key))
        return True

    def put(self, entry: Entry) -> None:
        import zstandard

        unfinished, compressor = self.new_name("unfinished"), zstandard.ZstdCompressor(1, write_checksum=True)
        try:
            with suppress(OSError, EOFError):
                lengths = [path.stat().st_size for path in entry.paths]
                if shutil.disk_usage(self.folder).free - sum(lengths) < _SPARED:
                    return
                with open(unfinished, "xb", opener=private) as file, compressor.stream_writer(file) as writer:
                    for path, length in zip(entry.paths, lengths, strict=True):
                        writer.write(length.to_bytes(8))
                        with path.open("rb") as original:
                            _copy(original, writer, length)
                    writer.write(entry.key.encode())
                if (length := unfinished.stat().st_size) <= self.limit:
                    os.replace(unfinished, self._path(entry.key))
                    self._untrimmed += length
        finally:
            discard(unfinished)
        if self._untrimmed > self.limit / 50:  # listing a full folder takes too long to do it for every entry
            self.trim()

    def remove(self, key: str) -> None:
        discard(self._path(key))

    def new_name(self, kind: Literal["unfinished", "claim"]) -> Path:
        return self.folder / f"{os.urandom(8).hex()}.{kind}"

    def trim(self) -> None:
        """Drops what is over the limit, what a nearly full disk needs, and what dead runs left."""
        self._untrimmed, files, long_ago = 0, self._files(), time.time() - _ABANDONED
        excess = sum(status.st_size for _, status in files) - self.limit
        with suppress(OSError):
            excess = max(excess, _SPARED - shutil.disk_usage(self.folder).free)
        for name, status in sorted(files, key=lambda file: file[1].st_mtime_ns):
            if (excess > 0 and status.st_size) or (status.st_mtime < long_ago and not name.endswith(".segment")):
                discard(self.folder / name)
                excess -= status.st_size

    def usage(self) -> tuple[int, int]:
        """Gives the number of entries, and the bytes that the cache takes."""
        files = self._files()
        return sum(name.endswith(".segment") for name, _ in files), sum(status.st_size for _, status in files)

    def clear(self) -> None:
        """Raises OSError if a file stays."""
        for name, _ in self._files():
            (self.folder / name).unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.segment"

    def _files(self) -> list[tuple[str, os.stat_result]]:
        found = []
        with suppress(OSError), os.scandir(self.folder) as listing:
            for file in listing:
                with suppress(OSError):  # another process has removed it
                    found += [(file.name, file.stat())] if _OURS.fullmatch(file.name) else []
        return found


def private(path: str | Path, flags: int) -> int:
    """This is an `opener` of files that only their owner can read."""
    return os.open(path, flags, 0o600)


def discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _copy(source: IO[bytes], destination: IO[bytes], length: int) -> None:
    while length:
        if not (chunk := source.read(min(length, _CHUNK))):
            raise EOFError
        destination.write(chunk)
        length -= len(chunk)


def _limit() -> int:
    from vfxrender.scene.keys.outputs import Bytes
    from vfxrender.values.nodes import Scalar
    from vfxrender.values.reading import Reading

    name = "VFXRENDER_CACHE_BYTES"
    if (text := os.environ.get(name, "").strip()) in ("", "0"):
        return 0 if text else _USUAL_BYTES
    return Bytes().read(Scalar(text, Where()), name, Reading.new())
