"""`render --watch`: again whenever an input changes."""

from __future__ import annotations

import gc
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

from vfxrender import limits
from vfxrender.cli.console import say
from vfxrender.errors import VfxError
from vfxrender.files import Files

_PAUSE = 0.15  # seconds


def watch(work: Callable[[Files], None]) -> NoReturn:
    """Runs `work` until it is interrupted. It reads its inputs through the `Files` that it is given."""
    while True:
        files = _Stamped()
        try:
            work(files)
        except VfxError as error:
            if not files.stamps:  # an option is wrong, and no edit can mend that
                raise
            for problem in error.problems:
                say(problem)
        gc.collect()  # frees the last render's meshes and textures
        say(f"watching {len(files.stamps)} file{'s' * (len(files.stamps) != 1)}; Ctrl-C stops")
        # Asking a handful of files also works for those that do not exist yet, and on a container's shared folders.
        while (stamps := _stamps(files.stamps)) == files.stamps:
            time.sleep(_PAUSE)
        settled = None
        while stamps != settled:  # an editor may save in several steps
            time.sleep(_PAUSE)
            settled, stamps = stamps, _stamps(stamps)


class _Stamped(Files):
    """Notes each file's state before it is read, so that a change during the render is not missed."""

    def __init__(self) -> None:
        super().__init__()
        self.stamps: dict[Path, object] = {}

    def exists(self, path: Path) -> bool:
        self.stamps.setdefault(path, _stamp(path))
        return super().exists(path)

    def read(self, path: Path, most: int = limits.FILE_BYTES) -> bytes:
        self.stamps.setdefault(path, _stamp(path))
        return super().read(path, most)


def _stamps(paths: Iterable[Path]) -> dict[Path, object]:
    return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> object:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
