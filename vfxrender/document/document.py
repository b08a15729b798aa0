"""Holds a scene as it is written, with its base scenes merged in, and reads each variant from that."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from collections.abc import Mapping as AnyMapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vfxrender import limits
from vfxrender.document.bases import extended, parsed
from vfxrender.document.nesting import outlined
from vfxrender.document.overrides import TAKEN_FIRST, Override
from vfxrender.document.reading import read_scene
from vfxrender.errors import InputError, Problem, Where, quoted, suggestion
from vfxrender.files import Files
from vfxrender.scene.clips.scene import Scene
from vfxrender.values.nodes import Mapping, Node, Scalar, from_python
from vfxrender.values.reading import Loaded, Reading


@dataclass(frozen=True)
class Document:
    """A document is a scene's tree before a variant or `--set` changes it, with the `Files` that it reads by."""

    root: Mapping
    name: str
    files: Files
    problems: tuple[Problem, ...] = ()  # found so far; reported with those of the reading
    chain: tuple[str, ...] = ()  # the real path of its file, which none of its shots may be
    read_before: Reading | None = None  # the files that were read in order to write the tree, and their warnings

    @classmethod
    def open(cls, source: str | os.PathLike[str] | AnyMapping[str, Any], files: Files | None = None) -> Document:
        files = files or Files()
        if isinstance(source, AnyMapping):
            return cls.of(from_python(source, Where("<scene>")), "scene", files, [])
        path, problems = Path(source), list[Problem]()
        return cls.of(parsed(path, files, problems), path.stem, files, problems, (os.path.realpath(path),))

    @classmethod
    def of(cls, node: Node, name: str, files: Files, problems: list[Problem], chain: tuple[str, ...] = ()) -> Document:
        """Makes a document of a parsed tree. `chain` has the real paths of the files that are being read."""
        return cls(extended(node, files, problems, chain), name, files, tuple(problems), chain)

    def variants(self) -> dict[str, list[Override]]:
        problems = list[Problem]()
        found = self._variants(problems)
        if problems:
            self.scene()  # raises these problems together with all the others
        return found

    def resolved(self, overrides: Iterable[Override] = (), variant: str | None = None) -> Mapping:
        """Gives the tree that `scene` reads. The variant's changes come first, and then `overrides`."""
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
        loaded: dict[Any, Loaded] | None = None,
    ) -> Scene:
        """Reads the scene, or raises every problem at once. `also` judges its outputs, and its problems count too.

        Scenes that are given the same `loaded` share their meshes and images.
        """
        problems = list(self.problems)
        root = self._resolved(overrides, variant, problems)
        reading = Reading.new(self.files, loaded=loaded)
        reading.log.problems += problems
        if self.read_before:
            reading.loader.loaded.update(self.read_before.loader.loaded)
            reading.log.warnings += self.read_before.log.warnings
        try:
            scene = read_scene(root, reading, self.name, variant, also)
        except InputError as error:
            reading.log.problems += error.problems
        if reading.log.problems:
            raise InputError(_in_order(list(dict.fromkeys(reading.log.problems)), root.where))
        return replace(scene, warnings=tuple(dict.fromkeys(reading.log.warnings)))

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
        changes = (*variants.get(variant or "", ()), *overrides)
        return outlined(self.root.without(TAKEN_FIRST), changes, self.files, problems, self.chain)


def _in_order(problems: list[Problem], scene: Where) -> list[Problem]:
    """Sorts problems by file and then by line, and cuts them off at the limit."""
    files = {file: index for index, file in enumerate(dict.fromkeys(problem.where.file for problem in problems))}
    ordered = sorted(problems, key=lambda p: (files[p.where.file], p.where.line or 0, p.where.column or 0))
    if len(problems) < limits.PROBLEMS:
        return ordered
    return [*ordered[: limits.PROBLEMS], Problem(f"stopped after {limits.PROBLEMS} problems", scene)]
