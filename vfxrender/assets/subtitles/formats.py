"""Reads a subtitle file. pysubs2 is handed one cue at a time, since it keeps no line numbers for messages."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable
from itertools import pairwise

import pysubs2
from pysubs2.formats.substation import EVENT_FIELDS

from vfxrender import limits
from vfxrender.assets.subtitles.cues import Cue, Cues, Run
from vfxrender.assets.subtitles.markup import CueWriter, from_ass, from_html
from vfxrender.assets.subtitles.whisper import whisper_cues
from vfxrender.errors import InputError, Where, quoted

Placed = Iterable[tuple[Cue, Where]]

_TIME = r"(?:\d\d?:\d\d?:\d\d?[.,]\d{1,3}|\d\d:\d\d\.\d{3})"
_TIMING = re.compile(rf"\s*({_TIME})\s*-+>\s*({_TIME})(?:\s|$)", re.ASCII)
# A line that was meant as a cue's times. Taken for text, it would show in the cue before.
_NEARLY_TIMING = re.compile(r"\s*-?\d+:\d+[:.,]\w[\w:.,]*\s*(?:[-\u2013\u2014]+ ?>|\u2192)|\s*\S+\s*-->\s*\d+:\d+:\d")
_TIMED_WORD = re.compile(r"\d><c>")
_ASS_SECTION = re.compile(r"\s*\[(?:script info|v4\+? styles|events)]\s*", re.IGNORECASE)


def read_cues(data: bytes, name: str) -> Cues:
    """Tells the format by the contents. Raises InputError, with the place in the file, for the first fault."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        where = Where(name, error.object.count(b"\n", 0, error.start) + 1)
        raise InputError("these subtitles are not UTF-8 text; save the file again as UTF-8", where) from None
    lines = re.split("\r?\r?\n|\r", text)
    if any(map(_ASS_SECTION.fullmatch, lines)):
        found = _ass_cues(lines, name)
    elif re.match(r'\s*(?:\{\s*["}]|\[\s*[{\]])', text):
        found = whisper_cues(text, name)
    elif (is_vtt := text.lstrip().startswith("WEBVTT")) or any(map(_NEARLY_TIMING.match, lines)):
        found = _timed_blocks(lines, name, is_vtt)
        found = _unrolled(found) if is_vtt and _TIMED_WORD.search(text) else found
    else:
        raise InputError(f"{quoted(name)} holds no subtitles; give an SRT, WebVTT, ASS or Whisper JSON file")
    return Cues(_checked(found))


def _checked(found: Placed) -> Placed:
    for count, (cue, where) in enumerate(found, 1):
        if cue.end < cue.start:
            raise InputError(f"this cue ends at {cue.end:g} s, before it begins at {cue.start:g} s", where)
        if len(cue.text) > limits.TEXT_LENGTH:
            raise InputError(f"this cue has more than {limits.TEXT_LENGTH:,} characters, which is the limit", where)
        if count > limits.CUES:
            raise InputError(f"the file has more than {limits.CUES:,} cues, which is the limit", where)
        yield cue, where


def _timed_blocks(lines: list[str], name: str, is_vtt: bool) -> Placed:
    """Reads SRT or WebVTT, in which a cue is a line with two times and the text under it."""
    firsts = [index for index, line in enumerate(lines) if _NEARLY_TIMING.match(line)]
    for first, after in pairwise([*firsts, len(lines)]):
        where = Where(name, first + 1)
        if not (timing := _TIMING.match(lines[first])):
            example = "00:00:01.500 --> 00:00:03.000" if is_vtt else "00:00:01,500 --> 00:00:03,000"
            raise InputError(f"cannot read the times {quoted(lines[first].strip())}; write them as {example}", where)
        stamps = (stamp if stamp.count(":") == 2 else f"00:{stamp}" for stamp in timing.groups())
        event = pysubs2.SSAFile.from_string(" --> ".join(stamps), "srt")[0]
        text = _own_lines(lines[first + 1 : after], is_vtt, is_last=after == len(lines))
        yield from_html("\n".join(text), CueWriter(event.start / 1000, event.end / 1000)), where


def _unrolled(found: Placed) -> list[tuple[Cue, Where]]:
    """YouTube's automatic captions roll: a cue repeats the line before it, above its own or in place of one."""
    kept: list[tuple[Cue, Where]] = []
    for cue, where in found:
        first, _, own = cue.text.partition("\n")
        if not kept or first != kept[-1][0].text or any(index < len(first) for index, _ in cue.starts):
            kept.append((cue, where))
        elif own:
            starts = tuple((max(index - len(first) - 1, 0), time) for index, time in cue.starts)
            kept.append((Cue(cue.start, cue.end, (Run(own),), starts), where))
        elif cue.start == kept[-1][0].end <= cue.end:
            kept[-1] = kept[-1][0]._replace(end=cue.end), kept[-1][1]
        else:
            kept.append((cue, where))
    return kept


def _own_lines(lines: list[str], is_vtt: bool, is_last: bool) -> list[str]:
    """Leaves out what stands before the next cue's times: its number, or in WebVTT its name and any comments."""
    if is_vtt:
        blank = (index for index, line in enumerate(lines) if not (line.strip() if index else line))
        return lines[: next(blank, None)]
    while lines and not lines[-1].strip():
        lines.pop()
    is_number = len(lines) > 1 and not is_last and lines[-1].strip("\ufeff \t").isdecimal()
    return lines[:-1] if is_number else lines


def _ass_cues(lines: list[str], name: str) -> Placed:
    """Of a cue's style, only its italics count. The scene gives the rest."""
    fields, italic = EVENT_FIELDS["ass"], set[str]()
    for number, line in enumerate(lines, 1):
        kind, _, rest = line.strip().partition(":")
        where = Where(name, number)
        if kind == "Format" and "text" in (named := [word.strip().lower() for word in rest.split(",")]):
            fields = named
        elif kind == "Style":
            italic |= {style for style, keys in _parsed(line, where).styles.items() if keys.italic}
        elif kind == "Dialogue":
            if len(values := rest.split(",", len(fields) - 1)) < len(fields):
                raise InputError(f"this Dialogue has {len(values)} fields, and its Format has {len(fields)}", where)
            # pysubs2 takes the fields in their usual order, whatever the file's Format says.
            given = dict(zip(fields, values, strict=True))
            usual = ",".join(given.get(field, "0") for field in EVENT_FIELDS["ass"])
            event = _parsed(f"Dialogue: {usual}", where)[0]
            writer = CueWriter(event.start / 1000, event.end / 1000, event.style.strip() in italic)
            yield from_ass(event.text, writer), where


def _parsed(line: str, where: Where) -> pysubs2.SSAFile:
    try:
        with warnings.catch_warnings(action="ignore"):  # they concern margins and the like, which are not used
            return pysubs2.SSAFile.from_string(line, "ass")
    except (ValueError, IndexError) as error:
        raise InputError(f"cannot read this line: {str(error)[:120].lower()}", where) from None
