"""Starts the command line. Only the command that is asked for is imported, and each imports its heavy parts late."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from vfxrender.cli.console import errors_as_json
from vfxrender.errors import InputError, VfxError, one_line
from vfxrender.preloading import preload
from vfxrender.signals import Stopped, stoppable
from vfxrender.version import __version__

COMMANDS = (
    "render",
    "preview",
    "check",
    "inspect",
    "sheet",
    "batch",
    "compare",
    "effects",
    "guide",
    "schema",
    "new",
    "cache",
    "doctor",
)
"""Each is a module beside this one, with a function of the same name."""


def main() -> None:
    status = [1]
    atexit.register(_end_at_once, status)  # the first to be registered runs last
    try:
        _run()
    except SystemExit as leaving:
        status[0] = int(leaving.code or 0)
        raise


def _end_at_once(status: list[int]) -> None:
    """Spares taking apart every module and the driver's context, which takes a tenth of a short command's time."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(status[0])


def _run() -> None:
    # NumPy's matrices here are tiny, and starting its threads would only take time and cores from the driver.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)  # imports make many objects and little garbage
    if sys.platform == "win32":  # where a pipe or a file would get a code page that lacks most characters
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with stoppable():
            try:
                _dispatch()
            finally:
                if sys.stdout:
                    sys.stdout.flush()
    except VfxError as error:
        _leave(error.status, str(error))
    except Stopped as stopped:
        _leave(128 + stopped.number, f"stopped by {signal.Signals(stopped.number).name}")
    except ImportError as error:
        from vfxrender.libraries import import_failure

        _leave(1, str(import_failure(error)))
    except MemoryError:
        _leave(1, "out of memory; try a smaller size, a lower quality or fewer --jobs")
    except BrokenPipeError:
        _leave(1, "")
    except OSError as error:
        _leave(1, one_line(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)))


def _leave(status: int, message: str) -> None:
    with suppress(OSError):
        print(message, file=sys.stderr, end="\n" if message else "", flush=True)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or what could not be written would be tried again at exit
    sys.exit(status)


def _dispatch() -> None:
    named = [name for name in COMMANDS if name in sys.argv[1:2]]
    preload("typer", *(f"vfxrender.cli.{name}" for name in named))
    import typer

    def show_version(asked: bool) -> None:
        if asked:
            print(f"vfxrender {__version__}")
            raise typer.Exit

    def options(
        version: bool = typer.Option(
            False, "--version", callback=show_version, is_eager=True, help="Show the version."
        ),
    ) -> None:
        """Render shader effects from a YAML scene to MP4 or GIF, with or without a GPU."""

    app = typer.Typer(
        add_completion=not named,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(options)
    for name in named or COMMANDS:
        app.command(name)(getattr(import_module(f"vfxrender.cli.{name}"), name))
    usage_error: Any = typer.BadParameter.__base__  # typer does not export it
    try:
        sys.exit(app(prog_name="vfxrender", standalone_mode=not sys.argv[1:]))
    except usage_error as error:
        command = error.ctx.command_path if error.ctx else "vfxrender"
        with errors_as_json("--json" in sys.argv):
            raise InputError(f'{error.format_message()} See "{command} --help".') from None
