"""Executes plans on this machine. This process runs the first task of each plan, and workers run the others."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue

from vfxrender.job.drawing import Setup, TaskRunner
from vfxrender.job.plan import Plan, Task
from vfxrender.workers.pool import Worker, WorkerPool


def execute(plans: Sequence[Plan], setup: Setup, pool: WorkerPool, on_frame: Callable[[], None]) -> int:
    """Leaves the segments of every task on the disk, and gives the triangles of the first frame that was drawn."""
    tasks = [task for plan in plans for task in plan.tasks]
    events = _Events(on_frame)
    runner, triangles = TaskRunner(setup), []

    def run_in_worker(loan: ExitStack, worker: Worker, task: Task, place: int) -> None:
        with loan:
            worker.call("vfxrender.job.drawing:run_task", setup, task, place, progress=events.worker_frame)

    with ThreadPoolExecutor(len(tasks) or 1) as threads:
        try:
            for plan in (plan for plan in plans if plan.tasks):
                own, *others = plan.tasks
                events.gather(wait=plan.processes > 1)  # a plan that needs workers takes those of the last
                for place, task in enumerate(others, 1):
                    worker = (loan := ExitStack()).enter_context(pool.worker())  # here, so that their order is fixed
                    events.follow(threads.submit(run_in_worker, loan, worker, task, place))
                with ExitStack() as lent:
                    helpers = [lent.enter_context(pool.worker()) for _ in range(own.processes - 1)]
                    triangles.append(runner.run(own, events.own_frame, helpers))
            events.gather(wait=True)
        except BaseException:
            pool.stop()
            raise
    return triangles[0] if triangles else 0


class _Events:
    """This reports the frames of this process and of its workers, on this process's own thread."""

    def __init__(self, on_frame: Callable[[], None]) -> None:
        self._running, self._count = 0, on_frame
        self._events: SimpleQueue[Future[None] | None] = SimpleQueue()
        """It gets None for each frame that a worker has drawn, and a task's future when the task ends."""

    def follow(self, task: Future[None]) -> None:
        self._running += 1
        task.add_done_callback(self._events.put)

    def worker_frame(self, *_: int) -> None:
        self._events.put(None)

    def own_frame(self, *_: int) -> None:
        self._count()
        self.gather()

    def gather(self, *, wait: bool = False) -> None:
        """Counts what the workers have drawn and raises their failures. With `wait`, until all have ended."""
        while self._running and (wait or not self._events.empty()):
            if ended := self._events.get():
                ended.result()
                self._running -= 1
            else:
                self._count()
