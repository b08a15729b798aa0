from importlib import import_module
from typing import NamedTuple

import pytest
import typer

from vfxrender.errors import VfxError


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, in an empty current folder."""
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments):
        app = typer.Typer()
        app.command()(getattr(import_module(f"vfxrender.cli.{name}"), name))
        status, failure = 0, ""
        try:
            typer.main.get_command(app).main(list(map(str, arguments)), standalone_mode=False)
        except VfxError as error:
            status, failure = error.status, f"{error}\n"
        printed = capsys.readouterr()
        return Result(status, printed.out, printed.err + failure)

    return run
