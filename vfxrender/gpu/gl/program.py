"""Compiles shaders, sends their uniforms, and reports their errors in the user's own lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import moderngl
import numpy as np

from vfxrender.caching import may_reuse
from vfxrender.effects.assembly import Defines, OwnFile, Source, Step, assemble, without_prefixes
from vfxrender.errors import InputError, Problem, VfxError, WorkError
from vfxrender.gpu.gl.quick_uniforms import original_name, with_quick_uniforms
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.signals import signals_deferred

_STAGES = {
    "vert": "vertex_shader",
    "tesc": "tess_control_shader",
    "tese": "tess_evaluation_shader",
    "geom": "geometry_shader",
    "frag": "fragment_shader",
    "comp": "compute_shader",
}
_SAMPLERS = (0x8B5E, 0x9108, 0x8DD2)  # sampler2D, sampler2DMS and usampler2D
_KEPT_PROGRAMS = 96
_FEEDBACK = re.compile(r"^out vec4 (feedback_\w+);(?:  // with ([A-Z_]+))?", re.M)
# Mesa writes 0:12(5): error: ..., NVIDIA 0(12) : error C1008: ..., and the others ERROR: 0:12: ...
_ERROR = re.compile(r"^(?:ERROR: \d+:(\d+):|\d+[:(](\d+)[()\d ]*: *(?:preprocessor |fatal )?error ?\w*:) *(.*)", re.M)


class Program:
    """This is a linked shader program, which remembers the uniforms that it was last sent."""

    def __init__(self, native: Any, defines: Defines, recorded: int = 0) -> None:
        self.native = native  # a program of moderngl, or one of its compute shaders
        self.recorded = recorded  # how many vec4 it writes for a vertex in transform feedback
        self.clips = bool(defines.get("CLIPS"))  # whether it writes the clip distances
        self.blends = bool(defines.get("TRANSLUCENT") or defines.get("PROP"))  # whether it writes linear light
        members = {name: native[name] for name in native}
        uniforms: dict[str, Any] = {name: m for name, m in members.items() if isinstance(m, moderngl.Uniform)}
        self.attributes = [
            name for name, m in members.items() if isinstance(m, moderngl.Attribute) and name[:3] != "gl_"
        ]
        self._samplers = [name for name, uniform in uniforms.items() if uniform.gl_type in _SAMPLERS]
        for unit, name in enumerate(self._samplers):
            uniforms.pop(name).value = unit
        self._uniforms = [
            (
                original_name(name),
                uniform.write,
                _dtype(uniform),
                uniform.matrix,
                uniform.array_length * uniform.element_size,
            )
            for name, uniform in uniforms.items()
        ]
        self._sent: dict[object, Any] = {}

    def bind(self, *blocks: UniformBlock, **values: Any) -> None:
        """Sends the uniforms of `blocks`, and further `values` by GLSL name.

        Every uniform that the compiler kept must have exactly one value. So none is left over from another draw, and
        the order of the blocks does not matter.
        """
        count = len(values)
        for block in blocks:
            values.update(block.uniforms)
            count += len(block.uniforms)
        assert len(values) == count, "two blocks give the same uniform"
        if not may_reuse():
            self._sent.clear()
        for name, write, dtype, matrix, size in self._uniforms:
            if (value := values[name]) is not self._sent.get(write):
                self._sent[write] = value
                array = np.asarray(value, dtype)
                write((array.swapaxes(-1, -2) if matrix else array).tobytes()[:size])
        for unit, name in enumerate(self._samplers):
            values[name].use(unit)


def _dtype(uniform: Any) -> str:
    return {"f": "f4", "I": "u4"}.get(uniform.fmt[-1], "i4")


class Programs:
    """Compiles the programs of one context, and keeps them between scenes."""

    def __init__(self, ctx: moderngl.Context, *, uniforms_are_slow: bool) -> None:
        self.ctx, self._uniforms_are_slow = ctx, uniforms_are_slow
        self._by_recipe: dict[object, Program] = {}  # spares assembling the text again for each object
        self._by_text: dict[object, Program] = {}  # spares compiling an effect file again for each scene

    def get(
        self, stages: Sequence[str], defines: Defines, steps: Sequence[Step] = (), own_file: OwnFile | None = None
    ) -> Program:
        """`stages` are files in `shaders/pipeline`. Without a fragment stage it is for transform feedback, which
        records the outputs whose names begin with `feedback_`."""

        def assembled() -> Program:
            sources = {_STAGES[stage[-4:]]: assemble(stage, defines, steps, own_file) for stage in stages}
            texts = tuple(source.text for source in sources.values())
            return _recent(self._by_text, texts, lambda: self._compile(sources, steps, defines, own_file))

        return _recent(self._by_recipe, (*stages, *defines.items(), *steps, own_file), assembled)

    def _compile(
        self, sources: dict[str, Source], steps: Sequence[Step], defines: Defines, own_file: OwnFile | None
    ) -> Program:
        arguments: dict[str, Any] = {stage: source.text for stage, source in sources.items()}
        varyings = () if "fragment_shader" in sources else _recorded([*sources.values()][-1].text, defines)
        try:
            # moderngl's C code calls Python to describe each uniform, and crashes if a signal's handler raises there.
            with signals_deferred():
                if "compute_shader" in sources:
                    return Program(self.ctx.compute_shader(arguments["compute_shader"]), defines)
                for passes_arrays in (True, False) if self._uniforms_are_slow else ():
                    with suppress(moderngl.Error):  # it has too many inputs, or an error that the plain text will show
                        quick: dict[str, Any] = with_quick_uniforms(arguments, passes_arrays=passes_arrays)
                        return Program(self.ctx.program(**quick, varyings=varyings), defines, len(varyings))
                return Program(self.ctx.program(**arguments, varyings=varyings), defines, len(varyings))
        except moderngl.Error as error:
            raise _explained(str(error), sources, steps, own_file) from None


def _recorded(text: str, defines: Defines) -> tuple[str, ...]:
    """Gives the outputs of transform feedback. One whose comment names a define is there only with that."""
    return tuple(name for name, define in _FEEDBACK.findall(text) if not define or defines.get(define))


def _recent(kept: dict[object, Program], key: object, make: Callable[[], Program]) -> Program:
    kept[key] = program = kept.pop(key, None) or make()
    if len(kept) > _KEPT_PROGRAMS:
        del kept[next(iter(kept))]
    return program


def _explained(log: str, sources: dict[str, Source], steps: Sequence[Step], own_file: OwnFile | None) -> VfxError:
    lines = next((source.lines for stage, source in sources.items() if stage in log), [])
    problems = []
    for found in _ERROR.finditer(log):
        number = int(found[1] or found[2])
        if 0 < number <= len(lines) and (where := lines[number - 1]):
            problems.append(Problem(without_prefixes(found[3]).strip(), where))
    if problems:
        return InputError(list({problem.where: problem for problem in reversed(problems)}.values())[::-1][:8])
    said = " ".join(re.sub("=+", "", without_prefixes(log)).split())[:600]
    if own_file:
        return InputError(f"this file does not compile: {said}", own_file.where)
    if own := [step.effect for step in steps if not step.effect.is_builtin]:
        return InputError(f"this effect does not compile together with the rest: {said}", own[0].code.where)
    return WorkError(f"the driver refused one of vfxrender's shaders: {said}")
