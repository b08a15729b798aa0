"""There are two ways to tell that a job has not changed: its fingerprint and its shortcut.

The fingerprint decides. It covers the resolved scene, so it takes a worker that reads the scene and its models.
The shortcut only hashes the files that the record lists. It can prove that nothing changed, never that something did.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from vfxrender import limits
from vfxrender.batch.jobs import Job, Settings
from vfxrender.errors import InputError
from vfxrender.files import Files, LocalFile, reading_errors, relative_path
from vfxrender.job.engine import engine_name
from vfxrender.job.hashing import input_digest
from vfxrender.resources import bundled
from vfxrender.values.meaning import meaning
from vfxrender.values.nodes import Mapping, Scalar


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class HashedFiles(Files):
    """Hashes the very bytes that it hands out, so that a file that changes during a render is stale afterwards."""

    def __init__(self, roots: Iterable[Path] = ()) -> None:
        super().__init__(roots)
        self.states: dict[Path, str] = {}

    def read(self, path: Path, most: int = limits.FILE_BYTES) -> bytes:
        data = super().read(path, most)
        self.states[path] = input_digest(path, BytesIO(data))
        return data

    def locate(self, path: Path) -> LocalFile:
        file = super().locate(path)
        if path not in self.states:
            with reading_errors(path), file.path.open("rb") as contents:
                self.states[path] = input_digest(path, contents)
        return file

    def state(self, path: Path) -> str:
        """Gives the hash of a file's contents, or a word that says why there is none."""
        if path not in self.states:
            try:
                self.locate(path)
            except InputError:
                self.states[path] = "refused" if os.path.isfile(path) else "absent"
        return self.states[path]


def fingerprint(job: Job, resolved: Mapping, read: list[Path], effects: Iterable[str], files: HashedFiles) -> str:
    """Hashes all that decides a job's outputs.

    `read` lists the files that the scene names. `resolved` stands for its own file, its bases and its shots.
    """

    def named_by_an_option(value: Scalar) -> object:
        """Such a path is relative to the current folder, so it stands for the file's name and contents."""
        is_one = value.where.line is None and (path := Path(value.text)) in files.states
        return (path.name, files.states[path]) if is_one else None

    contents = [files.state(path) for path in read]
    return digest(
        engine_name(), job.files, meaning(resolved, named_by_an_option), contents, effect_states(effects, files)
    )


def shortcut(job: Job, inputs: Iterable[str], effects: Iterable[str], settings: Settings, files: HashedFiles) -> str:
    entry = job.entry
    each = entry.each and (entry.each.key, str(entry.each.file))
    # Paths on the command line are relative to the current folder, so the same words can mean other files.
    origin = _current_folder(entry.path.parent) if each or settings.sets or settings.variables else None
    states = [(name, files.state(entry.path.parent / name)) for name in inputs]
    options = settings.sets, settings.variables, settings.quality, each, origin
    identity = entry.name, job.variant, job.variants, job.files, job.row and job.row[:2]
    return digest(engine_name(), identity, options, states, effect_states(effects, files))


def portable(paths: Iterable[Path], folder: Path) -> dict[str, Path] | None:
    """Gives the paths by their names relative to `folder`, or None if one would not move with the checkout."""
    names = {}
    for path in paths:
        if path.is_relative_to(folder) and path.is_absolute() == folder.is_absolute():
            names[path.relative_to(folder).as_posix()] = path
        elif path.is_absolute():
            return None
        else:
            names[Path(_current_folder(folder), path).as_posix()] = path
    return names


def _current_folder(seen_from: Path) -> str:
    return relative_path(os.getcwd(), os.path.realpath(seen_from))


def effect_states(names: Iterable[str], files: HashedFiles) -> list[str]:
    """Gives the hashes of built-in effects. They lie outside the roots, so they are read on their own."""
    folder = bundled("shaders") / "effects"
    paths = [folder / f"{name}.glsl" for name in names]
    for path in paths:
        if path not in files.states:
            files.states[path] = HashedFiles([folder]).state(path)
    return [files.states[path] for path in paths]
