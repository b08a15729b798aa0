"""Defines `vfxrender sheet`, which draws a contact sheet."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from vfxrender.cli import options
from vfxrender.cli.console import say
from vfxrender.errors import InputError, Problem, quoted

Vary = Annotated[
    list[str] | None, typer.Option("--vary", metavar="'PATH=[A, B]'", help="A picture for each value. May be repeated.")
]
Size = Annotated[str | None, typer.Option("--size", metavar="S", help="Of each picture, such as 480x270.")]
Times = Annotated[
    list[str] | None, typer.Option("--at", metavar="T", help="A time, in seconds or as 50%. May be repeated.")
]


def sheet(
    scene: Annotated[
        Path, typer.Argument(help="A scene file. Or a finished video, or a model, an SVG or a picture as for render.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PNG", help="The sheet's file.")],
    effects: options.Effects = None,
    vary: Vary = None,
    at: Times = None,
    sets: options.Sets = None,
    variables: options.Vars = None,
    variant: options.Variant = None,
    row: options.Row = None,
    size: Size = None,
    quality: options.Quality = None,
    device: options.Device = "auto",
) -> None:
    """Draw a labelled contact sheet of a scene, over time, its table's rows or the values of --vary."""
    from vfxrender.document.showcase import open_scene_or_mesh, open_to_review
    from vfxrender.encode.files import Drafts, writing
    from vfxrender.encode.png import png_bytes
    from vfxrender.sheet.cells import grid_of
    from vfxrender.sheet.page import drawn

    if output.suffix.lower() != ".png":
        raise InputError(f"a sheet is a PNG, so its name must end in .png, unlike {quoted(str(output))}")
    document = open_scene_or_mesh(scene, effects or ()) if effects or sets or vary else open_to_review(scene)
    changes = options.overrides(sets, variables, size=size, quality=quality)
    grid = grid_of(document, changes, variant, vary or [], at or [], row)
    _spare_inputs(output, list(document.files.asked))
    options.warn_of_lost_shapes(document, variant, size)
    for warning in dict.fromkeys(warning for cell in grid.cells for warning in cell.scene.warnings):
        say(Problem(f"warning: {warning.message}", warning.where))
    with Drafts() as drafts:
        draft = drafts.open(output)
        data = png_bytes(drawn(grid, device, full_size=size is not None))
        with writing(output):
            draft.write_bytes(data)
        drafts.publish()
    say(f"wrote {output}: {len(grid.cells)} picture{'s' * (len(grid.cells) > 1)}")
    if grid.problems:
        raise InputError(grid.problems)


def _spare_inputs(output: Path, inputs: list[Path]) -> None:
    from vfxrender.errors import NOWHERE
    from vfxrender.job.targets import Target, clashes

    if problems := clashes([Target(output, (1, 1), 1, range(1), None, None, NOWHERE)], inputs):
        raise InputError(problems)
