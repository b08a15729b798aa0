"""Rewrites shaders so that llvmpipe reads their uniforms quickly. The stages compute just what they did before.

In a fragment stage, and inside any loop or branch, Mesa 22 reads a uniform once for each lane, which takes as long as a
dozen multiplications. A flat input, or a variable that was filled at the start of a stage, costs next to nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from vfxrender.gpu.gl.unrolling import unrolled

_PREFIX, _DOT = "passed_", "_dot_"
_PASSING = "void pass_uniforms() {}"
_LONGEST_ARRAY = 9
_NUMBER = re.compile(r"\n#define (\w+) (\d+)(?=\n)")
_STRUCT = re.compile(r"\nstruct (\w+) \{(.*?)\};", re.S)
_MEMBER = re.compile(r"(\w+) (\w+);")
_UNIFORM = re.compile(r"\nuniform (?!\w*[sS]ampler)(\w+) (\w+)(?:\[(\w+)\])?;")

Replacement = Callable[[str, str, int], tuple[str, str]]
"""It takes a type, a name and an array's length or 0. It gives a declaration, and an expression for the value."""


def original_name(name: str) -> str:
    """Gives the name that a uniform of a rewritten program had."""
    return name.removeprefix(_PREFIX).replace(_DOT, ".") if name.startswith(_PREFIX) else name


def with_quick_uniforms(stages: Mapping[str, str], *, passes_arrays: bool = True) -> dict[str, str]:
    """Takes and gives the texts of a program's stages, in order, by moderngl's names for them.

    The linker drops the inputs that are not read. If too many are left, the result does not link, and it may
    link without `passes_arrays`.
    """
    texts, passed = {stage: unrolled(text) for stage, text in stages.items()}, dict[str, str]()
    most_matrices = 0 if "#define REFRACTS" in texts.get("fragment_shader", "") else 1  # in an array; glass lacks room

    def as_flat_input(kind: str, name: str, length: int) -> tuple[str, str]:
        if (length > most_matrices and kind.startswith("mat")) or (length and not passes_arrays):
            return _declared("uniform", kind, _PREFIX + name, length), _PREFIX + name
        ends = _declared("uniform", kind, _PREFIX + name, length), _declared("flat out", kind, f"flat_{name}", length)
        passed[name] = " ".join(ends)
        return _declared("flat in", kind, f"flat_{name}", length), f"flat_{name}"

    if "geometry_shader" in texts:  # which would pay for each output of each vertex that it emits
        texts["geometry_shader"] = _rewritten(texts["geometry_shader"], _read_first)
    elif "fragment_shader" in texts and _PASSING in texts[last := list(texts)[-2]]:
        texts["fragment_shader"] = _rewritten(texts["fragment_shader"], as_flat_input)
        statements = " ".join(f"flat_{name} = {_PREFIX}{name};" for name in passed)
        texts[last] = texts[last].replace(_PASSING, f"{' '.join(passed.values())} {_PASSING[:-1]} {statements} }}")
    return texts


def _read_first(kind: str, name: str, length: int) -> tuple[str, str]:
    """Adding the invocation, which is 0, keeps the compiler from moving the read back to where the value is used."""
    items = [f"{_PREFIX}{name}[{index}]" for index in range(length)] or [_PREFIX + name]
    values = ", ".join(f"{item} + {kind}(gl_InvocationID)" for item in items)
    return _declared("uniform", kind, _PREFIX + name, length), f"{kind}[]({values})" if length else values


def _declared(qualifier: str, kind: str, name: str, length: int) -> str:
    return f"{qualifier} {kind} {name}[{length}];" if length else f"{qualifier} {kind} {name};"


def _rewritten(text: str, replacement: Replacement) -> str:
    """Makes each uniform a variable, which is filled member by member. Every line keeps its number."""
    numbers, structs = dict(_NUMBER.findall(text)), dict(_STRUCT.findall(text))

    def parts(kind: str, name: str, length: int = 0) -> tuple[str, str]:
        if kind not in structs:
            declaration, value = replacement("int" if kind == "bool" else kind, name, length)
            return declaration, f"bool({value})" if kind == "bool" else value
        members = _MEMBER.findall(re.sub("//.*", "", structs[kind]))
        declarations, values = zip(*(parts(one, name + _DOT + member) for one, member in members), strict=True)
        return " ".join(declarations), f"{kind}({', '.join(values)})"

    def in_place_of(found: re.Match[str]) -> str:
        kind, name, word = found.groups()
        length = int(word if word.isdecimal() else numbers.get(word, 0)) if word else 0
        if word and (kind in structs or not 0 < length <= _LONGEST_ARRAY):
            return found[0]
        declarations, value = parts(kind, name, length)
        return f"\n{declarations}{_declared('', kind, name, length)[:-1]} = {value};"

    return _UNIFORM.sub(in_place_of, text)
