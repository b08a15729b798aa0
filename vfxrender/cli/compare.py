"""Defines `vfxrender compare`, which tells whether two clips or stills show the same."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from vfxrender.cli.console import say
from vfxrender.cli.options import flag_value
from vfxrender.errors import InputError, quoted

TOLERANCE = "0.08"


def compare(
    a: Annotated[Path, typer.Argument(help="A clip or a still.", readable=False)],
    b: Annotated[Path, typer.Argument(help="Another, in any format.", readable=False)],
    tolerance: Annotated[
        str, typer.Option("--tolerance", metavar="T", help="From 0, for equal pixels, to 1, for any.")
    ] = TOLERANCE,
    diff: Annotated[
        Path | None, typer.Option("--diff", metavar="PNG", help="Write the worst frame here.", readable=False)
    ] = None,
) -> None:
    """Tell whether two clips or stills show the same picture, apart from encoder and driver noise."""
    from vfxrender.encode.files import write_whole
    from vfxrender.encode.likeness import illustration
    from vfxrender.encode.png import png_bytes
    from vfxrender.job.comparison import compared
    from vfxrender.values.kinds import Number

    allowed = flag_value(Number(0), "tolerance", tolerance) or 0
    if diff and diff.suffix.lower() != ".png":
        raise InputError(f"--diff writes a .png file, not {quoted(str(diff))}")
    if diff and diff.exists() and any(path.exists() and diff.samefile(path) for path in (a, b)):
        raise InputError(f"--diff would replace the input {quoted(str(diff))}")

    worst, mismatch = compared(a, b)
    same = not mismatch and worst is not None and worst.difference.amount <= allowed
    findings = [mismatch] if mismatch else []
    if worst and worst.difference.amount:
        amount, x, y = worst.difference
        findings.append(
            f"the worst is frame {worst.frame} at {worst.time:.2f} s, which differs by {amount:.3g}"
            f" near x {x}, y {y} (tolerance {allowed:g})"
        )
    say(f"{'same' if same else 'different'}: {'; '.join(findings) or 'every pixel is equal'}")
    if diff and worst:
        write_whole(diff, png_bytes(illustration(*worst.pictures, allowed)))
    raise typer.Exit(0 if same else 1)
