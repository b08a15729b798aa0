"""Implements `render --watch`, which renders again whenever an input changes."""

from __future__ import annotations

import gc
from collections.abc import Callable
from typing import NoReturn

from vfxrender.cli.console import say
from vfxrender.errors import VfxError
from vfxrender.files import Files
from vfxrender.watching import WatchedFiles


def watch(work: Callable[[Files], None]) -> NoReturn:
    """Runs `work` until it is interrupted. It reads its inputs through the `Files` that it is given."""
    while True:
        files = WatchedFiles()
        try:
            work(files)
        except VfxError as error:
            if not files.watcher:  # an option is wrong, and no edit can mend that
                raise
            for problem in error.problems:
                say(problem)
        gc.collect()  # frees the last render's meshes and textures
        say(f"watching {len(files.watcher)} file{'s' * (len(files.watcher) != 1)}; Ctrl-C stops")
        files.watcher.wait()
