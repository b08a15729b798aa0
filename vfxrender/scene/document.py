"""A scene as written, with its base scenes merged in, from which each variant is read."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from collections.abc import Mapping as AnyMapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vfxrender import limits
from vfxrender.errors import InputError, Problem, Where, nearest, quoted, suggestion
from vfxrender.files import Files
from vfxrender.resources import bundled
from vfxrender.scene.checks import check
from vfxrender.scene.model import SCENE, VERSION, Scene
from vfxrender.scene.overrides import TAKEN_FIRST, Override, merged_scenes, override
from vfxrender.values.kinds import InputPath, Reading
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, canonical, from_python, parse, repeated

_READY_MADE = "vfxrender:"
_BASES = ("github", "material")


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
        problems = list[Problem]()
        found = self._variants(problems)
        if problems:
            self.scene()  # raises these problems together with all the others
        return found

    def resolved(self, overrides: Iterable[Override] = (), variant: str | None = None) -> Mapping:
        """The tree that `scene` reads: the variant's changes come first, then `overrides`."""
        problems = list[Problem]()
        root = self._resolved(overrides, variant, problems)
        if problems:
            raise InputError(problems)
        return root

    def scene(
        self,
        overrides: Iterable[Override] = (),
        variant: str | None = None,
        also: Callable[[Scene], object] | None = None,
        loaded: dict[Any, Any] | None = None,
    ) -> Scene:
        """Raises every problem at once, including those that `also` raises when it judges the scene's outputs.

        Scenes that are given the same `loaded` share their meshes and images.
        """
        problems = list(self.problems)
        root = self._resolved(overrides, variant, problems)
        reading = Reading(self.files, _duration(root), problems, loaded={} if loaded is None else loaded)
        try:
            scene = SCENE.read(root, "the scene", reading)
            scene = replace(scene, name=self.name, variant=variant, inputs=tuple(self.files.asked))
            check(scene, root, reading, also)
        except InputError as error:
            reading.problems += error.problems
        if reading.problems:
            raise InputError(_in_order(reading.problems, root.where))
        return replace(scene, warnings=tuple(dict.fromkeys(reading.warnings)))

    def _variants(self, problems: list[Problem]) -> dict[str, list[Override]]:
        node = self.root.get("variants")
        if node is None or (isinstance(node, Scalar) and node.empty):
            return {}
        if not isinstance(node, Mapping):
            problems.append(Problem("variants is a mapping from each variant's name to its changes", node.where))
            return {}
        if len(node.entries) > limits.VARIANTS:
            problems.append(
                Problem(f"there are {len(node.entries):,} variants; the limit is {limits.VARIANTS}", node.where)
            )
            return {}
        found = {}
        for name, changes in node.entries:
            pairs = changes.entries if isinstance(changes, Mapping) else ()
            if not name.text or not name.text.isprintable() or any(mark in name.text for mark in "/\\"):
                fault = "needs a name that can be part of a file's"
            elif not isinstance(changes, Mapping) and not (isinstance(changes, Scalar) and changes.empty):
                fault = "must be a mapping from path to value, such as {background: black}"
            elif len(pairs) > limits.VARIANT_PATHS:
                fault = f"sets {len(pairs):,} paths; the limit is {limits.VARIANT_PATHS}"
            else:
                found[name.text] = [Override(path.text, value) for path, value in pairs]
                continue
            problems.append(Problem(f"the variant {quoted(name.text)} {fault}", name.where))
        return found

    def _resolved(self, overrides: Iterable[Override], variant: str | None, problems: list[Problem]) -> Mapping:
        """A change that cannot be made is noted and left out."""
        before = len(problems)
        variants = self._variants(problems)
        if variant is not None and variant not in variants and len(problems) == before:
            hint = suggestion(variant, variants) or ("" if variants else "; it has none")
            where = (self.root.get("variants") or self.root).where
            problems.append(Problem(f"the scene has no variant {quoted(variant)}{hint}", where))
        root = Mapping(tuple(e for e in self.root.entries if canonical(e[0].text) not in TAKEN_FIRST), self.root.where)
        for change in (*variants.get(variant or "", ()), *overrides):
            try:
                root = override(root, change)
            except InputError as error:
                problems += error.problems
        return root


def _in_order(problems: list[Problem], scene: Where) -> list[Problem]:
    """File by file, from the top."""
    files = {file: index for index, file in enumerate(dict.fromkeys(problem.where.file for problem in problems))}
    ordered = sorted(problems, key=lambda p: (files[p.where.file], p.where.line or 0, p.where.column or 0))
    if len(problems) < limits.PROBLEMS:
        return ordered
    return [*ordered[: limits.PROBLEMS], Problem(f"stopped after {limits.PROBLEMS} problems", scene)]


def _parsed(path: Path, files: Files, problems: list[Problem]) -> Node:
    return parse(files.read(path, limits.SCENE_BYTES), Where(str(path), 1, 1, str(path.parent)), problems)


def _extended(node: Node, files: Files, problems: list[Problem], chain: tuple[str, ...], depth: int = 0) -> Mapping:
    if not isinstance(node, Mapping):
        found = (
            "empty" if isinstance(node, Scalar) and node.empty else "a list" if isinstance(node, Sequence) else "text"
        )
        raise InputError(f"a scene is a mapping with keys such as objects and camera, but this is {found}", node.where)
    version = node.get("version")
    if (
        isinstance(version, Scalar)
        and re.fullmatch(r"[0-9]+(\.[0-9]+)?", version.text)
        and float(version.text) > VERSION
    ):
        message = (
            f"this scene is version {version.text[:20]}, and this vfxrender reads up to version {VERSION}; upgrade it"
        )
        raise InputError(message, version.where)
    for word in TAKEN_FIRST:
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
        raise InputError([*problems, *error.located(base.where)]) from None


def _ready_made(name: str) -> Mapping:
    """A base that comes with vfxrender. It is part of the version, so it is no input and knows no root."""
    if name not in _BASES:
        raise InputError(f"there is no ready-made base {quoted(name)}{suggestion(name, _BASES)}")
    base = parse((bundled("scenes") / f"_{name}.yaml").read_bytes(), Where(_READY_MADE + name, 1, 1), [])
    assert isinstance(base, Mapping)
    return base


def _duration(root: Mapping) -> float | None:
    """Read first, because times are shares of it and must lie within it."""
    kind, default, _ = SCENE.keys["duration"]
    if not (node := root.get("duration")):
        strays = list(root.keys() - SCENE.keys.keys())[:20]
        return None if any(nearest(word, SCENE.keys) == "duration" for word in strays) else default
    try:
        return kind.read(node, "duration", Reading())
    except InputError:
        return None
