"""Reads the JSON transcripts of Whisper, and of the programs and services that are built on it."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from vfxrender import limits
from vfxrender.assets.subtitles.cues import Cue
from vfxrender.assets.subtitles.markup import CueWriter
from vfxrender.errors import InputError, Where, quoted

_LISTS = ("segments", "transcription", "chunks")  # Whisper's own, whisper.cpp's, and that of Transformers
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_PAUSE, _MOST_WORDS = 0.6, 60  # words without segments begin a new cue after so many seconds, or words


class _Entry(dict[str, Any]):
    """This is a JSON object that knows where it is written."""

    where: Where


class _Spoken(NamedTuple):
    """This is a segment or a word. A word may lack its times, as a number does that could not be aligned."""

    text: str
    start: float | None
    end: float | None
    where: Where


def whisper_cues(text: str, name: str) -> Iterator[tuple[Cue, Where]]:
    """A transcript has no markup, so its text is shown as it is."""
    root = _parsed(text, name)
    top = root if isinstance(root, dict) else {"segments": root}
    segments = next((_entries(top, word, name) for word in _LISTS if top.get(word)), [])
    loose = [_spoken(entry) for entry in _entries(top, "words", name)]
    if not (segments or loose or top.keys() & set(_LISTS)):
        raise InputError(f"{quoted(name)} is JSON, but not a Whisper transcript, which has a list of segments")
    if not segments:
        yield from _phrases(loose)
        return
    spoken = [_timed(_spoken(entry)) for entry in segments]
    starts, dealt = [start for start, _ in spoken], [list[_Spoken]() for _ in spoken]
    for word in loose:
        dealt[max(bisect_right(starts, sum(_timed(word)) / 2) - 1, 0)].append(word)
    for entry, times, words in zip(segments, spoken, dealt, strict=True):
        words = [_spoken(word) for word in _entries(entry, "words", name)] or words
        yield _cue(_spoken(entry).text, times, words), entry.where


def _phrases(words: list[_Spoken]) -> Iterator[tuple[Cue, Where]]:
    phrases: list[list[_Spoken]] = []
    for word in words:
        if not phrases or len(phrases[-1]) >= _MOST_WORDS or _timed(word)[0] - _timed(phrases[-1][-1])[1] > _PAUSE:
            phrases.append([])
        phrases[-1].append(word)
    for phrase in phrases:
        times = _timed(phrase[0])[0], _timed(phrase[-1])[1]
        yield _cue(" ".join(word.text for word in phrase), times, phrase), phrase[0].where


def _cue(text: str, times: tuple[float, float], words: list[_Spoken]) -> Cue:
    """The segment's text has the punctuation, and may have been corrected. So each word is looked for in that."""
    writer, done = CueWriter(*times), 0
    text = text or " ".join(word.text for word in words)
    folded = "".join(letter.lower()[0] for letter in text)
    for word in words:
        wanted = word.text.lower()
        # It is looked for only nearby, or a word that was corrected would be found in a later one.
        found = folded.find(wanted, done, done + len(wanted) + 24)
        if wanted and found >= 0 and word.start is not None and word.end is not None:
            writer.write(text[done:found])
            writer.note_start(word.start)
            writer.write(text[found : (done := found + len(wanted))])
            writer.note_end(word.end)
    writer.write(text[done:])
    return writer.cue()


def _entries(parent: dict[str, Any], word: str, name: str) -> list[_Entry]:
    listed = parent.get(word) or []
    if not isinstance(listed, list) or not all(isinstance(entry, _Entry) for entry in listed):
        where = parent.where if isinstance(parent, _Entry) else Where(name, 1)
        raise InputError(f'"{word}" must be a list of objects, each with a text, a start and an end', where)
    return listed


def _spoken(entry: _Entry) -> _Spoken:
    text, unit = entry.get("word", entry.get("text", "")), 1
    match entry:
        case {"offsets": {"from": start, "to": end}}:
            unit = 1000
        case {"timestamp": [start, end]}:
            pass
        case _:
            start, end = entry.get("start"), entry.get("end")
    if not isinstance(text, str) or re.search("[\ud800-\udfff]", text):
        raise InputError("the text here must be a string of Unicode characters", entry.where)
    start, end = (float(one) if isinstance(one, str) and _NUMBER.fullmatch(one) else one for one in (start, end))
    for time in (start, end):
        if time is not None and (type(time) not in (int, float) or not abs(time) <= limits.MAGNITUDE):
            raise InputError(f"a time here is {quoted(str(time))}, and must be a number of seconds", entry.where)
    return _Spoken(text.strip(), start and start / unit, end and end / unit, entry.where)


def _timed(spoken: _Spoken) -> tuple[float, float]:
    if spoken.start is None or spoken.end is None:
        raise InputError("this entry needs a start and an end, in seconds", spoken.where)
    return spoken.start, spoken.end


def _parsed(text: str, name: str) -> Any:
    """Gives each object its place. The nth that the parser closes is the one that the nth `}` outside a string ends."""
    line_starts, opened, places = [0, *(found.end() for found in re.finditer("\n", text))], [], []

    def entry(pairs: dict[str, Any]) -> _Entry:
        entries.append(made := _Entry(pairs))
        return made

    entries: list[_Entry] = []
    try:
        root = json.loads(text, object_hook=entry)
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is not valid JSON: {error.msg.lower()}", Where(name, error.lineno, error.colno)
        ) from None
    except (RecursionError, ValueError):
        raise InputError(f"{quoted(name)} is nested too deeply, or holds a number that is too long") from None
    for token in re.finditer(r'"(?:[^"\\]|\\.)*+"|[{}]', text):
        if token[0] == "{":
            opened.append(token.start())
        elif token[0] == "}":
            places.append(opened.pop())
    for made, place in zip(entries, places, strict=True):
        line = bisect_right(line_starts, place)
        made.where = Where(name, line, place - line_starts[line - 1] + 1)
    return root
