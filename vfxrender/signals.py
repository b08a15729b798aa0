"""Turns Ctrl-C and the other stop signals into an exception, and holds them back from code that it would crash."""

from __future__ import annotations

import _thread
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_REPEAT = 0.1  # seconds


class Stopped(BaseException):
    """This exception stands for a signal, so that encoders end and unfinished files go on the way out."""

    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def stoppable() -> Iterator[None]:
    """Ends the block with `Stopped` once a stop signal has come. The process is expected to exit then.

    A handler's exception can come up anywhere. Python drops it in a finaliser, wraps it while it makes a class, and C
    code may clear it. So the signal is repeated until the block has ended, and takes the place of any other outcome.
    """
    received: list[int] = []
    is_over = False

    def stop(number: int, _: object) -> None:
        if not received:
            received.append(number)
            sys.unraisablehook = lambda _: None
            _thread.start_new_thread(repeat, ())  # `threading` takes locks, which the interrupted code may hold
        if not is_over and not _is_stopping():  # a second Ctrl-C must not cut the clearing up short
            raise Stopped(received[0])

    def repeat() -> None:
        while not is_over:
            time.sleep(_REPEAT)
            if sys.platform == "win32":  # where `kill` ends a process outright
                signal.raise_signal(received[0])
            else:
                os.kill(os.getpid(), received[0])  # this also wakes the main thread if it waits

    before = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    try:
        for number, handler in before.items():
            if handler != signal.SIG_IGN:
                signal.signal(number, stop)
        yield
    finally:
        is_over = True
        if received:
            raise Stopped(received[0]) from None
        for number, handler in before.items():
            signal.signal(number, handler)


def _is_stopping() -> bool:
    handling = sys.exception()
    while handling and not isinstance(handling, Stopped):
        handling = handling.__context__
    return handling is not None


@contextmanager
def signals_deferred() -> Iterator[None]:
    """Runs the Python handlers of the stop signals after the block, not inside it.

    A signal mask would not do, because any of a driver's threads can receive the signal.
    """
    if threading.current_thread() is not threading.main_thread():  # where alone Python runs handlers
        yield
        return
    received: list[int] = []
    handlers = {number: handler for number in STOP_SIGNALS if callable(handler := signal.getsignal(number))}
    try:
        for number in handlers:
            signal.signal(number, lambda number, _: received.append(number))
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in received:
            signal.raise_signal(number)
