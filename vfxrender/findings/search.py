"""Chooses the frames to look at, and turns the faults that last into findings."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from vfxrender.findings import messages
from vfxrender.findings.faults import Detail, Fault, Verdict, verdict_on
from vfxrender.findings.finding import Finding
from vfxrender.findings.schedule import Turn, turns_in
from vfxrender.findings.survey import Sketch
from vfxrender.findings.things import Thing
from vfxrender.gpu.gl.rect import Size
from vfxrender.scene.clips.scene import Scene

_BRIEF = 0.5  # seconds; what lasts less is no finding
_STEP = 0.25  # seconds from one look to the next
_MOST_SEARCHED = 300  # frames of its turn in which a thing is looked for before it counts as unseen
_SCENES = ("scene", "shot", "pane")


def findings_in(scene: Scene, device: str = "auto") -> list[Finding]:
    """Gives the faults of one clip in the order of time. Raises InputError for a mistake in its GLSL."""
    found: dict[object, Finding] = {}
    for size in _sizes_of(scene):
        for fault, finding in _Search(scene, size, device).findings():
            found.setdefault(fault, finding)
    return sorted(found.values(), key=lambda finding: (finding.time, finding.where.line or 0))


def _sizes_of(scene: Scene) -> list[Size]:
    """Gives the smallest output of each shape, since a picture's shape decides its layout."""
    sizes = sorted((output.size or scene.size for output in scene.output), key=min, reverse=True)
    return list({round(width / height, 1): (width, height) for width, height in sizes}.values())


class _Search:
    """Looks at a clip a few times a second, and between two looks finds the very frame at which a fault begins."""

    def __init__(self, scene: Scene, size: Size, device: str) -> None:
        self._scene, self._size, self._timeline = scene, size, scene.timeline()
        self._sketch, self._turns = Sketch(scene, size, device), turns_in(scene)
        self._scenes = [turn for turn in self._turns if turn.thing.noun in _SCENES]
        self._faults: dict[int, dict[Fault, Detail]] = {}
        self._seen: set[Thing] = set()
        self._absences: dict[Thing, Counter[tuple[str, Thing | None]]] = {}

    def findings(self) -> Iterator[tuple[Fault, Finding]]:
        self._look(0)
        for before, after in pairwise(self._first_frames()):
            self._look(after)
            self._bisect(before, after)
        unseen = list(self._unseen())
        for fault, runs in self._runs().items():
            if lasting := self._lasting(fault, runs):
                yield fault, self._finding(fault, lasting, self._faults[self._amid(lasting[0])][fault])
        for turn in unseen:
            how, cover = self._absence_of(turn)
            fault, frames = Fault("unseen", turn.thing, how, cover), turn.frames.tolist() or [0]
            yield fault, self._finding(fault, [range(frames[0], frames[-1] + 1)], Detail())

    def _first_frames(self) -> list[int]:
        """Beside the even steps these are both sides of each cut, so that no search goes back to an earlier shot."""
        count = self._timeline.frames
        frames = {*range(0, count, max(int(_STEP * self._scene.fps), 1)), count - 1}
        frames.update(frame for turn in self._turns for frame in turn.passing)
        for turn in (one for one in self._scenes if len(one.frames)):
            first, last = turn.frames[[0, -1]].tolist()
            frames.update((max(first - 1, 0), first, last, min(last + 1, count - 1)))
        return sorted(frames)

    def _look(self, number: int) -> None:
        if number in self._faults:
            return
        verdict = verdict_on(self._sketch.sights(number), self._sketch.picture, self._sketch.share)
        self._faults[number] = verdict.faults | dict.fromkeys(self._empty(number, verdict), Detail())
        self._seen |= verdict.seen
        for thing, absence in verdict.absent.items():
            self._absences.setdefault(thing, Counter())[absence] += 1

    def _empty(self, number: int, verdict: Verdict) -> Iterator[Fault]:
        """A shot or a pane is not empty while the clip round it lays something of its own on top."""
        for scene in (turn.thing for turn in self._scenes if turn.is_required and number in turn.frames):
            if not any(scene.holds(thing) or thing.lies_over(scene) for thing in verdict.seen):
                yield Fault("empty", scene)

    def _bisect(self, before: int, after: int) -> None:
        if after - before > 1 and self._faults[before].keys() != self._faults[after].keys():
            self._look(middle := (before + after) // 2)
            self._bisect(before, middle)
            self._bisect(middle, after)

    def _unseen(self) -> Iterator[Turn]:
        """What no look has met is searched for in its own frames. Of a group, only the group is given."""
        told: list[Thing] = []
        for turn in (one for one in self._turns if one.is_required and one.thing.noun not in _SCENES):
            if "unseen" in turn.thing.allow or any(outer.holds(turn.thing) for outer in told):
                continue
            is_blank = not self._absence_of(turn)[0] and not self._faults.keys().isdisjoint(turn.frames.tolist())
            for number in (
                [] if is_blank else turn.frames[:: math.ceil(len(turn.frames) / _MOST_SEARCHED) or 1].tolist()
            ):
                if self._has_shown(turn.thing):
                    break
                self._look(number)
            if not self._has_shown(turn.thing) and self._absence_of(turn)[0]:
                told.append(turn.thing)
                yield turn

    def _has_shown(self, thing: Thing) -> bool:
        return thing in self._seen or any(map(thing.holds, self._seen))

    def _absence_of(self, turn: Turn) -> tuple[str, Thing | None]:
        """Gives the commonest reason. A layer with nothing to paint, such as an empty text, has none."""
        reasons = sum((counts for thing, counts in self._absences.items() if turn.thing.holds(thing)), Counter())
        return reasons.most_common(1)[0][0] if reasons else ("" if len(turn.frames) else "late", None)

    def _runs(self) -> dict[Fault, list[range]]:
        """Gives the frames of each fault. A frame that has not been looked at is like the last one that has."""
        runs: dict[Fault, list[range]] = {}
        for first, stop in pairwise([*sorted(self._faults), self._timeline.frames]):
            for fault in self._faults[first]:
                own = runs.setdefault(fault, [])
                own.append(range(own.pop().start if own and own[-1].stop == first else first, stop))
        return runs

    def _lasting(self, fault: Fault, runs: list[range]) -> list[range]:
        least = _BRIEF * self._scene.fps - 1e-6
        if fault.kind == "empty":
            whole = next(len(turn.frames) for turn in self._scenes if turn.thing == fault.thing)
            return runs if sum(map(len, runs)) > whole / 2 and sum(map(len, runs)) >= least else []
        # In a loop, a fault at the end goes on into the start.
        wraps = self._scene.loop != "false" and runs[0].start == 0 and runs[-1].stop == self._timeline.frames
        lengths = [len(run) for run in runs]
        lengths[0] += lengths[-1] if wraps and runs[1:] else 0
        return [run for run, length in zip(runs, lengths, strict=True) if length >= least]

    def _amid(self, run: range) -> int:
        return min((number for number in self._faults if number in run), key=lambda n: abs(n - np.mean(run)))

    def _finding(self, fault: Fault, runs: list[range], detail: Detail) -> Finding:
        spans = [
            (round(self._timeline.time_of(run.start), 3), round(self._timeline.time_of(run.stop), 3)) for run in runs
        ]
        message = messages.describe(fault, detail, spans, self._size)
        return Finding(
            fault.kind, fault.thing.name, *spans[0], message, fault.thing.where, self._scene.row, self._scene.variant
        )
