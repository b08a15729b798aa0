"""Finds the least change to a file's text that turns one tree into another."""

from __future__ import annotations

import os

import yaml

from vfxrender.document.overrides import LISTS_OF_SCENES
from vfxrender.errors import InputError, quoted
from vfxrender.preview.yaml_text import Written, YamlText
from vfxrender.values.animated import is_animation
from vfxrender.values.meaning import meaning
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, canonical

FLAGS_INSTEAD = "nothing was saved, so make the change by hand, or copy it as --set flags"


def meaning_of(node: Node | None) -> object:
    """Gives what two trees must share to be the same scene."""
    return meaning(node, _file_of, as_read=True)


def _file_of(value: Scalar) -> str | None:
    """A path that was copied from a base in another folder names another file."""
    file = os.path.join(value.where.folder, value.text)
    return os.path.realpath(file) if "." in value.text and os.path.isfile(file) else None


class Patcher:
    """Walks the file's text beside the old and the new tree."""

    def __init__(self, text: YamlText, *, in_full: bool, is_order: bool) -> None:
        """With `is_order`, the trees differ only in which entries their lists have, and in the order of those."""
        self._text, self._in_full, self._is_order = text, in_full, is_order

    def patch(self, written: Written, old: Node | None, new: Node, is_scene: bool = False) -> None:
        """`is_scene` tells that this is a shot or a pane, or a list of them."""
        if meaning_of(old) == meaning_of(new):
            return
        if self._is_order and isinstance(new, Sequence) and not is_scene and not _has_same_entries(old, new):
            self._rearrange(written, old, new)
        elif written.is_mapping and isinstance(old, Mapping) and isinstance(new, Mapping):
            self._patch_mapping(written, old, new)
        elif _are_as_long(old, new) and (written.is_list or is_scene):
            assert isinstance(old, Sequence) and isinstance(new, Sequence)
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

    def _rearrange(self, written: Written, old: Node | None, new: Sequence) -> None:
        """Entries keep their own text and comments. They are known by their places in the file."""
        if not (written.is_list and isinstance(old, Sequence) and written.children):
            self._text.replace(written, new)
            return
        unused = dict(enumerate(item.where for item in old.items))
        entries: list[int | Node] = []
        for item in new.items:
            index = next((index for index, where in unused.items() if where == item.where), None)
            entries.append(item if index is None else index)
            unused.pop(-1 if index is None else index, None)
        self._text.rearrange(written, entries)

    def _patch_mapping(self, written: Written, old: Mapping, new: Mapping) -> None:
        entries, added = written.entries, []
        for name, value in new.entries:
            before, word = _entry(old, name.text), canonical(name.text)
            there = entries.get(name.text) or next((v for k, v in entries.items() if canonical(k) == word), None)
            if there:
                self.patch(there, before, value, word in LISTS_OF_SCENES)
            elif meaning_of(before) != meaning_of(value):
                if word in LISTS_OF_SCENES:
                    raise InputError(f"the {word} are in {quoted(str(value.where.file))}; {FLAGS_INSTEAD}")
                added.append((name, value if self._in_full else _difference(before, value)))
        # A key that takes the place of another, as a caption's `position` does of its `at`, is written over it.
        dropped = old.keys() - new.keys()
        for key, there in zip(written.children[::2], written.children[1::2], strict=True):
            if canonical(getattr(key.event, "value", "")) not in dropped:
                continue
            if added:
                name, value = added.pop(0)
                self._text.replace(key, name)
                self._text.replace(there, value)
            else:
                self._text.remove(written, key, there)
        if added:
            self._text.add(written, Mapping(tuple(added), new.where))


def _are_as_long(old: Node | None, new: Node) -> bool:
    return isinstance(old, Sequence) and isinstance(new, Sequence) and len(old.items) == len(new.items)


def _has_same_entries(old: Node | None, new: Sequence) -> bool:
    return isinstance(old, Sequence) and [one.where for one in old.items] == [one.where for one in new.items]


def _entry(mapping: Mapping, name: str) -> Node | None:
    return next((value for key, value in mapping.entries if key.text == name), None)


def _difference(old: Node | None, new: Node) -> Node:
    """Gives what must be written over `old`, which a base has, so that the two merge to `new`."""
    if not isinstance(old, Mapping) or not isinstance(new, Mapping) or is_animation(new):
        return new
    pairs = ((name, _entry(old, name.text), value) for name, value in new.entries)
    changed = (
        (name, _difference(before, value)) for name, before, value in pairs if meaning_of(before) != meaning_of(value)
    )
    return Mapping(tuple(changed), new.where)
