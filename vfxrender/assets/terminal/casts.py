"""Reads an asciicast, version 2 or 3: a line of JSON for the header, and then one for each event."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from vfxrender import limits
from vfxrender.assets.terminal.palettes import Palette
from vfxrender.assets.terminal.recording import Dimensions, Event, Recording
from vfxrender.errors import InputError, Where, quoted

_COLOR = "#[0-9a-fA-F]{6}"
_SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST = 1e9  # seconds

Warn = Callable[[str, Where], None]
Lines = Iterator[tuple[Where, str]]


def read_cast(data: bytes, name: str, warn: Warn) -> Recording:
    """Raises InputError, at the line of the file that is wrong."""
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace")
    lines = ((Where(name, number, 1), line) for number, line in enumerate(text, 1) if line.strip() and line[0] != "#")
    where, first = next(lines, (Where(name, 1, 1), ""))
    header = _parsed(first)
    version = header.get("version") if isinstance(header, dict) else 1 if first.strip() == "{" else None
    if version not in (2, 3):
        cure = f'; convert it with "asciinema convert {name} new.cast"' if version == 1 else ""
        expected = "its first line must be a header such as " + '{"version": 2, "width": 80, "height": 24}'
        raise InputError(f"{quoted(name)} is not an asciicast of version 2 or 3: {expected}{cure}", where)
    terminal = header.get("term") if version == 3 else header
    terminal = terminal if isinstance(terminal, dict) else {}
    sides = ("cols", "rows") if version == 3 else ("width", "height")
    if any(type(terminal.get(side)) is not int for side in sides):
        owner = "the header's term" if version == 3 else "the header"
        raise InputError(f"{owner} needs {' and '.join(sides)}, as whole numbers", where)
    dimensions = checked_dimensions(terminal[sides[0]], terminal[sides[1]], where)
    title, idle = header.get("title"), header.get("idle_time_limit")
    return replace(
        Recording.of(dimensions, _events(lines, version, warn)),
        palette=_palette(terminal.get("theme"), lambda message: warn(message, where)),
        title=_whole(title)[:200] if isinstance(title, str) else None,
        max_idle=idle if _is_time(idle) and idle else None,
    )


def checked_dimensions(columns: int, rows: int, where: Where) -> Dimensions:
    if not (2 <= columns <= limits.TERMINAL_COLUMNS and 1 <= rows <= limits.TERMINAL_ROWS):
        most = f"2 to {limits.TERMINAL_COLUMNS} columns and 1 to {limits.TERMINAL_ROWS} rows"
        raise InputError(f"the terminal has {columns} columns and {rows} rows; the limit is {most}", where)
    return columns, rows


def _events(lines: Lines, version: int, warn: Warn) -> Iterator[Event]:
    """Version 2 gives each event's time, and version 3 the time since the one before."""
    latest = 0.0
    for count, (where, line) in enumerate(lines, 1):
        if count > limits.CAST_EVENTS:
            raise InputError(f"the cast has more than {limits.CAST_EVENTS:,} events, the limit", where)
        match _parsed(line):
            case [time, str(code), data] if _is_time(time) and (isinstance(data, str) or code not in ("o", "r")):
                pause, latest = time if version == 3 else max(time - latest, 0), max(time, latest)
                yield Event(pause, _whole(data) if code == "o" else "", _resize(data, where) if code == "r" else None)
            case None if line.lstrip().startswith(("[", "\0")) and next(lines, None) is None:
                warn("the cast is cut off in this line, so it plays up to the line before", where)
            case _:
                example = '[1.5, "o", "text"], with a time from 0'
                raise InputError(f"an event of a cast must be like {example}, not {quoted(line.strip())}", where)


def _resize(data: str, where: Where) -> Dimensions:
    if not (sides := re.fullmatch(r"([0-9]{1,9})x([0-9]{1,9})", data)):
        raise InputError(f'a resize must be like "80x24", not {quoted(data)}', where)
    return checked_dimensions(int(sides[1]), int(sides[2]), where)


def _palette(theme: Any, warn: Callable[[str], None]) -> Palette | None:
    match theme:
        case {"fg": str(foreground), "bg": str(background), "palette": str(named)} if len(
            colors := named.split(":")
        ) in (8, 16) and all(re.fullmatch(_COLOR, color) for color in (foreground, background, *colors)):
            return Palette.of(foreground, background, colors)
    if theme:
        warn('the cast\'s theme is left out: it needs fg, bg and a palette of 8 or 16 colours, each like "#ff8800"')
    return None


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _is_time(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= _LONGEST


def _whole(text: str) -> str:
    """JSON can spell half a character, which UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)
