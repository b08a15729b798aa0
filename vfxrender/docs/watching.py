"""Watching files that may not exist yet, for a server that can only watch what does."""

from __future__ import annotations

import os
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path

_EVERY = 0.5  # seconds


class Lookout:
    """Changes `signal` whenever one of the files that it follows changes, appears or goes."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="vfxrender-")
        self.signal = Path(self._folder.name, "changed")
        self.signal.touch()
        self._seen: dict[Path, object] = {}
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def follow(self, paths: Iterable[Path]) -> None:
        self._seen = {path: self._seen[path] if path in self._seen else _state(path) for path in paths}

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self._folder.cleanup()

    def _watch(self) -> None:
        while not self._closed.wait(_EVERY):
            seen = self._seen
            if (now := {path: _state(path) for path in seen}) != seen:
                seen.update(now)
                self.signal.touch()


def _state(path: Path) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
