"""One shader stage's text, from a file in `shaders/pipeline` and the effects on an object.

A stage file may hold:
    #include "lib/noise.glsl"     that file, once
    #pragma effects               the effects' code, each followed by its sections of `pipeline/use.glsl`
    #pragma each SECTION(args)    a call of that section for each effect that has it, in order

A define whose name is that of a uniform, and whose value is a tuple of numbers, turns that uniform into a constant.
llvmpipe takes as long to read one number of a uniform as to do a dozen multiplications.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from vfxrender.effects.effect import Effect
from vfxrender.effects.header import GLSL_TYPES
from vfxrender.errors import Where
from vfxrender.resources import bundled

_UNIFORM = re.compile(r"uniform (\w+) (\w+)((?:\[\w+\])?);")
SPACES = ("object", "world", "clip")
# The hooks that each section of `pipeline/use.glsl` calls.
_CALLS = {
    "advance": ("deform",),
    "shatter": ("triangle", "deform"),
    "examine": ("measure", "cut", "reach"),
    "project": ("deform",),
    "paint": ("shade",),
    "duplicate": ("copy",),
    "paint_copy": ("shade_copy",),
    "arrange": ("place",),
    "paint_prop": ("shade_prop",),
    "sprout": ("grow",),
    "plan": (),
}


class Step(NamedTuple):
    """An effect at its place in an object's list, with the sections that one program runs of it."""

    number: int
    effect: Effect
    sections: frozenset[str]
    data: int | None = None  # which of the interpolated `data` values is its own


class Source(NamedTuple):
    text: str
    lines: list[Where | None]
    """Where each line came from, if from an effect. Mesa misreports `#line`, so the table is kept here."""


Defines = dict[str, int | tuple[float, ...]]
Line = tuple[str, Where | None]


@cache
def _text(name: str) -> str:
    return (bundled("shaders") / name).read_text(encoding="utf-8")


@cache
def _included(name: str) -> list[str]:
    seen = set()

    def lines(name: str) -> Iterator[str]:
        seen.add(name)
        for line in _text(name).splitlines():
            if not line.startswith("#include"):
                yield line
            elif (other := line.split('"')[1]) not in seen:
                yield from lines(other)

    return list(lines(name))


def assemble(stage: str, defines: Defines, steps: Sequence[Step] = ()) -> Source:
    template = _included(f"pipeline/{stage}")
    called = set(re.findall(r"#pragma each (\w+)", "\n".join(template)))
    lines: list[Line] = [("#version 410 core", None)]
    constants = {name: value for name, value in defines.items() if isinstance(value, tuple)}
    lines += [
        (f"#define {name} {value:d}", None)
        for name, value in sorted(defines.items())
        if value and name not in constants
    ]
    for line in template:
        if line == "#pragma effects":
            lines += [
                part for step in steps if step.sections & called for part in _effect(step, step.sections & called)
            ]
        elif call := re.fullmatch(r"\s*#pragma each ((\w+)\(.*\))", line):
            lines += [(f"fx{step.number}_{call[1]};", None) for step in steps if call[2] in step.sections]
        elif (uniform := _UNIFORM.match(line)) and uniform[2] in constants:
            lines.append((_constant(uniform[1], uniform[2], uniform[3], constants[uniform[2]]), None))
        else:
            lines.append((line, None))
    return Source("\n".join(line for line, _ in lines) + "\n", [where for _, where in lines])


def _constant(kind: str, name: str, length: str, numbers: tuple[float, ...]) -> str:
    """Matrices come row by row."""
    side = int(kind[-1]) if kind[-1].isdigit() else 1
    shape = (-1, side, side) if kind.startswith("mat") else (-1, side, 1)
    items = [f"{kind}({', '.join(f'{x:.7g}' for x in item.T.ravel())})" for item in np.reshape(numbers, shape)]
    return f"const {kind} {name}{length} = {f'{kind}[]' if length else ''}({', '.join(items)});"


def _effect(step: Step, sections: frozenset[str]) -> Iterator[Line]:
    effect, prefix = step.effect, f"fx{step.number}_"
    own = f"{prefix}own_"  # so that the effect's names cannot meet the glue's
    hooks = {"derive"}.union(*(_CALLS[section] for section in sections)) & set(effect.code.hooks)
    images = [effect.members[name] for name, param in effect.params.items() if param.type == "image"]
    members = ["int fx_unused;"]  # an empty struct does not compile
    for name, param in effect.params.items():
        member = effect.members[name]
        members.append(f"bool {member}_given;" if param.type == "image" else f"{GLSL_TYPES[param.type]} {member};")
        members += [f"bool {member.rstrip('_')}_auto;"] * param.auto
    yield f"struct {own}Params {{ {' '.join(members)} }};", effect.code.where
    yield "".join(f"uniform sampler2D {own}image_{image};" for image in images), effect.code.where

    keywords = {member[:-1]: member for member in effect.members.values() if member.endswith("_")}
    for number, line in enumerate(effect.code.renamed(own, hooks, keywords, images).split("\n"), 1):
        yield line, effect.code.where._replace(line=number)

    facts = {"STEP": step.number, "SPACE": SPACES.index(effect.header.space)}
    facts |= {f"HAS_{hook}": 1 for hook in hooks} | ({} if step.data is None else {"DATA": step.data})
    yield from ((f"#define {prefix}{name} {value}", None) for name, value in facts.items())
    if growth := effect.header.growth:
        named = (growth.density, growth.height, growth.near, growth.far)
        values = (f"params.{effect.members[name]}" if name else "1e30" for name in named)
        yield f"#define {prefix}PLAN vec4({', '.join(values)})", None
    _, *parts = re.split(r"(?m)^// -- (\w+).*\n", _text("pipeline/use.glsl"))
    for section, text in zip(parts[::2], parts[1::2], strict=True):
        if section == "always" or section in sections:
            yield from ((line.replace("fx_", prefix), None) for line in text.splitlines())
