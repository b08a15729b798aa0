"""Noticing that input files have changed, for `render --watch` and the docs plug-ins.

The watcher polls. A scene reads only a handful of files, and polling also works for those that do not exist yet and
on a container's shared folders, where the system sends no events.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from pathlib import Path

from vfxrender import limits
from vfxrender.files import Files, LocalFile

_PAUSE = 0.15  # seconds between two looks


class Watcher:
    """Remembers what some files were like, and waits until one of them changes, appears or goes."""

    def __init__(self) -> None:
        self._stamps: dict[Path, object] = {}
        self._closed = threading.Event()

    def __len__(self) -> int:
        return len(self._stamps)

    def add(self, path: Path) -> None:
        self._stamps.setdefault(path, _stamp(path))

    def follow(self, paths: Iterable[Path]) -> None:
        """Watches these files and no others. A change that has not been reported yet still counts."""
        self._stamps = {path: self._stamps[path] if path in self._stamps else _stamp(path) for path in paths}

    def wait(self) -> bool:
        """Returns True after a change, once the files are still again, or False when the watcher is closed."""
        changed = False
        while not self._closed.wait(_PAUSE):
            stamps = self._stamps
            if (now := {path: _stamp(path) for path in list(stamps)}) != stamps:
                stamps.update(now)
                changed = True  # an editor may save in several steps
            elif changed:
                return True
        return False

    def close(self) -> None:
        self._closed.set()


class WatchedFiles(Files):
    """Gives each file to `watcher` before it is read, so that a change during the render is not missed."""

    def __init__(self, roots: Iterable[Path] = ()) -> None:
        super().__init__(roots)
        self.watcher = Watcher()

    def exists(self, path: Path) -> bool:
        self.watcher.add(path)
        return super().exists(path)

    def read(self, path: Path, most: int = limits.FILE_BYTES) -> bytes:
        self.watcher.add(path)
        return super().read(path, most)

    def locate(self, path: Path) -> LocalFile:
        self.watcher.add(path)
        return super().locate(path)


def _stamp(path: Path) -> object:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
