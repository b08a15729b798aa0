"""Messages and failures, the same for every command."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from vfxrender.errors import VfxError, one_line


def say(message: object) -> None:
    """One unwrapped line of standard error, in which the user's text stays text."""
    print(one_line(str(message)), file=sys.stderr)


@contextmanager
def errors_as_json(wanted: bool) -> Iterator[None]:
    """A failure in the block is also printed as the one object of `--json`."""
    try:
        yield
    except VfxError as error:
        if wanted:
            print(json.dumps({"errors": [problem.as_json() for problem in error.problems]}))
        raise
