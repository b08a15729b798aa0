"""This is a worker process. It imports the modules that its arguments name, then serves requests until they end.

It is a program of its own, not `multiprocessing`'s, which would run the caller's main script again in every worker.
It keeps its OpenGL context and compiled shaders from one request to the next.
"""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from io import BufferedReader
from pkgutil import resolve_name
from typing import IO

from vfxrender.errors import VfxError, WorkError
from vfxrender.libraries import import_failure
from vfxrender.preloading import preload
from vfxrender.workers.wire import Reply, Request, receive, send

_AHEAD = 4  # items


def serve(modules: list[str]) -> None:
    # Drivers and libraries print, so the replies get a descriptor of their own, and ffmpeg must not read the requests.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    preload(*modules)

    def progress(done: int, total: int) -> None:
        send(replies, Reply("progress", (done, total)))

    reply = Reply("done", None)  # the first one says that the worker is ready
    while True:
        send(replies, reply)
        request: Request = receive(requests)
        if sys.platform != "linux":  # which has a `Lifeline`
            threading.Thread(target=_stop_at_end_of, args=(requests,), daemon=True).start()
        try:
            result = resolve_name(request.function)(*request.arguments, progress)
            if isinstance(result, Generator):
                _send_items(replies, result)
                result = None
            reply = Reply("done", result)
            del result
        except VfxError as error:
            reply = Reply("failed", error)
        except ImportError as error:
            reply = Reply("broken", import_failure(error))
        except MemoryError:
            reply = Reply("broken", WorkError("a worker ran out of memory; try fewer --jobs or a smaller size"))
        except Exception as error:
            reply = Reply("broken", WorkError(f"the worker failed with {type(error).__name__}: {error}"))
        del request  # an idle worker holds no scene


def _stop_at_end_of(requests: BufferedReader) -> None:
    """Waits for the next request. If the pipe closes instead, the parent has died or wants the work to stop."""
    if not requests.peek(1):
        signal.raise_signal(signal.SIGTERM)


def _send_items(replies: IO[bytes], items: Iterator[object]) -> None:
    """Sends on a thread, so that the work can go a few items ahead of the parent."""
    sending: deque[Future[None]] = deque()
    with ThreadPoolExecutor(1) as sender:
        for item in items:
            sending.append(sender.submit(send, replies, Reply("item", item)))
            if len(sending) > _AHEAD:
                sending.popleft().result()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        serve(sys.argv[1:])
    os._exit(0)  # taking a context apart is slow, and nobody needs it
