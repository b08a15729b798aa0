"""Changes to a scene's tree before it is read: `--set`, variants and `extends`."""

from __future__ import annotations

import re
from typing import NamedTuple

from vfxrender.errors import InputError, Problem, Where, quoted, suggestion
from vfxrender.values.animated import is_animation
from vfxrender.values.kinds import BOOLEANS
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, canonical, parse

_OWN_NAMES = ("objects", "variants")  # mappings whose keys are taken exactly
_SHORT = {"camera": "view", "tessellation": "level", "bloom": "strength", "fog": "density", "environment": "file"}
_SHORT |= {"output": "path", "captions": "text"}
_LISTS = ("output", "captions", "effects", "lights")  # where one entry may stand without brackets
_MESH_FORMS = {"plane", "curve", "text", "svg"}


class Override(NamedTuple):
    path: str
    value: Node


def parse_override(text: str, flag: str = "--set") -> Override:
    """From PATH=VALUE on a command line."""
    path, equals, value = text.partition("=")
    where = Where(f"{flag} {path.strip()}")
    if not equals or not path.strip():
        raise InputError(f"{flag} takes PATH=VALUE, such as objects.hero.scale=2, not {quoted(text)}")
    if re.fullmatch(r"#[0-9a-fA-F]+", value.strip()):
        return Override(path.strip(), Scalar(value.strip(), where))
    problems: list[Problem] = []
    node = parse(value, where, problems)
    if problems:
        raise InputError(problems)
    return Override(path.strip(), node)


def override(root: Mapping, change: Override) -> Mapping:
    return _in_mapping(root, change.path.split("."), change.value, ())


def _set(node: Node | None, parts: list[str], value: Node, trail: tuple[str, ...]) -> Node:
    if not parts:
        return value
    owner, where = trail[-1], value.where
    if node and owner in _LISTS and not isinstance(node, Sequence) and (parts[0].isdecimal() or owner == "effects"):
        node = Sequence((node,), node.where)
    if isinstance(node, Sequence):
        return _in_list(node, parts, value, trail)
    if (parts[0].isdecimal() and trail != ("objects",) and owner != "keys") or (node is None and owner == "effects"):
        raise InputError(f"{owner} has no entry {quoted(parts[0])}; set the whole of it", where)
    if isinstance(node, Mapping) and not (owner in _SHORT and is_animation(node) and parts[0] == _SHORT[owner]):
        return _in_mapping(node, parts, value, trail)
    kept = isinstance(node, Scalar) and owner in _SHORT and canonical(node.text) not in (*BOOLEANS, "auto", "")
    lone = ((Scalar(_SHORT[owner], node.where), node),) if kept and node else ()
    return _in_mapping(Mapping(lone, where), parts, value, trail)


def _in_mapping(node: Mapping, parts: list[str], value: Node, trail: tuple[str, ...]) -> Mapping:
    exact = len(trail) == 1 and trail[0] in _OWN_NAMES
    names = [name.text if exact else canonical(name.text) for name, _ in node.entries]
    for count in range(len(parts), 0, -1):  # a name may hold dots
        word = ".".join(parts[:count])
        if (word := word if exact else canonical(word)) in names:
            index = names.index(word)
            name, old = node.entries[index]
            changed = (name, _set(old, parts[count:], value, (*trail, "" if exact else word)))
            return Mapping((*node.entries[:index], changed, *node.entries[index + 1 :]), node.where)
    if trail == ("objects",) and [canonical(part) for part in parts[1:2]] not in ([], ["mesh"]):
        raise InputError(f"there is no object {quoted(parts[0])}{suggestion(parts[0], names)}", value.where)
    added = _set(None, parts[1:], value, (*trail, "" if exact else canonical(parts[0])))
    return Mapping((*node.entries, (Scalar(parts[0], value.where), added)), node.where)


def _in_list(node: Sequence, parts: list[str], value: Node, trail: tuple[str, ...]) -> Sequence:
    items = list(node.items)
    titles = [_title(item) if trail[-1] == "effects" else None for item in items]
    if parts[0].isdecimal():
        index, rest = int(parts[0][:9]), parts[1:]
        if index >= len(items):
            raise InputError(f"{trail[-1]} has no entry {parts[0]}: it has {len(items)}, counted from 0", value.where)
    else:
        named = [(index, left) for index, title in enumerate(titles) if (left := _after(title, parts)) is not None]
        if len(named) > 1:
            raise InputError(f"{quoted(parts[0])} is listed {len(named)} times; give its index, from 0", value.where)
        if not named:
            hint = suggestion(parts[0], [title.text for title in titles if title]) or "; give an index, from 0"
            raise InputError(f"{trail[-1]} has no entry {quoted(parts[0])}{hint}", value.where)
        index, rest = named[0]
    item, title = items[index], titles[index]
    if title and (rest or not parts[0].isdecimal()):
        body = item.entries[0][1] if isinstance(item, Mapping) else None
        inner = _after(title, rest) if parts[0].isdecimal() else None
        changed = _set(body, inner or rest, value, (*trail, "parameters"))
        items[index] = Mapping(((title, changed),), item.where)
    else:
        items[index] = _set(item, rest, value, (*trail, trail[-1]) if trail[-1] in _SHORT else (*trail, "the entry"))
    return Sequence(tuple(items), node.where)


def _title(entry: Node) -> Scalar | None:
    if isinstance(entry, Mapping):
        return entry.entries[0][0] if len(entry.entries) == 1 else None
    return entry if isinstance(entry, Scalar) else None


def _after(title: Scalar | None, parts: list[str]) -> list[str] | None:
    """What follows an effect's name in `parts`, if they begin with it. A file goes by its path, name or stem."""
    if title is not None:
        file = title.text.rpartition("/")[2]
        for name in (title.text, file, file.rpartition(".")[0] or file):
            count = name.count(".") + 1
            if canonical(".".join(parts[:count])) == canonical(name):
                return parts[count:]
    return None


def merged_scenes(base: Mapping, own: Mapping) -> Mapping:
    whole = merged(base, own)
    assert isinstance(whole, Mapping)
    return whole


def merged(base: Node, own: Node, trail: tuple[str, ...] = ()) -> Node:
    """Mappings merge deeply; lists, animations and another form of mesh replace."""
    if not isinstance(base, Mapping) or not isinstance(own, Mapping):
        return own
    exact = len(trail) == 1 and trail[0] in _OWN_NAMES
    if not exact and (is_animation(base) or is_animation(own) or trail[-1:] in [(word,) for word in _LISTS]):
        return own
    if trail[-1:] == ("mesh",) and (own.keys() & _MESH_FORMS) - base.keys():
        return own
    words = [name.text if exact else canonical(name.text) for name, _ in base.entries]
    waiting = {word: index for index, word in enumerate(words)}
    entries = list(base.entries)
    for name, value in own.entries:
        word = name.text if exact else canonical(name.text)
        if (index := waiting.pop(word, None)) is None:
            entries.append((name, value))
        else:
            entries[index] = name, merged(entries[index][1], value, (*trail, "" if exact else word))
    return Mapping(tuple(entries), own.where)
