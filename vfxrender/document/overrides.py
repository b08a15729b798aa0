"""Changes a scene's tree before it is read, for `--set`, variants and `extends`."""

from __future__ import annotations

import re
from functools import reduce
from typing import NamedTuple

from vfxrender import limits
from vfxrender.document.rows import is_empty_cell, variable_name
from vfxrender.errors import InputError, Problem, Where, quoted, suggestion
from vfxrender.scene.keys import meshes
from vfxrender.scene.keys.layers.contents import CONTENTS
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.scene.keys.live_pictures import LIVE_PICTURES
from vfxrender.scene.keys.object_reading import ObjectEntry
from vfxrender.scene.keys.outputs import DEFAULT_OUTPUT
from vfxrender.scene.keys.parts import PART
from vfxrender.scene.keys.pieces.declarations import REPEAT_FORMS
from vfxrender.values.animated import FORMS, Vector, is_animation
from vfxrender.values.kinds import BOOLEANS
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, canonical, from_python, parse
from vfxrender.values.records import Record
from vfxrender.values.videos import as_mapping

TAKEN_FIRST = ("extends", "variants")
LISTS_OF_SCENES = ("shots", "panes")
INHERITED = "(inherited)"
"""In a scene with shots or panes, this key holds its bases' `duration` and `objects`, which are only their defaults."""
_PARTS = ("objects", "", "parts")
_LAYER_LISTS = ("layers", "row", "column")
_OWN_NAMES = ("objects", "variants", "parts", *_LAYER_LISTS)  # the mappings whose keys are taken exactly
NAMED_WITH_KEYS = ("transition", "enter", "exit")  # each is a name, or a name with its keys
_SHORT = {"camera": "view", "tessellation": "level", "bloom": "strength", "fog": "density", "environment": "file"}
_SHORT |= {"animation": "clip", "output": "path", "captions": "text", "material": "preset", "audio": "file"}
_SHORT |= {"subtitles": "file", "scene": "extends", "particles": "preset"}
EFFECT_LISTS = ("effects", "post")
_LISTS = ("output", "captions", "lights", "steps", *EFFECT_LISTS)  # where one entry may stand without brackets
_PART_KEYS = {*PART.keys, "start", "end", "enter", "exit", "opacity", "color", "drawn", "offset"}
_ANIMATION_WORDS = {word for form in FORMS.values() for word in form}
_BACKGROUND_FORMS = ({"top", "bottom"}, {"image"}, {"shader"}, *({word} for word in LIVE_PICTURES))
_VECTORS = {word: key.default for word, key in ObjectEntry().keys.items() if isinstance(key.kind, Vector)}
_LAYER_KEYS = Record(Layer, "a layer").keys
_EITHER_OR = {"camera": {"position", "offset"}, "captions": {"position", "at"}}  # each key takes the other's place


class Override(NamedTuple):
    """An override sets the value at one dotted path of a scene, such as `objects.hero.scale`."""

    path: str
    value: Node


def parse_override(text: str, flag: str = "--set") -> Override:
    """Parses the PATH=VALUE of a command line."""
    path, equals, value = text.partition("=")
    if not equals or not path.strip():
        raise InputError(f"{flag} takes PATH=VALUE, such as objects.hero.scale=2, not {quoted(text)}")
    return override_of(path, value, flag)


def override_of(path: str, value: str, flag: str = "--set") -> Override:
    """`value` is YAML, or a colour with its `#`."""
    where = Where(f"{flag} {path.strip()}")
    if re.fullmatch(r"#[0-9a-fA-F]+", value.strip()):
        return Override(path.strip(), Scalar(value.strip(), where))
    problems: list[Problem] = []
    node = parse(value, where, problems)
    if problems:
        raise InputError(problems)
    return Override(path.strip(), node)


def override(root: Mapping, change: Override) -> Mapping:
    parts, where = change.path.split("."), change.value.where
    if len(parts) > limits.SCENE_DEPTH:
        raise InputError(f"this path has more than {limits.SCENE_DEPTH} parts, which is the limit", where)
    if not change.path.strip(".") or change.path.endswith("."):
        raise InputError(f"{quoted(change.path)} is not a path such as objects.hero.scale", where)
    if canonical(parts[0]) in TAKEN_FIRST:
        raise InputError(f"{parts[0]} is read before any value is set, so change it in the scene's file", where)
    return _in_mapping(root, parts, change.value, ())


def _set(node: Node | None, parts: list[str], value: Node, trail: tuple[str, ...]) -> Node:
    if not parts:
        return value
    owner, where = trail[-1], value.where
    if isinstance(node, Scalar) and node.empty:
        node = None
    if _is_vars(trail):
        return merged(node or Mapping((), where), Mapping(((Scalar(".".join(parts), where), value),), where), trail)
    if owner in NAMED_WITH_KEYS and (len(trail) == 1 or trail[-2] == ""):
        return _set_transition(node, parts, value)
    if owner == "parts" and has_own_names(trail) and isinstance(node, Mapping | None):
        node = node or Mapping((), where)
        return _in_mapping(node, _with_part_name(node, parts, value), value, trail)
    if owner == "animation" and parts[0].isdecimal() and isinstance(node, Scalar | Mapping):
        node = Sequence((node,), node.where)
    if trail == ("lights",) and isinstance(node, Scalar | None):
        raise InputError("the lights are a preset, which has no parts; set the whole of lights to a list", where)
    if trail == ("output",) and node is None:
        node = Scalar(DEFAULT_OUTPUT, where)
    if owner == "at" and trail[-2:-1] == ("",) and node is None and parts[0].isdecimal():
        node = from_python(_LAYER_KEYS["at"].default, where)
    if (
        trail[:-1] in (("objects", ""), (*_PARTS, ""), ("objects", "", "each"))
        and owner in _VECTORS
        and isinstance(node, Scalar | None)
        and parts[0].isdecimal()
    ):
        node = node or from_python(_VECTORS[owner], where)
        node = Sequence((node,) * 3, where) if isinstance(node, Scalar) else node
    if (
        node
        and owner in (*_LISTS, "audio")
        and not isinstance(node, Sequence)
        and (parts[0].isdecimal() or owner in EFFECT_LISTS)
    ):
        node = Sequence((node,), node.where)
    if isinstance(node, Sequence):
        return _in_list(node, parts, value, trail)
    if (parts[0].isdecimal() and not has_own_names(trail) and owner != "keys") or (
        node is None and owner in EFFECT_LISTS
    ):
        raise InputError(f"{owner} has no entry {quoted(parts[0])}; set the whole of it", where)
    animated = node is not None and is_animation(node)
    if animated and canonical(parts[0]) in _ANIMATION_WORDS:
        assert isinstance(node, Mapping)
        return _in_mapping(node, parts, value, trail)
    return _in_mapping(spelled_out(node, owner) or Mapping((), where), parts, value, trail)


def has_own_names(trail: tuple[str, ...]) -> bool:
    """Tells whether the keys of the mapping at this path are the user's own names. A trail has "" for each of those."""
    return bool(trail) and trail[-1] in _OWN_NAMES and trail[-2:-1] in ((), ("",), ("scene",))


def _is_vars(trail: tuple[str, ...]) -> bool:
    return trail == ("vars",) or trail[-2:] == ("scene", "vars")


def _with_part_name(node: Mapping, parts: list[str], value: Node) -> list[str]:
    """Joins the pieces of a part's name, which may hold dots. It ends where one of a part's own keys begins."""
    ends = [count for count in range(1, len(parts)) if canonical(parts[count]) in _PART_KEYS]
    known = {name.text for name, _ in node.entries}
    written = [count for count in (*ends, len(parts)) if ".".join(parts[:count]) in known]
    # Without such a key it is the whole entry that is set, or else the last piece is a key that is misspelled.
    end = written[-1] if written else ends[0] if ends else max(len(parts) - (not isinstance(value, Mapping)), 1)
    return [".".join(parts[:end]), *parts[end:]]


def spelled_out(node: Node | None, owner: str) -> Mapping | None:
    """Gives the mapping that a value stands for, such as `{view: front}` for the camera's `front`."""
    if isinstance(node, Mapping) and not (owner in _SHORT and is_animation(node)):
        return node
    if isinstance(node, Scalar) and owner in ("mesh", "texture", "back_texture"):
        return as_mapping(node, stills=owner == "mesh")
    if node is None or owner not in _SHORT or isinstance(node, Sequence):
        return None
    if isinstance(node, Scalar) and owner not in _LISTS and canonical(node.text) in (*BOOLEANS, "auto", ""):
        return None
    return Mapping(((Scalar(_SHORT[owner], node.where), node),), node.where)


def _without_rivals(node: Mapping, words: set[str], owner: str) -> Mapping:
    """Drops what the new keys `words` replace: another form of mesh, background, repeat or content, or a place."""
    if owner == "background" and any(words & form and not node.keys() & form for form in _BACKGROUND_FORMS):
        return Mapping((), node.where)
    if owner.endswith(".mesh") and (words & meshes.FORMS.keys()) - node.keys():
        return Mapping((), node.where)
    if owner.endswith(".repeat") and (words & REPEAT_FORMS.keys()) - node.keys():
        return Mapping((), node.where)
    is_layer = owner.endswith(tuple(f"{word}." for word in _LAYER_LISTS))
    if is_layer and (new := (words & CONTENTS.keys()) - node.keys()):
        node = node.only({*_LAYER_KEYS, *CONTENTS[min(new)].keys} if node.keys() & CONTENTS.keys() else node.keys())
    pair = {"at", "follow"} if is_layer else _EITHER_OR.get(owner.removesuffix(".captions"), set())
    if not pair & words:
        return node
    rivals = pair - words
    return Mapping(tuple(entry for entry in node.entries if canonical(entry[0].text) not in rivals), node.where)


def _in_mapping(node: Mapping, parts: list[str], value: Node, trail: tuple[str, ...]) -> Mapping:
    exact = has_own_names(trail)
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
    if exact and trail[-1] in _LAYER_LISTS and parts[1:] and canonical(parts[1]) not in (*CONTENTS, "layers"):
        raise InputError(f"there is no layer {quoted(parts[0])}{suggestion(parts[0], names)}", value.where)
    node = _without_rivals(node, {canonical(parts[0])}, ".".join(trail))
    added = _set(None, parts[1:], value, (*trail, "" if exact else canonical(parts[0])))
    return Mapping((*node.entries, (Scalar(parts[0], value.where), added)), node.where)


def _in_list(node: Sequence, parts: list[str], value: Node, trail: tuple[str, ...]) -> Sequence:
    items = list(node.items)
    titles = [title_of(item) if trail[-1] in EFFECT_LISTS else None for item in items]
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


def title_of(entry: Node | None) -> Scalar | None:
    """Gives the name of an effect or a transition, which may stand alone or have its keys under it."""
    if isinstance(entry, Mapping):
        return entry.entries[0][0] if len(entry.entries) == 1 else None
    return entry if isinstance(entry, Scalar) else None


def _after(title: Scalar | None, parts: list[str]) -> list[str] | None:
    """Gives what follows an effect's name in `parts`, if they begin with it. A file goes by its path, name or stem."""
    if title is not None:
        file = title.text.rpartition("/")[2]
        for name in (title.text, file, file.rpartition(".")[0] or file):
            count = name.count(".") + 1
            if canonical(".".join(parts[:count])) == canonical(name):
                return parts[count:]
    return None


def _set_transition(node: Node | None, parts: list[str], value: Node) -> Node:
    """A parameter is reached with or without the transition's name before it. Another name takes this one's place."""
    title = title_of(node) if node and not (isinstance(node, Scalar) and node.empty) else None
    body = node.entries[0][1] if title and isinstance(node, Mapping) else None
    inner = _after(title, parts)
    if title and (inner is not None or not _names_a_transition(parts, value, body)):
        return Mapping(((title, _set(body, parts if inner is None else inner, value, ("parameters",))),), title.where)
    if len(parts) == 1 and canonical(parts[0]) in ("duration", "ease"):
        raise InputError(f"there is no transition here to give a {parts[0]}; set the whole of it", value.where)
    count = next((index + 1 for index, part in enumerate(parts) if part.lower() == "glsl"), 1)
    return _set(None, [".".join(parts[:count]), *parts[count:]], value, ("parameters",))


def _names_a_transition(parts: list[str], value: Node, parameters: Node | None) -> bool:
    """Tells a transition's name from a parameter's: only an index or a word of an animation can follow the latter."""
    if isinstance(parameters, Mapping) and parameters.get(canonical(parts[0])):
        return False
    if len(parts) == 1:
        return isinstance(value, Mapping) and not value.keys() & _ANIMATION_WORDS - {"ease"}
    return not parts[1].isdecimal() and canonical(parts[1]) not in _ANIMATION_WORDS - {"ease"}


def _merged_transitions(base: Node, own: Node) -> Node:
    """The same transition keeps the parameters that are not given again. Another takes its place."""
    first, second = title_of(base), title_of(own)
    if not first or not second or canonical(first.text) != canonical(second.text) or not isinstance(base, Mapping):
        return own
    given = own.entries[0][1] if isinstance(own, Mapping) else Scalar("", own.where)
    kept = base.entries[0][1]
    body = kept if isinstance(given, Scalar) and given.empty else merged(kept, given, ("parameters",))
    return Mapping(((second, body),), own.where)


def _merged_vars(base: Mapping, own: Mapping) -> Mapping:
    entries = {variable_name(name.text): (name, value) for name, value in base.entries}
    for name, value in own.entries:
        if not (is_empty_cell(value) and variable_name(name.text) in entries):
            entries[variable_name(name.text)] = name, value
    return Mapping(tuple(entries.values()), own.where)


def merged_scenes(base: Mapping, own: Mapping) -> Mapping:
    if own.keys() & set(LISTS_OF_SCENES):
        layers = base.get(INHERITED), base.only(("duration", "objects")), own.get(INHERITED)
        inherited = Scalar(INHERITED, own.where), reduce(merged, filter(None, layers))
        base = base.without(
            (*LISTS_OF_SCENES, "duration", "objects", INHERITED, *("columns", "gap") * (not own.get("panes")))
        )
        own = Mapping((*own.without([INHERITED]).entries, inherited), own.where)
    whole = merged(base, own)
    assert isinstance(whole, Mapping)
    return whole


def merged(base: Node, own: Node, trail: tuple[str, ...] = ()) -> Node:
    """Mappings merge deeply; lists, animations and another form of mesh replace."""
    if _is_vars(trail) and isinstance(base, Mapping) and isinstance(own, Mapping):
        return _merged_vars(base, own)
    if trail[-1:] in (("material",), ("animation",), ("particles",)) or trail == (
        "audio",
    ):  # a name keeps the base's keys beside it
        own = spelled_out(own, trail[-1]) or own
    if trail and trail[-1] in NAMED_WITH_KEYS and (len(trail) == 1 or trail[-2] == ""):
        return _merged_transitions(base, own)
    if isinstance(own, Mapping) and not is_animation(own) and trail and trail[-1] not in _LISTS:
        base = spelled_out(base, trail[-1]) or base
    if (
        isinstance(own, Scalar)
        and own.empty
        and trail in (("objects",), ("layers",), ("camera",), ("variants",), ("vars",))
    ):
        return base
    if not isinstance(base, Mapping) or not isinstance(own, Mapping):
        return own
    base = _without_rivals(base, own.keys(), ".".join(trail))
    exact = has_own_names(trail)
    if not exact and (is_animation(base) or is_animation(own) or trail[-1:] in [(word,) for word in _LISTS]):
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
