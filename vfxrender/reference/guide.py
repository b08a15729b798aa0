"""Writes the whole language on one page, for a reader who has nothing else. guide.md has its prose and its scenes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.effects.header import Copies, Grains, Growth, Header, Param, Staging
from vfxrender.effects.transition import builtin_transitions, read_transition
from vfxrender.errors import NOWHERE
from vfxrender.reference.scene import SECTIONS, default_of
from vfxrender.scene.clips.top_level import KEYS, READ_EARLIER
from vfxrender.scene.keys import background
from vfxrender.scene.keys.layers.contents import CONTENTS
from vfxrender.scene.keys.meshes import FORMS
from vfxrender.scene.keys.pieces.declarations import REPEAT_FORMS
from vfxrender.values import eases, expressions
from vfxrender.values.animated import Animated
from vfxrender.values.records import Key, Record
from vfxrender.values.writing import inline

_SHORTER = {
    r'a colour: "#ff8800", a CSS name or three numbers from 0 to 1': "colour",
    r"a time in seconds, or a share of the clip such as 50%": "time",
    r"the path of a PNG, .*? file": "image",
    r"a number from (\S+) to (\S+)": r"\1..\2",
    r"a list of (\d) numbers": r"\1 numbers",
    r"a mapping with keys such as [\w, ]+": "mapping",
    r"true or false": "boolean",
    r"^an? ": "",
    r"^list, each (?:an? )?": "list of ",
    r"-?1000000\.\.1000000|0\.\.1000000": "number",
}
"""The page explains these words once, and then uses them in place of what an error would say."""
_EFFECT_FILES: dict[str, type] = {
    "header": Header,
    "params": Param,
    "copies": Copies,
    "growth": Growth,
    "grains": Grains,
    "transition": Staging,
}


def guide() -> str:
    """A line `<<NAME>>` of the prose stands for a table of keys, for all those of `NAME: FORM`, or for a list."""
    writer = _Writer()
    text = Path(__file__).with_suffix(".md").read_text(encoding="utf-8")
    text = re.sub(r"<<(.+?)>>", lambda found: writer.insert(found[1]), text)
    return "\n\n".join([text.rstrip(), *map(writer.table, list(writer.waiting))]) + "\n"


class _Writer:
    """Writes each table once, and explains each key only where it first comes."""

    def __init__(self) -> None:
        forms = {"layer": CONTENTS, "mesh": FORMS, "repeat": REPEAT_FORMS, "background": background.FORMS}
        records = SECTIONS | {f"{owner}: {word}": form for owner in forms for word, form in forms[owner].items()}
        records |= {f"effect file: {word}": Record(cls, word) for word, cls in _EFFECT_FILES.items()}
        self.waiting = {"a scene": KEYS} | {name: record.keys for name, record in records.items()}
        self._first: dict[str, str] = {}  # the table that has each line

    def insert(self, name: str) -> str:
        if name in _LISTS:
            return _LISTS[name]()
        forms = [one for one in self.waiting if one.startswith(f"{name}: ")]
        return "\n\n".join(map(self.table, forms or [name]))

    def table(self, name: str) -> str:
        lines, shared = [f"Keys of {name}:"], defaultdict(list)
        for word, key in self.waiting.pop(name).items():
            if (first := self._first.setdefault(line := _line(word, key), name)) == name:
                lines.append(line)
            else:
                shared[first].append(word)
        if name == "a scene":
            lines += [f"- `{word}` ({wanted}): {_without_links(doc)}" for word, (wanted, doc) in READ_EARLIER.items()]
        return "\n".join(lines + [f"- {_words(words)}: as for {first}" for first, words in shared.items()])


def _line(word: str, key: Key) -> str:
    wanted, default = key.kind.wanted, default_of(key).strip("`")
    for long, short in _SHORTER.items():
        wanted = re.sub(long, short, wanted)
    default = f"; {'' if default == 'required' else '= '}{default}" if default else ""
    return f"- `{word}`{'~' * isinstance(key.kind, Animated)} ({wanted}{default}): {_without_links(key.doc)}"


def _without_links(text: str) -> str:
    return re.sub(r"\[([^][]+)\]\([^()]+\)", r"\1", text)


def _words(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def _effects(*, on_picture: bool) -> Iterator[str]:
    for effect in map(builtin, builtin_names(on_picture=on_picture)):
        yield f"- **{effect.name}**: {effect.header.summary}"
        for name, param in effect.params.items():
            default = "required" if param.required else param.type if param.default is None else inline(param.default)
            choices = f" ({', '.join(param.choices)})" * bool(param.choices)
            yield f"  - `{name}` = {default}{choices}: {_without_links(param.doc or '')}"


def _transitions() -> Iterator[str]:
    for name, path in builtin_transitions().items():
        uniforms = read_transition(path.read_text(encoding="utf-8"), NOWHERE).uniforms.items()
        given = ", ".join(f"`{word}` = {inline(one.default)}" for word, one in uniforms if one.default)
        yield f"`{name}`" + f" ({given})" * bool(given)


_LISTS: dict[str, Callable[[], str]] = {
    "effects on objects": lambda: "\n".join(_effects(on_picture=False)),
    "effects on the picture": lambda: "\n".join(_effects(on_picture=True)),
    "transitions": lambda: ", ".join(_transitions()),
    "eases": lambda: " ".join(eases.NAMES),
    "functions": lambda: " ".join(expressions.FUNCTIONS),
}
