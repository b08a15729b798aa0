"""Running the same command with another commit of vfxrender, to compare this checkout with it."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from measures import VFXRENDER, Command, run

RELEASE = "46ebc87"
COMMIT = os.environ.get("AGAINST") or RELEASE
_CHECKOUT = Path(__file__).absolute().parents[1]


@cache
def checkout() -> Path:
    """Unpacks the commit, and installs its dependencies beside it, since they may differ from today's."""
    folder = Path("against").absolute()
    folder.mkdir()
    archive = subprocess.run(["git", "archive", COMMIT], cwd=_CHECKOUT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    run([sys.executable, "-m", "venv", folder / ".venv"])
    run([folder / ".venv/bin/pip", "install", "--quiet", folder])
    return folder


def with_commit(command: Command) -> Command:
    """Gives a command that begins with `VFXRENDER`, for the other commit, which writes `other.*` for `own.*`."""
    words = (
        f"other{word[3:]}" if str(word).startswith("own.") else word for word in map(str, command[len(VFXRENDER) :])
    )
    return (checkout() / ".venv/bin/python", "-I", *VFXRENDER[1:], *words)
