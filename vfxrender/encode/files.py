"""Writes files so that they appear whole or not at all.

A file is made in a hidden folder beside its destination and then renamed. The process holds a lock on that folder,
which the system drops however the process ends, so any run can tell a dead run's folder from a live one's.
"""

from __future__ import annotations

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vfxrender.errors import WorkError

if sys.platform != "win32":
    import fcntl

PREFIX = ".vfxrender-unfinished-"


def write_whole(path: Path, data: bytes) -> None:
    """Replaces `path`, or leaves it as it was and raises WorkError. Folders are created."""
    with Drafts() as drafts, writing(path):
        drafts.open(path).write_bytes(data)
        drafts.publish()


def keep_permissions(old: Path, new: Path) -> None:
    """Gives a file the permissions of the one that it is about to replace, if there is one."""
    with suppress(FileNotFoundError):
        shutil.copymode(old, new)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Reports a failure of the disk in the block as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        raise WorkError(f'cannot write "{path}": {error.strerror or error}') from None


@contextmanager
def temporary_folder(parent: Path) -> Iterator[Path]:
    """Gives a folder for files that are later renamed into place."""
    folder = _new_folder(parent)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _new_folder(parent: Path) -> Path:
    """On Windows `mkdtemp` gives its folder an owner-only ACL, which files would keep after they leave it."""
    folder = parent / f"{PREFIX}{os.urandom(6).hex()}"
    folder.mkdir(0o777 if sys.platform == "win32" else 0o700)
    return folder


class Drafts:
    """This holds files that are being made. At the end of the block, whatever was not published is removed."""

    def __init__(self) -> None:
        self._scratch: dict[Path, Path] = {}  # by the folder that it is in
        self._locks: list[int] = []
        self._created: list[Path] = []
        self._drafts: list[tuple[Path, Path, Path]] = []  # the draft, its real destination, and that as it was named

    def __enter__(self) -> Drafts:
        return self

    def __exit__(self, *_: object) -> None:
        for scratch in self._scratch.values():
            shutil.rmtree(scratch, ignore_errors=True)
        for lock in self._locks:
            os.close(lock)
        for folder in reversed(self._created):
            with suppress(OSError):  # it holds a finished file, or another run's
                folder.rmdir()

    def open(self, path: Path) -> Path:
        """Tries the destination, and gives the path at which to make the file. Longer names beside it are free too."""
        with writing(path):
            real = Path(os.path.realpath(path))
            if real.parent not in self._scratch:
                self._make_scratch(real.parent)
            _try_destination(real)
        draft = self._scratch[real.parent] / f"{len(self._drafts)}.draft"
        self._drafts.append((draft, real, path))
        return draft

    def publish(self) -> None:
        """Puts every file in its place."""
        for draft, real, path in self._drafts:
            with writing(path), draft.open("r+b") as file:
                os.fsync(file.fileno())  # a full network disk says so only now
                keep_permissions(real, draft)
        for draft, real, path in self._drafts:
            with writing(path):
                os.replace(draft, real)

    def _make_scratch(self, folder: Path) -> None:
        while True:
            self._created += [parent for parent in (*reversed(folder.parents), folder) if not parent.exists()]
            with suppress(FileExistsError):  # a file is in the way, which the next step words better
                folder.mkdir(parents=True, exist_ok=True)
            _clear_dead(folder)
            scratch = self._scratch[folder] = _new_folder(folder)
            if sys.platform == "win32":
                return
            # Until it is locked, another run can take the new folder for a dead one's and remove it.
            with suppress(FileNotFoundError):
                self._locks.append(os.open(scratch, os.O_RDONLY))
                with suppress(OSError):  # on a disk without locks nobody clears anything
                    fcntl.flock(self._locks[-1], fcntl.LOCK_EX)
                if scratch.exists():
                    return


def _try_destination(real: Path) -> None:
    try:
        real.stat()  # also finds a name that is too long, and a circle of links
    except FileNotFoundError:
        return
    if not real.is_file():
        raise OSError("it is a folder" if real.is_dir() else "it is not a regular file")
    if not os.access(real, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def _clear_dead(folder: Path) -> None:
    if sys.platform == "win32":
        return
    for name in os.listdir(folder):
        if name.startswith(PREFIX):
            with suppress(OSError):  # its run is alive, or another run is clearing it
                lock = os.open(folder / name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder / name)
                finally:
                    os.close(lock)
