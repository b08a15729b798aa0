"""Finds the scenes that a command line means, and the folders that they may read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

import yaml

from vfxrender import limits
from vfxrender.batch.folder import OutputFolder
from vfxrender.batch.jobs import Each, Entry, in_real_folder
from vfxrender.errors import InputError, Problem, quoted
from vfxrender.files import Files, is_hidden
from vfxrender.values.nodes import canonical

SCENE_KEYS_FILE = Path(__file__).with_name("scene_keys.txt")
"""`scripts/reference.py` writes this from the declarations of the keys, which would take NumPy to import."""
COMMON_KEYS = frozenset(
    (
        "version",
        "post",
        "audio",
        "columns",
        "gap",
        "transition",
        "vars",
        "table",
        "font",
        "time",
        "subtitles",
        "gravity",
    )
)
"""Many other YAML files have these keys too, so they do not make a file a scene."""
_TABLES = (".csv", ".tsv", ".json")
_TEXT = re.compile(r"(^|\.)(text(\.\d+)?|captions(\.\d+)?)$")  # a path in a scene that takes words
_WILDCARD = re.compile(r"[*?\[]")


def default_root(folder: Path) -> Path:
    """Gives the top of the git checkout that holds `folder`, or else `folder` itself."""
    folder = folder.resolve()
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)


def hidden_but_named(paths: Iterable[Path], roots: Sequence[Path]) -> list[Path]:
    """Gives the hidden files and folders below the roots that these paths name, without a link on the way."""
    found = {}
    for path in map(Path, map(os.path.abspath, paths)):
        hidden = next((part for part in (path, *path.parents) if is_hidden(part.name)), None)
        if hidden and hidden == Path(os.path.realpath(hidden)):
            found[hidden] = any(hidden.parent.is_relative_to(os.path.realpath(root)) for root in roots)
    return [path for path, is_below in found.items() if is_below]


def discover(
    paths: Sequence[Path], out_dir: Path, root: Path | None = None, each: str | None = None, sets: Sequence[str] = ()
) -> tuple[list[Entry], tuple[Path, ...]]:
    """Gives an entry for each scene, and the roots under which they may read."""
    if root is not None and not os.path.isdir(root):
        raise InputError(f"--root takes a folder, and {quoted(str(root))} is not one")
    # A file that is named may be read too, but not if it is a link: a shell's `*.yaml` names whatever is there.
    roots = [root or default_root(Path()), *(path for path in paths if os.path.isdir(path) or not os.path.islink(path))]
    roots += hidden_but_named([*paths, *_paths_in(sets)], roots)
    scenes: dict[Path, tuple[Path, Path]] = {}
    files, problems, was_scene = Files(roots), [], _Recorded(out_dir).has
    for path in paths:
        found = [(path, Path(path.name))]
        if os.path.isdir(path):
            found = [(file, file.relative_to(path)) for file in _search(path, out_dir)]
            found = [(file, name) for file, name in found if _is_scene(file, files) or was_scene(file, name)]
            if not found:
                problems.append(Problem(f"there are no scenes in {quoted(str(path))}"))
        elif not os.path.lexists(path):
            problems.append(Problem(f"cannot find {quoted(str(path))}"))
        for file, name in found:
            scenes.setdefault(in_real_folder(file), (file, name))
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
    roots += [base] if base.parts else []
    return entries, (*roots, *hidden_but_named((base / match for match in matches), roots))


def _paths_in(sets: Sequence[str]) -> Iterator[Path]:
    """Gives the values of `--set` and `--var` that name a file. A mistake is reported when scenes are read."""
    for text in sets:
        with suppress(yaml.YAMLError):
            values = (getattr(token, "value", None) for token in yaml.scan(text.partition("=")[2]))
            yield from (Path(value) for value in values if isinstance(value, str) and os.path.isfile(value))


class _Recorded:
    """This knows which files have been rendered as scenes. One of those is not skipped for having lost its keys."""

    def __init__(self, out_dir: Path) -> None:
        self._folder = OutputFolder(out_dir)

    @cached_property
    def _scenes(self) -> set[Path | str]:
        return {(self._folder.sources_of(record) or record.source_names)[0] for record in self._folder.records()}

    def has(self, file: Path, name: Path) -> bool:
        return in_real_folder(file) in self._scenes or name.as_posix() in self._scenes


@cache
def scene_keys() -> frozenset[str]:
    """Gives the top-level keys that make a file a scene."""
    return frozenset(SCENE_KEYS_FILE.read_text(encoding="utf-8").split()) - COMMON_KEYS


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
                if at_key and isinstance(event, yaml.ScalarEvent) and canonical(event.value) in scene_keys():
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
    if _TEXT.search(canonical(key)) and (table := next((one for one in found if one.suffix.lower() in _TABLES), None)):
        cure = (
            f'for a clip of each row, write "table: {(base / table).as_posix()}" in the scene, and $COLUMN in the text'
        )
        raise InputError(
            f"--each would show the name of {quoted(str(base / table))} as the text of {key.strip()}; {cure}"
        )
    return key.strip(), base, sorted(found)
