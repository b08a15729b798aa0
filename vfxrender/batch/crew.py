"""Worker processes, started as they are needed, and watched from outside."""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from vfxrender.batch import janitor
from vfxrender.encode.threads import cores
from vfxrender.errors import WorkError

Progress = Callable[[int, int], None]
_START_SECONDS = 120  # for a worker's imports, which are not the job's time


def default_size() -> int:
    """A software renderer does its geometry on one thread, so a worker for each core pays, until memory counts."""
    return min(cores(), 8)


class Worker:
    def __init__(self, scratch: Path) -> None:
        self.said = tempfile.TemporaryFile()  # noqa: SIM115 (closed in `end`)
        self.is_sound, self.is_ready, self._late = True, False, False
        self.process = subprocess.Popen(
            # -P: a `numpy.py` in the current folder may be a stranger's too.
            [sys.executable, "-P", "-m", "vfxrender.batch.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.said,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "TMPDIR": str(scratch)},
            start_new_session=True,
        )

    def call(self, task: str, *arguments: object, timeout: float, progress: Progress | None = None) -> Any:
        """Runs a function of `tasks`. Raises what that does, or WorkError if it crashes or takes too long."""
        if not self.is_ready:
            self._exchange(b"", _START_SECONDS, None)
            self.is_ready = True
        return self._exchange(pickle.dumps((task, arguments)), timeout, progress)

    def _exchange(self, request: bytes, timeout: float, progress: Progress | None) -> Any:
        assert self.process.stdin and self.process.stdout
        alarm = threading.Timer(min(timeout, threading.TIMEOUT_MAX), self._expire)
        alarm.daemon, self.is_sound = True, False
        alarm.start()
        try:
            self.process.stdin.write(request)
            self.process.stdin.flush()
            while (reply := pickle.load(self.process.stdout))[0] == "progress":
                if progress:
                    progress(*reply[1])
        except (EOFError, OSError, pickle.UnpicklingError):
            if self._late:
                raise WorkError(
                    f"timed out after {timeout:g} s; make the scene lighter, or raise the timeout"
                ) from None
            raise WorkError(self._obituary()) from None
        finally:
            alarm.cancel()
            alarm.join()
        kind, value = reply
        self.is_sound = kind != "broken" and not self._late
        if kind != "done":
            raise value
        return value

    def _expire(self) -> None:
        self._late = True
        self.kill()

    def _obituary(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(2)
        code = self.process.returncode or 0
        cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        hint = "; it may have run out of memory" if code == -9 else ""
        self.said.seek(max(0, self.said.seek(0, os.SEEK_END) - 300))
        last = self.said.read().decode(errors="replace").strip().splitlines()[-1:]
        return ": ".join((f"the worker process crashed ({cause})", *last)) + hint

    def kill(self) -> None:
        janitor.kill_group(self.process.pid)

    def end(self) -> None:
        self.kill()
        self.process.wait()
        for stream in (self.process.stdin, self.process.stdout, self.said):
            assert stream
            with suppress(OSError):
                stream.close()


class Crew:
    """At most `size` workers, for any number of threads. They and `scratch` go when it closes or this process dies."""

    def __init__(self, size: int, scratch: Path) -> None:
        self.scratch = scratch
        self._places, self._lock = threading.Semaphore(size), threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._closed = False
        self._janitor = subprocess.Popen(
            [sys.executable, "-I", "-S", janitor.__file__, scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        """Waits for a free one."""
        with self._places:
            worker = self._take()
            try:
                yield worker
            finally:
                with self._lock:
                    self._busy.remove(worker)
                    if worker.is_sound and not self._closed:
                        self._idle.append(worker)
                    else:
                        self._dismiss(worker)

    def stop(self) -> None:
        """Ends the workers. Calls that are under way raise WorkError."""
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._dismiss(self._idle.pop())

    def close(self) -> None:
        self.stop()
        self._janitor.communicate()

    def _take(self) -> Worker:
        with self._lock:
            if self._closed:
                raise WorkError("the batch was stopped")
            while self._idle and self._idle[-1].process.poll() is not None:
                self._dismiss(self._idle.pop())
            if not self._idle:
                try:
                    self._idle.append(Worker(self.scratch))
                except OSError as error:
                    raise WorkError(f"cannot start a worker process: {error.strerror}") from None
                self._tell(f"+{self._idle[-1].process.pid}")
            self._busy.add(worker := self._idle.pop())
            return worker

    def _dismiss(self, worker: Worker) -> None:
        worker.end()
        self._tell(f"-{worker.process.pid}")

    def _tell(self, line: str) -> None:
        assert self._janitor.stdin
        with suppress(OSError, ValueError):  # without its janitor a batch still cleans up after itself
            self._janitor.stdin.write(f"{line}\n".encode())
