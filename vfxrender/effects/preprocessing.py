"""Runs the preprocessor over a user's GLSL, so that the text that is analysed is the text that is compiled.

Every function here keeps each line at its number.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from vfxrender.effects.sources import stage_macros
from vfxrender.errors import Where

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_CONTINUED = re.compile(r"^(?:.*\\[ \t]*\n)+.*", re.MULTILINE)
_IGNORED = re.compile(r"^[ \t]*#[ \t]*(?:version|line)\b.*", re.MULTILINE)
_NEEDS_EXPANDING = re.compile(r"^[ \t]*#[ \t]*(?:define|undef|if|el|endif)", re.MULTILINE)
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:if|elif)\w*(.*)", re.MULTILINE)
_DEFINITION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)", re.MULTILINE)
_DISABLED = re.compile(r"^[ \t]*#[ \t]*if[ \t]+0\s*$(?:(?!#[ \t]*(?:if|el)).)*?#[ \t]*endif", re.MULTILINE | re.DOTALL)
_DESKTOP = {"__VERSION__": "410", "GL_core_profile": "1"}


def blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def without_comments(text: str) -> str:
    """Gives the text with spaces in place of its comments, so that the rest keeps its lines and columns."""
    return _COMMENT.sub(lambda comment: blank(comment[0]), text)


def preprocessed(text: str, where: Where, defined: Mapping[str, str]) -> str:
    """Gives GLSL without comments, macros or conditions. `defined` has the macros that it begins with."""
    return _expanded(_plain(text), where, defined)


def preprocessed_effect(text: str, where: Where) -> str:
    """Does the same for an effect, unless a condition in it depends on the stage or the driver.

    Only the compiler can decide such a condition, so that file keeps its directives.
    """
    code = _plain(text)
    macros = dict(_DEFINITION.findall(code))
    tested = set(re.findall(r"\b[A-Za-z_]\w*", " ".join(_CONDITION.findall(code))))
    unknown = tested - {*macros, *_DESKTOP, "GL_ES", "defined"}
    if any(name.startswith("GL_") or name in stage_macros() for name in unknown):
        return _DISABLED.sub(lambda block: blank(block[0]), code)
    # An effect may name a macro as a member is named, as in `#define speed params.speed`. The member stays a member.
    members = {name for name, meaning in macros.items() if not re.match(r"\(|\s*[A-Za-z_]\w*\s*$", meaning)}
    return _expanded(code, where, _DESKTOP, members)


def _plain(text: str) -> str:
    """Takes out comments and `#version`, and joins continued lines, which GLSL 4.10 does not have."""
    code = re.sub(r"[^\S\n\t]", " ", without_comments(text))
    code = _CONTINUED.sub(lambda lines: re.sub(r"\\[ \t]*\n", "", lines[0]) + "\n" * lines[0].count("\n"), code)
    return _IGNORED.sub("", code)


def _expanded(code: str, where: Where, defined: Mapping[str, str], members: Collection[str] = ()) -> str:
    if not _NEEDS_EXPANDING.search(code):
        return code
    from vfxrender.effects.macros import expand

    return expand(code, where, defined, members)
