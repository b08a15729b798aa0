"""Starts child processes, such as workers and encoders, that do not outlive this one."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from vfxrender.workers.reaper import OWN_GROUP, Lifeline

if sys.platform == "linux":
    import fcntl

_PIPE_BYTES = 1 << 20  # the most that Linux gives by default; with its usual 64 kB a frame takes dozens of wake-ups
# glibc would hand the memory of each frame back, and fault it in again for the next. These are its own highest limits.
_KEEPS_FREED_FRAMES = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


def widen(pipe: IO[bytes]) -> None:
    """Makes a pipe hold more, if the system allows it."""
    if sys.platform == "linux":
        with suppress(OSError):  # each user has a quota of large pipes
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


class Child:
    """A child is a process with pipes to its standard input and output.

    It has a process group of its own, so Ctrl-C reaches only the parent, which then ends things in order.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        stderr: int | IO[bytes] | None = None,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> None:
        self._lifeline = Lifeline()
        try:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env={**_KEEPS_FREED_FRAMES, **(env or os.environ)},
                cwd=cwd,
                pass_fds=self._lifeline.inherited,
                **OWN_GROUP,
            )
            self._lifeline.tie(self.process.pid)
        except BaseException:
            self._lifeline.cut()
            raise
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        widen(self.input)

    def ending(self) -> str:
        """Waits for the process, and says how it ended."""
        status = self.process.wait()
        return f"exit status {status}" if status >= 0 else f"signal {-status} ({signal.strsignal(-status)})"

    def stop(self) -> None:
        """Ends the process if it still runs."""
        self._lifeline.cut()
        self.process.kill()
        self.process.wait()
        with suppress(OSError):  # what is still buffered has nobody to go to
            self.input.close()
