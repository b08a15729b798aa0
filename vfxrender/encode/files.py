"""Writes files so that they appear whole or not at all.

A file is made in a hidden folder beside its destination and then renamed. The process holds a lock on that folder,
which the system drops however the process ends, so any run can tell a dead run's folder from a live one's.
"""

from __future__ import annotations

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from vfxrender.encode import held
from vfxrender.errors import Problem, WorkError

if sys.platform == "win32":
    from stat import IO_REPARSE_TAG_MOUNT_POINT, IO_REPARSE_TAG_SYMLINK
else:
    import fcntl

PREFIX = ".vfxrender-unfinished-"
_LOCK = "lock"  # on Windows, a file in the folder that its run keeps open


def write_whole(path: Path, data: bytes) -> None:
    """Replaces `path`, or leaves it as it was and raises WorkError. Folders are created."""
    with Drafts() as drafts, writing(path):
        drafts.open(path).write_bytes(data)
        drafts.publish(may_rename=False)


def try_destination(path: Path) -> None:
    """Raises WorkError if there is something at `path` that a file could not replace."""
    with writing(path):
        try:
            path.stat()  # also finds a name that is too long, and a circle of links
        except FileNotFoundError:
            return
        if not path.is_file():
            raise OSError("it is a folder" if path.is_dir() else "it is not a regular file")
        if not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        held.require_not_held(path)


def put_in_place(files: Iterable[tuple[Path, Path, Path]], *, may_rename: bool = True) -> None:
    """Moves finished files, each given as the draft, its real destination, and that as it was named.

    One that cannot take its place is kept beside it under a new name, if it may be. WorkError then says where.
    """
    problems = []
    for draft, real, path in files:
        try:
            with writing(path):
                held.replace(draft, real)
        except WorkError as error:
            kept = _keep_beside(draft, real) if may_rename else None
            problems.append(Problem(f'{error}. The finished file is kept as "{kept}"' if kept else str(error)))
    if problems:
        raise WorkError(problems)


def _keep_beside(draft: Path, real: Path) -> Path | None:
    names = (real.with_stem(f"{real.stem}-new{number if number > 1 else ''}") for number in count(1))
    with suppress(OSError):
        return draft.rename(next(name for name in names if not os.path.lexists(name)))
    return None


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
        self._locks: dict[Path, int] = {}  # by the folder that it locks
        self._created: list[Path] = []
        self._drafts: list[tuple[Path, Path, Path]] = []  # the draft, its real destination, and that as it was named

    def __enter__(self) -> Drafts:
        return self

    def __exit__(self, *_: object) -> None:
        for scratch in self._scratch.values():
            shutil.rmtree(scratch, ignore_errors=True)
        for scratch, lock in self._locks.items():
            _release(scratch, lock)
        for folder in reversed(self._created):
            with suppress(OSError):  # it holds a finished file, or another run's
                folder.rmdir()

    def open(self, path: Path) -> Path:
        """Tries the destination, and gives the path at which to make the file. Longer names beside it are free too."""
        with writing(path):
            real = Path(os.path.realpath(path))
            if real.parent not in self._scratch:
                self._make_scratch(real.parent)
        try_destination(path)
        draft = self._scratch[real.parent] / f"{len(self._drafts)}.draft"
        self._drafts.append((draft, real, path))
        return draft

    def publish(self, *, may_rename: bool = True) -> None:
        """Puts every file in its place, as `put_in_place` does."""
        for draft, real, path in self._drafts:
            with writing(path), draft.open("r+b") as file:
                os.fsync(file.fileno())  # a full network disk says so only now
                keep_permissions(real, draft)
        put_in_place(self._drafts, may_rename=may_rename)

    def _make_scratch(self, folder: Path) -> None:
        while True:
            self._created += [parent for parent in (*reversed(folder.parents), folder) if not parent.exists()]
            with suppress(FileExistsError):  # a file is in the way, which the next step words better
                folder.mkdir(parents=True, exist_ok=True)
            _clear_dead(folder)
            scratch = self._scratch[folder] = _new_folder(folder)
            # Until it is locked, another run can take the new folder for a dead one's and remove it.
            with suppress(FileNotFoundError, BlockingIOError):
                self._locks[scratch] = _lock(scratch, is_own=True)
                if scratch.exists():
                    return


def _clear_dead(folder: Path) -> None:
    for name in os.listdir(folder):
        if name.startswith(PREFIX):
            with suppress(OSError):  # its run is alive, or another run is clearing it
                lock = _lock(folder / name, is_own=False)
                shutil.rmtree(folder / name, ignore_errors=True)
                _release(folder / name, lock)


if sys.platform == "win32":

    def _lock(scratch: Path, *, is_own: bool) -> int:
        """Raises BlockingIOError if another process has the lock, which is a file that cannot be removed while open."""
        if scratch.lstat().st_reparse_tag in (IO_REPARSE_TAG_MOUNT_POINT, IO_REPARSE_TAG_SYMLINK):
            raise NotADirectoryError
        with suppress(OSError):
            (scratch / _LOCK).unlink()
        try:
            return os.open(scratch / _LOCK, os.O_CREAT | os.O_EXCL | os.O_RDWR)
        except FileExistsError:
            raise BlockingIOError from None

    def _release(scratch: Path, lock: int) -> None:
        """Gives up the lock of an emptied folder, which the lock alone has kept from going."""
        os.close(lock)
        with suppress(OSError):
            (scratch / _LOCK).unlink()
            scratch.rmdir()

else:

    def _lock(scratch: Path, *, is_own: bool) -> int:
        """Waits for the lock on a folder of this run. For any other, raises OSError unless the lock is free."""
        lock = os.open(scratch, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if is_own else fcntl.LOCK_NB))
        except OSError:
            if not is_own:  # on a disk without locks a run still works, but nobody clears anything
                os.close(lock)
                raise
        return lock

    def _release(scratch: Path, lock: int) -> None:
        os.close(lock)
