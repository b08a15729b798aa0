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
from types import FrameType

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_REPEAT = 0.1  # seconds
_MOST_REPEATS = 100
_LOCKING = threading.Condition.__enter__.__code__, threading.Condition.__exit__.__code__
"""An exception in these leaves the lock held, and the threads that are waited for would never end."""


class Stopped(BaseException):
    """This exception stands for a signal, so that encoders end and unfinished files go on the way out."""

    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def stoppable() -> Iterator[None]:
    """Ends the block with `Stopped` once a stop signal has come. The process is expected to exit then.

    One signal is not enough. The system may hand it to any thread, and Python runs no handler while the main thread
    sleeps on. The handler's exception is dropped in a finaliser, wrapped while a class is made, and C code may clear
    it. So the signal is repeated until the block has ended, and takes the place of any other outcome.

    If the block still goes on after ten seconds, the process ends at once, and `workers.reaper` clears up.
    """
    received: list[int] = []
    is_over = False

    def stop(number: int, frame: FrameType | None) -> None:
        received.append(number)
        sys.unraisablehook = lambda _: None
        is_locking = frame is not None and frame.f_code in _LOCKING
        if not (is_over or is_locking or _is_stopping()):  # a second Ctrl-C must not cut the clearing up short
            raise Stopped(received[0])

    def repeat(arrivals: int, main_thread: int) -> None:
        """Python writes each signal's number to the pipe, whichever thread took it, so each repeat brings the next."""
        repeats = 0
        while number := os.read(arrivals, 1):
            time.sleep(_REPEAT)
            if number[0] in STOP_SIGNALS and not is_over:
                if (repeats := repeats + 1) > _MOST_REPEATS:
                    os._exit(128 + number[0])
                if sys.platform == "win32":
                    signal.raise_signal(number[0])
                else:
                    signal.pthread_kill(main_thread, number[0])
        os.close(arrivals)

    arrivals, wakeup = os.pipe()
    if sys.platform != "win32":
        os.set_blocking(wakeup, False)
    _thread.start_new_thread(repeat, (arrivals, _thread.get_ident()))
    wakeup_before = signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
    before = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    try:
        for number, handler in before.items():
            if handler != signal.SIG_IGN:
                signal.signal(number, stop)
        yield
    finally:
        is_over = True
        signal.set_wakeup_fd(wakeup_before)
        os.close(wakeup)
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
