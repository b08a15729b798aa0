"""Every input of a scene is read through `Files`, so that the batch cache, `--watch` and `--root` see them all."""

from __future__ import annotations

import copyreg
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from vfxrender import limits
from vfxrender.errors import BACKSLASH_IN_QUOTES, InputError, WorkError, quoted, suggestion
from vfxrender.frozen import frozen_with_eq

T = TypeVar("T")

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")
_ESCAPED = frozenset("\a\b\t\n\v\f\r\x1b\x85\u2028\u2029")  # what YAML makes of a Windows path in double quotes


def local_path(text: str, folder: str | Path) -> Path:
    """Gives the path that `text` means when it is written in a file in `folder`."""
    if _URL.match(text):
        raise InputError(f"{quoted(text)} is not a local file; download it and give its path")
    if "\0" in text:
        raise InputError(f"{quoted(text)} is not a valid path")
    path = Path(folder, os.path.expanduser(text))
    if _ESCAPED.intersection(text) and not os.path.lexists(path):
        raise InputError(f"the path {quoted(text)} holds a control character; {BACKSLASH_IN_QUOTES}")
    return path


def relative_path(path: str | Path, start: str | Path) -> str:
    """Gives `path` as seen from `start`, with forward slashes. One on another drive of Windows stays absolute."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return Path(os.path.abspath(path)).as_posix()


def is_hidden(name: str) -> bool:
    """Tells whether a file or folder of this name, such as `.git` or `.env`, is unreadable below a root."""
    return name.startswith(".") and name != ".github"


def identities(path: str | Path) -> list[object]:
    """Gives the real path and, for hard links and disks that ignore letter case, the file's inode."""
    found: list[object] = [os.path.normcase(os.path.realpath(path))]
    if os.path.exists(path):
        status = os.stat(path)
        found.append((status.st_dev, status.st_ino))
    return found


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_size, status.st_ino


@frozen_with_eq
class LocalFile:
    """This is an input that stays on the disk, such as a video. A parcel for a cluster takes its contents along."""

    path: Path  # absolute, with no links in it
    name: str  # as the scene spells it, for messages
    size: int
    stamp: tuple[int, ...] | None = None  # of the file when the scene was read; None for one that vfxrender made

    def require_unchanged(self) -> None:
        """Raises WorkError if what was read from it since the scene was may come from other contents."""
        with suppress(OSError):
            if self.stamp is None or self.stamp == _stamp(self.path.stat()):
                return
        raise WorkError(f"{quoted(self.name)} changed during the render, so no output was replaced; render again")

    def part(self, offset: int, count: int) -> bytes:
        """Gives a few of its bytes. A negative offset counts from the end."""
        with reading_errors(Path(self.name)), self.path.open("rb") as file:
            file.seek(offset if offset >= 0 else max(self.size + offset, 0))
            return file.read(count)


def local_files(value: object) -> list[LocalFile]:
    return instances_in(value, LocalFile)


def instances_in(value: object, kind: type[T]) -> list[T]:
    """Finds every instance of a class in anything that can be pickled, such as a scene. Its arrays are not copied."""
    import pickle

    found = []

    def note(one: T) -> tuple[type, tuple[()]]:
        found.append(one)
        return tuple, ()

    with open(os.devnull, "wb") as nowhere:
        pickler = pickle.Pickler(nowhere, 5, buffer_callback=lambda _: False)
        pickler.dispatch_table = copyreg.dispatch_table | {kind: note}
        pickler.dump(value)
    return found


class Files:
    """Reads regular files, only unhidden ones under `roots` if there are any, and remembers what was asked for."""

    def __init__(self, roots: Iterable[Path] = ()) -> None:
        self.roots = tuple(Path(os.path.realpath(root)) for root in roots)
        self.asked: dict[Path, None] = {}
        """This holds every path that was tried, found or not, since a change to any of them can change the picture."""

    def exists(self, path: Path) -> bool:
        """Tells whether there is a file to `read`, for inputs that may be in one of several places."""
        self.asked[path] = None
        return os.path.isfile(path)

    def read(self, path: Path, most: int = limits.FILE_BYTES) -> bytes:
        file = self._admit(path, most)
        with reading_errors(path):
            return file.path.read_bytes()

    def locate(self, path: Path) -> LocalFile:
        """Judges a file as `read` does, but leaves it on the disk, so it may be far larger."""
        return self._admit(path, limits.MEDIA_BYTES)

    def may_read(self, path: Path) -> bool:
        """Tells whether the roots allow a path."""
        return not self._refusal(Path(os.path.realpath(path)))

    def _refusal(self, real: Path) -> str | None:
        below = [real.relative_to(root) for root in self.roots if real.is_relative_to(root)]
        if self.roots and not below:
            return "is outside the folders that may be read; move it, or widen the root"
        if below and all(any(map(is_hidden, path.parts)) for path in below):
            return "is hidden by a name that begins with a dot, and may hold a secret; rename it, or move it"
        return None

    def _admit(self, path: Path, most: int) -> LocalFile:
        self.asked[path] = None
        name = quoted(str(path))
        with reading_errors(path):
            real = Path(os.path.realpath(path))
            if refusal := self._refusal(real):
                raise InputError(f"{name} {refusal}")
            status = real.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{name} is {'a folder, not a' if real.is_dir() else 'not a regular'} file")
        if status.st_size > most:
            raise InputError(f"{name} has {status.st_size:,} bytes; the limit is {most:,}")
        file = LocalFile(real, str(path), status.st_size, _stamp(status))
        if not (start := file.part(0, 64)):
            raise InputError(f"{name} is empty")
        if start.startswith(b"version https://git-lfs"):
            raise InputError(f'{name} is a Git LFS pointer, not the file itself; run "git lfs pull"')
        return file


@contextmanager
def reading_errors(path: Path) -> Iterator[None]:
    """Turns the system's errors into messages about the input `path`."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"cannot find {quoted(str(path))}{_similar(path)}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {quoted(str(path))}: {getattr(error, 'strerror', error)}") from None


def _similar(path: Path) -> str:
    if "\\" in path.name:
        return "; write / between folders"
    try:
        hint = suggestion(path.name, os.listdir(path.parent))
    except OSError:
        return ""
    return hint if hint.endswith("?") else ""
