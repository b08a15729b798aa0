"""Runs programs to their end, in such a way that an interrupted command neither waits for them nor leaves them."""

from __future__ import annotations

import subprocess
import threading
from collections.abc import Sequence

from vfxrender.errors import WorkError
from vfxrender.workers.child import Child


class Subprocesses:
    """This runs programs for any number of threads. Give its `stop` to `side_by_side`."""

    def __init__(self) -> None:
        self._running: set[Child] = set()
        self._lock, self._is_stopped = threading.Lock(), False

    def run(self, command: Sequence[str], data: bytes) -> subprocess.CompletedProcess[bytes]:
        """Does what `subprocess.run` does with `input=data` and `capture_output=True`."""
        with self._lock:
            if self._is_stopped:
                raise WorkError("the work was stopped")
            self._running.add(child := Child(command, stderr=subprocess.PIPE))
        try:
            printed = child.process.communicate(data)
            return subprocess.CompletedProcess(command, child.process.returncode, *printed)
        finally:
            with self._lock:
                self._running.remove(child)
            child.stop()

    def stop(self) -> None:
        """Kills the programs that are running, and starts no more."""
        with self._lock:
            self._is_stopped = True
            for child in self._running:
                child.process.kill()
