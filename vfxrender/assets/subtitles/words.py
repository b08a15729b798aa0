"""Finds the words of a cue, and when each is spoken."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate, pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np
from unicode_segmentation_rs import line_break_units

from vfxrender.assets.subtitles.cues import Cue

_TOKEN = re.compile("[^ \n\u3000]+")
_UNSPACED_FROM = "\u0e00"  # Thai is the first of the scripts that put no spaces between words
_PAUSE = 0.3  # seconds; across a shorter gap a word lasts until the next, so that a highlight does not flicker


class Word(NamedTuple):
    """A word is some characters of a cue's text, with their punctuation, and the times between which it is spoken."""

    first: int
    stop: int
    start: float
    end: float


def is_wide(letter: str) -> bool:
    """Tells whether a character is Chinese or Japanese. Korean is as wide, but has spaces between its words."""
    return east_asian_width(letter) in "WF" and not "\uac00" <= letter <= "\ud7af"


def words_of(cue: Cue) -> list[Word]:
    """Between the times that the file gives, each word takes its share of the letters."""
    places, text = _places(cue), cue.text
    firsts = [first for first, _ in places]
    before = [0, *accumulate(sum(map(str.isalnum, text[first:stop])) or 1 for first, stop in places)]
    known: dict[int, float] = {}
    for index, time in cue.starts:  # a time may stand before the space that leads to its word
        index += text[index : index + 1].isspace()
        word = bisect_right(firsts, index) - 1
        if index < len(text) and not any(map(str.isalnum, text[firsts[word] : index])):
            known[word] = time
    ends = {bisect_right(firsts, index - 1) - 1: time for index, time in cue.ends}
    known = {0: cue.start, len(places): cue.end} | {word + 1: time for word, time in ends.items()} | known
    order = sorted(known)
    times = np.maximum.accumulate(np.clip([known[word] for word in order], cue.start, cue.end))
    starts = np.interp(before[:-1], [before[word] for word in order], times).tolist()
    return [
        Word(*place, start, ends[word] if after - ends.get(word, after) > _PAUSE else after)
        for word, (place, (start, after)) in enumerate(zip(places, pairwise([*starts, cue.end]), strict=True))
    ]


def _places(cue: Cue) -> list[tuple[int, int]]:
    """Punctuation that stands alone joins the word before it, or at the start of a line the word after it."""
    text, timed = cue.text, {index for index, _ in cue.starts}
    places: list[tuple[int, int]] = []
    waits = False
    for token in _TOKEN.finditer(text):
        for first, stop in pairwise([token.start(), *_cuts(token, timed), token.end()]):
            is_word, begins_line = any(map(str.isalnum, text[first:stop])), not first or text[first - 1] == "\n"
            joins = not begins_line and (waits or not is_word)
            places.append((places.pop()[0] if joins else first, stop))
            waits = not is_word and (begins_line or waits)
    return places


def _cuts(token: re.Match[str], timed: set[int]) -> list[int]:
    """Text without spaces is cut at the file's own words if it has them, and otherwise wherever a line may break."""
    text, inside = token.string, range(token.start() + 1, token.end())
    if max(token[0]) < _UNSPACED_FROM:
        return []
    if own := [index for index in inside if index in timed]:
        return own
    breaks = accumulate(map(len, line_break_units(token[0])), initial=token.start())
    return [index for index in breaks if index in inside and any(map(is_wide, text[index - 1 : index + 1]))]
