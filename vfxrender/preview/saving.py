"""Writes the page's changes into the scene's own file.

The changes are first made to the scene's tree, as `--set` makes them. The file's text is then patched wherever the two
trees differ, and read again: it is saved only if it gives exactly the tree that the page showed.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from collections.abc import Sequence as AnySequence
from pathlib import Path

import yaml

from vfxrender import limits
from vfxrender.document.document import Document
from vfxrender.document.overrides import LISTS_OF_SCENES, Override, override
from vfxrender.document.variables import MENTION
from vfxrender.encode.files import write_whole
from vfxrender.errors import InputError, Where, quoted
from vfxrender.files import Files
from vfxrender.preview.yaml_text import Written, YamlText
from vfxrender.values.animated import is_animation
from vfxrender.values.meaning import meaning
from vfxrender.values.nodes import Filled, Mapping, Node, Scalar, Sequence, canonical

_FLAGS_INSTEAD = "nothing was saved, so make the change by hand, or copy it as --set flags"


class _WithText(Files):
    """Reads one file as if it had other contents."""

    def __init__(self, path: Path, data: bytes) -> None:
        super().__init__()
        self._path, self._data = path, data

    def read(self, path: Path, most: int = limits.FILE_BYTES) -> bytes:
        return self._data if path == self._path else super().read(path, most)


def save(path: Path, data: bytes, changes: AnySequence[Override], variant: str | None) -> None:
    """`data` is what the file held when the changes were made. Raises InputError, and writes nothing, in any doubt."""
    document = Document.open(path, _WithText(path, data))
    encoding = yaml.reader.Reader(data).encoding or "utf-8"
    wanted = _meaning(document.resolved(changes, variant))
    _spare_variables(*(trees := _trees(document, changes, variant)))
    for in_full in (False, True):  # a value that comes through `<<` can only be replaced whole
        text = YamlText(data.decode(encoding))
        _Patcher(text, in_full).patch(text.root, *trees)
        new = text.changed().encode(encoding)
        if _gives(Document.open(path, _WithText(path, new)), wanted, variant):
            if Files().read(path) != data:
                raise InputError("the file changed while it was being saved, so nothing was saved", Where(str(path)))
            write_whole(path, new)
            return
    fault = "these changes cannot be written without changing something else, such as another use of an alias"
    raise InputError(f"{fault}; {_FLAGS_INSTEAD}", Where(str(path)))


def _trees(document: Document, changes: AnySequence[Override], variant: str | None) -> tuple[Mapping, Mapping]:
    """Gives the scene before and after the changes. What the variant sets is changed there, where it takes effect."""
    own, rest = {one.path: one.value for one in document.variants().get(variant or "", ())}, []
    old = dict(own)
    for change in changes:
        if owner := next((path for path in reversed(own) if f"{change.path}.".startswith(f"{path}.")), None):
            last, where = owner.rpartition(".")[2], change.value.where
            alone = Mapping(((Scalar(last, where), own[owner]),), where)
            own[owner] = override(alone, change._replace(path=last + change.path[len(owner) :])).entries[0][1]
        else:
            rest.append(change)

    def with_variant(tree: Mapping, paths: dict[str, Node]) -> Mapping:
        node = Mapping(tuple((Scalar(path, tree.where), value) for path, value in paths.items()), tree.where)
        variants = Mapping(((Scalar(variant or "", tree.where), node),), tree.where)
        return Mapping((*tree.entries, (Scalar("variants", tree.where), variants)), tree.where)

    return with_variant(document.resolved(), old), with_variant(document.resolved(rest), own)


def _gives(document: Document, wanted: object, variant: str | None) -> bool:
    try:
        document.scene(variant=variant)
    except InputError:
        return False
    return _meaning(document.resolved(variant=variant)) == wanted


def _meaning(node: Node | None) -> object:
    return meaning(node, _file_of, as_read=True)


def _file_of(value: Scalar) -> str | None:
    """A path that was copied from a base in another folder names another file."""
    file = os.path.join(value.where.folder, value.text)
    return os.path.realpath(file) if "." in value.text and os.path.isfile(file) else None


class _Patcher:
    """Walks the file's text beside the old and the new tree."""

    def __init__(self, text: YamlText, in_full: bool) -> None:
        self._text, self._in_full = text, in_full

    def patch(self, written: Written, old: Node | None, new: Node, is_scene: bool = False) -> None:
        """`is_scene` tells that this is a shot or a pane, or a list of them."""
        if _meaning(old) == _meaning(new):
            return
        if old is not None and is_animation(old) and not is_animation(new):
            raise InputError(f"this would replace an animation; {_FLAGS_INSTEAD}", old.where)
        if written.is_mapping and isinstance(old, Mapping) and isinstance(new, Mapping):
            self._patch_mapping(written, old, new)
        elif isinstance(old, Sequence) and isinstance(new, Sequence) and (written.is_list or is_scene):
            items = written.children if written.is_list else [written]
            for item, before, after in zip(items, old.items, new.items, strict=False):
                self.patch(item, before, after, is_scene)
        elif is_scene and isinstance(written.event, yaml.ScalarEvent):  # its own file is left as it is
            base = Scalar("extends", new.where), Scalar(written.event.value, new.where)
            self._text.replace(written, Mapping((base, *getattr(_difference(old, new), "entries", ())), new.where))
        elif isinstance(new, Sequence) and len(new.items) == 1 and not isinstance(old, Sequence):
            self.patch(written, old, new.items[0])  # the one entry of a list stays without brackets
        else:
            self._text.replace(written, new)

    def _patch_mapping(self, written: Written, old: Mapping, new: Mapping) -> None:
        entries, added = written.entries, []
        for name, value in new.entries:
            before, word = _entry(old, name.text), canonical(name.text)
            there = entries.get(name.text) or next((v for k, v in entries.items() if canonical(k) == word), None)
            if there:
                self.patch(there, before, value, word in LISTS_OF_SCENES)
            elif _meaning(before) != _meaning(value):
                if word in LISTS_OF_SCENES:
                    raise InputError(f"the {word} are in {quoted(str(value.where.file))}; {_FLAGS_INSTEAD}")
                added.append((name, value if self._in_full else _difference(before, value)))
        # A key that takes the place of another, as a caption's `position` does of its `at`, is written over it.
        dropped = old.keys() - new.keys()
        for key, there in zip(written.children[::2], written.children[1::2], strict=True):
            if added and canonical(getattr(key.event, "value", "")) in dropped:
                name, value = added.pop(0)
                self._text.replace(key, name)
                self._text.replace(there, value)
        if added:
            self._text.add(written, Mapping(tuple(added), new.where))


def _mentions(node: Node | None) -> Iterator[Scalar]:
    if isinstance(node, Filled) or (isinstance(node, Scalar) and MENTION.match(node.text)):
        yield node
    elif isinstance(node, Sequence | Mapping):
        for child in node.items if isinstance(node, Sequence) else (value for _, value in node.entries):
            yield from _mentions(child)


def _spare_variables(old: Node | None, new: Node) -> None:
    """Refuses to write one row's value, or any other, where the scene names a variable."""
    if lost := next(iter(Counter(_mentions(old)) - Counter(_mentions(new))), None):
        written = lost.source if isinstance(lost, Filled) else lost.text
        cure = "nothing was saved, so reset that change, and give the variable another value"
        raise InputError(f"this would replace {quoted(written)}; {cure}", lost.where)


def _entry(mapping: Mapping, name: str) -> Node | None:
    return next((value for key, value in mapping.entries if key.text == name), None)


def _difference(old: Node | None, new: Node) -> Node:
    """Gives what must be written over `old`, which a base has, so that the two merge to `new`."""
    if not isinstance(old, Mapping) or not isinstance(new, Mapping) or is_animation(new):
        return new
    pairs = ((name, _entry(old, name.text), value) for name, value in new.entries)
    changed = (
        (name, _difference(before, value)) for name, before, value in pairs if _meaning(before) != _meaning(value)
    )
    return Mapping(tuple(changed), new.where)
