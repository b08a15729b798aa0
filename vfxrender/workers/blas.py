"""Keeps NumPy's linear algebra (BLAS) on one thread in a process that belongs to someone else.

The matrices here are tiny, but after each product BLAS's threads spin, and take cores from a software driver. The
commands and their workers set `OPENBLAS_NUM_THREADS` instead, since they start before NumPy is imported.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_lock, _limit = threading.Lock(), ExitStack()
_users = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limits BLAS for the whole process, and restores it when the last thread has left this block."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
