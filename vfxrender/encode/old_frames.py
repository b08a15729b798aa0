"""Removes the frames that a longer render left after a PNG sequence, as a reader would take them for its end."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from vfxrender.encode.files import writing


class NumberedFiles(NamedTuple):
    """These are the files of a whole PNG sequence."""

    folder: Path
    around_number: tuple[str, ...]  # their name, cut where the frame's number goes
    frames: int

    def beyond_end(self) -> dict[int, Path]:
        """Gives the files that are named as its later frames would be, by their numbers."""
        first, *others = map(re.escape, self.around_number)
        pattern = re.compile(first + r"(?P<n>[0-9]{4}|[1-9][0-9]{4,8})" + "(?P=n)".join(others))
        with writing(self.folder):
            found = filter(None, map(pattern.fullmatch, os.listdir(os.path.realpath(self.folder))))
        return dict(sorted((int(one[1]), self.folder / one[0]) for one in found if int(one[1]) >= self.frames))

    def remove_beyond_end(self, may_go: Callable[[Path], bool]) -> list[str]:
        """Gives a warning if any are left. A number with no neighbour, as in hero-1280.png, is not a frame's."""
        later, left = self.beyond_end(), []
        for number, path in later.items():
            if (number == self.frames or number - 1 in later or number + 1 in later) and may_go(path):
                with writing(path):
                    path.unlink(missing_ok=True)
            else:
                left.append(path)
        if not left:
            return []
        files = f"{left[0]} and {len(left) - 1} more" if left[1:] else left[0]
        return [f"warning: left {files} past the end of this sequence, as someone may need that; a reader may show it"]
