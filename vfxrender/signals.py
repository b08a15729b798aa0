"""Holds back Ctrl-C and the other stop signals while code runs that would crash if their handler raised."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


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
