"""The worker processes of one run. Cheap to import, so that they can start before this process loads NumPy."""

from __future__ import annotations

import os
import pickle
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING

from vfxrender.encode.children import Child
from vfxrender.errors import VfxError, WorkError

if TYPE_CHECKING:
    from vfxrender.job.drawing import Task

DRAWN, DONE = "drawn", "done"  # what a worker answers, unless it is an error


class Crew:
    def __init__(self) -> None:
        self._workers: list[Child] = []
        self._listeners: list[threading.Thread] = []
        self._news: SimpleQueue[str | VfxError] = SimpleQueue()
        self._busy = 0

    def __enter__(self) -> Crew:
        return self

    def __exit__(self, *_: object) -> None:
        self.keep(0)

    def hire(self, count: int) -> None:
        """Starts workers until there are `count`. They load their modules while they wait for a task."""
        env = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        while len(self._workers) < count:
            try:
                self._workers.append(Child([sys.executable, "-P", "-m", "vfxrender.job.worker"], env=env))
            except OSError as error:
                raise WorkError(f"cannot start a worker: {error.strerror}; try --jobs 1") from None

    def keep(self, count: int) -> None:
        """Ends all workers but the first `count`."""
        leaving = self._workers[count:]
        for worker in leaving:
            worker.process.terminate()
        for worker in leaving:
            worker.stop(patience=3)
        for listener in self._listeners[count:]:
            listener.join()
        for worker in leaving:
            worker.output.close()
        del self._workers[count:], self._listeners[count:]

    def assign(self, tasks: list[Task]) -> None:
        for worker, task in zip(self._workers, tasks, strict=True):
            listener = threading.Thread(target=self._follow, args=(worker, pickle.dumps(task)), daemon=True)
            listener.start()
            self._listeners.append(listener)
            self._busy += 1

    def drawn(self, *, wait: bool = False) -> Iterator[None]:
        """Yields once for each frame that the workers have drawn since the last call, and raises their failures."""
        while self._busy and (wait or not self._news.empty()):
            news = self._news.get()
            if isinstance(news, VfxError):
                raise news
            if news == DONE:
                self._busy -= 1
            else:
                yield

    def _follow(self, worker: Child, task: bytes) -> None:
        with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
            worker.input.write(task)
            worker.input.flush()
            while (news := pickle.load(worker.output)) == DRAWN:
                self._news.put(news)
            return self._news.put(news)
        self._news.put(WorkError(f"a worker ended early, with {worker.ending()}"))
