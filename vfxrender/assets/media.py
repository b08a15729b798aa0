"""What reading video and reading sound share: letting ffmpeg open one local file and nothing else."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from vfxrender.errors import InputError, quoted
from vfxrender.files import LocalFile
from vfxrender.workers.ffmpeg import Ffmpeg, address, executable

_CUT_OFF = re.compile(r"partial file|ended prematurely|moov atom not found|Packet corrupt|corrupt input packet", re.I)


def input_options(file: LocalFile, containers: Iterable[str]) -> list[str]:
    """Gives the options that open `file` if its contents are one of `containers`, by ffmpeg's names for them.

    ffmpeg goes by contents and not by names, and would follow a playlist called `clip.mp4` to other files and hosts.
    """
    return ["-protocol_whitelist", "file", "-format_whitelist", ",".join(containers), "-i", address(file.path)]


def start_reading(file: LocalFile, arguments: Sequence[str], on_line: Callable[[str], None]) -> Ffmpeg:
    """Starts an ffmpeg that reads `file`. `on_line` gets each line of its log, and an empty one at the end."""
    return Ffmpeg(executable(), ["-nostdin", "-nostats", *arguments], f"read {quoted(file.name)}", on_line)


def cut_off(file: LocalFile) -> InputError:
    return InputError(f"{quoted(file.name)} is cut off or damaged; copy or export it again")


class Log:
    """The first lines of what ffmpeg says about a file, and whether it ever says that the file stops short."""

    def __init__(self) -> None:
        self.text, self.is_cut_off = "", False

    def add(self, line: str) -> None:
        if len(self.text) < 500_000:
            self.text += line
        self.is_cut_off |= "[info]" not in line and bool(_CUT_OFF.search(line))

    def find(self, pattern: str) -> tuple[str, ...]:
        """Gives the groups of the first match, or none."""
        found = re.search(pattern, self.text, re.MULTILINE)
        return found.groups() if found else ()
