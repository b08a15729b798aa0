"""Running ffmpeg, and passing on its own words when it fails."""

from __future__ import annotations

import re
import subprocess
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from vfxrender.arrays import Pixels
from vfxrender.errors import WorkError
from vfxrender.workers.child import Child

_CURE = "set IMAGEIO_FFMPEG_EXE to a working ffmpeg, or unset it and reinstall imageio-ffmpeg"


def executable() -> str:
    from imageio_ffmpeg import get_ffmpeg_exe

    try:
        return get_ffmpeg_exe()
    except RuntimeError:
        raise WorkError(f"there is no ffmpeg here; {_CURE}") from None


def address(path: Path) -> str:
    """`path` in a form that ffmpeg takes for neither an option nor a protocol."""
    return f"file:{path.absolute()}"


class Ffmpeg:
    """One run. `task` ends the sentence "ffmpeg failed to ..."."""

    def __init__(self, program: str, arguments: Sequence[str], task: str) -> None:
        self._task = task
        try:
            self._child = Child([program, "-hide_banner", "-v", "error", *arguments], stderr=subprocess.PIPE)
        except OSError as error:
            raise WorkError(f'cannot run the encoder "{program}": {error.strerror}; {_CURE}') from None
        self.output = self._child.output
        self._words: deque[bytes] = deque(maxlen=200)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def __enter__(self) -> Ffmpeg:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.stop()
        self.output.close()

    def _listen(self) -> None:
        assert self._child.process.stderr
        with self._child.process.stderr as lines:
            self._words.extend(lines)

    def write(self, pixels: Pixels) -> None:
        try:
            self._child.input.write(pixels.data)
        except OSError:
            raise self.failure() from None

    def end_input(self) -> None:
        with suppress(OSError):  # it has ended already, and `finish` says how
            self._child.input.close()

    def finish(self) -> None:
        self.end_input()
        if self._child.process.wait():
            raise self.failure()

    def failure(self) -> WorkError:
        ending = self._child.ending()
        self._listener.join(1)
        lines = (re.sub(r"^(\[[^]]* @ \w+\] )+", "", line.decode(errors="replace")).strip() for line in self._words)
        words = "; ".join(list(dict.fromkeys(filter(None, lines)))[:4])
        return WorkError(f"ffmpeg failed to {self._task}, with {ending}{': ' if words else ''}{words}")
