"""Names the software that turns a scene into a segment. Segments of different toolchains never stand for each other."""

from __future__ import annotations

import os
import platform
import sys
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from vfxrender.job.engine import engine_name
from vfxrender.resources import bundled
from vfxrender.scene.clips.digests import digest
from vfxrender.workers.ffmpeg import Ffmpeg


class Toolchain(NamedTuple):
    """A toolchain is the engine with its libraries, the driver and the encoder of one machine."""

    renderer: str
    driver: str  # a hash of all that decides the pixels
    encoder: str  # ffmpeg's description of itself, or nothing where no video is written


def toolchain_of(device: str, ffmpeg: str) -> Toolchain:
    from vfxrender.gpu.gl.device import open_device

    opened = open_device(device)
    driver = digest(_software(), opened.renderer, opened.version, opened.profile)
    return Toolchain(opened.renderer, driver, _version(ffmpeg) if ffmpeg else "")


@cache
def _software() -> str:
    """The names of the folders of installed packages hold their versions, and are quick to list."""
    packages = set[str]()
    for folder in sys.path:
        with suppress(OSError):
            packages.update(name for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info")))
    effects = [path.read_bytes() for path in sorted((bundled("shaders") / "effects").glob("*.glsl"))]
    return digest(engine_name(), effects, packages, sys.platform, platform.machine(), tuple(sys.version_info[:2]))


def _version(program: str) -> str:
    with Ffmpeg(program, ["-version"], "tell its version") as ffmpeg:
        ffmpeg.end_input()
        words = ffmpeg.output.read()
        ffmpeg.finish()
    return words.decode(errors="replace")
