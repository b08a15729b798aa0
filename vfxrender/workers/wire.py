"""Defines the messages between a worker and its parent. Each is one pickle on a pipe."""

from __future__ import annotations

import os
import pickle
from typing import IO, Any, Literal, NamedTuple


class Request(NamedTuple):
    """A request is a call for a worker to make. The function is named, so that the parent need not import it."""

    function: str  # as "package.module:name"; it is given the arguments, and then a function that reports progress
    arguments: tuple[object, ...]


class Reply(NamedTuple):
    """A reply comes from a worker. Any number of "progress" or "item" replies may come before a call's last."""

    kind: Literal["progress", "item", "done", "failed", "broken"]  # after "broken" the worker must not be used again
    value: Any  # the frames done and in all, what a generator yielded, the function's result, or the error to raise


def send(pipe: IO[bytes], message: Request | Reply) -> None:
    """Raises OSError if the pipe has been closed, at either end."""
    if pipe.closed:
        raise BrokenPipeError
    # One system call sends it all. A buffer's last bytes would wait for the GIL, which a draw call holds to its end.
    left = memoryview(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    while left:
        left = left[os.write(pipe.fileno(), left) :]


def receive(pipe: IO[bytes]) -> Any:
    """Gives the next message. Raises EOFError if the other side has gone, even in the middle of one."""
    try:
        return pickle.load(pipe)
    except pickle.UnpicklingError:
        raise EOFError from None
