"""Draws stretches of a clip in worker processes while this process draws its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from typing import TYPE_CHECKING

from vfxrender.workers.pool import WorkerPool

if TYPE_CHECKING:
    from vfxrender.job.drawing import Task


def drawing_pool() -> WorkerPool:
    """Gives a pool whose workers load the renderer while they wait for a task."""
    return WorkerPool(["vfxrender.job.drawing", "vfxrender.gpu.renderer"])


class RemoteTasks:
    """This follows the tasks that are under way in workers."""

    def __init__(self, count: int) -> None:
        self._running = count
        self.events: SimpleQueue[Future[None] | None] = SimpleQueue()
        """It gets None for each frame that is drawn, and a task's future when the task ends."""

    def drawn(self, *, wait: bool = False) -> Iterator[None]:
        """Yields once for each frame that the workers have drawn since the last call, and raises their failures."""
        while self._running and (wait or not self.events.empty()):
            if ended := self.events.get():
                ended.result()
                self._running -= 1
            else:
                yield


@contextmanager
def remotely(tasks: Sequence[Task], pool: WorkerPool) -> Iterator[RemoteTasks]:
    """Gives each task to a worker. An exception in the block stops the pool."""
    remote = RemoteTasks(len(tasks))

    def call(task: Task) -> None:
        with pool.worker() as worker:
            worker.call("vfxrender.job.drawing:draw", task, progress=lambda *_: remote.events.put(None))

    with ThreadPoolExecutor(len(tasks) or 1) as threads:
        try:
            for task in tasks:
                threads.submit(call, task).add_done_callback(remote.events.put)
            yield remote
        except BaseException:
            pool.stop()
            raise
