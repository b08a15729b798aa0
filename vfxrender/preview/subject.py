"""Describes what a preview shows. The server sends this to its workers with every request."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

Edits = tuple[tuple[str, str], ...]
"""Edits are what the page's controls have changed: paths and values, as `--set` takes them."""


class Subject(NamedTuple):
    """A subject is a scene file with every change to it."""

    path: Path
    sets: tuple[str, ...]  # from the command line
    device: str
    effects: tuple[str, ...] = ()  # for a model that is shown without a scene
    variant: str | None = None
    edits: Edits = ()
