"""Writes the page's edits into the scene's own file, or into a new one.

The edits are first made to the scene's tree, as `--set` makes them. The file's text is then patched wherever the two
trees differ, and read again: it is saved only if it gives exactly the tree that the page showed.
"""

from __future__ import annotations

import os
from collections.abc import Sequence as AnySequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from vfxrender import limits
from vfxrender.document.document import Document
from vfxrender.document.overrides import Override, override
from vfxrender.encode.files import write_whole, writing
from vfxrender.errors import InputError, Problem, Where, quoted
from vfxrender.files import Files
from vfxrender.preview.edits import Edit
from vfxrender.preview.originals import Originals
from vfxrender.preview.patching import FLAGS_INSTEAD, Patcher, meaning_of
from vfxrender.preview.plan import Change, Plan
from vfxrender.preview.yaml_text import YamlText
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, from_python
from vfxrender.values.reading import Loaded
from vfxrender.values.writing import block


class _WithText(Files):
    """Reads one file as if it had other contents."""

    def __init__(self, path: Path, data: bytes) -> None:
        super().__init__()
        self._path, self._data = path, data

    def read(self, path: Path, most: int = limits.FILE_BYTES) -> bytes:
        return self._data if path == self._path else super().read(path, most)


def save(path: Path, edits: AnySequence[Edit], row: str | None, loaded: dict[Any, Loaded]) -> None:
    """Raises InputError, and writes nothing, in any doubt. The command line's changes are not written."""
    old = data = Files().read(path)
    plan = Plan(Originals(_document(path, old), (), row), edits)
    # A value that `--set` has changed is no conflict. A second plan knows what the file itself has.
    theirs = {one.edit.id: one.theirs for one in plan.placements if one.state == "conflict"}
    plan = Plan(plan.originals, [edit._replace(was=theirs.get(edit.id, edit.was)) for edit in edits])
    if troubles := [one.trouble for one in plan.placements if one.trouble]:
        raise InputError(f"without the --set flags {troubles[0]}; {FLAGS_INSTEAD}", Where(str(path)))
    for is_order in (True, False):
        if changes := [one for one in plan.changes if one.is_order == is_order]:
            data = _patched(path, data, changes, row, is_order=is_order)
    if data == old:
        return
    _require_no_new_fault(plan.originals.document, _document(path, data), row, loaded)
    if Files().read(path) != old:
        raise InputError("the file changed while it was being saved, so nothing was saved", Where(str(path)))
    write_whole(path, data)


def save_as(path: Path, tree: Node | None, files: AnySequence[str]) -> None:
    """Writes a new scene file. `files` are the paths in the tree, which lead from the current folder."""

    def moved(node: Node) -> Node:
        if isinstance(node, Mapping):
            return Mapping(tuple((moved_name(name), moved(value)) for name, value in node.entries), node.where)
        return Sequence(tuple(map(moved, node.items)), node.where) if isinstance(node, Sequence) else moved_name(node)

    def moved_name(node: Scalar) -> Scalar:
        is_file = node.text in files
        return replace(node, text=Path(os.path.relpath(node.text, path.parent)).as_posix()) if is_file else node

    assert isinstance(tree, Mapping)
    whole = moved(tree)
    assert isinstance(whole, Mapping)
    with writing(path):
        try:
            with path.open("x", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in block(whole, 2))
        except FileExistsError:
            raise InputError(f"{quoted(path.name)} is there already, and was left alone; choose another name") from None


def _document(path: Path, data: bytes) -> Document:
    return Document.open(path, _WithText(path, data))


def _patched(path: Path, data: bytes, changes: list[Change], row: str | None, *, is_order: bool) -> bytes:
    document, encoding = _document(path, data), yaml.reader.Reader(data).encoding or "utf-8"
    old, wanted = _tree(document, [], row), _tree(document, changes, row)
    for in_full in (False, True):  # a value that comes through `<<` can only be replaced whole
        text = YamlText(data.decode(encoding))
        Patcher(text, in_full=in_full, is_order=is_order).patch(text.root, old, wanted)
        new = text.changed().encode(encoding)
        with suppress(InputError):
            if meaning_of(_tree(_document(path, new), [], row)) == meaning_of(wanted):
                return new
    fault = "these changes cannot be written without changing something else, such as another use of an alias"
    raise InputError(f"{fault}; {FLAGS_INSTEAD}", Where(str(path)))


def _tree(document: Document, changes: list[Change], row: str | None) -> Mapping:
    """Gives the shared scene with its `variants`, after the changes."""
    variants = {name: {one.path: one.value for one in own} for name, own in document.variants().items()}
    for change in changes:
        if change.variant is not None:
            _set_in_variant(variants[change.variant], change.override)
    shared = [change.override for change in changes if change.variant is None]
    try:
        tree = document.resolved(shared, None, row)
    except InputError:  # only its variants complete it
        if shared or not variants:
            raise
        tree = Mapping((), document.root.where)
    return Mapping((*tree.entries, (Scalar("variants", tree.where), from_python(variants, tree.where))), tree.where)


def _set_in_variant(own: dict[str, Node], change: Override) -> None:
    """What the variant already sets is changed there, and what lies inside the new value goes."""
    for inner in [path for path in own if path.startswith(f"{change.path}.")]:
        del own[inner]
    if owner := next((path for path in reversed(own) if f"{change.path}.".startswith(f"{path}.")), None):
        last, where = owner.rpartition(".")[2], change.value.where
        alone = Mapping(((Scalar(last, where), own[owner]),), where)
        own[owner] = override(alone, change._replace(path=last + change.path[len(owner) :])).entries[0][1]
    else:
        own[change.path] = change.value


def _require_no_new_fault(old: Document, new: Document, row: str | None, loaded: dict[Any, Loaded]) -> None:
    """A change to the shared scene must also fit the variants that did not show."""

    def faults(document: Document, variant: str | None) -> AnySequence[Problem]:
        try:
            document.scene((), variant, loaded=dict(loaded), row=row)
        except InputError as error:
            return error.problems
        return ()

    variants: AnySequence[str | None] = list(new.variants())
    for variant in variants or [None]:
        if (found := faults(new, variant)) and not faults(old, variant):
            place = f"in the variant {quoted(variant)}, " if variant else ""
            raise InputError(f"{place}{found[0].message}; so nothing was saved", Where(found[0].where.file))
