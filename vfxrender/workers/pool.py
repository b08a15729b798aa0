"""Keeps a pool of worker processes, which start as they are needed and are replaced when they crash or hang.

This module is cheap to import, so that workers can start before their parent has loaded NumPy.
"""

from __future__ import annotations

import math
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from vfxrender.errors import WorkError
from vfxrender.workers.child import Child, widen
from vfxrender.workers.reaper import sweeper
from vfxrender.workers.wire import Reply, Request, receive, send

Progress = Callable[[int, int], None]
"""It is told how many frames are done, and how many there are in all."""

_START_SECONDS = 120  # for a worker's imports, which are not a call's time


class Worker:
    """This is the parent's handle on one worker process. One thread at a time may use it."""

    def __init__(self, modules: Sequence[str], scratch: Path | None) -> None:
        self.is_sound = True
        self._is_late, self._unread = False, 1  # replies; the first says that it is ready
        self._printed = tempfile.TemporaryFile()  # noqa: SIM115 (closed in `end`)
        env = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(_import_path())}
        env |= {"TMPDIR": str(scratch)} if scratch else {}
        self._child = Child([sys.executable, "-P", "-m", "vfxrender.workers", *modules], stderr=self._printed, env=env)

    @property
    def is_alive(self) -> bool:
        return self._child.process.poll() is None

    def call(
        self, function: str, *arguments: object, timeout: float = math.inf, progress: Progress | None = None
    ) -> Any:
        """Runs `function`, as `wire.Request` describes it, in the worker.

        Raises what the function does, or WorkError if the worker crashes or takes more than `timeout` seconds.
        """
        self._wait_until_ready()
        return self._exchange(Request(function, arguments), timeout, progress)

    def stream(self, function: str, *arguments: object) -> Iterator[Any]:
        """Starts a function that returns a generator, and gives what that yields. Errors are raised as by `call`."""

        def items() -> Iterator[Any]:
            self._wait_until_ready()
            self.is_sound = False
            with self._noticing_a_crash(math.inf):
                while (reply := receive(self._child.output)).kind == "item":
                    yield reply.value
            self._result(reply)

        self.is_sound = False
        widen(self._child.output)
        with self._noticing_a_crash(math.inf):
            send(self._child.input, Request(function, arguments))
        return items()

    def prepare(self, function: str, *arguments: object) -> None:
        """Starts a function and does not wait for it. The next call does, and raises its errors."""
        with suppress(OSError):  # it has crashed, which that call reports
            send(self._child.input, Request(function, arguments))
        self._unread += 1

    def _wait_until_ready(self) -> None:
        while self._unread:
            self._unread -= 1
            self._exchange(None, _START_SECONDS, None)

    def _exchange(self, request: Request | None, timeout: float, progress: Progress | None) -> Any:
        alarm = threading.Timer(min(timeout, threading.TIMEOUT_MAX), self._expire)
        alarm.daemon, self.is_sound = True, False
        alarm.start()
        try:
            with self._noticing_a_crash(timeout):
                if request:
                    send(self._child.input, request)
                while (reply := receive(self._child.output)).kind == "progress":
                    if progress:
                        progress(*reply.value)
        finally:
            alarm.cancel()
            alarm.join()
        return self._result(reply)

    @contextmanager
    def _noticing_a_crash(self, timeout: float) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError):
            late = f"timed out after {timeout:g} s; make the scene lighter, or raise the timeout"
            raise WorkError(late if self._is_late else self._cause_of_crash()) from None

    def _result(self, reply: Reply) -> Any:
        self.is_sound = reply.kind != "broken" and not self._is_late
        if reply.kind != "done":
            raise reply.value
        return reply.value

    def _expire(self) -> None:
        self._is_late = True
        self.kill()

    def _cause_of_crash(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._child.process.wait(2)
        self.kill()
        ending = self._child.ending()
        hint = "; it may have run out of memory" if self._child.process.returncode == -9 else ""
        self._printed.seek(max(0, self._printed.seek(0, os.SEEK_END) - 300))
        last_line = self._printed.read().decode(errors="replace").strip().splitlines()[-1:]
        return ": ".join((f"a worker process crashed, with {ending}", *last_line)) + hint

    def interrupt(self) -> None:
        """Sends SIGTERM, which a function that has unfinished files to remove can handle."""
        if sys.platform == "win32":  # where `terminate` kills, so the worker is made to signal itself
            with suppress(OSError):
                self._child.input.close()
        else:
            self._child.process.terminate()

    def kill(self) -> None:
        """Makes a call that is under way on another thread raise WorkError."""
        self._child.process.kill()

    def end(self) -> None:
        self._child.stop()
        self._child.output.close()
        self._printed.close()


def _import_path() -> list[str]:
    """Gives where this process finds its modules, so that a worker runs the same code.

    The current folder is left out unless vfxrender itself is there, since a `numpy.py` in it may be a stranger's.
    """
    home, current = str(Path(__file__).absolute().parents[2]), os.getcwd()
    return [folder for folder in map(os.path.abspath, sys.path) if folder != current or folder == home]


class WorkerPool:
    """A pool lends up to `size` workers to any number of threads. Each imports `modules` before its first call.

    Workers keep their temporary files in `scratch`. They and that folder go when the pool closes or this process dies.
    """

    def __init__(self, modules: Sequence[str], size: int = 1024, scratch: Path | None = None) -> None:
        self._modules, self._scratch = modules, scratch
        self._places, self._lock = threading.Semaphore(size), threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._dying: list[Worker] = []
        self._is_stopped = False
        self._sweeper = sweeper(scratch) if scratch else None

    def __enter__(self) -> WorkerPool:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def keep_idle(self, least: int, most: int) -> None:
        """Starts or ends idle workers, so that those which will be needed are ready and no others hold memory.

        A process with a GPU's context is slow to die, so those that are killed are waited for only later.
        """
        with self._lock:
            self._wait_for_the_dying()
            surplus = max(len(self._idle) - most, 0)
            self._dying, self._idle = self._idle[:surplus], self._idle[surplus:]
            for worker in self._dying:
                worker.kill()
            while len(self._idle) < least:
                self._idle.append(self._start())

    def prepare_idle(self, function: str, *arguments: object) -> None:
        """Has each idle worker start a function. That also gets its place, from 1, in the order of lending."""
        with self._lock:
            for place, worker in enumerate(reversed(self._idle), 1):
                worker.prepare(function, *arguments, place)

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        """Waits for a free worker, and lends it."""
        with self._places:
            worker = self._take()
            try:
                yield worker
            finally:
                with self._lock:
                    self._busy.remove(worker)
                    if worker.is_sound and not self._is_stopped:
                        self._idle.append(worker)
                    else:
                        worker.end()

    def stop(self) -> None:
        """Ends the workers for good. Calls that are under way raise WorkError."""
        with self._lock:
            self._is_stopped = True
            self._dying, self._idle = [*self._dying, *self._idle], []
            for worker in (*self._busy, *self._dying):
                worker.kill()
            self._wait_for_the_dying()

    def close(self) -> None:
        self.stop()
        if self._sweeper:
            self._sweeper.communicate()

    def _wait_for_the_dying(self) -> None:
        while self._dying:
            self._dying.pop().end()

    def _take(self) -> Worker:
        with self._lock:
            if self._is_stopped:
                raise WorkError("the work was stopped")
            while self._idle and not self._idle[-1].is_alive:
                self._idle.pop().end()
            self._busy.add(worker := self._idle.pop() if self._idle else self._start())
            return worker

    def _start(self) -> Worker:
        try:
            return Worker(self._modules, self._scratch)
        except OSError as error:
            raise WorkError(f"cannot start a worker process: {error.strerror}; try fewer --jobs") from None
