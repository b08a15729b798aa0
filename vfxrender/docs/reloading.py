"""Makes a docs server rebuild when a scene's input changes. The server itself can only watch files that exist."""

from __future__ import annotations

import tempfile
import threading
from pathlib import Path

from vfxrender.watching import Watcher


class ReloadTrigger:
    """Touches the file `path`, which the server watches, whenever one of the files of `watcher` changes."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="vfxrender-")
        self.path = Path(self._folder.name, "changed")
        self.path.touch()
        self.watcher = Watcher()
        self._thread = threading.Thread(target=self._relay, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self.watcher.close()
        self._thread.join()
        self._folder.cleanup()

    def _relay(self) -> None:
        while self.watcher.wait():
            self.path.touch()
