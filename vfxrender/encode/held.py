"""Deals with Windows, where a file that any program has open can be neither replaced nor removed."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_TRIES, _PAUSE = 10, 0.1  # a virus scanner or the search index has a new file open for a moment
_SHARING_VIOLATION = 32


class HeldError(OSError):
    """Another program has the file open."""

    def __init__(self) -> None:
        super().__init__("another program has it open; close it there, or choose another name")


def require_not_held(path: Path) -> None:
    """Raises HeldError if the file exists, and could not be replaced because it is open."""
    if sys.platform == "win32":
        _patiently(lambda: _open_alone(path))


def replace(new: Path, old: Path) -> None:
    """Does what `os.replace` does, but waits a moment for a file that is open."""
    try:
        _patiently(lambda: os.replace(new, old))
    except PermissionError:  # Windows gives this for a destination that is open, too
        require_not_held(old)
        raise


def _patiently(action: Callable[[], None]) -> None:
    for _ in range(_TRIES if sys.platform == "win32" else 0):
        with suppress(PermissionError, HeldError):
            return action()
        time.sleep(_PAUSE)
    action()


def _open_alone(path: Path) -> None:
    """Python always opens a file for sharing, which succeeds beside a player."""
    if sys.platform == "win32":
        import ctypes
        from ctypes.wintypes import DWORD, HANDLE

        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateFileW.restype = HANDLE
        to_read, unshared, existing = DWORD(0x80000000), 0, 3
        handle = kernel.CreateFileW(str(path), to_read, unshared, None, existing, 0, None)
        if handle != HANDLE(-1).value:
            kernel.CloseHandle(HANDLE(handle))
        elif ctypes.get_last_error() == _SHARING_VIOLATION:
            raise HeldError
