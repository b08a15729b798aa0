"""Defines `vfxrender new`, which writes a whole clip, or a scene with one effect, to start from."""

from __future__ import annotations

import shlex
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from vfxrender.cli.console import say
from vfxrender.errors import InputError, Problem, Where, nearest, quoted, suggestion

_NAME_HELP = "title, sting, terminal, walkthrough, diagram, release or table; or an effect, or your own .glsl file."


def new(
    name: Annotated[str, typer.Argument(help=_NAME_HELP)],
    mesh: Annotated[
        str | None, typer.Option("--mesh", metavar="FILE", help="A model or image to put the effect on.")
    ] = None,
) -> None:
    """Write NAME.yaml, a clip or an effect's scene to start from. It never replaces a file."""
    from vfxrender.effects.effect import builtin_names
    from vfxrender.reference.starter_clips import EXAMPLES, starter_clip
    from vfxrender.values.nodes import canonical

    if (kind := canonical(name)) in EXAMPLES:
        if mesh is not None:
            raise InputError(f"--mesh goes with an effect; leave it out, and then name your file in {kind}.yaml")
        files = starter_clip(kind)
    elif kind not in builtin_names() and nearest(name, [*EXAMPLES, *builtin_names()]) in EXAMPLES:
        raise InputError(f"there is no kind of clip {quoted(name)}{suggestion(name, EXAMPLES)}")
    else:
        files = _effect_scene(name, mesh)
    _create(files)
    say(f"wrote {', '.join(files)}; render it with: vfxrender render {shlex.quote(next(iter(files)))}")


def _effect_scene(effect: str, mesh: str | None) -> dict[str, bytes]:
    from vfxrender.document.document import Document
    from vfxrender.effects.effect import named_effect
    from vfxrender.files import Files
    from vfxrender.reference.starter import starter
    from vfxrender.values.nodes import parse

    chosen = named_effect(effect, ".", Files())
    text = starter(chosen, mesh)
    unfinished = [name for name, param in chosen.params.items() if param.required]
    try:
        Document.of(parse(text, Where(), []), chosen.name, Files(), []).scene()
    except InputError as error:
        # A parameter without a default is for the user to fill in.
        if wrong := [p for p in error.problems if not (unfinished and "needs the parameter" in p.message)]:
            raise InputError(Problem(f"cannot start a scene: {p.message}", p.where) for p in wrong) from None
        say(f"give {', '.join(unfinished)} a value in it")
    return {f"{chosen.name}.yaml": text.encode()}


def _create(files: dict[str, bytes]) -> None:
    """Writes all of the files, or none."""
    from vfxrender.encode.files import writing

    with ExitStack() as undo:
        for name, contents in files.items():
            with writing(path := Path(name)):
                try:
                    path.touch(exist_ok=False)
                except FileExistsError:
                    raise InputError(f"{quoted(name)} exists already, and stays as it is; move it first") from None
                undo.callback(path.unlink)
                path.write_bytes(contents)
        undo.pop_all()
