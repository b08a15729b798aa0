"""Processes that do not outlive this one."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

if sys.platform == "linux":
    import fcntl

_PIPE_BYTES = 1 << 20  # the most that Linux gives by default; with its usual 64 kB a frame takes dozens of wake-ups


class Child:
    """It has a process group of its own, so Ctrl-C reaches only the parent, which then ends things in order."""

    def __init__(
        self, command: Sequence[str], *, stderr: int | None = None, env: Mapping[str, str] | None = None
    ) -> None:
        lifeline, self._held = os.pipe()
        try:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env=env,
                pass_fds=[lifeline] if sys.platform == "linux" else [],
                start_new_session=True,
            )
            assert self.process.stdin and self.process.stdout
            self.input, self.output = self.process.stdin, self.process.stdout
            if sys.platform == "linux":
                # The kernel kills the group when our end of this pipe closes, which covers our own SIGKILL. Unlike
                # PR_SET_PDEATHSIG it needs no code between fork and exec, which is unsafe beside a driver's threads.
                with suppress(OSError):
                    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -self.process.pid)
                    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
                    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
                with suppress(OSError):  # each user has a quota of large pipes
                    fcntl.fcntl(self.input, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        except BaseException:
            os.close(self._held)
            raise
        finally:
            os.close(lifeline)

    def ending(self) -> str:
        """Waits for the process, and says how it ended."""
        status = self.process.wait()
        return f"exit status {status}" if status >= 0 else f"signal {-status} ({signal.strsignal(-status)})"

    def stop(self, patience: float = 0) -> None:
        """Ends the process if it still runs. With `patience` it has that many seconds to end its own children."""
        if patience:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(patience)
        if self._held >= 0:
            held, self._held = self._held, -1
            os.close(held)
        self.process.kill()
        self.process.wait()
        with suppress(OSError):  # what is still buffered has nobody to go to
            self.input.close()
