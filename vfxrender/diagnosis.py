"""Tries the driver and the encoder for `vfxrender doctor`, and judges each by what it really produces."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.document.document import Document
from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.encode.footage import Footage
from vfxrender.encode.formats import FORMATS, Format
from vfxrender.encode.video import Video
from vfxrender.errors import VfxError, WorkError
from vfxrender.gpu.gl.device import CURE, Device, devices, open_device
from vfxrender.source import open_source
from vfxrender.workers.ffmpeg import Ffmpeg, address, executable

_SIDE = 64
_ORANGE = (255, 136, 0)
_STEERING = (
    "__EGL_VENDOR_LIBRARY_FILENAMES",
    "__EGL_VENDOR_LIBRARY_DIRS",
    "GLCONTEXT_DEVICE_INDEX",
    "GLCONTEXT_LINUX_LIBEGL",
    "GLCONTEXT_LINUX_LIBGL",
    "LIBGL_DRIVERS_PATH",
    "GALLIUM_DRIVER",
    "MESA_LOADER_DRIVER_OVERRIDE",
    "MESA_GL_VERSION_OVERRIDE",
    "MESA_GLSL_VERSION_OVERRIDE",
)
"""These environment variables choose the driver or change what it offers."""


class Finding(NamedTuple):
    """A finding is the result of one trial, and becomes one line of the report."""

    subject: str
    detail: str
    passed: bool | None = True  # None is a fault that does not stop rendering


def findings(choice: str) -> Iterator[Finding]:
    yield from _driver(choice)
    yield from _encoder()


def _driver(choice: str) -> Iterator[Finding]:
    steered = "".join(f"; {name} is set, so try without it" for name in _STEERING if name in os.environ)
    try:
        chosen: Device | WorkError = open_device(choice)
    except WorkError as error:
        chosen = error
    for index, found in enumerate(devices()):
        if isinstance(found, Device):
            kind = f"{'CPU' if found.is_software else 'GPU'}{', in use' * (found is chosen)}"
            yield Finding(f"device {index}", f"{found.renderer}, OpenGL {found.version} ({kind})")
        else:
            yield Finding(f"device {index}", str(found), None)
    if isinstance(chosen, WorkError):
        yield Finding("driver", f"{chosen}{steered}", False)
        return
    cure = f"{CURE}{steered}" if chosen.is_software else f"update the GPU's driver, or use --device cpu{steered}"
    for subject, item, judge in _trials():
        try:
            wrong = judge(_drawn(item, str(chosen.index)))
        except VfxError as error:
            wrong = str(error)
        yield Finding(subject, f"{wrong}; {cure}" if wrong else "the test frame is right", not wrong)


def _trials() -> Iterator[tuple[str, dict[str, Any], Callable[[Pixels], str | None]]]:
    """Yields the subject, the object and the judge of each trial.

    The plane is 1 across and the camera spans 2, so a plane that faces it covers a quarter of the picture.
    """
    flat: dict[str, Any] = {"mesh": "plane", "rotation": [90, 0, 0]}
    unlit = flat | {"material": {"color": "#{:02x}{:02x}{:02x}".format(*_ORANGE), "unlit": True}}
    yield "vertex and fragment stages", unlit, _exact_square
    yield "tessellation stages", unlit | {"tessellation": 8}, _exact_square
    lines = {"wireframe": "white", "opacity": 0, "unlit": True}
    yield "geometry stage", flat | {"material": lines}, lambda pixels: _covers(pixels, 0.01, 0.15)
    # Edge on the sheet itself is not seen, so all that shows has grown on it.
    grower = next(name for name in builtin_names() if builtin(name).header.growth)
    edge_on = {"mesh": "plane", "material": {"unlit": True}, "effects": [grower]}
    yield "grown geometry", edge_on, lambda pixels: _covers(pixels, 0.005, 0.1)
    yield "light and shadow", {"mesh": "sphere"}, _shaded_ball


def _drawn(item: dict[str, Any], device: str) -> Pixels:
    camera = {"projection": "orthographic", "height": 2, "position": [0, 0, 4], "target": [0, 0, 0]}
    scene = {"size": [_SIDE, _SIDE], "background": "black", "ground": False, "camera": camera}
    scene |= {"shadows": "material" not in item, "objects": {"trial": item}}
    return open_source(Document.open(scene).scene(), device=device).frame(0)[..., :3]


def _exact_square(pixels: Pixels) -> str | None:
    expected = np.zeros_like(pixels)
    expected[_SIDE // 4 : -_SIDE // 4, _SIDE // 4 : -_SIDE // 4] = _ORANGE
    wrong = int((np.abs(pixels.astype(int) - expected).max(axis=2) > 1).sum())
    return f"{wrong} pixels of the test frame are wrong" if wrong else None


def _covers(pixels: Pixels, least: float, most: float) -> str | None:
    share = float(pixels.any(axis=2).mean())
    return None if least <= share <= most else f"{share:.1%} of the test frame is drawn, not {least:.1%} to {most:.0%}"


def _shaded_ball(pixels: Pixels) -> str | None:
    middle = pixels[_SIDE // 2 - 10 : _SIDE // 2 + 10, _SIDE // 2 - 10 : _SIDE // 2 + 10].max(axis=2)
    return _covers(pixels, 0.18, 0.24) or (None if np.ptp(middle) > 10 else "the test ball is not shaded")


def _encoder() -> Iterator[Finding]:
    if os.environ.get("IMAGEIO_FFMPEG_EXE"):
        cure = "point IMAGEIO_FFMPEG_EXE at an ffmpeg with libx264 and libvpx, or unset it"
    else:
        cure = 'run "pip install --force-reinstall imageio-ffmpeg", or set IMAGEIO_FFMPEG_EXE to another ffmpeg'
    for format in (format for format in FORMATS.values() if format.video):
        try:
            yield Finding(f"{format.name} encoder", f"a clip came back right from {_round_trip(format)}")
        except (WorkError, OSError) as error:
            yield Finding(f"{format.name} encoder", f"{error}{f'; {cure}' * ('IMAGEIO' not in str(error))}", False)


def _round_trip(format: Format) -> str:
    """Encodes three frames and decodes them. Gives the program's path."""
    program, frames = executable(), np.full((3, _SIDE, _SIDE, 4), (*_ORANGE, 255), np.uint8)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"trial{format.extension}")
        clip = Footage((_SIDE, _SIDE), 10, len(frames), False, lambda: iter(frames))
        Video(program, format, path.name, clip.size, clip.fps, alpha=False).write(clip, path)
        raw = ["-f", "rawvideo", "-pix_fmt", "rgba", "pipe:1"]
        with Ffmpeg(program, ["-i", address(path), *raw], "decode its own clip") as decoder:
            decoded = np.frombuffer(decoder.output.read(), np.uint8)
            decoder.finish()
    if decoded.size != frames.size or np.abs(decoded.astype(int) - frames.ravel()).max() > 6:
        raise WorkError(f'a clip from "{program}" does not show the frames that it was given')
    return program
