"""Render shader effects from a YAML scene: `load` a scene, `render` it to a file, or walk its `frames`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from vfxrender.errors import InputError, VfxError, WorkError
from vfxrender.version import __version__

if TYPE_CHECKING:
    from vfxrender.api import frames, load, render

__all__ = ["InputError", "VfxError", "WorkError", "__version__", "frames", "load", "render"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and a cached batch do not wait for NumPy.
    if name in ("load", "render", "frames"):
        from vfxrender import api

        return getattr(api, name)
    raise AttributeError(f"module 'vfxrender' has no attribute {name!r}")
