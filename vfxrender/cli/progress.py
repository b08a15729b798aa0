"""Shows how far a render is, as a bar on a terminal or an occasional line in a log."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from vfxrender.cli.console import say
from vfxrender.errors import one_line

if TYPE_CHECKING:
    from vfxrender.workers.pool import Progress

_LINE_EVERY = 5  # seconds


@contextmanager
def shown_progress(label: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _lines(label)
        return
    from rich import progress
    from rich.console import Console

    title = progress.TextColumn("{task.description}", markup=False)
    columns = title, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(one_line(label), total=None)

        def update(done: int, total: int) -> None:
            doing = f"{label}, encoding" if done == total else label
            bar.update(task, completed=done, total=total, description=one_line(doing))

        yield update


def _lines(label: str) -> Progress:
    said = time.monotonic()
    tenths = 0

    def update(done: int, total: int) -> None:
        nonlocal said, tenths
        if done == total > 1 or (time.monotonic() > said + _LINE_EVERY and 10 * done // total > tenths):
            said, tenths = time.monotonic(), 10 * done // total
            say(f"{label}: {done}/{total} frames ({100 * done // total}%)")

    return update
