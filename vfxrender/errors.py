"""Defines the errors that vfxrender raises, and the places in the user's files that they point at."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple


class Where(NamedTuple):
    """This is a place in a user's input. Lines and columns count from 1."""

    file: str | None = None
    line: int | None = None
    column: int | None = None
    folder: str = "."  # what a path written here is relative to

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)


NOWHERE = Where()


class Problem(NamedTuple):
    """A problem is one error or warning, with the place that caused it."""

    message: str
    where: Where = NOWHERE

    def __str__(self) -> str:
        return one_line(f"{self.where}: {self.message}" if self.where.file else self.message)

    def as_json(self) -> dict[str, Any]:
        return {"file": self.where.file, "line": self.where.line, "column": self.where.column, "message": self.message}


class VfxError(Exception):
    """This is the base of all vfxrender's errors. It holds one or more problems, and the exit status for them."""

    status = 1

    def __init__(self, problems: str | Iterable[Problem], where: Where = NOWHERE) -> None:
        self.problems = (Problem(problems, where),) if isinstance(problems, str) else tuple(dict.fromkeys(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    def located(self, where: Where) -> list[Problem]:
        """Gives the problems, with `where` as the place of those that have none of their own."""
        return [problem if problem.where.file else Problem(problem.message, where) for problem in self.problems]


class InputError(VfxError):
    """The scene, a file that it names or an option is wrong."""

    status = 2


class WorkError(VfxError):
    """The input is right, but the driver, the encoder or the disk failed."""


def one_line(text: str) -> str:
    """Spells out line breaks and control characters, so that `text` cannot steer a terminal or a log."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 120 else f'"{text[:117]}..."'


def nearest(word: str, known: Iterable[str]) -> str | None:
    """Gives the known word of which `word` may be a misspelling."""
    from difflib import get_close_matches

    by_lower = {name.lower()[:100]: name for name in known}
    return next((by_lower[close] for close in get_close_matches(word.lower()[:100], by_lower, n=1)), None)


def suggestion(word: str, known: Iterable[str]) -> str:
    """Gives the end of a message about an unknown `word`: the nearest known one, or the choices if they are few."""
    known = list(known)
    if close := nearest(word, known):
        return f"; did you mean {quoted(close)}?"
    return f"; choose from {', '.join(known)}" if 0 < len(known) <= 24 else ""
