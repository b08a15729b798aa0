"""Words a block's problems for the build's log and for the page itself."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from vfxrender.docs.blocks import OPTIONS, Block
from vfxrender.errors import Problem, nearest, quoted
from vfxrender.files import relative_path

_REWORDINGS = {
    r"use --device auto": "set device to auto",
    r"fewer --jobs or |; try fewer --jobs$": "",
    r"(?<=an MP4 cannot be transparent), so .*": "; give this block the option format: webm, webp, gif or apng",
    r'"(\{name\}\.\w+|[^"]*[0-9a-f]{16}[/\\]clip[^"]*)"': "the clip",
}
_UNKNOWN_KEY = re.compile(r'(a scene has no key "([^"]*)")(?:; did you mean "([^"]*)")?.*')
_ABSOLUTE = re.compile(r'"((?:/|[A-Za-z]:[/\\])[^"]*)"')


def in_a_sites_words(problem: Problem) -> Problem:
    """Gives advice that names a block's options and a site's settings, not the command line's."""
    message = problem.message
    for pattern, words in _REWORDINGS.items():
        message = re.sub(pattern, words, message)
    if (found := _UNKNOWN_KEY.fullmatch(message)) and (meant := nearest(found[2], [*OPTIONS, found[3] or ""])):
        message = f"{found[1]}; did you mean the option {quoted(meant)}?" if meant in OPTIONS else message
    return Problem(message, problem.where)


def on_page(problems: Iterable[Problem], block: Block) -> tuple[Problem, ...]:
    """Places each problem on the page. One that lies in another file keeps that place, after the block's."""
    placed = []
    for problem in problems:
        if _is_in(block, problem):
            placed.append(problem)
        else:
            there = problem.where._replace(file=problem.where.file and shown_path(problem.where.file))
            placed.append(Problem(str(Problem(problem.message, there)), block.where))
    return tuple(dict.fromkeys(placed))


def without_absolute_paths(problem: Problem, block: Block, home: Path) -> str:
    """Words a problem for a published page, with paths relative to the site unless its author wrote them so."""

    def relative(path: str | None) -> str | None:
        if not path or (os.path.isabs(path) and path in block.body):
            return path
        name = relative_path(path, home)
        return Path(path).name if os.path.isabs(name) or name.startswith("../../") else name

    message = _ABSOLUTE.sub(lambda found: f'"{relative(found[1])}"', problem.message)
    text = str(Problem(message, problem.where._replace(file=relative(problem.where.file))))
    return text if _is_in(block, problem) else f"{block.where._replace(file=relative(block.where.file))}: {text}"


def shown_path(path: str | Path) -> str:
    """Gives a path for the log, relative to the current folder if it lies there."""
    with suppress(ValueError):
        return str(Path(os.path.normpath(path)).relative_to(Path.cwd()))
    return str(path)


def _is_in(block: Block, problem: Problem) -> bool:
    last = (block.origin.line or 0) + block.body.count("\n") + 1
    return problem.where.file == block.where.file and (block.where.line or 0) <= (problem.where.line or 0) <= last
