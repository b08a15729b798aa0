"""Finds the bundled shaders and example scenes."""

from functools import cache
from pathlib import Path
from typing import Literal


@cache
def bundled(name: Literal["shaders", "scenes"]) -> Path:
    """Gives the folder inside an installed wheel, or at the top of a checkout."""
    package = Path(__file__).parent
    installed = package / "bundled" / name
    return installed if installed.is_dir() else package.parent / name
