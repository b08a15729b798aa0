"""Lets a process say which segments it is drawing, so that another waits for them and does not draw them too.

A claim is a hard link to one file of its process, which holds a lock on that file and touches it at every frame. So
a claim lapses when the process dies or stalls. Claims only save work: where they fail, both processes draw.
"""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from vfxrender.job.cache.store import Store, discard, private

if sys.platform != "win32":
    import fcntl

_PATIENCE = 30  # seconds without a frame


class Claims:
    """These are the claims of one render. They end with the block."""

    def __init__(self, store: Store) -> None:
        self._folder, self._own = store.folder, store.new_name("claim")
        self._lock: int | None = None
        self._taken: list[Path] = []
        self._granted: set[str] = set()  # also where there are no links or locks, as on Windows

    def __enter__(self) -> Claims:
        if sys.platform != "win32":
            with suppress(OSError):
                self._lock = private(self._own, os.O_CREAT | os.O_EXCL | os.O_RDWR)
                fcntl.flock(self._lock, fcntl.LOCK_EX)
        return self

    def __exit__(self, *_: object) -> None:
        for path in (*self._taken, self._own):
            discard(path)
        if self._lock is not None:
            os.close(self._lock)

    def take(self, key: str) -> bool:
        """Tells whether the caller should draw this segment now. A key that it has already taken is refused too."""
        if key in self._granted:
            return False
        path = self._path(key)
        for _ in range(2):
            try:
                os.link(self._own, path)
            except FileExistsError:
                if self.is_held(key):
                    return False
                discard(path)
            except OSError:
                break
            else:
                self._taken.append(path)
                break
        self._granted.add(key)
        return True

    def renew(self) -> None:
        with suppress(OSError):
            os.utime(self._own)

    def is_held(self, key: str) -> bool:
        if sys.platform != "win32":
            with suppress(OSError), self._path(key).open("rb") as file:
                try:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    return abs(time.time() - os.fstat(file.fileno()).st_mtime) < _PATIENCE
        return False

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.claim"
