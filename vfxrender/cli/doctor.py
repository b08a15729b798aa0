"""Defines `vfxrender doctor`, which tries the driver and the encoder."""

from __future__ import annotations

import platform

from vfxrender.cli import options
from vfxrender.errors import Problem, WorkError, one_line
from vfxrender.version import __version__

_MARKS = {True: "ok", False: "FAILED", None: "skipped"}


def doctor(device: options.Device = "auto") -> None:
    """List the devices, try every shader stage and the encoder, and name the cure for what fails."""
    from vfxrender.diagnosis import findings

    print(f"vfxrender {__version__}, Python {platform.python_version()}, {platform.system()} {platform.machine()}")
    failures = []
    for subject, detail, passed in findings(device):
        print(one_line(f"{_MARKS[passed]:8}{subject}: {detail}"), flush=True)
        if passed is False:
            failures.append(Problem(f"{subject}: {detail}"))
    if failures:
        raise WorkError(failures)
