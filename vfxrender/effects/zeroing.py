"""Gives GLSL variables the value zero until they are set. WebGL does that, and many short shaders rely on it."""

from __future__ import annotations

import re
from collections.abc import Iterator

_PLAIN_TYPE = re.compile(r"float|u?int|bool|[biu]?vec[234]|mat[234](x[234])?")
_PRECISION = r"(?:(?:high|medium|low)p\s+)?"
_STRUCT = re.compile(r"\bstruct\s+(\w+)\s*\{([^{}]*)\}")
_ALIAS = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(\w+)[ \t]*$", re.MULTILINE)
# A type and then a name, where a statement or a loop begins, or a line does after a directive.
_DECLARATION = re.compile(
    rf"(?:\A|(?<=[;:{{}}])|(?P<loop>\bfor\s*\())(?:\s*#.*\n)*\s*{_PRECISION}(?P<type>\w+)\s+(?=\w+\s*[,;=\[])"
)
_DECLARATOR = re.compile(r"\s*(\w+)\s*(\[[^][]*\])?\s*")
_DEFINITION = re.compile(r"\(([^(){};]*)\)\s*\{")
_OUT_PARAMETER = re.compile(rf"\bout\s+{_PRECISION}(\w+)\s+(\w+)\s*(?=,|\Z)")


def zero_initialised(code: str) -> str:
    """Sets variables, arrays and `out` parameters to zero. `code` has no comments, and keeps its line numbers."""
    zeros = _Zeros(code)
    masked = _STRUCT.sub(lambda struct: struct[1].ljust(len(struct[0])), code)  # members have no values
    insertions = [*_variables(masked, zeros), *_out_parameters(masked, zeros)]
    pieces, done = [], 0
    for place, text in sorted(insertions):
        pieces += [code[done:place], text]
        done = place
    return "".join(pieces) + code[done:]


class _Zeros:
    """This knows the zero of each type that some code can name: plain ones, its structs, and macros for either."""

    def __init__(self, code: str) -> None:
        self._own = {name: f"{name}(0)" for name, meaning in _ALIAS.findall(code) if _PLAIN_TYPE.fullmatch(meaning)}
        for name, body in _STRUCT.findall(code):
            members = re.findall(rf"{_PRECISION}(\w+)\s+([^;]+);", body) if not re.search(r"[#\[]", body) else []
            values = [self.of(kind) for kind, names in members for _ in names.split(",")]
            if values and all(values) and len(self._own.setdefault(name, "")) + sum(map(len, values)) < 2000:
                self._own[name] = f"{name}({', '.join(values)})"

    def of(self, kind: str) -> str:
        """Gives the zero of a type, or an empty string for a word that is not a known type."""
        return f"{kind}(0)" if _PLAIN_TYPE.fullmatch(kind) else self._own.get(kind, "")


def _variables(code: str, zeros: _Zeros) -> Iterator[tuple[int, str]]:
    depth = counted = 0
    for found in _DECLARATION.finditer(code):
        depth += code.count("{", counted, found.end()) - code.count("}", counted, found.end())
        counted = found.end()
        if not (zero := zeros.of(found["type"])):
            continue
        spans = _declarators(code, found.end())
        for start, end in spans:
            bare = _DECLARATOR.fullmatch(code, start, end)
            if bare and not bare[2]:
                yield end, f" = {zero}"
            elif bare and depth > 0 and not found["loop"]:
                loop = f"for (int vfx_i = 0; vfx_i < {bare[1]}.length(); vfx_i++)"
                yield spans[-1][1] + 1, f" {loop} {bare[1]}[vfx_i] = {zero};"
            elif bare and (
                length := re.fullmatch(r"\[\s*(\d{1,3})\s*]", bare[2])
            ):  # outside a function no loop can run
                yield end, f" = {found['type']}[]({', '.join([zero] * int(length[1]))})"


def _declarators(code: str, start: int) -> list[tuple[int, int]]:
    """Gives the stretches between the commas of the declaration that goes on from `start`, if it ends properly."""
    spans, depth = [], 0
    for mark in re.compile(r"[][(),;{}]").finditer(code, start):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if depth < 0 or mark[0] in "{}" or (depth and mark[0] == ";"):
            break
        if not depth and mark[0] in ",;":
            spans.append((start, mark.start()))
            start = mark.end()
            if mark[0] == ";":
                return spans
    return []


def _out_parameters(code: str, zeros: _Zeros) -> Iterator[tuple[int, str]]:
    for function in _DEFINITION.finditer(code):
        for kind, name in _OUT_PARAMETER.findall(function[1]):
            if zero := zeros.of(kind):
                yield function.end(), f" {name} = {zero};"
