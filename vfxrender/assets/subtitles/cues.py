"""A cue is one subtitle: a text with the times between which it shows. Times are seconds of its file."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from vfxrender import limits
from vfxrender.errors import InputError, Where

_SLIP = 0.25  # seconds; a cue that runs into the next by less than this was meant to make way for it


class Run(NamedTuple):
    """This is a stretch of a cue's text in one style."""

    text: str
    italic: bool = False
    bold: bool = False


class Cue(NamedTuple):
    """A cue is plain data, so two that are equal look the same."""

    start: float
    end: float
    runs: tuple[Run, ...]
    starts: tuple[tuple[int, float], ...] = ()
    """The file says that the speaker reaches each of these indices of the text at this time."""
    ends: tuple[tuple[int, float], ...] = ()  # likewise, for the words that end before these indices

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


class Cues:
    """These are the cues of a file. Those that show at a time are found by bisection, however many there are."""

    def __init__(self, placed: Iterable[tuple[Cue, Where]]) -> None:
        """Takes each cue with its place in the file. Those that can never show, and repeated ones, are left out."""
        places = {cue: where for cue, where in placed if cue.end > cue.start and cue.text.strip()}
        ordered = sorted(places, key=lambda cue: cue.start)
        self.places = [places[cue] for cue in ordered]
        self.all = [_making_way(*pair) for pair in zip(ordered, [*ordered[1:], None], strict=False)]
        self._edges = sorted({time for cue in self.all for time in (cue.start, cue.end)})
        self._showing: list[tuple[Cue, ...]] = [()] * (len(self._edges) + 1)  # up to each edge
        for cue, where in zip(self.all, self.places, strict=True):
            for index in range(bisect_right(self._edges, cue.start), bisect_right(self._edges, cue.end)):
                self._showing[index] += (cue,)
                if len(self._showing[index]) > limits.CUES_AT_ONCE:
                    excess = f"more than {limits.CUES_AT_ONCE} cues show at {cue.start:g} s, which is the limit"
                    raise InputError(f"with this one, {excess}; correct their times", where)

    @property
    def end(self) -> float:
        return self._edges[-1] if self._edges else 0.0

    def at(self, time: float) -> tuple[Cue, ...]:
        """Gives the cues with `start` <= `time` < `end`, the earliest first."""
        return self._showing[bisect_right(self._edges, time)]

    def between(self, first: float, last: float) -> tuple[Cue, ...]:
        """Gives the cues that show at any time from `first` to `last`, both included."""
        spans = self._showing[bisect_right(self._edges, first) : bisect_right(self._edges, last) + 1]
        return tuple(dict.fromkeys(cue for showing in spans for cue in showing))


def _making_way(cue: Cue, after: Cue | None) -> Cue:
    slips = after and cue.start + _SLIP < after.start < cue.end < min(after.start + _SLIP, after.end)
    return cue._replace(end=after.start) if after and slips else cue
