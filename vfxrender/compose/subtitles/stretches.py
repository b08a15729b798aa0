"""Cuts a cue that is too long for its lines into stretches, which show one after another. A unit is one em."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from vfxrender.assets.subtitles.cues import Cue, Run
from vfxrender.assets.subtitles.words import Word, is_wide, words_of
from vfxrender.assets.text.fonts import Family, Style, font_stack
from vfxrender.assets.text.layout import StyledText, set_lines

_SPEAKER = re.compile(r"[-\u2010-\u2014]|>>")  # begins a line that another person speaks
_CLOSERS = "\"')]\u2019\u201d\xbb\u300d"
_BOLDER = 200
# What a stretch costs: for being there, for being empty, and for what it ends with.
_STRETCH, _EMPTY, _SENTENCE, _CLAUSE, _SMALL_WORD = 0.6, 0.7, -0.5, -0.4, 0.8


class Face(NamedTuple):
    """This is how the cues are set."""

    font: tuple[Family, ...]
    style: Style
    tracking: float

    def of(self, runs: tuple[Run, ...]) -> StyledText:
        weight, italic, optical_size = self.style
        bold = min((weight or 400) + _BOLDER, 900)
        styles = (Style(bold if run.bold else weight, italic != run.italic, optical_size) for run in runs)
        stacks = (font_stack(self.font, style, color=True) for style in styles)
        return StyledText(tuple(zip((run.text for run in runs), stacks, strict=True)), self.tracking)


class Room(NamedTuple):
    """This is what a stretch must fit."""

    width: float
    lines: int
    words: float


class Stretch(NamedTuple):
    """A stretch is the part of a cue that shows at once. Its words count from its own first character."""

    start: float
    runs: tuple[Run, ...]
    words: tuple[Word, ...]


def stretches_of(cue: Cue, face: Face, room: Room) -> list[Stretch]:
    """A cue that fits as it is written keeps its line breaks. Another keeps only those between speakers."""
    words, lines = words_of(cue), set_lines(face.of(cue.runs))
    if len(words) <= room.words and len(lines) <= room.lines and all(line.width <= room.width for line in lines):
        return [Stretch(cue.start, cue.runs, tuple(words))]
    cue = _rejoined(cue)
    cuts = _cuts(cue, words, _offsets(face.of(cue.runs)), room)
    return [_stretch(cue, words[first:stop], is_first=not first) for first, stop in pairwise(cuts)]


def _rejoined(cue: Cue) -> Cue:
    """Each line break is replaced by one character, so that the words keep their places."""
    text = cue.text

    def joint(found: re.Match[str]) -> str:
        is_unspaced = is_wide(text[found.start() - 1]) and is_wide(text[found.end()])
        return "\n" if _SPEAKER.match(text, found.end()) else "\N{ZERO WIDTH SPACE}" if is_unspaced else " "

    joined = re.sub("\n", joint, text)
    return cue._replace(runs=tuple(run._replace(text=joined[first:stop]) for run, first, stop in _placed(cue.runs)))


def _placed(runs: tuple[Run, ...]) -> Iterator[tuple[Run, int, int]]:
    edges = pairwise(accumulate((len(run.text) for run in runs), initial=0))
    return ((run, first, stop) for run, (first, stop) in zip(runs, edges, strict=True))


def _offsets(text: StyledText) -> list[float]:
    """Gives the width of the text before each index."""
    advances = [text.tracking] * len(text.plain)
    for line in set_lines(text):
        for glyph in line.glyphs:
            advances[glyph.source] += glyph.advance
    return [0.0, *accumulate(advances)]


def _cuts(cue: Cue, words: list[Word], offsets: list[float], room: Room) -> list[int]:
    """Gives the words at which the stretches begin and end. They are few and even, and end where the speech pauses."""
    text, best, before = cue.text, [0.0] + [math.inf] * len(words), [0] * (len(words) + 1)
    endings = [_ending(text[word.first : word.stop], after.start > word.end) for word, after in pairwise(words)]
    for first, opening in enumerate(words):
        lines, left = 1, offsets[opening.first]
        for last in range(first, int(min(first + room.words, len(words)))):
            word = words[last]
            if last > first and (text[word.first - 1] == "\n" or offsets[word.stop] - left > room.width):
                lines, left = lines + 1, offsets[word.first]
            if lines > room.lines:
                break
            if not first and last == len(words) - 1:
                return [0, len(words)]
            width = (offsets[word.stop] - offsets[opening.first]) / (room.lines * room.width)
            empty = 1 - min(max(width, (last + 1 - first) / room.words), 1)
            cost = best[first] + _STRETCH + _EMPTY * empty**2 + (endings[last] if last < len(endings) else 0)
            if cost <= best[last + 1]:
                best[last + 1], before[last + 1] = cost, first
    cuts = [len(words)]
    while cuts[-1]:
        cuts.append(before[cuts[-1]])
    return cuts[::-1]


def _ending(word: str, pauses: bool) -> float:
    """A short word without punctuation is likely to be one such as "the", which belongs with the next."""
    last = word.rstrip(_CLOSERS)[-1:] or word
    if pauses or last in ".!?\u2026\u3002\uff01\uff1f\u061f\u0964":
        return _SENTENCE
    if last in ",;:\u2013\u2014\u3001\uff0c\u060c":
        return _CLAUSE
    return _SMALL_WORD if len(word) <= 3 else 0.0


def _stretch(cue: Cue, words: list[Word], is_first: bool) -> Stretch:
    first, stop = words[0].first, words[-1].stop
    runs = (run._replace(text=run.text[max(first - at, 0) : max(stop - at, 0)]) for run, at, _ in _placed(cue.runs))
    own = tuple(word._replace(first=word.first - first, stop=word.stop - first) for word in words)
    return Stretch(cue.start if is_first else words[0].start, tuple(run for run in runs if run.text), own)


def stretch_at(stretches: list[Stretch], time: float) -> Stretch:
    return stretches[bisect_right(stretches, time, key=lambda stretch: stretch.start) - 1]
