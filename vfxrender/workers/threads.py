"""Runs work on other threads, with only a few frames waiting at any time."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import TypeVar

from vfxrender.workers.cores import cores

Item = TypeVar("Item")
Result = TypeVar("Result")


def side_by_side(
    work: Callable[[Item], Result], items: Iterable[Item], most: int = 8, stop: Callable[[], None] = lambda: None
) -> Iterator[Result]:
    """Does `map` on several threads. Unlike the executor's own, it does not take all the items at once.

    `stop` is called before the threads are waited for, to cut their work short after a failure or an interrupt.
    """
    threads = min(cores(), most)
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool, ExitStack() as ending:
        ending.callback(stop)
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
