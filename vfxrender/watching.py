"""Notices that input files have changed, for `render --watch`, the preview and the docs plug-ins.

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

Stamps = dict[Path, object]
"""Each file has a stamp, which is a value that differs after any change to the file."""


class Watcher:
    """Remembers what some files were like, and waits until one of them changes, appears or goes."""

    def __init__(self, pause: float = 0.15) -> None:
        """`pause` is the number of seconds between two looks."""
        self.stamps: Stamps = {}
        self._pause, self._closed = pause, threading.Event()

    def __len__(self) -> int:
        return len(self.stamps)

    def add(self, path: Path) -> None:
        self.stamps.setdefault(path, _stamp(path))

    def follow(self, paths: Iterable[Path]) -> None:
        """Watches these files and no others. A change that has not been reported yet still counts."""
        self.stamps = {path: self.stamps[path] if path in self.stamps else _stamp(path) for path in paths}

    def take_over(self, stamps: Stamps) -> None:
        """Follows the files of another process's watcher. Those that are new here count from when it saw them."""
        self.stamps = {path: self.stamps.get(path, stamp) for path, stamp in stamps.items()}

    def changed(self) -> list[Path]:
        """Gives the files that have changed since the last look."""
        stamps = self.stamps
        changes = {path: now for path, stamp in list(stamps.items()) if (now := _stamp(path)) != stamp}
        stamps.update(changes)
        return list(changes)

    def wait(self) -> bool:
        """Returns True after a change, once the files are still again, or False when the watcher is closed."""
        changed = False
        while not self._closed.wait(self._pause):
            if self.changed():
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
