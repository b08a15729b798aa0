"""Names the exact code that renders, so that an upgrade or an edit makes cached clips stale."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from vfxrender.job.hashing import is_text
from vfxrender.resources import bundled
from vfxrender.version import __version__

# The built-in effects count only for the jobs that use them. `bundled` is hashed under its names in a checkout.
_SKIPPED = {"package": ("__pycache__", "bundled"), "shaders": ("effects",)}


@cache
def engine_name() -> str:
    """Gives the version with a hash of its own files. A wheel and its checkout have the same name."""
    digest = hashlib.sha256()
    for path in _own_files():
        with open(path, "rb", buffering=0) as file:
            data = file.read()
        data = data.replace(b"\r\n", b"\n") if b"\r" in data and is_text(path, data) else data
        digest.update(b"%b\0%b\0" % (os.fsencode(os.path.basename(path)), data))
    return f"{__version__}+{digest.hexdigest()[:16]}"


def _own_files() -> Iterator[str | Path]:
    """Gives files of every kind, so that a new kind cannot be forgotten, but not those that editors leave."""
    for label, root in (("package", Path(__file__).parents[1]), ("shaders", bundled("shaders"))):
        for folder, folders, files in os.walk(root):
            folders[:] = sorted(name for name in folders if name not in _SKIPPED[label] and name[0] != ".")
            yield from (os.path.join(folder, name) for name in sorted(files) if name[0] not in ".#" and name[-1] != "~")
    yield from sorted(bundled("scenes").glob("_*.yaml"))  # the ready-made bases
