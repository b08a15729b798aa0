"""Defines `vfxrender new`, which writes a starter scene for an effect."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

from vfxrender.cli.console import say
from vfxrender.errors import InputError, Problem, Where, quoted


def new(
    effect: Annotated[str, typer.Argument(help="An effect, or your own .glsl file.")],
    mesh: Annotated[str | None, typer.Option("--mesh", metavar="FILE", help="A model or image to put it on.")] = None,
) -> None:
    """Write EFFECT.yaml, a scene to start from. It never replaces a file."""
    from vfxrender.document.document import Document
    from vfxrender.effects.effect import named_effect
    from vfxrender.files import Files
    from vfxrender.reference.starter import starter
    from vfxrender.values.nodes import parse

    chosen = named_effect(effect, ".", Files())
    path, text = Path(f"{chosen.name}.yaml"), starter(chosen, mesh)
    unfinished = [name for name, param in chosen.params.items() if param.required]
    try:
        Document.of(parse(text, Where(), []), chosen.name, Files(), []).scene()
    except InputError as error:
        # A parameter without a default is for the user to fill in.
        if wrong := [p for p in error.problems if not (unfinished and "needs the parameter" in p.message)]:
            raise InputError(Problem(f"cannot start a scene: {p.message}", p.where) for p in wrong) from None
        say(f"give {', '.join(unfinished)} a value in it")
    _create(path, text)
    say(f"wrote {path}; render it with: vfxrender render {shlex.quote(str(path))}")


def _create(path: Path, text: str) -> None:
    from vfxrender.encode.files import writing

    with writing(path):
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise InputError(f"{quoted(str(path))} exists already, and stays as it is; move it first") from None
        try:
            path.write_text(text, encoding="utf-8")
        except BaseException:
            path.unlink()
            raise
