"""Cleans up after a batch that was killed outright. Run as a script, with the scratch folder as its argument.

A worker cannot do this itself: inside a draw call that never returns, none of its threads runs.
Standard input brings `+PID` and `-PID` as workers come and go, and ends when the batch does, however it does.
"""

import os
import shutil
import signal
import sys
import time
from contextlib import suppress


def kill_group(leader: int) -> None:
    """A worker leads a process group, and its encoder dies with it."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def watch(scratch: str) -> None:
    workers = set()
    for line in sys.stdin:
        if line.startswith("+"):
            workers.add(int(line))
        else:
            workers.discard(-int(line))
    for worker in workers:
        kill_group(worker)
    for _ in range(20):  # a dying encoder can still add a file
        shutil.rmtree(scratch, ignore_errors=True)
        if not os.path.exists(scratch):
            return
        time.sleep(0.1)


if __name__ == "__main__":
    watch(sys.argv[1])
