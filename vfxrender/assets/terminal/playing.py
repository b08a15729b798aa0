"""Works out what a terminal shows at a time of its layer's clock."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.assets.terminal.palettes import Palette
from vfxrender.assets.terminal.recording import Recording
from vfxrender.frozen import frozen

if TYPE_CHECKING:
    from vfxrender.assets.terminal.emulator import Emulator, Screen

_NUDGE = 1e-6  # seconds; lets an event that rounding put just after a frame count as on it
_REST = 2.0  # seconds for which a loop shows its last screen, if the recording gives that no time


@frozen
class Playing:
    """This is a stretch of a recording on a clock."""

    recording: Recording
    palette: Palette
    times: Floats  # of the events
    trim: tuple[float, float] | None = None
    speed: float = 1.0
    loop: bool = False
    start: float = 0.0  # until this time it shows its first screen

    @property
    def length(self) -> float:
        """Gives the seconds of the recording that play."""
        begin, end = self._stretch
        return end - begin

    @property
    def _stretch(self) -> tuple[float, float]:
        return self.trim or (0.0, float(self.times[-1]) if len(self.times) else 0.0)

    def events_at(self, time: float) -> int:
        """Gives how many events have happened. A trim leaves out those at its end, unless the recording ends there."""
        (begin, end), played = self._stretch, max(time - self.start, 0) * self.speed + _NUDGE
        is_whole = not len(self.times) or end >= self.times[-1]
        if self.loop:
            ends_in_output = not (self.trim or end) or (not self.trim and np.ptp(self.recording.offsets[-2:]) > 0)
            played %= end - begin + _REST * bool(ends_in_output)
        position = begin + played if is_whole else min(begin + played, end - _NUDGE)
        return int(np.searchsorted(self.times, position, "right"))

    def screens(self, since: float) -> Iterator[tuple[float, Screen]]:
        """Gives the screen at a time, and then each later one with its time, to the end of the first pass."""
        emulator, (begin, end) = self.emulator(), self._stretch
        yield since, emulator.screen(self.events_at(since))
        moments = np.unique(
            self.times[(self.times > begin + max(since - self.start, 0) * self.speed) & (self.times <= end)]
        )
        for time in (self.start + (moments - begin) / self.speed).tolist() if self.speed else ():
            yield time, emulator.screen(self.events_at(time))

    def emulator(self) -> Emulator:
        from vfxrender.assets.terminal.emulator import Emulator

        return Emulator(self.recording, self.palette)
