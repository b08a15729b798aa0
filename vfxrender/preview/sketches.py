"""Recognises an entry of a list, such as an effect or a shot, after the list has been changed in the file."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from collections.abc import Sequence as AnySequence

from vfxrender.document.nesting import PartTree
from vfxrender.document.overrides import EFFECT_LISTS, LISTS_OF_SCENES, title_of
from vfxrender.preview.edits import Sketch
from vfxrender.preview.trees import Cursor
from vfxrender.scene.keys.layers.steps import ACTIONS
from vfxrender.values.nodes import Filled, Mapping, Node, Sequence, canonical


def sketches_of(listed: Cursor) -> tuple[Sketch, ...]:
    return tuple(Sketch(frozenset(_names(item, listed.key)), frozenset(_values(item, ""))) for item in listed.items)


def _names(item: Node, key: str) -> list[str]:
    if key in EFFECT_LISTS:
        return [canonical(title.text)] if (title := title_of(item)) else []
    if isinstance(item, PartTree):
        return [item.file]
    if isinstance(item, Mapping) and key in LISTS_OF_SCENES:
        named = [one for one in (item.get("objects"), item.get("layers")) if isinstance(one, Mapping)]
        return [name.text for one in named for name, _ in one.entries]
    return list(item.keys() & set(ACTIONS)) if isinstance(item, Mapping) and key == "steps" else []


def _values(node: Node, path: str) -> Iterator[int]:
    if isinstance(node, Mapping):
        for name, value in node.entries:
            yield from _values(value, f"{path}.{name.text}")
    elif isinstance(node, Sequence):
        for index, item in enumerate(node.items):
            yield from _values(item, f"{path}.{index}")
    else:
        yield zlib.crc32(ascii((path, node.source if isinstance(node, Filled) else node.text)).encode())


def namesakes(wanted: Sketch, among: AnySequence[Sketch]) -> list[int]:
    return [index for index, one in enumerate(among) if one.names & wanted.names or one.names == wanted.names]


def followed(place: int, old: AnySequence[Sketch], new: AnySequence[Sketch]) -> int | None:
    """Gives the place that an entry of the `old` list has in the `new`, or None if it has gone or is in doubt."""
    wanted = old[place]
    twins, copies = ([index for index, one in enumerate(among) if one == wanted] for among in (old, new))
    if len(twins) == len(copies):
        return copies[twins.index(place)]
    # It has been changed. Those that have not are accounted for, and it must be clear which of the rest it is.
    before, after = namesakes(wanted, old), namesakes(wanted, new)
    if len(before) != len(after):
        before, after = [one for one in before if old[one] not in new], [one for one in after if new[one] not in old]
    if place not in before or len(before) != len(after):
        return None
    found = after[before.index(place)]
    if new[found] != wanted and new[found] in old:
        return None
    distance = len(wanted.values ^ new[found].values)
    rivals = [(wanted, new[one]) for one in after if one != found and new[one] not in old]
    rivals += [(old[one], new[found]) for one in before if one != place and old[one] not in new]
    return found if all(len(first.values ^ second.values) > distance for first, second in rivals) else None
