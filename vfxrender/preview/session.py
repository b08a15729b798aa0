"""Keeps the workers behind a preview, and watches its files."""

from __future__ import annotations

import tempfile
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vfxrender.errors import InputError, VfxError, WorkError, quoted
from vfxrender.preview.subject import Subject
from vfxrender.watching import Watcher
from vfxrender.workers.pool import Worker, WorkerPool

if TYPE_CHECKING:
    from vfxrender.preview.tasks import Answer

_TASKS = "vfxrender.preview.tasks"
_WATCH_PAUSE = 0.03  # seconds
_STOP_SECONDS = 5  # for a cancelled render to remove its unfinished files


def _pool_of_one() -> WorkerPool:
    """A worker is ended by killing it, so its temporary files go into a folder that the pool removes."""
    return WorkerPool([_TASKS], 1, Path(tempfile.mkdtemp(prefix="vfxrender-")))


class Session:
    """A session is one run of the preview. It keeps one worker for drawing, and replaces that if it crashes."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.revision, self.is_over = subject, 0, False
        self.rendering: Rendering | None = None
        self._pool, self._watcher = _pool_of_one(), Watcher(_WATCH_PAUSE)
        self._pool.keep_idle(1, 1)
        self._checker = _pool_of_one()  # its worker starts when it is first needed

    def ask(self, task: str, *arguments: object) -> Any:
        """Runs a function of `tasks` in the worker, and gives its value or raises its error."""
        try:
            answer = self._call(task, arguments)
        except WorkError:  # it may have been killed from outside, so a new one gets one more try
            answer = self._call(task, arguments)
        self._watcher.take_over(answer.stamps)
        if answer.error:
            raise answer.error
        return answer.value

    def findings(self, subject: Subject) -> Any:
        """Checks the picture in a second worker, since that takes seconds."""
        answer = self._call("findings", (subject,), self._checker)
        if answer.error:
            raise answer.error
        return answer.value

    def save_as(self, subject: Subject, name: str) -> Any:
        """Writes a scene beside the model that is shown, and shows that scene from then on."""
        if subject.is_scene_file:
            raise InputError("this is a scene file already")
        if not name.strip(". ") or not name.isprintable() or any(mark in name for mark in "/\\:"):
            raise InputError(f"the scene is saved beside {quoted(subject.path.name)}, so give a name without a folder")
        path = subject.path.with_name(name if name.lower().endswith((".yaml", ".yml")) else f"{name}.yaml")
        saved = self.ask("save_as", subject, path)
        self.subject = self.subject._replace(path=path, effects=(), sets=())
        return saved

    def _call(self, task: str, arguments: tuple[object, ...], pool: WorkerPool | None = None) -> Answer:
        with (pool or self._pool).worker() as worker:
            return worker.call(f"{_TASKS}:{task}", *arguments)

    def watch(self) -> None:
        """Counts the changes of the scene's files in `revision`, until it is interrupted."""
        while self._watcher.wait():
            self.revision += 1

    def render(self, subject: Subject) -> None:
        if not (self.rendering and self.rendering.is_running):
            self.rendering = Rendering(subject)

    def close(self) -> None:
        self.is_over = True
        if self.rendering:
            self.rendering.cancel()
        self._pool.close()
        self._checker.close()


class Rendering:
    """A rendering is one press of Render. It has a worker of its own, so that the picture stays live."""

    def __init__(self, subject: Subject) -> None:
        self.status, self.done, self.total, self.lines = "running", 0, 0, list[str]()
        self._pool, self._lock, self._is_cancelled = _pool_of_one(), threading.Lock(), False
        self._worker: Worker | None = None
        self._thread = threading.Thread(target=self._run, args=(subject,), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self.status == "running"

    def _run(self, subject: Subject) -> None:
        try:
            with self._pool, self._pool.worker() as worker:
                with self._lock:
                    self._worker = worker
                    if self._is_cancelled:
                        worker.interrupt()
                self.lines = worker.call(f"{_TASKS}:render", subject, progress=self._advance)
            self.status = "done"
        except VfxError as error:
            self.lines = [] if self._is_cancelled else list(map(str, error.problems))
            self.status = "cancelled" if self._is_cancelled else "failed"

    def _advance(self, done: int, total: int) -> None:
        self.done, self.total = done, total

    def cancel(self) -> None:
        """Waits until the render has stopped. The old outputs stay as they were."""
        with self._lock:
            self._is_cancelled = True
            if self._worker:
                self._worker.interrupt()
        self._thread.join(_STOP_SECONDS)
        self._pool.stop()
