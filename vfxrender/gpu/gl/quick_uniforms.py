"""Rewrites shaders so that llvmpipe reads their uniforms quickly. The stages compute just what they did before.

In a fragment stage, and inside any loop or branch, Mesa 22 reads a uniform once for each lane, which takes as long as a
dozen multiplications. A flat input, or a variable that was filled at the start of a stage, costs next to nothing.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

_PREFIX, _DOT = "passed_", "_dot_"
_PASSING = "void pass_uniforms() {}"
_LONGEST_ARRAY = 9
_NUMBER = re.compile(r"\n#define (\w+) (\d+)(?=\n)")
_STRUCT = re.compile(r"\nstruct (\w+) \{(.*?)\};", re.S)
_MEMBER = re.compile(r"(\w+) (\w+);")
_UNIFORM = re.compile(r"\nuniform (?!\w*[sS]ampler)(\w+) (\w+)(?:\[(\w+)\])?;")


def original_name(name: str) -> str:
    """Gives the name that a uniform of a rewritten program had."""
    return name.removeprefix(_PREFIX).replace(_DOT, ".") if name.startswith(_PREFIX) else name


def with_quick_uniforms(stages: Mapping[str, str]) -> dict[str, str]:
    """Takes and gives the texts of a program's stages, in order, by moderngl's names for them.

    The linker drops the inputs that are not read. If too many are left, the result does not link.
    """
    texts = dict(stages)
    if "geometry_shader" in texts:  # which would pay for each output of each vertex that it emits
        texts["geometry_shader"] = _UNIFORM.sub(_read_first, texts["geometry_shader"])
    elif "fragment_shader" in texts and _PASSING in texts[last := list(texts)[-2]]:
        inputs = _FlatInputs(texts["fragment_shader"])
        texts["fragment_shader"] = _UNIFORM.sub(inputs.in_place_of, texts["fragment_shader"])
        texts[last] = texts[last].replace(_PASSING, inputs.passing())
    return texts


def _read_first(found: re.Match[str]) -> str:
    kind, name, length = found.groups()
    brackets = f"[{length}]" if length else ""
    return f"\nuniform {kind} {_PREFIX}{name}{brackets}; {kind} {name}{brackets} = {_PREFIX}{name};"


class _FlatInputs:
    """Turns the uniforms of a fragment stage into flat inputs, with one for each member of a struct."""

    def __init__(self, text: str) -> None:
        self._lengths, self._structs = dict(_NUMBER.findall(text)), dict(_STRUCT.findall(text))
        self._types: dict[str, str] = {}  # of the inputs, by name

    def in_place_of(self, found: re.Match[str]) -> str:
        kind, name, length = found.groups()
        count = self._lengths.get(length, length) if length else ""
        longest = 0 if kind in self._structs else 1 if kind.startswith("mat") else _LONGEST_ARRAY
        if count and not (count.isdecimal() and int(count) <= longest):
            return found[0]
        kind, own = f"{kind}[{count}]" if count else kind, dict[str, str]()
        value = self._value(kind, name, own)
        self._types |= own
        declarations = " ".join(f"flat in {one} flat_{leaf};" for leaf, one in own.items())
        return f"\n{declarations} {kind} {name} = {value};"

    def passing(self) -> str:
        """Gives the code with which the stage before reads the uniforms, and passes them on."""
        declarations = (
            f"uniform {kind} {_PREFIX}{name}; flat out {kind} flat_{name};" for name, kind in self._types.items()
        )
        statements = (f"flat_{name} = {_PREFIX}{name};" for name in self._types)
        return f"{' '.join(declarations)} {_PASSING[:-1]} {' '.join(statements)} }}"

    def _value(self, kind: str, name: str, inputs: dict[str, str]) -> str:
        """Gives the expression that makes a value of this type, and adds what that reads to `inputs`."""
        if kind in self._structs:
            members = _MEMBER.findall(re.sub("//.*", "", self._structs[kind]))
            return f"{kind}({', '.join(self._value(one, name + _DOT + member, inputs) for one, member in members)})"
        inputs[name] = "int" if kind == "bool" else kind
        return f"bool(flat_{name})" if kind == "bool" else f"flat_{name}"
