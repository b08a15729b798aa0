"""Finds an OpenGL driver, and opens the context that a process keeps for all its scenes."""

from __future__ import annotations

import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any

import moderngl

from vfxrender.caching import Immutable
from vfxrender.errors import InputError, WorkError, quoted
from vfxrender.gpu.gl.clearing import TextureClearer
from vfxrender.gpu.gl.profile import is_software, profile_of
from vfxrender.gpu.gl.program import Programs
from vfxrender.gpu.gl.state import StateTracker
from vfxrender.libraries import INSTALL_MESA
from vfxrender.signals import signals_deferred

# Without the libraries' names, glcontext would run ldconfig twice to look them up.
_EGL = {"backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"}
CURE = INSTALL_MESA if sys.platform == "linux" else "install or update the graphics driver"


class Device(Immutable):
    """A device is an OpenGL context on one GPU or software renderer, with its compiled programs and its state."""

    def __init__(self, index: int) -> None:
        """Raises WorkError if the device is missing, or cannot run tessellation and geometry shaders."""
        self.index = index
        options: dict[str, Any] = {**_EGL, "device_index": index} if sys.platform == "linux" else {}
        try:
            self.ctx = moderngl.create_context(410, standalone=True, **options)
        except Exception as error:  # glcontext raises nothing more specific
            reason = str(error)
            if re.search("eglCreateContext|version", reason):
                reason = f"it lacks OpenGL 4.1, with tessellation and geometry shaders ({reason})"
            raise WorkError(reason) from None
        self.ctx.gc_mode = "context_gc"
        self.renderer: str = self.ctx.info["GL_RENDERER"]
        self.version: str = self.ctx.info["GL_VERSION"]
        self.is_software = is_software(self.renderer)
        """This is for choosing a device and naming it. Whatever draws asks `profile`."""
        self.profile = profile_of(self.renderer, self.ctx.extensions)
        self.programs = Programs(self.ctx, uniforms_are_slow=self.profile.uniforms_are_slow)
        self.state = StateTracker(self.ctx)
        self.clearer = TextureClearer() if self.profile.clears_textures_quicker else None
        self._lock, self._is_current = threading.RLock(), False
        if sys.platform == "win32":  # moderngl would make it current here again after each use, barring other threads
            import ctypes

            ctypes.windll.opengl32.wglMakeCurrent(None, None)

    @contextmanager
    def current(self) -> Iterator[None]:
        """Makes the context current, as every use of it needs. Frees unused objects, and raises silent errors."""
        with self._lock, nullcontext() if self._is_current else self._entered():
            self.ctx.gc()
            try:
                yield
            except moderngl.Error as error:
                raise WorkError(f"OpenGL failed on {self.renderer}: {' '.join(str(error).split())}") from None
            if (code := self.ctx.error) != "GL_NO_ERROR":
                cure = "; try a smaller size or quality" if code == "GL_OUT_OF_MEMORY" else ""
                raise WorkError(f"OpenGL reported {code} on {self.renderer}{cure}")

    @contextmanager
    def _entered(self) -> Iterator[None]:
        """Leaving moderngl's own block releases the context, so only the outermost use of `current` may do that."""
        with self.ctx:
            self._is_current = True
            try:
                yield
            finally:
                self._is_current = False


@cache
def _opened(index: int) -> Device | WorkError:
    try:
        with signals_deferred():
            return Device(index)
    except WorkError as error:
        return error


def devices() -> Iterator[Device | WorkError]:
    """Yields each device in order, or why it cannot be used. They are opened one by one, as they are asked for."""
    several = sys.platform == "linux" and "GLCONTEXT_DEVICE_INDEX" not in os.environ
    for index in range(32 if several else 1):
        found = _opened(index)
        if index and isinstance(found, WorkError) and "device index" in str(found):
            return
        yield found
        if isinstance(found, WorkError) and not re.search("eglInitialize|eglChooseConfig|lacks", str(found)):
            return


def open_device(choice: str = "auto") -> Device:
    """Opens the device that `choice` names, which is auto, gpu, cpu or an index."""
    choice = choice.strip().lower()
    if choice not in ("auto", "gpu", "cpu") and not choice.isdecimal():
        raise InputError(f"the device is auto, gpu, cpu or an index, not {quoted(choice)}")
    seen = []
    for index, found in enumerate(devices()):
        seen.append(found)
        if isinstance(found, Device) and (
            int(choice) == index if choice.isdecimal() else found.is_software == (choice == "cpu")
        ):
            return found
    usable = [found for found in seen if isinstance(found, Device)]
    if not usable:
        raise WorkError(f"no OpenGL driver works here: {seen[0]}; {CURE}")
    if choice == "auto":
        return usable[0]
    listed = ", ".join(f"{found.index}: {found.renderer}" for found in usable)
    wanted = {"gpu": "no GPU", "cpu": "no software renderer"}.get(choice, f"no usable device {choice}")
    cure = {"gpu": "; install its EGL driver, or use --device auto", "cpu": f"; {CURE}"}.get(choice, "")
    raise WorkError(f"there is {wanted} here, only {listed}{cure}")
