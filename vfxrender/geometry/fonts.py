"""Fonts."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path


def default_font() -> bytes:
    """Roboto Medium. The package is found but not imported, because importing it takes a while."""
    package = find_spec("font_roboto")
    assert package is not None and package.origin is not None
    return (Path(package.origin).parent / "files" / "Roboto-Medium.ttf").read_bytes()
