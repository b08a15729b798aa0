"""Writes a scene that shows one effect, for the user to start from."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Iterator
from pathlib import PurePath

from vfxrender.effects.effect import Effect
from vfxrender.errors import NOWHERE, one_line
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, canonical, from_python
from vfxrender.values.writing import block, inline


def example(effect: Effect, mesh: str | None = None) -> Mapping:
    """Gives the header's example, or a plain scene where the mesh is another or the example's paths would break."""
    nearby = effect.is_builtin or os.path.samefile(effect.code.where.folder, ".")
    if isinstance(effect.header.example, Mapping) and mesh is None and nearby:
        return effect.header.example
    hero, listed = {"mesh": mesh or "knot"}, [effect.name if effect.is_builtin else effect.code.where.file]
    keys = {"objects": {"hero": hero}, "post": listed}
    keys = keys if effect.is_on_picture else {"objects": {"hero": {**hero, "effects": listed}}}
    scene = from_python({"loop": True, **keys}, NOWHERE)
    assert isinstance(scene, Mapping)
    return scene


def starter(effect: Effect, mesh: str | None = None) -> str:
    """Writes the example as YAML, with each of the effect's parameters as a comment that can be switched on."""
    lines = _comment(effect.header.summary)
    for name, value in (scene := example(effect, mesh)).entries:
        if canonical(name.text) == "objects" and isinstance(value, Mapping):
            lines += ["objects:", *(line for entry in value.entries for line in _object(*entry, effect))]
        elif canonical(name.text) == "post":
            lines += ["post:", *_entries(value, effect, "  ")]
        else:
            lines += block(Mapping(((name, value),), scene.where))
    return "\n".join(lines) + "\n"


def _object(name: Scalar, item: Node, effect: Effect) -> Iterator[str]:
    if not isinstance(item, Mapping) or not (listed := item.get("effects")):
        yield from block(Mapping(((name, item),), item.where), 0, "  ")
        return
    yield f"  {inline(name)}:"
    yield from block(Mapping(tuple(entry for entry in item.entries if entry[1] is not listed), item.where), 0, "    ")
    yield "    effects:"
    yield from _entries(listed, effect, " " * 6)


def _entries(listed: Node, effect: Effect, indent: str) -> Iterator[str]:
    for entry in listed.items if isinstance(listed, Sequence) else (listed,):
        title, given = entry.entries[0] if isinstance(entry, Mapping) and entry.entries else (entry, None)
        if isinstance(title, Scalar) and canonical(PurePath(title.text).stem) == canonical(effect.name):
            yield f"{indent}- {inline(title)}:"
            yield from _parameters(
                effect, given if isinstance(given, Mapping) else Mapping((), NOWHERE), indent + "    "
            )
        else:
            yield f"{indent}- {inline(entry)}"


def _parameters(effect: Effect, given: Mapping, indent: str) -> Iterator[str]:
    for name, param in effect.params.items():
        yield from _comment(param.doc, indent)
        if value := given.get(name):
            yield f"{indent}{name}: {inline(value)}"
        else:
            yield f"{indent}# {name}: {inline(param.default) if param.default else f'({param.kind.wanted})'}"


def _comment(text: str | None, indent: str = "") -> list[str]:
    words = one_line(" ".join((text or "").split()))
    return textwrap.wrap(words, 110, initial_indent=f"{indent}## ", subsequent_indent=f"{indent}## ")
