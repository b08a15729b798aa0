"""Names the exact code that renders, so that an upgrade or an edit makes cached clips stale."""

from __future__ import annotations

import hashlib
import os
from functools import cache
from pathlib import Path

from vfxrender.resources import bundled
from vfxrender.version import __version__

# The built-in effects count only for the jobs that use them. `bundled` is hashed under its name in a checkout.
_SKIPPED = {"package": ("__pycache__", "bundled"), "shaders": ("effects",)}
_SOURCES = (".py", ".glsl", ".vert", ".tesc", ".tese", ".geom", ".frag")


@cache
def engine_name() -> str:
    """Gives the version with a hash of the Python and the shaders. A wheel and its checkout have the same name."""
    digest = hashlib.sha256()
    for label, root in (("package", Path(__file__).parents[1]), ("shaders", bundled("shaders"))):
        for folder, folders, files in os.walk(root):
            folders[:] = sorted(name for name in folders if name not in _SKIPPED[label])
            for name in sorted(name for name in files if name.endswith(_SOURCES)):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    text = file.read()
                text = text.replace(b"\r\n", b"\n") if b"\r" in text else text  # one byte is far quicker to look for
                digest.update(b"%b\0%b\0" % (os.fsencode(name), text))
    return f"{__version__}+{digest.hexdigest()[:16]}"
