"""These caches cannot go stale, because a result is kept under the state of the arguments that it came from.

Every argument must declare its state, by being plain data, a `Value` or an `Immutable`. Anything else, such as a
texture that may be written again, is refused, so a new kind of input fails loudly instead of being overlooked.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

import numpy as np

from vfxrender.geometry.mesh import Mesh

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


NO_REUSE = "VFXRENDER_NO_REUSE"


def may_reuse() -> bool:
    """Tells whether earlier work may be reused, and work that cannot show may be skipped.

    Every such shortcut asks this. The environment variable turns them all off, in worker processes too.
    """
    return not os.environ.get(NO_REUSE)


class Immutable:
    """This is the base of things that never change once they are made, so that their identity is their state."""


class Value:
    """This is the base of frozen dataclasses whose state is that of all their fields, including any that are added
    later.
    """

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def field_values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def state(self) -> Hashable:
        return type(self).__qualname__, state_of(self.field_values())


def state_of(value: object) -> Hashable:
    """Gives a key that is equal for equal inputs. Raises TypeError for one that does not declare its state."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    if isinstance(value, Value):
        return value.state
    if value is None or isinstance(value, (int, float, str, range, np.generic, Immutable, Mesh)):
        return value
    if isinstance(value, (tuple, list)):
        return tuple(map(state_of, value))
    if isinstance(value, dict):
        return tuple(value), tuple(map(state_of, value.values()))
    raise TypeError(f"{type(value).__name__} does not declare its state; derive it from Value or Immutable")


class Shared(Generic[T]):
    """This holds results that all the renderers of a process share, each for as long as one of them holds it.

    The preview makes a new renderer after every change, while the old one is still alive.
    """

    def __init__(self) -> None:
        self._results: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        if (result := self._results.get(key)) is None or not may_reuse():
            result = self._results[key] = compute()
        return result


class Cache(Generic[T]):
    """A cache keeps the latest `size` results of one function."""

    def __init__(self, size: int = 1) -> None:
        self._size = size
        self._results: dict[Hashable, T] = {}

    def get(self, compute: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Gives `compute(*arguments)`. Whatever can differ between two calls must be among the arguments.

        So `compute` is a module's function, or a method of an owner that lasts as long as the cache. A lambda, a nested
        function or a partial could bring inputs that the key does not have, and raises TypeError.
        """
        if "<" in getattr(compute, "__qualname__", "<partial>"):
            raise TypeError(f"{compute} may close over its inputs; pass them as arguments to a function or a method")
        if not may_reuse():
            return compute(*arguments)
        key = state_of(arguments)
        if key in self._results:
            result = self._results.pop(key)
        else:
            # The oldest goes first: `compute` may draw over the target that it holds, and then fail.
            if len(self._results) >= self._size:
                del self._results[next(iter(self._results))]
            result = compute(*arguments)
        self._results[key] = result
        return result
