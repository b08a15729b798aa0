"""Cleans up after this process when it is killed outright and none of its own code can run.

A child cannot notice that by itself, because inside a draw call that never returns none of its threads runs. So the
reaping rests on pipes, which the system closes however their owner ends.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

if sys.platform == "linux":
    import fcntl

OWN_GROUP: dict[str, Any] = {"start_new_session": True}
"""These options of `Popen` keep Ctrl-C from the child."""
if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

# It tries for two seconds, because a dying encoder can still add a file.
_SWEEP = """
import contextlib, glob, os, shutil, sys, time
sys.stdin.read()
for _ in range(20):
    for path in glob.glob(glob.escape(sys.argv[1]) + sys.argv[2]):
        shutil.rmtree(path, ignore_errors=True)
        with contextlib.suppress(OSError):
            os.unlink(path)
    if not glob.glob(glob.escape(sys.argv[1]) + sys.argv[2]):
        break
    time.sleep(0.1)
"""


class Lifeline:
    """A lifeline is a pipe to a child. When our end closes, Linux kills the child's process group.

    Unlike PR_SET_PDEATHSIG this needs no code between fork and exec, which is unsafe beside a driver's threads. On
    other systems a child ends when it finds its standard input or output closed.
    """

    def __init__(self) -> None:
        self._open = list(os.pipe()) if sys.platform == "linux" else []
        self.inherited = self._open[:1]
        """These descriptors must be passed to the child."""

    def tie(self, child: int) -> None:
        """Arms the pipe for the process group of `child`, which has been started with `inherited`."""
        if sys.platform == "linux":
            theirs = self._open.pop(0)
            with suppress(OSError):
                fcntl.fcntl(theirs, fcntl.F_SETOWN, -child)
                fcntl.fcntl(theirs, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(theirs, fcntl.F_SETFL, os.O_ASYNC)
            os.close(theirs)

    def cut(self) -> None:
        while self._open:
            os.close(self._open.pop())


def sweeper(path: Path, *, is_prefix: bool = False) -> subprocess.Popen[bytes]:
    """Starts a process that removes `path` when its input closes: on `communicate`, or when this process dies.

    With `is_prefix`, it removes everything whose path begins so.
    """
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _SWEEP, path.absolute(), "*" * is_prefix],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=path.absolute().anchor,  # Windows removes no folder that a process is in
        **OWN_GROUP,
    )
