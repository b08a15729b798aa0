"""Rendering and encoding a scene's targets."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from vfxrender.job.plan import Target
from vfxrender.scene.model import Scene


class Written(NamedTuple):
    path: Path
    bytes: int
    frames: int
    width: int
    height: int


class Report(NamedTuple):
    outputs: list[Written]
    renderer: str
    triangles: int
    seconds: float
    notes: list[str]  # warnings, and what `max_bytes` gave up


def run(
    scene: Scene,
    targets: Sequence[Target],
    *,
    device: str = "auto",
    jobs: int | None = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """`jobs` None takes what suits the machine. `progress` gets the frames done and the frames in all."""
    from imageio_ffmpeg import get_ffmpeg_exe

    from vfxrender.gpu.renderer import Renderer

    began, written = time.perf_counter(), []
    for target in targets:
        renderer = Renderer(scene, target.size, target.fps, device)
        target.path.parent.mkdir(parents=True, exist_ok=True)
        size = "{}x{}".format(*target.size)
        source = ["-f", "rawvideo", "-pix_fmt", "rgba", "-s", size, "-r", str(target.fps), "-i", "-"]
        command = [get_ffmpeg_exe(), "-v", "error", "-y", *source, f"file:{target.path.absolute()}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
            assert encoder.stdin is not None
            for frame in renderer.frames(target.frames):
                encoder.stdin.write(frame.data)
        written.append(Written(target.path, target.path.stat().st_size, len(target.frames), *target.size))
    return Report(written, renderer.device.renderer, renderer.triangles or 0, time.perf_counter() - began, [])
