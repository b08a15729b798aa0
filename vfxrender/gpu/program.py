"""Compiled shaders, their uniforms, and their errors in the user's own lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import moderngl
import numpy as np

from vfxrender.effects.assembly import Defines, Source, Step, assemble
from vfxrender.errors import InputError, Problem, VfxError, WorkError

Uniforms = dict[str, Any]
"""By GLSL name. A value is not changed once it has been given: the same object is not sent twice."""

_STAGES = {
    "vert": "vertex_shader",
    "tesc": "tess_control_shader",
    "tese": "tess_evaluation_shader",
    "geom": "geometry_shader",
    "frag": "fragment_shader",
}
_SAMPLERS = (0x8B5E, 0x9108)  # sampler2D and sampler2DMS
_KEPT_PROGRAMS = 96
# Mesa writes 0:12(5): error: ..., NVIDIA 0(12) : error C1008: ..., and the others ERROR: 0:12: ...
_ERROR = re.compile(r"^(?:ERROR: \d+:(\d+):|\d+[:(](\d+)[()\d ]*: *(?:preprocessor |fatal )?error ?\w*:) *(.*)", re.M)


class Program:
    def __init__(self, native: moderngl.Program, defines: Defines) -> None:
        self.native = native
        self.clips = bool(defines.get("CLIPS"))  # whether it writes the clip distances
        self.blends = bool(defines.get("SEE_THROUGH") or defines.get("PROP"))  # whether it writes linear light
        members = {name: native[name] for name in native}
        uniforms: dict[str, Any] = {name: m for name, m in members.items() if isinstance(m, moderngl.Uniform)}
        self.attributes = [
            name for name, m in members.items() if isinstance(m, moderngl.Attribute) and name[:3] != "gl_"
        ]
        self._samplers = [name for name, uniform in uniforms.items() if uniform.gl_type in _SAMPLERS]
        for unit, name in enumerate(self._samplers):
            uniforms.pop(name).value = unit
        self._uniforms = [
            (name, uniform.write, _dtype(uniform), uniform.matrix, uniform.array_length * uniform.element_size)
            for name, uniform in uniforms.items()
        ]
        self._sent: Uniforms = {}

    def set(self, values: Mapping[str, Any]) -> None:
        """Every uniform that the compiler kept must have a value, so that none is left over from another draw."""
        for name, write, dtype, matrix, size in self._uniforms:
            if (value := values[name]) is not self._sent.get(name):
                self._sent[name] = value
                array = np.asarray(value, dtype)
                write((array.swapaxes(-1, -2) if matrix else array).tobytes()[:size])
        for unit, name in enumerate(self._samplers):
            values[name].use(unit)


def baked(**values: Any) -> Defines:
    """Uniforms as constants. Each value costs a compilation, so it is for those that many scenes share."""
    return {name: tuple(np.ravel(value).astype(float).round(6).tolist()) for name, value in values.items()}


def state_of(uniforms: Uniforms) -> list[bytes]:
    """Equal for equal values."""
    return [np.asarray(value, float).tobytes() for value in uniforms.values()]


def _dtype(uniform: Any) -> str:
    return {"f": "f4", "I": "u4"}.get(uniform.fmt[-1], "i4")


class Programs:
    """The programs of one context, kept between scenes."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self.ctx = ctx
        self._by_recipe: dict[object, Program] = {}  # spares assembling the text again for each object
        self._by_text: dict[object, Program] = {}  # spares compiling an effect file again for each scene

    def get(self, stages: Sequence[str], defines: Defines, steps: Sequence[Step] = ()) -> Program:
        """`stages` are files in `shaders/pipeline`. Without a fragment stage it is a probe."""

        def assembled() -> Program:
            sources = {_STAGES[stage[-4:]]: assemble(stage, defines, steps) for stage in stages}
            texts = tuple(source.text for source in sources.values())
            return _recent(self._by_text, texts, lambda: self._compile(sources, steps, defines))

        return _recent(self._by_recipe, (*stages, *defines.items(), *steps), assembled)

    def _compile(self, sources: dict[str, Source], steps: Sequence[Step], defines: Defines) -> Program:
        arguments: dict[str, Any] = {stage: source.text for stage, source in sources.items()}
        varyings = () if "fragment_shader" in sources else ("probed", "answer")
        try:
            return Program(self.ctx.program(**arguments, varyings=varyings), defines)
        except moderngl.Error as error:
            raise _explained(str(error), sources, steps) from None


def _recent(kept: dict[object, Program], key: object, make: Callable[[], Program]) -> Program:
    kept[key] = program = kept.pop(key, None) or make()
    if len(kept) > _KEPT_PROGRAMS:
        del kept[next(iter(kept))]
    return program


def _explained(log: str, sources: dict[str, Source], steps: Sequence[Step]) -> VfxError:
    lines = next((source.lines for stage, source in sources.items() if stage in log), [])
    problems = []
    for found in _ERROR.finditer(log):
        number = int(found[1] or found[2])
        if 0 < number <= len(lines) and (where := lines[number - 1]):
            problems.append(Problem(re.sub(r"fx\d+_(own_)?(image_)?", "", found[3]).strip(), where))
    if problems:
        return InputError(list({problem.where: problem for problem in reversed(problems)}.values())[::-1][:8])
    said = " ".join(re.sub(r"fx\d+_(own_)?|=+", "", log).split())[:600]
    if own := [step.effect for step in steps if not step.effect.is_builtin]:
        return InputError(f"this effect does not compile together with the rest: {said}", own[0].code.where)
    return WorkError(f"the driver refused one of vfxrender's shaders: {said}")
