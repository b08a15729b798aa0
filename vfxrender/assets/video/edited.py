"""Plays a movie by its edit list, which may leave out, repeat and reorder stretches of its track."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing

from vfxrender.arrays import Ints
from vfxrender.assets.video.playback import Decoded, Video
from vfxrender.frozen import frozen


@frozen
class EditedVideo(Video):
    """This video's frames are picked from those of another."""

    track: Video
    shown: Ints  # for each frame, its number in `track`

    def seek_cost(self, number: int) -> float:
        return self.track.seek_cost(int(self.shown[number]))

    def frames(self, first: int) -> Generator[tuple[int, Decoded]]:
        number = first
        while True:
            with closing(self.track.frames(int(self.shown[number]))) as decoded:
                for reached, frame in decoded:
                    while self.shown[number] == reached:
                        yield number, frame
                        if (number := number + 1) == len(self.shown):
                            return
                    if not 0 < self.shown[number] - reached <= self.seek_cost(number):
                        break
