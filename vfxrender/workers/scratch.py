"""Names temporary files so that they go when this process ends, even if it is killed outright."""

from __future__ import annotations

import atexit
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

from vfxrender.workers.reaper import sweeper


def scratch_prefix() -> str:
    """Gives the `prefix` for a file or folder that `tempfile` makes."""
    return _swept_prefix(tempfile.gettempdir())


@cache
def scratch_folder() -> Path:
    """Gives a folder that lasts as long as the process. It is made when it is first asked for."""
    return Path(tempfile.mkdtemp(prefix=scratch_prefix()))


@cache
def _swept_prefix(folder: str) -> str:
    prefix = f"vfxrender-{os.urandom(6).hex()}-"
    process = sweeper(Path(folder, prefix), is_prefix=True)
    # Windows removes no file that this process still maps, so there the sweeper is left to work after it has ended.
    atexit.register(process.poll if sys.platform == "win32" else process.communicate)
    return prefix
