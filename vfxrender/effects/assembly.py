"""Assembles the text of one shader stage from a file in `shaders/pipeline` and the effects on an object.

A stage file may hold:
    #include "lib/noise.glsl"     that file, once
    #pragma effects               the effects' code, each followed by its sections of `pipeline/hooks.glsl`
    #pragma file                  a user's file that is no effect, such as a transition, as it is
    #pragma each SECTION(args)    a call of that section for each effect that has it, in order

A define whose name is that of a uniform, and whose value is a tuple of numbers, turns that uniform into a constant.
llvmpipe takes as long to read one number of a uniform as to do a dozen multiplications.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from vfxrender.effects.effect import Effect
from vfxrender.effects.header import GLSL_TYPES, SPACES
from vfxrender.effects.sources import lines_with_includes, shader_text
from vfxrender.errors import Where

_UNIFORM = re.compile(r"uniform (\w+) (\w+)((?:\[\w+\])?);")
UNUSED_MEMBER = "fx_unused"  # of every `Params`, since an empty struct does not compile
# The hooks that each section of `pipeline/hooks.glsl` calls.
_CALLS = {
    "deform_vertex": ("deform",),
    "deform_triangle": ("triangle", "deform"),
    "query": ("measure", "cut", "reach"),
    "project": ("deform",),
    "shade": ("shade",),
    "copy": ("copy",),
    "shade_copy": ("shade_copy",),
    "place": ("place",),
    "shade_prop": ("shade_prop",),
    "grow": ("grow",),
    "move_grain": ("move_grain",),
    "trace_outline": ("trace_outline",),
    "picture": ("picture",),
}


class PieceColumns(NamedTuple):
    """This says which columns of an object's table of pieces one effect reads, for pipeline/piece.glsl."""

    params: tuple[tuple[str, int], ...] = ()  # each parameter that differs from piece to piece, with its column
    measures: int = 0  # the first of the two columns of `bounds` and `measured`, or 0 if those at rest will do


class Step(NamedTuple):
    """A step is an effect at its place in an object's list, with the sections of it that one program runs."""

    number: int
    effect: Effect
    sections: frozenset[str]
    data: int | None = None  # which of the interpolated `data` values is its own
    columns: PieceColumns = PieceColumns()
    autos: tuple[tuple[str, bool], ...] = ()
    """Whether each parameter that may be `auto` is. As constants, these let the compiler drop most of `derive`."""


class OwnFile(NamedTuple):
    """This is a user's GLSL in another tool's format, which a stage takes in whole and without prefixes."""

    text: str
    where: Where


class Source(NamedTuple):
    """A source is the text of one assembled shader stage."""

    text: str
    lines: list[Where | None]
    """This gives each line's place in its effect, if it has one. Mesa misreports `#line`, so the table is kept here."""


Defines = dict[str, int | tuple[float, ...]]
Line = tuple[str, Where | None]


def baked(**values: Any) -> Defines:
    """Turns uniforms into constants. Each value costs a compilation, so this is for those that many scenes share."""
    return {name: tuple(np.ravel(value).astype(float).round(6).tolist()) for name, value in values.items()}


def step_prefix(number: int) -> str:
    """Gives what begins every name in the glue for the effect at this place in an object's list."""
    return f"fx{number}_"


def _own_prefix(number: int) -> str:
    """Gives what begins the effect's own names, so that they cannot meet the glue's."""
    return f"{step_prefix(number)}own_"


def image_uniform(number: int, member: str) -> str:
    return f"{_own_prefix(number)}image_{member}"


def without_prefixes(text: str) -> str:
    """Gives a compiler's message with the names as the effect's author wrote them."""
    return re.sub(r"vfx_own_|fx\d+_(own_)?(image_)?", "", text)


@cache
def _template(stage: str) -> tuple[list[str | list[Line]], frozenset[str]]:
    """Gives a stage's text, and the sections that it calls. Lines that no program changes come in ready runs."""
    parts: list[str | list[Line]] = []
    lines = lines_with_includes(f"pipeline/{stage}")
    for may_change, group in groupby(lines, lambda line: line.lstrip().startswith(("#pragma", "uniform"))):
        run = list(group)
        parts += run if may_change else [[(line, None) for line in run]]
    return parts, frozenset(re.findall(r"#pragma each (\w+)", "\n".join(lines)))


def assemble(stage: str, defines: Defines, steps: Sequence[Step] = (), own_file: OwnFile | None = None) -> Source:
    template, called = _template(stage)
    lines: list[Line] = [("#version 410 core", None)]
    constants = {name: value for name, value in defines.items() if isinstance(value, tuple)}
    lines += [
        (f"#define {name} {value:d}", None)
        for name, value in sorted(defines.items())
        if value and name not in constants
    ]
    for line in template:
        if isinstance(line, list):
            lines += line
        elif line == "#pragma effects":
            for step in steps:
                lines += _effect_lines(step._replace(sections=step.sections & called)) if step.sections & called else ()
        elif line == "#pragma file" and own_file:
            lines += [(own, own_file.where._replace(line=n)) for n, own in enumerate(own_file.text.split("\n"), 1)]
        elif call := re.fullmatch(r"\s*#pragma each ((\w+)\(.*\))", line):
            lines += [(f"{step_prefix(step.number)}{call[1]};", None) for step in steps if call[2] in step.sections]
        elif (uniform := _UNIFORM.match(line)) and uniform[2] in constants:
            lines.append((_constant(uniform[1], uniform[2], uniform[3], constants[uniform[2]]), None))
        else:
            lines.append((line, None))
    return Source("\n".join([line for line, _ in lines]) + "\n", [where for _, where in lines])


def _constant(kind: str, name: str, length: str, numbers: tuple[float, ...]) -> str:
    """Writes the declaration of a GLSL constant. The numbers of a matrix come row by row."""
    side = int(kind[-1]) if kind[-1].isdigit() else 1
    shape = (-1, side, side) if kind.startswith("mat") else (-1, side, 1)
    items = [f"{kind}({', '.join(f'{x:.7g}' for x in item.T.ravel())})" for item in np.reshape(numbers, shape)]
    return f"const {kind} {name}{length} = {f'{kind}[]' if length else ''}({', '.join(items)});"


def _piece_params(effect: Effect, columns: PieceColumns) -> Iterator[str]:
    """Gives the statements that replace parameters with the current piece's own values."""
    for name, column in columns.params:
        yield f"params.{effect.members[name]} = {GLSL_TYPES[effect.params[name].type]}(piece_column({column}));"


@lru_cache(32)
def _effect_lines(step: Step) -> list[Line]:
    """An object's programs for colour, depth and shadows have the same effects in them, so these are kept."""
    return list(_effect(step))


def _effect(step: Step) -> Iterator[Line]:
    effect, sections, prefix = step.effect, step.sections, step_prefix(step.number)
    own = _own_prefix(step.number)
    hooks = {"derive"}.union(*(_CALLS[section] for section in sections)) & set(effect.code.hooks)
    images = [effect.members[name] for name, param in effect.params.items() if param.type == "image"]
    members = [f"int {UNUSED_MEMBER};"]
    for name, param in effect.params.items():
        member = effect.members[name]
        stem = member.rstrip("_")  # a keyword's member ends in one, and NVIDIA refuses a name with two together
        members.append(f"bool {stem}_given;" if param.type == "image" else f"{GLSL_TYPES[param.type]} {member};")
        members += [f"bool {stem}_auto;"] * param.auto
    yield f"struct {own}Params {{ {' '.join(members)} }};", effect.code.where
    yield "".join(f"uniform sampler2D {image_uniform(step.number, image)};" for image in images), effect.code.where

    keywords = {member[:-1]: member for member in effect.members.values() if member.endswith("_")}
    for number, line in enumerate(effect.code.renamed(own, hooks, keywords, images).split("\n"), 1):
        yield line, effect.code.where._replace(line=number)

    facts = {"STEP": step.number, "SPACE": SPACES.index(effect.header.space)}
    facts |= {f"HAS_{hook}": 1 for hook in sorted(hooks)} | ({} if step.data is None else {"DATA": step.data})
    facts |= {"MEASURES": step.columns.measures} if step.columns.measures else {}
    autos = (
        f"params.{effect.members[name].rstrip('_')}_auto = {str(is_auto).lower()};" for name, is_auto in step.autos
    )
    yield f"#define {prefix}SET_AUTOS {' '.join(autos)}", None
    yield f"#define {prefix}READ_PIECE_PARAMS {' '.join(_piece_params(effect, step.columns))}", None
    yield from ((f"#define {prefix}{name} {value}", None) for name, value in facts.items())
    if growth := effect.header.growth:
        named = (growth.density, growth.height, growth.near, growth.far)
        values = (f"params.{effect.members[name]}" if name else "1e30" for name in named)
        yield f"#define {prefix}PLAN vec4({', '.join(values)})", None
        yield f"#define {prefix}SEGMENTS params.{effect.members[growth.segments]}", None
    _, *parts = re.split(r"(?m)^// -- (\w+).*\n", shader_text("pipeline/hooks.glsl"))
    for section, text in zip(parts[::2], parts[1::2], strict=True):
        if section in sections or (section == "always" and not effect.is_on_picture):
            yield from ((line.replace("fx_", prefix), None) for line in text.splitlines())
