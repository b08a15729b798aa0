"""A worker process: takes pickled tasks from standard input until that ends. It keeps its OpenGL context."""

from __future__ import annotations

import os
import pickle
import sys
import time

from vfxrender.batch import tasks
from vfxrender.errors import VfxError, WorkError

_PROGRESS_EVERY = 0.1  # seconds


def serve() -> None:
    # Drivers and libraries print, so the replies get a descriptor of their own, and ffmpeg must not read the tasks.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    reported = 0.0

    def send(kind: str, value: object) -> None:
        replies.write(pickle.dumps((kind, value)))
        replies.flush()

    def progress(done: int, total: int) -> None:
        nonlocal reported
        if time.monotonic() - reported > _PROGRESS_EVERY:
            reported = time.monotonic()
            send("progress", (done, total))

    send("done", None)
    while requests.peek():
        task, arguments = pickle.load(requests)
        try:
            send("done", getattr(tasks, task)(*arguments, progress))
        except VfxError as error:
            send("failed", error)
        except Exception as error:  # its state is unknown now, so the next job gets a new worker
            send("broken", WorkError(f"the worker failed with {type(error).__name__}: {error}"))
            sys.exit(1)


if __name__ == "__main__":
    serve()
