"""Prints messages and failures in the same way for every command."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from vfxrender.errors import VfxError, one_line


def say(message: object) -> None:
    """Prints one unwrapped line to standard error, with control characters spelled out."""
    print(one_line(str(message)), file=sys.stderr)


@contextmanager
def errors_as_json(wanted: bool) -> Iterator[None]:
    """Prints a failure in the block as the one object of `--json`, if that is `wanted`, and raises it again."""
    try:
        yield
    except VfxError as error:
        if wanted:
            import json

            print(json.dumps({"errors": [problem.as_json() for problem in error.problems]}))
        raise
