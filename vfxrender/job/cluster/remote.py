"""These run on a Dask worker. They draw in another process, as a driver holds the GIL and can crash or hang."""

from __future__ import annotations

import atexit
import math
import os
import tempfile
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from vfxrender.errors import VfxError, WorkError
from vfxrender.job.engine import engine_name
from vfxrender.workers.pool import Progress, Worker, WorkerPool

TOPIC = "vfxrender"
"""Under this topic of Dask's events, a task says how many frames it has drawn."""

_GLANCE = 0.25  # seconds between two reports of progress, and between two looks at whether a task is still wanted
_OPENING_POOL = threading.Lock()


@cache
def _opened_pool() -> tuple[WorkerPool, Path]:
    scratch = Path(tempfile.mkdtemp(prefix="vfxrender-"))
    pool = WorkerPool(["vfxrender.job.drawing"], scratch=scratch)
    atexit.register(pool.close)
    return pool, scratch


def _pool() -> tuple[WorkerPool, Path]:
    """Gives this Dask worker's pool and its scratch folder. They outlive a run, OpenGL contexts and all."""
    with _OPENING_POOL:
        return _opened_pool()


class Copy:
    """This is some bytes in a file on a worker. The file goes when Dask frees the object, or spills it."""

    def __init__(self, data: bytes) -> None:
        self.path = _pool()[1] / f"{os.urandom(8).hex()}.copy"
        weakref.finalize(self, self.path.unlink, missing_ok=True)
        self.path.write_bytes(data)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Copy, (self.path.read_bytes(),)


def call(
    version: str, function: str, arguments: tuple[object, ...], timeout: float = math.inf, ticket: str = ""
) -> tuple[Any, list[bytes]] | VfxError:
    """Runs `function` with an empty folder before its arguments. It must give a result, and files in that folder.

    Gives the result with the contents of the files, or the error. Progress is published under the `ticket`.
    """
    if version != engine_name():
        return WorkError(f"a cluster worker has vfxrender {engine_name()}, not {version}; install the same everywhere")
    try:
        pool, scratch = _pool()
        with (
            tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder,
            pool.worker() as worker,
            _killed_if_cancelled(worker),
        ):
            plain = [one.path if isinstance(one, Copy) else one for one in arguments]
            result, files = worker.call(function, Path(folder), *plain, timeout=timeout, progress=_publisher(ticket))
            return result, [file.read_bytes() for file in files]
    except VfxError as error:
        return error
    except OSError as error:
        return WorkError(f"the disk of a cluster worker failed: {error.strerror}")


def _publisher(ticket: str) -> Progress:
    from distributed import get_worker

    said = time.monotonic()

    def publish(done: int, total: int) -> None:
        nonlocal said
        if ticket and time.monotonic() > said + _GLANCE:
            said = time.monotonic()
            get_worker().log_event(TOPIC, (ticket, done))

    return publish


@contextmanager
def _killed_if_cancelled(worker: Worker) -> Iterator[None]:
    """Dask lets a task run on after its client has gone, and only marks it."""
    from distributed import get_worker

    host, ended = get_worker(), threading.Event()
    task = host.state.tasks[host.get_current_task()]

    def watch() -> None:
        while not ended.wait(_GLANCE):
            if task.state == "cancelled":
                worker.kill()

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()
