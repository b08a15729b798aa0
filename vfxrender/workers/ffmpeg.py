"""Runs ffmpeg, and passes on its own words when it fails."""

from __future__ import annotations

import os
import re
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from vfxrender.arrays import Pixels
from vfxrender.errors import WorkError
from vfxrender.workers.child import Child

_FAILURE = re.compile(r"\[(?:error|fatal)\] ")
_NO_CAUSE = re.compile(r"not on whitelist 'none'|Last message repeated")  # the first is what `Video.join` asks for
_CURE = "set IMAGEIO_FFMPEG_EXE to a working ffmpeg, or unset it and reinstall imageio-ffmpeg"


def executable() -> str:
    from imageio_ffmpeg import get_ffmpeg_exe

    try:
        return get_ffmpeg_exe()
    except RuntimeError:
        raise WorkError(f"there is no ffmpeg here; {_CURE}") from None


def address(path: Path) -> str:
    """Gives `path` in a form that ffmpeg takes for neither an option nor a protocol."""
    return f"file:{path.absolute()}"


class Ffmpeg:
    """This is one run of ffmpeg. `task` ends the sentence "ffmpeg failed to ..."."""

    def __init__(
        self,
        program: str,
        arguments: Sequence[str],
        task: str,
        on_line: Callable[[str], None] | None = None,
        cwd: Path | None = None,
    ) -> None:
        """`on_line` is called on a thread with each line of the full log, and with an empty one at its end."""
        self._task, self._on_line, level = task, on_line, "level+info" if on_line else "error"
        found = os.path.abspath(program) if os.path.dirname(program) else program
        try:
            self._child = Child([found, "-hide_banner", "-v", level, *arguments], stderr=subprocess.PIPE, cwd=cwd)
        except OSError as error:
            raise WorkError(f'cannot run the encoder "{program}": {error.strerror}; {_CURE}') from None
        self.output = self._child.output
        self._words: deque[str] = deque(maxlen=200)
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
            for line in (line.decode(errors="replace") for line in lines):
                if self._on_line:
                    self._on_line(line)
                if (not self._on_line or _FAILURE.search(line)) and not _NO_CAUSE.search(line):
                    self._words.append(line)
        if self._on_line:
            self._on_line("")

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
        if self._on_line:
            self._listener.join()

    def failure(self) -> WorkError:
        ending = self._child.ending()
        self._listener.join(1)
        lines = (re.sub(rf"^(\[[^]]* @ \w+\] |{_FAILURE.pattern})+", "", line).strip() for line in self._words)
        words = "; ".join(list(dict.fromkeys(filter(None, lines)))[:4])
        return WorkError(f"ffmpeg failed to {self._task}, with {ending}{': ' if words else ''}{words}")
