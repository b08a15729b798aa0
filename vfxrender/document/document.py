"""Holds a scene as it is written, with its base scenes merged in, and reads each row and variant from that."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from collections.abc import Mapping as AnyMapping
from dataclasses import field, replace
from pathlib import Path
from typing import Any

from vfxrender import limits
from vfxrender.document.bases import extended, parsed
from vfxrender.document.nesting import outlined
from vfxrender.document.overrides import TAKEN_FIRST, Override, override
from vfxrender.document.reading import read_scene
from vfxrender.document.rows import Row, Table
from vfxrender.document.variables import Assignment, Unfilled, Variables
from vfxrender.errors import InputError, Problem, Where, quoted, suggestion
from vfxrender.files import Files
from vfxrender.frozen import frozen_with_eq
from vfxrender.scene.clips.scene import Scene
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical, from_python
from vfxrender.values.reading import Loaded, Reading


@frozen_with_eq
class Document:
    """A document is a scene's tree before a variant or `--set` changes it, with the `Files` that it reads by."""

    root: Mapping
    name: str
    files: Files
    problems: tuple[Problem, ...] = ()  # found so far; reported with those of the reading
    chain: tuple[str, ...] = ()  # the real path of its file, which none of its shots may be
    read_before: Reading | None = None  # the files that were read in order to write the tree, and their warnings
    _tables: dict[tuple[Override, ...], Table | None] = field(default_factory=dict, init=False, compare=False)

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

    def table(self, overrides: Iterable[Override] = ()) -> Table | None:
        """Gives its table, if it has one. Raises InputError if that is wrong as a whole."""
        deciding = tuple(one for one in overrides if isinstance(one, Assignment) or _key(one) in ("table", "vars"))
        if deciding not in self._tables:
            self._tables[deciding] = self._table(deciding)
        return self._tables[deciding]

    def row(self, overrides: Iterable[Override] = (), name: str | None = None) -> Row | None:
        """Gives the row of that name, or else the first, if there is a table."""
        table = self.table(overrides)
        if name is None:
            return next(iter(table.rows.values())) if table else None
        if not table:
            raise InputError(f"the scene has no table, and so no row {quoted(name)}", self.root.where)
        if name not in table.rows:
            named_by = "its id" if "id" in table.columns else "its number, from 1"
            hint = suggestion(name, table.rows) or f"; a row is named by {named_by}"
            raise InputError(f"the table has no row {quoted(name)}{hint}", table.where)
        return table.rows[name]

    def resolved(
        self, overrides: Iterable[Override] = (), variant: str | None = None, row: str | None = None
    ) -> Mapping:
        """Gives the tree that `scene` reads. The variant's changes come first, then `overrides`, then variables."""
        problems, overrides = list[Problem](), tuple(overrides)
        root = self._resolved(overrides, variant, self._given(overrides, row), problems)
        if problems:
            raise InputError(problems)
        return root

    def scene(
        self,
        overrides: Iterable[Override] = (),
        variant: str | None = None,
        also: Callable[[Scene], object] | None = None,
        loaded: dict[Any, Loaded] | None = None,
        row: str | None = None,
    ) -> Scene:
        """Reads the scene, or raises every problem at once. `also` judges its outputs, and its problems count too.

        Scenes that are given the same `loaded` share their meshes and images. Without `row` it is the first.
        """
        problems, overrides = list(self.problems), tuple(overrides)
        given, table, chosen = self._given(overrides, row), self.table(overrides), self.row(overrides, row)
        root = self._resolved(overrides, variant, given, problems)
        reading = Reading.new(self.files, loaded=loaded)
        reading.log.problems += problems
        if self.read_before:
            reading.loader.loaded.update(self.read_before.loader.loaded)
            reading.log.warnings += self.read_before.log.warnings
        if table and given.tally.used.isdisjoint(table.columns):
            reading.log.warnings.append(table.unused(given.tally.used))
        try:
            scene = read_scene(root, reading, self.name, variant, also, chosen.name if chosen else None)
        except InputError as error:
            reading.log.problems += error.problems
        if reading.log.problems:
            unfilled = {problem.where for problem in reading.log.problems if isinstance(problem, Unfilled)}
            causes = (one for one in reading.log.problems if isinstance(one, Unfilled) or one.where not in unfilled)
            raise InputError(_in_order(list(dict.fromkeys(causes)), root.where))
        return replace(scene, warnings=tuple(dict.fromkeys(reading.log.warnings)))

    def _table(self, overrides: tuple[Override, ...]) -> Table | None:
        keys = self.root.only(("table", "vars"))
        for change in overrides:
            keys = keys if isinstance(change, Assignment) else override(keys, change)
        if (node := keys.get("table")) is None or (isinstance(node, Scalar) and node.empty):
            return None
        from vfxrender.document.tables import read_table

        given = Variables.given(one for one in overrides if isinstance(one, Assignment))
        return read_table(replace(given, is_on=True).over(keys, []).path(node), self.files)

    def _given(self, overrides: tuple[Override, ...], name: str | None) -> Variables:
        table, row = self.table(overrides), self.row(overrides, name)
        if row and row.problem:
            raise InputError([row.problem])
        assignments = (one for one in overrides if isinstance(one, Assignment))
        return Variables.given(assignments, row, table.columns if table else ())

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
            elif any(_key(Override(path.text, value)) == "table" for path, value in pairs):
                fault = "cannot change table, as each row is a clip in every variant; use --set table=FILE"
            else:
                found[name.text] = [Override(path.text, value) for path, value in pairs]
                continue
            problems.append(Problem(f"the variant {quoted(name.text)} {fault}", name.where))
        return found

    def _resolved(
        self, overrides: Iterable[Override], variant: str | None, given: Variables, problems: list[Problem]
    ) -> Mapping:
        """A change that cannot be made is noted and left out."""
        before = len(problems)
        variants = self._variants(problems)
        if variant is not None and variant not in variants and len(problems) == before:
            hint = suggestion(variant, variants) or ("" if variants else "; it has none")
            where = (self.root.get("variants") or self.root).where
            problems.append(Problem(f"the scene has no variant {quoted(variant)}{hint}", where))
        own = (one for one in overrides if not isinstance(one, Assignment) and _key(one) != "table")
        changes = (*variants.get(variant or "", ()), *own)
        return outlined(self.root.without((*TAKEN_FIRST, "table")), changes, self.files, problems, self.chain, given)


def _key(change: Override) -> str:
    return canonical(change.path.partition(".")[0])


def _in_order(problems: list[Problem], scene: Where) -> list[Problem]:
    """Sorts problems by file and then by line, and cuts them off at the limit."""
    files = {file: index for index, file in enumerate(dict.fromkeys(problem.where.file for problem in problems))}
    ordered = sorted(problems, key=lambda p: (files[p.where.file], p.where.line or 0, p.where.column or 0))
    if len(problems) < limits.PROBLEMS:
        return ordered
    return [*ordered[: limits.PROBLEMS], Problem(f"stopped after {limits.PROBLEMS} problems", scene)]
