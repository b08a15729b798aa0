"""Keeps temporary files in a folder that goes when this process ends, even if it is killed outright."""

from __future__ import annotations

import atexit
import tempfile
from functools import cache
from pathlib import Path

from vfxrender.workers.reaper import sweeper


def scratch_folder() -> Path:
    """Gives the folder, to be the `dir` of a temporary file or folder. It is made when it is first asked for."""
    return _swept_folder(tempfile.gettempdir())


@cache
def _swept_folder(parent: str) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="vfxrender-", dir=parent))
    atexit.register(sweeper(folder).communicate)
    return folder
