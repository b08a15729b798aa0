"""The command line. Only the command that is asked for is imported, and each imports its heavy parts late."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Annotated

import typer

from vfxrender.errors import VfxError
from vfxrender.version import __version__

COMMANDS = ("render", "check", "sheet", "batch", "compare", "effects", "schema", "new", "doctor")
"""Each is a module beside this one, with a function of the same name."""


def _version(asked: bool) -> None:
    if asked:
        print(f"vfxrender {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Render shader effects from a YAML scene to MP4 or GIF, with or without a GPU."""


def main() -> None:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_options)
    for name in [name for name in COMMANDS if name in sys.argv[1:2]] or COMMANDS:
        app.command(name)(getattr(import_module(f"vfxrender.cli.{name}"), name))
    try:
        app(prog_name="vfxrender")
    except VfxError as error:
        print(error, file=sys.stderr)
        sys.exit(error.status)
