"""Acts a session: it makes a recording of commands being typed and of their output. Nothing is run."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vfxrender.assets.terminal.escapes import Rewriter
from vfxrender.assets.terminal.recording import Dimensions, Event, Recording

_BEFORE_TYPING, _BEFORE_ENTER, _BEFORE_OUTPUT, _BEFORE_PROMPT = 0.6, 0.35, 0.2, 0.15  # seconds
_KEY, _LONGEST_TYPING = 0.055, 3.0  # seconds for one key, and for one command
_LINE, _LONGEST_OUTPUT = 0.035, 0.7  # likewise, for lines of output
_FEWEST, _MOST = (48, 6), (120, 30)  # columns and rows that fit a session; beyond them it wraps and scrolls
_LOOKS = 2000  # at the screen, to find how much of it a session uses


class Act(NamedTuple):
    """An act types a command, prints output or waits."""

    typed: str | None = None
    output: str | None = None
    pause: float = 0.0


def acted(acts: Sequence[Act], prompt: str, columns: int | None, rows: int | None) -> Recording:
    events = list(_events(acts, prompt))
    if not (columns and rows):
        text = Rewriter()("".join(event.text for event in events))
        columns = columns or min(max(_used(text, _MOST[0])[0] + 2, _FEWEST[0]), _MOST[0])
        rows = rows or min(max(_used(text, columns)[1], _FEWEST[1]), _MOST[1])
    return Recording.of((columns, rows), events)


def _events(acts: Sequence[Act], prompt: str) -> Iterator[Event]:
    """The prompt comes as soon as the output before it has ended, so a pause before a command is spent at it."""
    has_prompt = False
    for index, act in enumerate(acts):
        coming = next((one for one in acts[index:] if one.typed is not None or one.output is not None), None)
        if coming and coming.typed is not None and not has_prompt:
            yield Event(_BEFORE_PROMPT if index else 0, f"\x1b[0m{prompt}\x1b[?25h")
            has_prompt = True
        if act.typed is not None:
            yield from _typing(act.typed)
            has_prompt = False
        elif act.output is not None:
            yield from _printing(act.output, _BEFORE_OUTPUT if index else 0)
        else:
            yield Event(act.pause)


def _typing(command: str) -> Iterator[Event]:
    """The rhythm is uneven, as a hand's is, but does not depend on the keys, which may spell a hidden secret."""
    from unicode_segmentation_rs import graphemes

    parts = re.split(r"(\x1b\[[0-9;:]*m)", _with_returns(command.rstrip("\n")))
    keys = [key for index, part in enumerate(parts) for key in ([part] if index % 2 else graphemes(part, True))]
    pace, rhythm = min(_KEY, _LONGEST_TYPING / max(len(keys), 1)), 0
    yield Event(_BEFORE_TYPING)
    for key in keys:
        rhythm = zlib.crc32(b"key", rhythm)
        yield Event(pace * (0.55 + 0.9 * (rhythm % 100) / 100) * (key[0] != "\x1b"), key)
    yield Event(_BEFORE_ENTER, "\r\n")


def _printing(output: str, wait: float) -> Iterator[Event]:
    """Output ends its line, unless it ends in a carriage return, so that the next can write over it."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", _with_returns(output if output.endswith(("\n", "\r")) else output + "\n"))
    pace = min(_LINE, _LONGEST_OUTPUT / len(lines))
    for index, line in enumerate(lines):
        yield Event(pace if index else wait, line + "\x1b[?25l" * line.endswith("\r"))


def _with_returns(text: str) -> str:
    return re.sub(r"\r?\n", "\r\n", text)


def _used(text: str, columns: int) -> Dimensions:
    """Gives how much of the largest usual terminal the text ever uses."""
    import avt

    terminal, width, height = avt.Vt(columns, _MOST[1], 0), 0, 0
    pieces = re.split(r"(?=[\r\x1b])", text)  # each may write over what came before
    stride = -(-len(pieces) // _LOOKS)
    for start in range(0, len(pieces), stride):
        changed, scrolled_away = terminal.feed_str("".join(pieces[start : start + stride]))
        height = max(height, terminal.cursor.row + 1, *(row + 1 for row in changed if terminal[row].text.strip()))
        for line in (*scrolled_away, *(terminal[row] for row in changed)):
            width = max(width, columns - len(line.text) + len(line.text.rstrip(" ")))
    return width, height
