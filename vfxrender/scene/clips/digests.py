"""Hashes any part of a scene by all that it holds, as a pickle would see it, so that a new kind of input counts too.

Unlike a pickle's bytes, a digest is the same in every process. It leaves out only where things were written, and
what a `cached_property` has derived.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from types import BuiltinFunctionType, FunctionType
from typing import Any

import numpy as np

from vfxrender.effects.effect import Effect
from vfxrender.errors import Where
from vfxrender.files import LocalFile, reading_errors
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import Shot

NOT_SHOWN = frozenset(("output", "poster", "audio", "where", "name", "variant", "row", "inputs", "warnings"))
"""These fields of a scene change no frame. What `sound()` hears is held by the expression that asks."""

_PLAIN = (type(None), bool, int, float, str, range)
_TOO_LARGE_TO_READ = 256_000_000  # bytes


def digest(*values: object) -> str:
    """Raises TypeError or RecursionError for what cannot be hashed, such as a lambda or a circle of references."""
    return _Hasher().of(values)


class _Hasher:
    def __init__(self) -> None:
        self._known: dict[int, tuple[str, object]] = {}  # by id; the value is held so that its id stays its own

    def of(self, value: Any) -> str:
        kind = type(value)
        if kind in _PLAIN:
            return repr(value)
        if kind is Where:
            return "?"
        if (known := self._known.get(id(value))) is None:
            hashed = hashlib.sha256(f"{kind.__module__}.{kind.__qualname__}(".encode())
            if kind in (bytes, bytearray):
                hashed.update(value)
            elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
                hashed.update(f"{value.dtype}{value.shape}".encode())
                hashed.update(value.ravel().view(np.uint8).data)
            else:
                hashed.update(",".join(self._parts(value)).encode())
            known = self._known[id(value)] = hashed.hexdigest(), value
        return known[0]

    def _parts(self, value: Any) -> Iterable[str]:
        kind = type(value)
        if kind in (tuple, list):
            return map(self.of, value)
        if kind is dict:
            return map(self.of, (*value, *value.values()))
        if kind in (set, frozenset):
            return sorted(map(self.of, value))
        if isinstance(value, (type, FunctionType, np.ufunc)):
            if "<" in (name := getattr(value, "__qualname__", value.__name__)):
                raise TypeError(f"{value} may close over its inputs")
            return getattr(value, "__module__", ""), name
        return map(self.of, _state(value))


def _state(value: Any) -> Iterable[object]:
    if isinstance(value, LocalFile):
        with reading_errors(Path(value.name)):
            status = value.path.stat()
            return [_contents(value.path, status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)]
    if isinstance(value, Shot):
        return [value.opened(), {name: one for name, one in vars(value).items() if name not in ("scene", "spill")}]
    if isinstance(value, BuiltinFunctionType) and isinstance(name := value.__reduce__(), str):
        return value.__module__, name
    make, arguments, *more = value.__reduce_ex__(4)
    state, items = (more or [None])[0], [list(one or ()) for one in more[1:3]]
    if isinstance(state, dict):
        left_out = _derived(value.__class__) | (NOT_SHOWN if isinstance(value, Scene) else frozenset())
        state = {name: one for name, one in state.items() if name not in left_out} or None
    return make, arguments, state, items, isinstance(value, Effect) and value.is_builtin  # which its place tells


@cache
def _derived(kind: Any) -> frozenset[str]:
    return frozenset(name for name in dir(kind) if isinstance(getattr(kind, name, None), cached_property))


@lru_cache(256)
def _contents(path: Path, size: int, *stamp: int) -> object:
    """A very large file is known by its inode and its times, one of which no program can set back."""
    if size > _TOO_LARGE_TO_READ:
        return str(path), size, stamp
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
