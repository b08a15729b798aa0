"""Gives GLSL variables the value zero until they are set. WebGL does that, and many short shaders rely on it."""

from __future__ import annotations

import re
from collections import ChainMap
from typing import NamedTuple

ZERO_GLOBALS = "vfx_zero_globals"
"""The stage calls this function before any of the file's."""

_PLAIN_TYPE = re.compile(r"float|u?int|bool|[biu]?vec[234]|mat[234](x[234])?")
_TOKEN = re.compile(r"^[ \t]*#.*|(\w+|\S)", re.MULTILINE)
_PRECISIONS = ("highp", "mediump", "lowp")
_LONGEST_VALUE, _LONGEST_STATEMENTS = 2000, 50_000  # in characters; nested structs multiply them


class _Zero(NamedTuple):
    """These are two ways to make something zero. Either is empty where it cannot be written."""

    value: str
    statements: str  # with @ for the variable
    loops: int = 0  # how many of them are nested in those


def zero_initialised(code: str) -> str:
    """Sets variables and `out` parameters of every type to zero. `code` is preprocessed, and keeps its line numbers."""
    zeroer = _Zeroer(code)
    zeroer.run()
    pieces, done = [], 0
    for start, end, text in sorted(zeroer.edits, key=lambda edit: edit[0]):
        pieces += [code[done:start], text]
        done = end
    return f"{''.join(pieces)}{code[done:]}\nvoid {ZERO_GLOBALS}() {{ {' '.join(zeroer.for_globals)} }}"


class _Zeroer:
    """Goes through the tokens once. It passes over what is not valid GLSL, which the compiler will name."""

    def __init__(self, code: str) -> None:
        self.edits: list[tuple[int, int, str]] = []
        self.for_globals: list[str] = []
        self._tokens = [token for token in _TOKEN.finditer(code) if token[1]]
        self._words = [token[1] for token in self._tokens] + [""] * 3
        self._structs = ChainMap[str, _Zero]()  # a map for each scope
        self._integers: dict[str, str] = {}
        self._closers: dict[int, int] = {}
        opened = []
        for at, word in enumerate(self._words):
            if word in ("(", "[", "{"):
                opened.append(at)
            elif word in (")", "]", "}") and opened:
                self._closers[opened.pop()] = at

    def run(self) -> None:
        at = 0
        while at < len(self._tokens):
            word = self._words[at]
            if word == "{":
                self._structs = self._structs.new_child()
            elif word == "}" and len(self._structs.maps) > 1:
                self._structs = self._structs.parents
            elif word in ("uniform", "in", "out", "varying"):
                while self._words[at] not in (";", ""):
                    at = self._closers.get(at, at) + 1
            elif word == "struct":
                at = self._struct(at)
                continue
            elif word == "void" or self._is_type(word):
                at = self._declaration(word, at + 1, in_header=self._is_in_header(at))
                continue
            at += 1

    def _is_type(self, word: str) -> bool:
        return word in self._structs or bool(_PLAIN_TYPE.fullmatch(word))

    def _is_in_header(self, at: int) -> bool:
        """Tells whether a type begins the header of a loop, where no statement can be added."""
        return self._words[at - 1 - (self._words[at - 1] in _PRECISIONS)] == "("

    def _lengths(self, at: int) -> tuple[list[str], int]:
        """Gives the lengths in any square brackets here, and the place after them."""
        lengths = []
        while self._words[at] == "[" and at in self._closers:
            lengths.append(" ".join(self._words[at + 1 : self._closers[at]]))
            at = self._closers[at] + 1
        return lengths, at

    def _zero(self, kind: str, lengths: list[str]) -> _Zero:
        zero = self._structs.get(kind) or _Zero(f"{kind}(0)", f"@ = {kind}(0);")
        for length in lengths:
            digits, index = self._integers.get(length, length), f"vfx_index{zero.loops}"
            count = int(digits) if re.fullmatch(r"[1-9]\d{0,3}", digits) and len(lengths) == 1 else 0
            fits = 0 < count * len(zero.value) < _LONGEST_VALUE
            loop = f"for (int {index} = 0; {index} < @.length(); {index}++)"
            zero = _Zero(
                f"{kind}[]({', '.join([zero.value] * count)})" if fits else "",
                zero.statements and f"{loop} {{ {zero.statements.replace('@', f'@[{index}]')} }}",
                zero.loops + 1,
            )
        return zero

    def _struct(self, at: int) -> int:
        is_named = self._words[at + 1] != "{"
        name, body = self._words[at + 1] if is_named else f"vfx_struct{at}", at + 1 + is_named
        if self._words[body] != "{" or body not in self._closers:
            return body
        if not is_named:
            self._insert_after(at, f" {name}")
        members, place, kind, shared = dict[str, _Zero](), body + 1, "", list[str]()
        while place < self._closers[body]:
            word = self._words[place]
            lengths, place = self._lengths(place + 1)
            if word == ";":
                kind = ""
            elif not kind and word not in _PRECISIONS:
                kind, shared = word, lengths
            elif kind and word != ",":
                members[word] = self._zero(kind, shared + lengths) if self._is_type(kind) else _Zero("", "")
        value = f"{name}({', '.join(zero.value for zero in members.values())})"
        statements = " ".join(zero.statements.replace("@", f"@.{member}") for member, zero in members.items())
        self._structs[name] = _Zero(
            value if all(zero.value for zero in members.values()) and len(value) < _LONGEST_VALUE else "",
            statements if len(statements) < _LONGEST_STATEMENTS else "",
            max((zero.loops for zero in members.values()), default=0),
        )
        return self._declaration(name, self._closers[body] + 1, in_header=self._is_in_header(at))

    def _declaration(self, kind: str, at: int, *, in_header: bool) -> int:
        """Handles the function or the variables that follow a type, and gives the place after them."""
        shared, at = self._lengths(at)
        if self._words[at].isidentifier() and self._words[at + 1] == "(":
            return self._function(at + 1)
        while (name := self._words[at]).isidentifier():
            lengths, at = self._lengths(at + 1)
            if self._words[at] in (",", ";"):
                again = kind + "".join(f"[{length}]" for length in shared)
                self._set(name, self._zero(kind, shared + lengths), at, again, in_header)
            elif kind == "int" and self._words[at] == "=":
                self._integers[name] = self._words[at + 1] if self._words[at + 2] in (",", ";") else ""
            while self._words[at] not in (",", ";", ")", "}", ""):
                at = self._closers.get(at, at) + 1
            if self._words[at] != ",":
                break
            at += 1
        return at

    def _set(self, name: str, zero: _Zero, end: int, kind: str, in_header: bool) -> None:
        """Makes a variable zero. `end` is the comma or the semicolon after it."""
        statements = zero.statements.replace("@", name)
        if zero.value and (in_header or not zero.loops):
            self._insert_after(end - 1, f" = {zero.value}")
        elif len(self._structs.maps) == 1:
            self.for_globals.append(statements)
        elif not in_header:  # the declaration is cut in two, since what follows in it may read this one
            self.edits.append((*self._tokens[end].span(), f"; {statements} {kind * (self._words[end] == ',')} "))

    def _function(self, opened: int) -> int:
        body = self._closers.get(opened, opened) + 1
        for at in range(opened, body) if self._words[body] == "{" else ():
            kind = at + 1 + (self._words[at + 1] in _PRECISIONS)
            if self._words[at] == "out" and self._is_type(self._words[kind]):
                shared, name = self._lengths(kind + 1)
                if self._words[name].isidentifier():
                    zero = self._zero(self._words[kind], shared + self._lengths(name + 1)[0])
                    self._insert_after(body, f" {zero.statements.replace('@', self._words[name])}")
        return body

    def _insert_after(self, at: int, text: str) -> None:
        self.edits.append((self._tokens[at].end(), self._tokens[at].end(), text))
