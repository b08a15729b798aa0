"""Finds the scenes that a command line means, and the folders that they may read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from vfxrender import limits
from vfxrender.batch.jobs import Each, Entry
from vfxrender.errors import InputError, Problem, quoted
from vfxrender.files import Files
from vfxrender.values.nodes import canonical

# The scene model's keys, which would take NumPy to import; a test keeps the two alike.
# Those that many other files have, such as `version`, `audio` and `columns`, are left out.
SCENE_KEYS = frozenset(
    (
        *("duration", "fps", "size", "loop", "seed", "poster", "quality", "output", "background", "ground", "lights"),
        *("shadows", "camera", "objects", "extends", "variants", "motion_blur", "exposure", "bloom", "fog"),
        *("environment", "captions", "shots", "panes"),
    )
)
_WILDCARD = re.compile(r"[*?\[]")


def default_root(folder: Path) -> Path:
    """Gives the top of the git checkout that holds `folder`, or else `folder` itself."""
    folder = folder.resolve()
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)


def discover(
    paths: Sequence[Path], out_dir: Path, root: Path | None = None, each: str | None = None
) -> tuple[list[Entry], tuple[Path, ...]]:
    """Gives an entry for each scene, and the roots under which they may read."""
    if root is not None and not os.path.isdir(root):
        raise InputError(f"--root takes a folder, and {quoted(str(root))} is not one")
    # A file that is named may be read too, but not if it is a link: a shell's `*.yaml` names whatever is there.
    roots = [root or default_root(Path()), *(path for path in paths if os.path.isdir(path) or not os.path.islink(path))]
    scenes: dict[Path, tuple[Path, Path]] = {}
    files, problems = Files(roots), []
    for path in paths:
        found = [(path, Path(path.name))]
        if os.path.isdir(path):
            found = [(file, file.relative_to(path)) for file in _search(path, out_dir) if _is_scene(file, files)]
            if not found:
                problems.append(Problem(f"there are no scenes in {quoted(str(path))}"))
        elif not os.path.lexists(path):
            problems.append(Problem(f"cannot find {quoted(str(path))}"))
        for file, name in found:
            scenes.setdefault(Path(os.path.realpath(file.parent), file.name), (file, name))
    if problems:
        raise InputError(problems)
    if each is None:
        return [Entry(name.as_posix(), file, name.parent, file.stem) for file, name in scenes.values()], tuple(roots)

    key, base, matches = _matches(each, out_dir)
    entries = [
        Entry(
            f"{name.as_posix()} with {match.as_posix()}",
            file,
            name.parent / match.parent,
            match.stem,
            Each(key, base / match),
        )
        for file, name in scenes.values()
        for match in matches
    ]
    return entries, (*roots, base) if base.parts else tuple(roots)


def _search(top: Path, out_dir: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot search {quoted(str(error.filename))}: {error.strerror}")

    outputs = os.path.realpath(out_dir)
    for folder, folders, names in os.walk(top, onerror=refuse):
        folders[:] = sorted(
            name for name in folders if name[0] not in "_." and os.path.realpath(Path(folder, name)) != outputs
        )
        for name in sorted(names):
            if name[0] not in "_." and name.lower().endswith((".yaml", ".yml")):
                yield Path(folder, name)


def _is_scene(path: Path, files: Files) -> bool:
    """Tells whether a file has a scene's key. An unreadable one counts too, so that its job reports why."""
    depth, at_key = 0, True
    try:
        if path.is_file() and not path.stat().st_size:
            return False
        for event in yaml.parse(files.read(path), getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if depth == 0 and isinstance(event, yaml.SequenceStartEvent):
                return False
            if depth == 1 and isinstance(event, yaml.NodeEvent):
                if at_key and isinstance(event, yaml.ScalarEvent) and canonical(event.value) in SCENE_KEYS:
                    return True
                at_key = not at_key
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.SCENE_DEPTH:
                return True
    except (InputError, OSError, yaml.YAMLError, UnicodeError):
        return True
    return False


def _matches(each: str, out_dir: Path) -> tuple[str, Path, list[Path]]:
    """Expands PATH=GLOB into the path in the scene, the folder before the first wildcard, and the files in it."""
    key, _, pattern = each.partition("=")
    parts = Path(os.path.expanduser(pattern)).parts
    if not key.strip() or not parts:
        raise InputError(f"--each takes PATH=GLOB, such as objects.part.mesh='models/*.glb', not {quoted(each)}")
    fixed = next((index for index, part in enumerate(parts) if _WILDCARD.search(part)), len(parts) - 1)
    base, wild = Path(*parts[:fixed]), [*parts[fixed:], *["*"] * (parts[-1] == "**")]
    outputs = Path(os.path.realpath(out_dir))
    searches_outputs = Path(os.path.realpath(base)).is_relative_to(outputs)
    try:
        found = [
            file.relative_to(base)
            for file in base.glob("/".join(wild))
            if not file.is_dir() and (searches_outputs or not file.parent.resolve().is_relative_to(outputs))
        ]
    except (ValueError, OSError, NotImplementedError) as error:
        raise InputError(f"--each cannot search {quoted(pattern)}: {error}") from None
    if not any(part.startswith(".") for part in wild):
        found = [file for file in found if not any(part.startswith(".") for part in file.parts)]
    if not found:
        raise InputError(f"--each found no files for {quoted(pattern)}")
    return key.strip(), base, sorted(found)
