"""The one door through which a scene's inputs are read."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable
from pathlib import Path

from vfxrender import limits
from vfxrender.errors import InputError, quoted, suggestion

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)


def local_path(text: str, folder: str | Path) -> Path:
    """The path that `text` means when it is written in a file in `folder`."""
    if _URL.match(text):
        raise InputError(f"{quoted(text)} is not a local file; download it and give its path")
    if "\0" in text:
        raise InputError(f"{quoted(text)} is not a valid path")
    return Path(folder, os.path.expanduser(text))


class Files:
    """Reads regular files, only under `roots` if there are any, and remembers what was asked for."""

    def __init__(self, roots: Iterable[Path] = ()) -> None:
        self.roots = tuple(Path(os.path.realpath(root)) for root in roots)
        self.asked: dict[Path, None] = {}
        """Every path tried, in order and as spelled, found or not: a change to any of them can change the picture."""

    def exists(self, path: Path) -> bool:
        """Whether there is a file to `read`, for inputs that may be in one of several places."""
        self.asked[path] = None
        return os.path.isfile(path)

    def read(self, path: Path, most: int = limits.FILE_BYTES) -> bytes:
        self.asked[path] = None
        name = quoted(str(path))
        try:
            real = Path(os.path.realpath(path))
            if self.roots and not any(real.is_relative_to(root) for root in self.roots):
                raise InputError(f"{name} is outside the folders that may be read; move it, or widen the root")
            status = real.stat()
            if not stat.S_ISREG(status.st_mode):
                raise InputError(f"{name} is {'a folder, not a' if real.is_dir() else 'not a regular'} file")
            if status.st_size > most:
                raise InputError(f"{name} has {status.st_size:,} bytes; the limit is {most:,}")
            data = real.read_bytes()
        except FileNotFoundError:
            raise InputError(f"cannot find {name}{_similar(path)}") from None
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {name}: {getattr(error, 'strerror', error)}") from None
        if not data:
            raise InputError(f"{name} is empty")
        if data.startswith(b"version https://git-lfs"):
            raise InputError(f'{name} is a Git LFS pointer, not the file itself; run "git lfs pull"')
        return data


def _similar(path: Path) -> str:
    try:
        hint = suggestion(path.name, os.listdir(path.parent))
    except OSError:
        return ""
    return hint if hint.endswith("?") else ""
