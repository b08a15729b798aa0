"""Parses an effect's GLSL just enough to rename it and to leave out what a stage cannot reach."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from vfxrender.effects.preprocessing import blank
from vfxrender.errors import InputError, Problem, Where, quoted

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
    "move_grain": "void move_grain(inout Grain grain, Params params)",
    "trace_outline": "void trace_outline(inout Outline outline, Params params)",
}
PICTURE_HOOKS = {"derive": HOOKS["derive"], "picture": "vec4 picture(vec2 uv, Params params)"}
_DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
# A number is matched whole, so that the point of `1.` is not taken for a member's.
_WORD = re.compile(r"\d[\w.]*|(\.\s*)?\b([A-Za-z_]\w*)")
_FUNCTION = re.compile(
    r"(?:\b(?:const|precise|highp|mediump|lowp)\s+)*\b\w+(?:\s*\[\w*\]\s*|\s+)(\w+)\s*\([^()]*\)\s*\Z"
)
_QUALIFIERS = ("in", "const", "precise", "highp", "mediump", "lowp")
_ENGINE_TYPES = re.compile(r"\b(Params|Point|Surface|Triangle|Root)\b")


class Item(NamedTuple):
    """An item is a function, a macro, a struct or a list of variables at the top level."""

    names: tuple[str, ...]
    start: int
    end: int
    signature: str | None = None  # of a function


def words_in(text: str) -> set[str]:
    """Gives the names in some GLSL. A member has its dot, as in `.uv`."""
    return {dot[:1] + word for dot, word in _WORD.findall(text) if word}


def _shape(signature: str) -> list[str]:
    """Gives the return type, and the type and direction of each argument, without their names."""
    returned, _, arguments = signature.partition("(")
    parts = [returned, *arguments[:-1].split(",")]
    return [" ".join([word for word in part.split() if word not in _QUALIFIERS][:-1]) for part in parts]


class Code:
    """This holds the top-level declarations of some GLSL, and knows which of them are hooks."""

    def __init__(self, text: str, where: Where, known: dict[str, str] = HOOKS) -> None:
        """`text` is the whole file after the preprocessor. `known` has the hooks that it may declare."""
        self.text, self.where, self.known = text, where, known
        self.items = list(self._items())
        self._words = cache(self._words_of)
        self.names = {name for item in self.items for name in item.names} | {"Params"}
        self.hooks: dict[str, Where] = {}
        meant = [item for item in self.items if item.signature and item.names[0].lower() in known]
        for item in meant:
            name = item.names[0]
            if name in known.keys() - self.hooks and _shape(item.signature or "") == _shape(known[name]):
                self.hooks[name] = self.place(item.start)
        # A helper may share a hook's name, but one that takes the engine's structs and is never called was meant as it.
        called = self._reached(self.hooks)
        for item in meant:
            if item not in called and (_ENGINE_TYPES.search(item.signature or "") or not self.hooks):
                raise InputError(
                    f'this hook must be declared as "{known[item.names[0].lower()]}"', self.place(item.start)
                )

    def __reduce__(self) -> tuple[type, tuple[str, Where, dict[str, str]]]:
        return Code, (self.text, self.where, self.known)

    def near_misses(self) -> Iterator[Problem]:
        """Names each uncalled function that takes `Params` and seems to be meant as an absent hook."""
        absent = self.known.keys() - self.hooks
        functions = [item for item in self.items if item.signature and re.search(r"\bParams\b", item.signature)]
        uses = Counter(word for dot, word in _WORD.findall(self.text) if not dot) if functions else Counter()
        for item in functions:
            if uses[name := item.names[0]] > 1 or name in self.hooks:
                continue
            # A name need not be as close where the arguments are the hook's own.
            alike = [hook for hook in absent if _shape(self.known[hook]) == _shape(item.signature or "")]
            close = get_close_matches(name.lower(), absent, 1, 0.8)
            close = (
                close or get_close_matches(name.lower(), alike, 1, 0.5) or [one for one in alike if one in name.lower()]
            )
            # Other engines call these two hooks vertex and fragment, so their arguments alone give them away.
            if close := close or [hook for hook in alike if hook in ("deform", "shade")]:
                never = f"{quoted(name)} is not a hook, and nothing calls it, so it never runs"
                yield Problem(f'{never}; did you mean "{self.known[close[0]]}"?', self.place(item.start))

    def place(self, offset: int) -> Where:
        return self.where._replace(
            line=self.text.count("\n", 0, offset) + 1, column=offset - self.text.rfind("\n", 0, offset)
        )

    def _items(self) -> Iterator[Item]:
        for directive in _DIRECTIVE.finditer(self.text):
            if macro := re.match(r"\s*#\s*define\s+(\w+)", directive[0]):
                yield Item((macro[1],), *directive.span())
        text = _DIRECTIVE.sub(lambda directive: blank(directive[0]), self.text)
        start = opened = closed = depth = 0
        for mark in re.finditer(r"[{};]", text):
            opened = mark.start() if depth == 0 else opened
            depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
            if depth < 0:
                raise InputError("this } closes nothing", self.place(mark.start()))
            if depth:
                continue
            head, closed = closed, mark.end()
            if mark[0] == ";":
                yield self._declaration(text, mark.end() - len(text[start : mark.end()].lstrip()), mark.end())
            elif function := _FUNCTION.search(text, max(head, opened - 2000), opened):
                # What else stands before a function may be a macro's call, which needs no semicolon.
                if re.search(r"[=}]", before := text[start : function.start()].rstrip()):
                    raise InputError("a ; is missing here", self.place(start + len(before)))
                yield Item((function[1],), function.start(), mark.end(), function[0].strip())
            elif text[head:opened].rstrip().endswith(")"):
                raise InputError("cannot tell this function's type, name and arguments", self.place(opened))
            else:
                continue
            start = mark.end()
        if depth:
            raise InputError("this { is never closed", self.place(opened))
        if re.search(r"[=}]", text[start:]):
            raise InputError("a ; is missing here", self.place(len(text.rstrip())))

    def _declaration(self, text: str, start: int, end: int) -> Item:
        flat = text[start:end]
        if re.match(r"(uniform|in|out|layout)\b", flat):
            raise InputError("an effect declares its inputs as params in its header, not in GLSL", self.place(start))
        depth, outer = 0, []
        for piece in re.split(r"([][(){}])", flat):
            depth += piece in ("(", "[", "{")
            outer.append(" " if depth else piece)
            depth -= piece in (")", "]", "}")
        flat = "".join(outer)
        declared = [re.findall(r"\w+", part.partition("=")[0]) for part in flat.split(",")]
        names = [words[-1] for words in declared if words] + re.findall(r"\bstruct\s+(\w+)", flat)
        return Item(() if flat.startswith("precision") else tuple(names), start, end)

    def _reached(self, hooks: Iterable[str]) -> set[Item]:
        return self._reached_from(hook for hook in hooks if hook in self.hooks)

    def _reached_from(self, names: Iterable[str]) -> set[Item]:
        by_name: dict[str, list[Item]] = {}
        for item in self.items:
            for name in item.names:
                by_name.setdefault(name, []).append(item)
        wanted, reached = list(names), set[Item]()
        while wanted:
            for item in set(by_name.pop(wanted.pop(), ())) - reached:
                reached.add(item)
                wanted += self._words(item)
        return reached

    def reached_text(self, names: Iterable[str], *, hooks_only: bool = True) -> str:
        """Gives the declarations that these hooks, or any top-level names, can reach."""
        items = self._reached(names) if hooks_only else self._reached_from(names)
        return "\n".join(self.text[item.start : item.end] for item in sorted(items, key=lambda item: item.start))

    def definition(self, name: str) -> str:
        return next(self.text[item.start : item.end] for item in self.items if name in item.names)

    def _words_of(self, item: Item) -> set[str]:
        return words_in(self.text[item.start : item.end])

    def renamed(self, prefix: str, hooks: Iterable[str], members: dict[str, str], samplers: Iterable[str]) -> str:
        """Gives the text with `prefix` on every top-level name, and only the functions that `hooks` reach, line for
        line.

        `members` renames parameters. A sampler cannot be part of a struct that is changed, so each is a global.
        """
        reached, pieces, done = self._reached(hooks), [], 0
        for item in self.items:
            if item.signature and item not in reached:
                pieces += [self.text[done : item.start], blank(self.text[item.start : item.end])]
                done = item.end
        text = "".join(pieces) + self.text[done:]
        spelled = {member: word for word, member in members.items()}
        holders = "|".join({"params", *re.findall(r"\bParams\s+(\w+)", text)})
        for sampler in samplers:
            text = re.sub(
                rf"\b(?:{holders})[ \t]*\.[ \t]*{spelled.get(sampler, sampler)}\b", f"{prefix}image_{sampler}", text
            )
        fields = {
            field.start(1)
            for struct in re.finditer(r"\bstruct\s+\w+\s*\{[^{}]*\}", text)
            for field in re.compile(r"\b(\w+)\s*[;,\[]").finditer(text, *struct.span())
        }

        def rename(word: re.Match[str]) -> str:
            if not word[2]:
                return word[0]
            if word[1]:
                return word[1] + members.get(word[2], word[2])
            return prefix + word[2] if word[2] in self.names and word.start() not in fields else word[2]

        return _WORD.sub(rename, text)
