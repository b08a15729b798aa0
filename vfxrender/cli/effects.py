"""Defines `vfxrender effects`, which lists the effects or describes one."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from vfxrender.errors import one_line


def effects(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="An effect, or your own .glsl file.")] = None,
) -> None:
    """List the effects, or describe one with its parameters."""
    from vfxrender.effects.effect import builtin, builtin_names, named_effect
    from vfxrender.files import Files
    from vfxrender.reference.effects import effect_text

    if name is None:
        width = max(map(len, names := builtin_names()))
        marks = {word: "(post) " * builtin(word).is_on_picture for word in names}
        lines = [f"{word:{width}}  {marks[word]}{builtin(word).header.summary}" for word in names]
    else:
        lines = effect_text(named_effect(name, ".", Files()))
    encoding = sys.stdout.encoding  # which may lack a letter of the user's header
    print("\n".join(map(one_line, lines)).encode(encoding, "backslashreplace").decode(encoding))
