"""Reads transition files as gl-transitions writes them: `vec4 transition(vec2 uv)`, with uniforms as parameters."""

from __future__ import annotations

import re
from collections.abc import Container
from pathlib import Path
from typing import Any

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.color import srgb_from_linear
from vfxrender.effects.preprocessing import without_comments
from vfxrender.effects.webgl import WebGlCode, declared_names
from vfxrender.errors import InputError, Problem, Where, quoted
from vfxrender.frozen import frozen
from vfxrender.resources import bundled
from vfxrender.values.animated import Animated, Color, Switch, Vector
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import Kind, Schema
from vfxrender.values.nodes import Node, Scalar, Sequence, canonical
from vfxrender.values.reading import Reading

GIVEN = ("progress", "ratio")
"""Every transition gets these uniforms."""

_UNIFORM = re.compile(r"uniform\s+(?:(?:high|medium|low)p\s+)?(\w*)(.*);", re.DOTALL)
_DEFAULT = re.compile(r"(?://|/\*)\s*=\s*(?:[bi]?vec[234]\s*\(([^)]*)\)|([-+.\w]+))")
_TYPE = re.compile(r"float|int|bool|[bi]?vec[234]|sampler2D")
_SIDES = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


class Numbers(Vector):
    """Reads a vector uniform. Two numbers may be written as a side, and three or four as a colour, which stays sRGB."""

    def __init__(self, width: int, *, whole: bool) -> None:
        super().__init__(width, or_one=True)
        self.number.whole = whole
        self.wanted = f"a list of {width} {'whole ' * whole}numbers"
        self.wanted += "" if whole else f", or {', '.join(_SIDES)}" if width == 2 else ", or a colour"

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        if not isinstance(node, Scalar) or self.number.whole or re.fullmatch(r"[-+]?\d{0,5}(\.\d*)?", node.text):
            return super().value(node, name, reading)
        if self.width > 2:
            return np.append(srgb_from_linear(Color().value(node, name, reading)), 1)[: self.width]
        if canonical(node.text) not in _SIDES:
            raise self.refusal(node, name)
        return np.array(_SIDES[canonical(node.text)], float)

    def value_schema(self) -> Schema:
        return {"anyOf": [super().value_schema(), {"type": "string"}]}


@frozen
class Uniform:
    """A uniform is one parameter of a transition."""

    name: str  # as the file spells it
    compiled_name: str
    type: str
    default: Node | None  # None for an image, which the scene must give

    @property
    def kind(self) -> Kind[Any]:
        kinds: dict[str, Kind[Any]] = {"float": Animated(), "int": Animated(whole=True), "bool": Switch()}
        kinds["sampler2D"] = ImageFile()
        return kinds.get(self.type) or Numbers(int(self.type[-1]), whole=self.type[0] != "v")


@frozen
class TransitionFile:
    """This holds a transition's GLSL, with the defaults and the ease that its comments give."""

    name: str
    text: str  # ready to compile, line for line
    where: Where
    uniforms: dict[str, Uniform]  # by canonical name
    ease: Node | None  # from a comment such as `// Ease: in_out_cubic`

    @property
    def is_builtin(self) -> bool:
        return Path(self.where.file or "") in builtin_transitions().values()


def is_transition(text: str) -> bool:
    return bool(re.search(r"\bvec4\s+transition\s*\(", without_comments(text)))


def builtin_transitions() -> dict[str, Path]:
    return {path.stem: path for path in sorted((bundled("shaders") / "transitions").glob("*.glsl"))}


def read_transition(text: str, where: Where) -> TransitionFile:
    """Finds the parameters in `text`. Errors in the GLSL itself wait for the driver."""
    code, uniforms, problems = WebGlCode(text, where), dict[str, Uniform](), []
    lines, used = text.split("\n"), code.used_from("transition")
    for found in code.uniforms():
        first, last = (code.text.count("\n", 0, offset) for offset in found.span())
        place = where._replace(line=first + 1)
        # Its defaults are in the comments that follow it, also where another declaration shares its line.
        earlier = code.text.count("uniform", code.text.rfind("\n", 0, found.start()) + 1, found.start())
        written = "\n".join(lines[first : last + 1]).split("uniform", earlier + 1)[-1]
        try:
            for uniform in _declared(found[0], written, code, used, place):
                if uniforms.setdefault(canonical(uniform.name), uniform).name != uniform.name:
                    raise InputError("two parameters differ only in letter case; rename one")
        except InputError as error:
            problems += error.located(place)
    if len(uniforms) > limits.TRANSITION_PARAMETERS:
        problems.append(
            Problem(f"it has {len(uniforms):,} uniforms; the limit is {limits.TRANSITION_PARAMETERS}", where)
        )
    if problems:
        raise InputError(problems)
    ease = re.search(r"(?im)^// *ease: *(\w+)", text)
    return TransitionFile(
        Path(where.file or "").stem, code.for_desktop(), where, uniforms, ease and Scalar(ease[1], where)
    )


def _declared(declaration: str, written: str, code: WebGlCode, used: Container[str], where: Where) -> list[Uniform]:
    """Gives the uniforms of one declaration. Several names share a comment's default, unless each has its own."""
    type, names = found.groups() if (found := _UNIFORM.fullmatch(declaration)) else ("", "")
    spelled = [name.strip() for name in names.split(",")]
    if not _TYPE.fullmatch(type) or not all(name.isidentifier() for name in spelled):
        if not any(name in used for name in declared_names(declaration)):
            return []
        types = "a float, int, bool, vector or sampler2D, with its default in a comment"
        raise InputError(f"a transition's parameter is {types}, unlike {quoted(f'{type} {names.strip()}')}")
    if taken := next((name for name in spelled if name in (*GIVEN, "duration", "ease")), None):
        cure = (
            "vfxrender declares it, so remove this line" if taken in GIVEN else "every transition has it, so rename it"
        )
        raise InputError(f"{taken} cannot be a parameter: {cure}")
    comments = [found[1] or found[2] for found in _DEFAULT.finditer(written)] or ["0"]
    uniforms = []
    for index, name in enumerate(spelled):
        parts = [part.strip() for part in comments[min(index, len(comments) - 1)].split(",")]
        numbers = tuple(Scalar({"true": "1", "false": "0"}.get(part, part.rstrip("fF")), where) for part in parts)
        default = None if type == "sampler2D" else numbers[0] if len(numbers) == 1 else Sequence(numbers, where)
        uniforms.append(Uniform(name, code.name_of(name), type, default))
    return uniforms
