"""Says what to do about a library that cannot be imported on this system."""

from __future__ import annotations

import re
from importlib.util import find_spec

from vfxrender.errors import InputError, VfxError, WorkError

INSTALL_MESA = 'on Debian or Ubuntu run "sudo apt-get install libegl1 libgl1 libgl1-mesa-dri"'

_LEFT_OUT = {
    "avt": (
        "a terminal needs the package pyavt, which is missing; it has wheels for Python 3.11 to 3.14, so install "
        'vfxrender on one of those, or with its extra "terminal" and a Rust compiler'
    ),
    "opengl_basisu": (
        "a KTX2 image needs the package opengl-basisu, which is missing; use a PNG or JPEG image, or install "
        'vfxrender with its extra "ktx2", which needs a C++ compiler on Linux for Arm and on Python 3.15'
    ),
    "rapier3d": (
        "physics and shatter need the package rapier3d, which is missing; it exists only for Linux, for Windows on "
        "x86-64 and for Macs with Apple silicon, so on an Intel Mac render this scene with vfxrender's Dockerfile"
    ),
}
"""The markers in pyproject.toml leave these modules out where they have no wheel."""


def absence_of(module: str) -> str | None:
    """Gives the message for a module of one feature if it is not installed. It is not imported."""
    return None if find_spec(module) else _LEFT_OUT[module]


def require(module: str) -> None:
    if message := absence_of(module):
        raise InputError(message)


def import_failure(error: ImportError) -> VfxError:
    """Words the failure of any import. Skia is linked to OpenGL's libraries, even where nothing is drawn."""
    if library := re.match(r"(\S+): cannot open shared object file", str(error)):
        return WorkError(f"the system library {library[1]} is missing; {INSTALL_MESA}")
    return WorkError(f"cannot import a library: {error}; install vfxrender again")
