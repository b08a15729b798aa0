"""Rewrites Shadertoy's image shaders, so that they mean under desktop OpenGL what they mean under WebGL."""

from __future__ import annotations

import re
from dataclasses import dataclass

from vfxrender.effects.preprocessing import blank, without_comments
from vfxrender.effects.zeroing import zero_initialised
from vfxrender.errors import InputError, Where

_GIVEN = "iResolution|iTime|iGlobalTime|iTimeDelta|iFrame|iFrameRate|iMouse|iDate|iSampleRate"
_MOVING = re.compile(r"\b(iTime|iGlobalTime|iFrame|iDate)\b")
# Words that a WebGL shader may use as names, but that desktop GLSL, NVIDIA's compiler or our own stage has taken.
_TAKEN = re.compile(
    r"""\b(active|buffer|coherent|common|filter|flat|noperspective|packed|partition|patch|precise|readonly|resource
    |restrict|row_major|sample|shared|smooth|subroutine|writeonly|d(vec|mat)\d(x\d)?|noise[1-4]|fma|frexp|ldexp
    |bitCount|bitfield(Extract|Insert|Reverse)|find[LM]SB|(un)?pack[SU]norm4x8|u(addCarry|subBorrow)|barrier
    |saturate|lerp|frac|rsqrt|mul|lit|fmod|atan2|sincos|log10|dd[xy]|(float|half|fixed|int|bool)[1-4](x[1-4])?
    |main|vfx_\w*)\b""",
    re.VERBOSE,
)
# Shaders from the days of WebGL 1 define these functions themselves.
_ONCE_MISSING = re.compile(r"\b(?:float|[im]?(?:vec|at)\d)\s+(round|trunc|a?(?:sin|cos|tan)h|inverse|transpose)\s*\(")
OWN_PREFIX = "vfx_own_"


@dataclass(frozen=True, eq=False)
class ImageShader:
    """This is the GLSL of a `mainImage` function, ready to compile. Its lines are those of the user's file."""

    text: str
    where: Where
    moves: bool  # whether it reads the time


def read_image_shader(text: str, where: Where) -> ImageShader:
    """Refuses a shader that needs more than its own text. Errors in the GLSL itself wait for the driver."""
    code = _with_lines_joined(without_comments(text))
    code = re.sub(rf"\buniform\s[\w\s]*\b(?:{_GIVEN}|iChannel\w+)\s*(?:\[\d\])?\s*;", lambda own: blank(own[0]), code)
    code = re.sub(r"(?m)^[ \t]*#[ \t]*version\b.*", "", code)
    if not re.search(r"\bmainImage\b", code):
        raise InputError('an image shader needs the function "void mainImage(out vec4 color, in vec2 pixel)"', where)
    conditions = 0
    for number, line in enumerate(code.split("\n"), 1):
        conditions += bool(re.match(r"\s*#\s*if", line)) - bool(re.match(r"\s*#\s*endif", line))
        # What a condition may switch off is left to the compiler, which names it too.
        if not conditions and (channel := re.search(r"\biChannel\w*", line)):
            message = f"this shader needs {channel[0]}, but a background has no channels or buffers; choose one without"
            raise InputError(message, where._replace(line=number, column=channel.start() + 1))
        if uniform := re.search(r"\buniform\b", line):
            message = "an image shader has only Shadertoy's own uniforms; make this one a constant"
            raise InputError(message, where._replace(line=number, column=uniform.start() + 1))
    code = _TAKEN.sub(rf"{OWN_PREFIX}\g<0>", code)
    for name in set(_ONCE_MISSING.findall(code)):
        code = re.sub(rf"\b{name}\b", OWN_PREFIX + name, code)
    return ImageShader(zero_initialised(code), where, bool(_MOVING.search(code)))


def _with_lines_joined(code: str) -> str:
    """GLSL 4.10 cannot continue a line with a backslash. Blank lines follow the joined one, to keep the numbering."""
    continued = re.compile(r"^(?:.*\\[ \t]*\n)+.*", re.MULTILINE)
    return continued.sub(lambda lines: re.sub(r"\\[ \t]*\n", "", lines[0]) + "\n" * lines[0].count("\n"), code)
