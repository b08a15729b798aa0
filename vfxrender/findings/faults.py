"""Judges one frame by its sights: which things show, and what is wrong with its texts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.color import LUMINANCE, linear_from_srgb
from vfxrender.compose.flat.plane import Area
from vfxrender.findings.sights import Letters, Sight, window
from vfxrender.findings.things import Thing

LEAST_CONTRAST, LEAST_PIXELS = 3, 6
_FAINT = 0.01  # an alpha that can hardly be seen
_HIDES = 0.75  # an alpha through which nothing can be read
_TOO_MUCH = 1 / 3  # of a text's ink, covered or faint
_MOST_OF_A_SOLID = 0.75  # the same for solid letters, whose shaded sides may well be faint
_TOUCHING = 0.015  # square ems of ink that two texts may share, as where a descender meets the next line


class Fault(NamedTuple):
    """A fault is something that is wrong in a frame. It becomes a finding if it lasts."""

    kind: str
    thing: Thing
    how: str = ""  # which of a kind's rules it breaks
    other: Thing | None = None


class Detail(NamedTuple):
    """This is what a message says of a fault, beside what it is."""

    amount: float = 0.0
    words: str = ""
    cue: str = ""
    places: tuple[Area, ...] = ()  # of the thing and of the other, in shares of the picture


class Verdict(NamedTuple):
    """This is all that is kept of a frame."""

    faults: dict[Fault, Detail]
    seen: set[Thing]
    absent: dict[Thing, tuple[str, Thing | None]]  # why each of the others does not show, and what covers it


class _Text(NamedTuple):
    """These are letters at rest, with what the rest of the frame does to them."""

    sight: Sight
    letters: Letters
    settled: Floats  # their ink, but for where something comes or goes
    clear: Floats  # the part of that which nothing covers
    cover: Thing | None


def verdict_on(sights: list[Sight], picture: Area, share: float) -> Verdict:
    """`share` is the sketch's size over the output's."""
    shape = int(picture.bottom), int(picture.right)
    passed, unsettled, owners = np.ones(shape, "f4"), np.zeros(shape, bool), np.full(shape, -1)
    for sight in (one for one in sights if one.is_passing):
        unsettled[window(sight.box, picture)] |= sight.alpha > _FAINT
    verdict, texts = Verdict({}, set(), {}), defaultdict[Thing, list[_Text]](list)
    for index, sight in reversed(list(enumerate(sights))):
        at, shows = window(sight.box, picture), sight.alpha > _FAINT
        if (sight.alpha * passed[at] > _FAINT).any():
            verdict.seen.add(sight.thing)
        else:
            cover = _commonest(sights, owners[at][shows])
            verdict.absent[sight.thing] = ("covered" if shows.any() else sight.absence, cover)
        if (letters := sight.letters) and shows.any() | bool(letters.hidden_by) and not sight.is_passing:
            settled = letters.ink * ~unsettled[at]
            clear = settled * (passed[at] > 1 - _HIDES) * (sight.alpha > 0 if letters.hidden_by else 1)
            cover = _commonest(sights, owners[at][settled > clear]) or letters.hidden_by
            texts[sight.thing].append(_Text(sight, letters, settled, clear, cover))
        if not sight.is_passing:
            passed[at] *= 1 - sight.alpha
            owners[at][sight.alpha > 0.5] = index
    found = [*_overlaps(texts), *(one for thing in texts for one in _faults_of(thing, texts[thing], share))]
    crossed = {frozenset((fault.thing, fault.other)) for fault, _ in found if fault.how == "texts"}
    for fault, detail in found:
        allowed = fault.thing.allow | (fault.other.allow if fault.other else frozenset())
        is_told = fault.how == "covered" and frozenset((fault.thing, fault.other)) in crossed
        if fault.kind not in allowed and not is_told:
            things = filter(None, (fault.thing, fault.other)) if fault.kind in ("cropped", "overlap") else ()
            verdict.faults[fault] = detail._replace(places=tuple(_place_of(one, sights, picture) for one in things))
    return verdict


def _place_of(thing: Thing, sights: list[Sight], picture: Area) -> Area:
    area = Area.around(one.letters.extent if one.letters else one.box for one in sights if one.thing == thing)
    return Area(*np.divide(area, picture.size * 2).tolist())


def _commonest(sights: list[Sight], indices: np.ndarray) -> Thing | None:
    return sights[np.bincount(indices).argmax()].thing if len(indices := indices[indices >= 0]) else None


def _faults_of(thing: Thing, runs: list[_Text], share: float) -> Iterator[tuple[Fault, Detail]]:
    ink = sum(float(run.letters.ink.sum()) for run in runs)
    covered = [float((run.settled - run.clear).sum()) for run in runs]
    worst = runs[int(np.argmax(covered))]
    if sum(covered) > _TOO_MUCH * ink and not thing.is_behind and worst.cover != thing:
        yield Fault("overlap", thing, "covered", worst.cover), Detail(sum(covered) / ink, cue=worst.letters.cue)
    for run in (one for one in runs if one.clear.any()):
        letters, detail = run.letters, Detail(cue=run.letters.cue)
        if letters.cut_by:
            yield Fault("cropped", thing), detail._replace(words=letters.cut_by)
        if letters.shrinkage < 0.5:
            yield Fault("small", thing, "shrunk"), detail._replace(amount=letters.shrinkage)
        elif letters.em / share < LEAST_PIXELS - 0.05:
            yield Fault("small", thing, "tiny"), detail._replace(amount=letters.em / share)
        if not letters.is_fading and (
            faint := _too_faint(run, _MOST_OF_A_SOLID if thing.noun == "object" else _TOO_MUCH)
        ):
            yield Fault("contrast", thing), faint._replace(cue=letters.cue)


def _too_faint(run: _Text, most: float) -> Detail | None:
    """What is behind a transparent picture is not known, so there the better of black and white counts."""
    inked = run.clear > 0.25 * run.clear.max()
    pair = np.array([run.letters.with_ink[inked], run.letters.without_ink[inked]])
    over = np.array([pair[..., :3], pair[..., :3] + 1 - pair[..., 3:]]).clip(0, 1)
    luminances = linear_from_srgb(over) @ LUMINANCE + 0.05
    ratios = (luminances.max(axis=1) / luminances.min(axis=1)).max(axis=0)
    order = np.argsort(ratios)
    weights = run.clear[inked][order].cumsum()
    if weights[-1] < _TOO_MUCH * run.letters.ink.sum():
        return None
    telling = order[np.searchsorted(weights, most * weights[-1])]
    colors = ("#" + bytes(np.rint(255 * color).astype(np.uint8)).hex() for color in over[0, :, telling])
    return Detail(float(ratios[telling]), " on ".join(colors)) if ratios[telling] < LEAST_CONTRAST else None


def _overlaps(texts: dict[Thing, list[_Text]]) -> Iterator[tuple[Fault, Detail]]:
    """The upper text is at fault. A text that is `behind` is meant to have others in front of it."""
    for (upper, above), (lower, below) in combinations(texts.items(), 2):
        if upper.is_behind != lower.is_behind:
            continue
        shared = sum(_shared_ink(one, other) for one in above for other in below)
        if shared > _TOUCHING * min(run.letters.em for run in (*above, *below)) ** 2:
            cue = above[0].letters.cue or below[0].letters.cue
            yield Fault("overlap", upper, "texts", lower), Detail(cue=cue)


def _shared_ink(upper: _Text, lower: _Text) -> float:
    """Counts nothing if a third thing hides either, since then they are not seen together."""
    is_apart = any(
        one.cover not in (None, other.sight.thing) and one.clear.sum() < 0.1 * one.settled.sum()
        for one, other in ((upper, lower), (lower, upper))
    )
    if is_apart or (shared := upper.sight.box & lower.sight.box).empty:
        return 0.0
    first, second = (one.settled[window(shared, one.sight.box)] for one in (upper, lower))
    return 0.0 if upper.letters.is_fading or lower.letters.is_fading else float((first * second).sum())
