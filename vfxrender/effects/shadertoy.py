"""Reads Shadertoy's image shaders."""

from __future__ import annotations

import re

from vfxrender.effects.preprocessing import without_comments
from vfxrender.effects.webgl import WebGlCode, declared_names
from vfxrender.errors import InputError, Where
from vfxrender.frozen import frozen

_MOVING = frozenset(("iTime", "iGlobalTime", "iFrame", "iDate"))
_CHANNELS = tuple(f"iChannel{number}" for number in range(4))
_GIVEN = _MOVING | {*_CHANNELS, "iChannelTime", "iChannelResolution"}
_GIVEN |= {"iResolution", "iTimeDelta", "iFrameRate", "iMouse", "iSampleRate"}
# The stage calls this. It goes through the preprocessor with the file, since `mainImage` may be a macro.
_ENTRY = (
    "void vfx_entry(out vec4 vfx_entry_color, vec2 vfx_entry_pixel) { mainImage(vfx_entry_color, vfx_entry_pixel); }"
)


@frozen
class ImageShader:
    """This is the GLSL of a `mainImage` function, ready to compile. Its lines are those of the user's file."""

    text: str
    where: Where
    moves: bool  # whether it reads the time


def read_image_shader(text: str, where: Where) -> ImageShader:
    """Refuses a shader that needs more than its own text. Errors in the GLSL itself wait for the driver."""
    text = without_comments(text)
    if not re.search(r"\bmainImage\b", text):
        raise InputError('an image shader needs the function "void mainImage(out vec4 color, in vec2 pixel)"', where)
    code = WebGlCode(f"{text}\n\n{_ENTRY}", where)
    used = code.used_from("vfx_entry")
    if channel := next((name for name in _CHANNELS if name in used), None):
        message = f"this shader needs {channel}, but a background has no channels or buffers; choose one without"
        raise InputError(message, code.place(used[channel], where))
    given = [one for one in code.uniforms() if _GIVEN.issuperset(declared_names(one[0]))]
    for declaration in code.uniforms():
        if own := [name for name in declared_names(declaration[0]) if name in used and name not in _GIVEN]:
            message = f"an image shader has only Shadertoy's own uniforms; make {own[0]} a constant"
            raise InputError(message, code.place(declaration.start(), where))
    return ImageShader(code.for_desktop(without=given), where, not _MOVING.isdisjoint(used))
