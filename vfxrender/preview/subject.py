"""Describes what a preview shows. The server sends this to its workers with every request."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from vfxrender.preview.edits import Edit


class Subject(NamedTuple):
    """A subject is a scene file with every change to it."""

    path: Path
    sets: tuple[str, ...]  # from the command line
    device: str
    effects: tuple[str, ...] = ()  # for a model that is shown without a scene
    variant: str | None = None
    row: str | None = None
    edits: tuple[Edit, ...] = ()

    @property
    def is_scene_file(self) -> bool:
        return self.path.suffix.lower() in (".yaml", ".yml", ".json")
