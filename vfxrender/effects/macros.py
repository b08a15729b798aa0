"""Expands GLSL's macros with pcpp, a C preprocessor. Only a file that has some pays for importing it."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import Any

from pcpp import Action, OutputDirective, Preprocessor

from vfxrender import limits
from vfxrender.errors import InputError, Where

# pcpp takes `1.e3` and `^^` apart, so they go through it in quotes. GLSL has no strings of its own.
_WHOLE = r"(?<!\w)(?:(?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+)(?:[lL]?[fF])?|\^\^"
_OURS = ("define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif")


class _Expander(Preprocessor):  # type: ignore[misc]
    """Reads no file, prints nothing, and stops macros that multiply without end."""

    def __init__(self, where: Where) -> None:
        self.where, self._tokens = where, 0
        super().__init__()
        self.expand_filemacro = self.expand_countermacro = False

    def on_error(self, file: object, line: int, msg: str) -> None:
        message = msg.partition(" due to ")[0].strip()
        raise InputError(message[:1].lower() + message[1:], self.where._replace(line=line or self.line))

    def on_directive_handle(self, directive: Any, *_: object) -> bool:
        self.lastdirective = directive
        if directive.value not in _OURS:  # the compiler judges the rest, `#include` among them
            raise OutputDirective(Action.IgnoreAndPassThrough)
        return True

    def expand_macros(self, tokens: list[Any], expanding_from: list[str] | None = None) -> list[Any]:
        expanded = super().expand_macros(tokens, expanding_from or [])
        self._tokens += len(expanded) + 1 if expanding_from else 0
        if self._tokens > limits.MACRO_TOKENS:
            message = f"this line's macros expand to more than the limit of {limits.MACRO_TOKENS:,} tokens"
            raise InputError(message, self.where._replace(line=self.linemacro or self.line))
        return expanded

    @property
    def line(self) -> int:
        return self.lastdirective.lineno if self.lastdirective else 1


def expand(code: str, where: Where, defined: Mapping[str, str], members: Collection[str]) -> str:
    """Gives `code`, which has no comments, line for line. After a dot, the names in `members` are not macros."""
    expander, lines = _Expander(where), [list[str]() for _ in code.split("\n")]
    for name, meaning in defined.items():
        expander.define(f"{name} {meaning}")
    code = re.sub("|".join([_WHOLE, *(rf"\.[ \t]*{name}\b" for name in members)]), r'"\g<0>"', code)
    try:
        for token in expander.parsegen(code):
            # Spaces keep what a macro gives from joining its neighbours, as in `-MINUS_ONE`.
            gap = " " if getattr(token, "expanded_from", None) else ""
            if token.value != "\n":
                lines[token.lineno - 1].append(gap + token.value.strip('"') + gap)
    except RecursionError:
        raise InputError("macros are nested too deeply here", where._replace(line=expander.linemacro or 1)) from None
    except (IndexError, KeyError, AttributeError):  # pcpp does not check that a directive is complete
        raise InputError("this directive is incomplete", where._replace(line=expander.line)) from None
    return "\n".join(map("".join, lines))
