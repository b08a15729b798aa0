"""Finds the few OpenGL functions that moderngl does not offer. They are used only on Linux, through EGL."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache


@cache
def entry_point(name: str, integers: int, *, pointer: bool = False) -> Callable[..., None]:
    """Gives a function that takes this many integers, and then perhaps a pointer."""
    find = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(("eglGetProcAddress", ctypes.CDLL("libEGL.so.1")))
    return ctypes.CFUNCTYPE(None, *[ctypes.c_int] * integers, *[ctypes.c_void_p] * pointer)(find(name.encode()))
