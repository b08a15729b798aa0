"""An effect's GLSL, understood just enough to rename it and to leave out what a stage cannot reach."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from vfxrender.errors import InputError, Where

HOOKS = {
    "derive": "void derive(inout Params params)",
    "measure": "float measure(Point point, Params params)",
    "cut": "void cut(Point point, inout Cuts cuts, Params params)",
    "reach": "float reach(Params params)",
    "deform": "void deform(inout Point point, Params params)",
    "triangle": "void triangle(inout Triangle face, Params params)",
    "shade": "void shade(inout Surface surface, Params params)",
    "copy": "void copy(inout Point point, int index, Params params)",
    "shade_copy": "void shade_copy(inout Surface surface, int index, Params params)",
    "place": "void place(inout Point point, int prop, Params params)",
    "shade_prop": "void shade_prop(inout Surface surface, int prop, Params params)",
    "grow": "void grow(Root root, Params params)",
}
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
_WORD = re.compile(r"(\.\s*)?\b([A-Za-z_]\w*)")
_ENGINE_TYPES = re.compile(r"\b(Params|Point|Surface|Triangle|Root)\b")


class Item(NamedTuple):
    """A function, macro, struct or list of variables at the top level."""

    names: tuple[str, ...]
    start: int
    end: int
    signature: str | None = None  # of a function


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _shape(signature: str) -> list[str]:
    """The types and the direction of each argument, without their names."""
    returned, _, arguments = signature.partition("(")
    words = [[word for word in part.split() if word not in ("in", "const")] for part in arguments[:-1].split(",")]
    return [*returned.split(), *(" ".join(argument[:-1]) for argument in words)]


class Code:
    def __init__(self, text: str, where: Where) -> None:
        """`text` is the whole file: the header is a comment."""
        self.where = where
        self.text = _COMMENT.sub(lambda comment: _blank(comment[0]), text)
        self.text = re.sub(r"(?m)^[ \t]*#[ \t]*(version|line)\b.*", lambda line: _blank(line[0]), self.text)
        self.items = list(self._items())
        self.names = {name for item in self.items for name in item.names} | {"Params"}
        self.hooks: dict[str, Where] = {}
        for item in self.items:
            if item.signature and item.names[0] in HOOKS and _ENGINE_TYPES.search(item.signature):
                if _shape(item.signature) != _shape(wanted := HOOKS[item.names[0]]):
                    raise InputError(f'this hook must be declared as "{wanted}"', self.place(item.start))
                self.hooks[item.names[0]] = self.place(item.start)
        self.mentions = cache(self._mentions)

    def __reduce__(self) -> tuple[type, tuple[str, Where]]:
        return Code, (self.text, self.where)

    def place(self, offset: int) -> Where:
        return self.where._replace(
            line=self.text.count("\n", 0, offset) + 1, column=offset - self.text.rfind("\n", 0, offset)
        )

    def _items(self) -> Iterator[Item]:
        for directive in _DIRECTIVE.finditer(self.text):
            if macro := re.match(r"\s*#\s*define\s+(\w+)", directive[0]):
                yield Item((macro[1],), *directive.span())
        text = _DIRECTIVE.sub(lambda directive: _blank(directive[0]), self.text)
        start = depth = 0
        for mark in re.finditer(r"[{};]", text):
            depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
            if depth < 0:
                raise InputError("this } closes nothing", self.place(mark.start()))
            if depth:
                continue
            start = mark.end() - len(text[start : mark.end()].lstrip())
            head = text[start : mark.end()].partition("{")[0].strip()
            function = re.fullmatch(r"[^=(]*\b(\w+)\s*\([^()]*\)", head)
            if function and mark[0] == "}":
                yield Item((function[1],), start, mark.end(), head)
            elif mark[0] == ";":
                yield self._declaration(text, start, mark.end())
            else:
                continue
            start = mark.end()
        if depth:
            raise InputError("a { from here on is never closed", self.place(len(text) - len(text[start:].lstrip())))

    def _declaration(self, text: str, start: int, end: int) -> Item:
        flat = text[start:end]
        if re.match(r"(uniform|in|out|layout)\b", flat):
            raise InputError("an effect declares its inputs as params in its header, not in GLSL", self.place(start))
        while (outer := re.sub(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}", " ", flat)) != flat:
            flat = outer
        declared = [re.findall(r"\w+", part.partition("=")[0]) for part in flat.split(",")]
        names = [words[-1] for words in declared if words] + re.findall(r"\bstruct\s+(\w+)", flat)
        return Item(() if flat.startswith("precision") else tuple(names), start, end)

    def _reached(self, hooks: Iterable[str]) -> list[Item]:
        wanted, reached = {hook for hook in hooks if hook in self.hooks}, []
        while fresh := [item for item in self.items if item not in reached and wanted.intersection(item.names)]:
            reached += fresh
            wanted |= {
                word for item in fresh for dot, word in _WORD.findall(self.text, item.start, item.end) if not dot
            }
        return reached

    def _mentions(self, *hooks: str) -> frozenset[str]:
        """The words that these hooks can reach. A member has its dot: `.uv`."""
        found = (_WORD.findall(self.text, item.start, item.end) for item in self._reached(hooks))
        return frozenset(dot[:1] + word for words in found for dot, word in words)

    def renamed(self, prefix: str, hooks: Iterable[str], members: dict[str, str], samplers: Iterable[str]) -> str:
        """With `prefix` on every top-level name and only the functions that `hooks` reach. Lines keep their numbers.

        `members` renames parameters. A sampler cannot be part of a struct that is changed, so each is a global.
        """
        text, reached = self.text, self._reached(hooks)
        for item in self.items:
            if item.signature and item not in reached:
                text = text[: item.start] + _blank(text[item.start : item.end]) + text[item.end :]
        holders = "|".join({"params", *re.findall(r"\bParams\s+(\w+)", text)})
        for sampler in samplers:
            text = re.sub(rf"\b(?:{holders})[ \t]*\.[ \t]*{sampler}\b", f"{prefix}image_{sampler}", text)
        fields = {
            field.start(1)
            for struct in re.finditer(r"\bstruct\s+\w+\s*\{[^{}]*\}", text)
            for field in re.compile(r"\b(\w+)\s*[;,\[]").finditer(text, *struct.span())
        }

        def rename(word: re.Match[str]) -> str:
            if word[1]:
                return word[1] + members.get(word[2], word[2])
            return prefix + word[2] if word[2] in self.names and word.start() not in fields else word[2]

        return _WORD.sub(rename, text)
