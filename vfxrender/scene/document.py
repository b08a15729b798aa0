"""A scene as written, with its base scenes merged in, from which each variant is read."""

from __future__ import annotations

import os
from collections.abc import Iterable
from collections.abc import Mapping as AnyMapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vfxrender import limits
from vfxrender.errors import InputError, Problem, Where, quoted, suggestion
from vfxrender.files import Files
from vfxrender.resources import bundled
from vfxrender.scene.checks import check
from vfxrender.scene.model import SCENE, VERSION, Scene
from vfxrender.scene.overrides import Override, merged_scenes, override
from vfxrender.values.kinds import InputPath, Reading
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical, from_python, parse, repeated

_TAKEN_FIRST = ("extends", "variants")
_READY_MADE = "vfxrender:"


@dataclass(frozen=True)
class Document:
    root: Mapping
    name: str
    files: Files
    problems: tuple[Problem, ...] = ()  # found so far; reported with those of the reading

    @classmethod
    def open(cls, source: str | os.PathLike[str] | AnyMapping[str, Any], files: Files | None = None) -> Document:
        files = files or Files()
        if isinstance(source, AnyMapping):
            return cls.of(from_python(source, Where("<scene>")), "scene", files, [])
        path, problems = Path(source), list[Problem]()
        return cls.of(_parsed(path, files, problems), path.stem, files, problems, (os.path.realpath(path),))

    @classmethod
    def of(cls, node: Node, name: str, files: Files, problems: list[Problem], chain: tuple[str, ...] = ()) -> Document:
        """From a parsed tree. `chain` has the real paths of the files that are being read."""
        return cls(_extended(node, files, problems, chain), name, files, tuple(problems))

    def variants(self) -> dict[str, list[Override]]:
        node = self.root.get("variants")
        if node is None:
            return {}
        if not isinstance(node, Mapping):
            raise InputError("variants is a mapping from each variant's name to its paths and values", node.where)
        found = {}
        for name, changes in node.entries:
            if not name.text or any(mark in name.text for mark in "/\\\0"):
                raise InputError(
                    f"the variant {quoted(name.text)} needs a name that can be part of a file's", name.where
                )
            if not isinstance(changes, Mapping) and not (isinstance(changes, Scalar) and changes.empty):
                raise InputError(
                    "a variant is a mapping from path to value, such as {background: black}", changes.where
                )
            pairs = changes.entries if isinstance(changes, Mapping) else ()
            found[name.text] = [Override(path.text, value) for path, value in pairs]
        return found

    def resolved(self, overrides: Iterable[Override] = (), variant: str | None = None) -> Mapping:
        """The tree that `scene` reads: the variant's changes come first, then `overrides`."""
        variants = self.variants()
        if variant is not None and variant not in variants:
            hint = suggestion(variant, variants) or "; it has none"
            raise InputError(f"the scene has no variant {quoted(variant)}{hint}", self.root.where)
        root = Mapping(tuple(e for e in self.root.entries if canonical(e[0].text) not in _TAKEN_FIRST), self.root.where)
        for change in (*variants.get(variant or "", ()), *overrides):
            root = override(root, change)
        return root

    def scene(self, overrides: Iterable[Override] = (), variant: str | None = None) -> Scene:
        """Raises every problem at once."""
        root = self.resolved(overrides, variant)
        reading = Reading(self.files, _duration(root), list(self.problems))
        scene = SCENE.read(root, "the scene", reading)
        check(scene, root, reading)
        if reading.problems:
            order = {problem.where.file: None for problem in reading.problems}
            places = {file: index for index, file in enumerate(order)}
            raise InputError(sorted(reading.problems, key=lambda p: (places[p.where.file], p.where.line or 0)))
        warnings = tuple(dict.fromkeys(reading.warnings))
        return replace(scene, name=self.name, variant=variant, inputs=tuple(self.files.asked), warnings=warnings)


def _parsed(path: Path, files: Files, problems: list[Problem]) -> Node:
    return parse(files.read(path, limits.SCENE_BYTES), Where(str(path), 1, 1, str(path.parent)), problems)


def _extended(node: Node, files: Files, problems: list[Problem], chain: tuple[str, ...], depth: int = 0) -> Mapping:
    if not isinstance(node, Mapping):
        raise InputError("a scene is a mapping with keys such as objects and camera", node.where)
    version = node.get("version")
    if isinstance(version, Scalar) and version.text.isdecimal() and float(version.text) > VERSION:
        message = f"this scene is version {version.text}, and this vfxrender reads up to version {VERSION}; upgrade it"
        raise InputError(message, version.where)
    for word in _TAKEN_FIRST:
        names = [name for name, _ in node.entries if canonical(name.text) == word]
        problems += [repeated(name, names[0]) for name in names[1:]]
    if (base := node.get("extends")) is None:
        return node
    try:
        if isinstance(base, Scalar) and canonical(base.text).startswith(_READY_MADE):
            return merged_scenes(_ready_made(canonical(base.text).removeprefix(_READY_MADE)), node)
        path = InputPath().read(base, "extends", Reading())
        if (real := os.path.realpath(path)) in chain:
            circle = " -> ".join(os.path.basename(file) for file in (*chain[chain.index(real) :], real))
            raise InputError(f"extends goes in a circle: {circle}")
        if depth >= limits.EXTENDS_DEPTH:
            raise InputError(f"extends goes more than {limits.EXTENDS_DEPTH} files deep, which is the limit")
        return merged_scenes(
            _extended(_parsed(path, files, problems), files, problems, (*chain, real), depth + 1), node
        )
    except InputError as error:
        raise InputError(error.located(base.where)) from None


def _ready_made(name: str) -> Mapping:
    """A base that comes with vfxrender. It is part of the version, so it is no input and knows no root."""
    bases = {path.stem[1:]: path for path in sorted(bundled("scenes").glob("_*.yaml"))}
    if name not in bases:
        hint = suggestion(name, bases)
        raise InputError(f"there is no ready-made base {quoted(name)}{hint}")
    base = parse(bases[name].read_bytes(), Where(_READY_MADE + name, 1, 1), [])
    assert isinstance(base, Mapping)
    return base


def _duration(root: Mapping) -> float | None:
    """Read first, because times are shares of it and must lie within it."""
    kind, default, _ = SCENE.keys["duration"]
    try:
        return kind.read(node, "duration", Reading()) if (node := root.get("duration")) else default
    except InputError:
        return None
