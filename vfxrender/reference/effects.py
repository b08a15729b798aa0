"""Writes an effect's header as a page of the manual, or as text for a terminal."""

from __future__ import annotations

import textwrap

from vfxrender.effects.effect import Effect, builtin, builtin_names
from vfxrender.effects.header import Param
from vfxrender.reference.markdown import GENERATED, page, table
from vfxrender.reference.starter import example
from vfxrender.values.writing import block, inline

_SPACES = {
    "object": "It works in object space: after `up` and `fit`, before `scale`.",
    "world": "It works in world space.",
    "clip": "It works in clip space, after every other effect.",
    "picture": "It works on the whole picture, under `post`. Lengths are fractions of the picture's height.",
}
_WIDTH = 100


def effect_index() -> str:
    return page(
        "# Effects",
        GENERATED,
        "An object's `effects` are applied in order. An entry is a name, `name: {parameters}`, or the path of your "
        "own `.glsl` file. Every number, vector and colour can be [animated](../scenes.md#animation), and `auto` "
        "derives a value from the object. An effect on objects also works as a "
        "[transition](../shots.md#effects-as-transitions), and you can [write your own](../writing-effects.md).",
        "## On objects",
        _summaries(builtin_names(on_picture=False)),
        "## On the picture",
        "These go in a scene's [`post`](../picture-effects.md), which is written the same way.",
        _summaries(builtin_names(on_picture=True)),
    )


def _summaries(names: list[str]) -> str:
    rows = [(f"[`{name}`]({name}.md)", builtin(name).header.summary or "") for name in names]
    return table(("Effect", "What it does"), rows)


def effect_page(effect: Effect) -> str:
    header = effect.header
    rows = [
        (f"`{name}`", _wanted(param), _default(param, "`"), param.doc or "") for name, param in effect.params.items()
    ]
    return page(
        f"# {effect.name}",
        GENERATED,
        header.summary,
        "\n".join(["```vfx", *block(example(effect)), "```"]),
        header.doc,
        f"{_SPACES[header.space]} `vfxrender new {effect.name}` writes the scene above to a file.",
        "## Parameters" if rows else None,
        table(("Parameter", "Value", "Default", "Meaning"), rows) if rows else None,
    )


def effect_text(effect: Effect) -> list[str]:
    header = effect.header
    lines = _wrapped(f"{effect.name}: {header.summary}" if header.summary else effect.name)
    lines += ["", *_wrapped(f"{header.doc or ''} {_SPACES[header.space]}")]
    for name, param in effect.params.items():
        lines += ["", f"  {name}: {_default(param)}", *_wrapped(f"{param.doc or ''} Takes {_wanted(param)}.", "      ")]
    return [*lines, "", "Example:", *block(example(effect), indent="  ")]


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(" ".join(text.split()), _WIDTH, initial_indent=indent, subsequent_indent=indent)


def _wanted(param: Param) -> str:
    return param.kind.wanted + ", rounded to whole cycles in a loop" * (param.type == "rate")


def _default(param: Param, mark: str = "") -> str:
    if param.default is None:
        return "required" if param.required else "none"
    return f"{mark}{inline(param.default)}{mark}"
