"""Rewrites GLSL that was written for WebGL, so that it means the same under desktop OpenGL."""

from __future__ import annotations

import re
from collections import defaultdict

from vfxrender.effects.preprocessing import blank, preprocessed
from vfxrender.effects.zeroing import zero_initialised
from vfxrender.errors import Where

OWN_PREFIX = "vfx_own_"
_DEFINED = {"GL_ES": "1", "GL_FRAGMENT_PRECISION_HIGH": "1", "__VERSION__": "300", "HW_PERFORMANCE": "1"}
_DEFINED |= {"GL_OES_standard_derivatives": "1"}
_EXTENSION = re.compile(r"^[ \t]*#[ \t]*extension\b.*", re.MULTILINE)  # all that WebGL's offer is built in
_UNIFORM = re.compile(r"\buniform\b[^;{]*(?:\{[^}]*\}[^;]*)?;")
# Words that a WebGL shader may use as names, but that desktop GLSL, NVIDIA's compiler or our own stage has taken.
_TAKEN = re.compile(
    r"""active|buffer|centroid|coherent|common|filter|flat|layout|noperspective|packed|partition|patch|precise|readonly
    |resource|restrict|row_major|sample|shared|smooth|subroutine|writeonly|d(vec|mat)\d(x\d)?|noise[1-4]|fma|frexp|ldexp
    |bitCount|bitfield(Extract|Insert|Reverse)|find[LM]SB|(un)?pack[SU]norm4x8|u(addCarry|subBorrow)|barrier
    |saturate|lerp|frac|rsqrt|mul|lit|fmod|atan2|sincos|log10|dd[xy]|(float|half|fixed|int|bool)[1-4](x[1-4])?
    |main|vfx_(?!entry)\w*""",
    re.VERBOSE,
)
# Shaders from the days of WebGL 1 define these functions themselves.
_ONCE_MISSING = re.compile(r"round|roundEven|trunc|modf|a?(sin|cos|tan)h|is(nan|inf)|inverse|transpose|determinant")


class WebGlCode:
    """This is a fragment shader's code after the preprocessor. Its lines are those of the user's file."""

    def __init__(self, text: str, where: Where) -> None:
        self.text = _EXTENSION.sub("", preprocessed(text, where, _DEFINED))
        functions = set(re.findall(r"\b(?!return\b|else\b)\w+\s+(\w+)\s*\(", self.text))
        # What is neither called nor followed by a name is no function or keyword of desktop GLSL.
        others = set(re.findall(r"\b(\w+)\s*[^\w\s(]", self.text))
        self._renamed = {name for name in functions | others if _TAKEN.fullmatch(name)}
        self._renamed |= set(filter(_ONCE_MISSING.fullmatch, functions))

    def name_of(self, name: str) -> str:
        """Gives what the compiler calls one of the file's names."""
        return OWN_PREFIX + name if name in self._renamed else name

    def uniforms(self) -> list[re.Match[str]]:
        """Gives the declarations of its uniforms."""
        return list(_UNIFORM.finditer(self.text))

    def used_from(self, entry: str) -> dict[str, int]:
        """Gives the names in the code that a function can reach, each with the offset of a use."""
        text = _UNIFORM.sub(lambda declaration: blank(declaration[0]), self.text)
        spans: dict[str, list[tuple[int, int]]] = defaultdict(list)  # by function; "" has all that is in none
        depth = start = 0
        owner = ""
        for mark in re.finditer(r"[{};]", text):
            if mark[0] == "{" and not depth and (head := text[start : mark.start()]).rstrip().endswith(")"):
                owner = "".join(re.findall(r"\w+", head.partition("(")[0])[-1:])
            depth = max(depth + {"{": 1, "}": -1, ";": 0}[mark[0]], 0)
            if not depth:
                is_prototype = "=" not in (item := text[start : mark.start()]) and item.rstrip().endswith(")")
                spans[owner] += [] if is_prototype and not owner else [(start, mark.end())]
                start, owner = mark.end(), ""
        used, wanted = dict[str, int](), ["", entry]
        while wanted:
            for span in spans.pop(wanted.pop(), ()):
                for word in re.compile(r"(\.\s*)?\b([A-Za-z_]\w*)").finditer(text, *span):
                    if not word[1] or text[word.start() - 1].isdigit():
                        used.setdefault(word[2], word.start(2))
                        wanted.append(word[2])
        return used

    def for_desktop(self, without: list[re.Match[str]] | None = None) -> str:
        """Gives the text to compile, `without` some of its declarations."""
        text = self.text
        for declaration in without or ():
            text = text[: declaration.start()] + blank(declaration[0]) + text[declaration.end() :]
        return zero_initialised(re.sub(r"\w+", lambda word: self.name_of(word[0]), text))

    def place(self, offset: int, where: Where) -> Where:
        line, column = self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)
        return where._replace(line=line, column=column)


def declared_names(declaration: str) -> list[str]:
    """Gives the names that a declaration of variables declares."""
    return re.findall(r"(\w+)\s*[,;=]", re.sub(r"\[[^]]*\]|\([^)]*\)", "", declaration))
