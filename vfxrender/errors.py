"""Defines the errors that vfxrender raises, and the places in the user's files that they point at."""

from __future__ import annotations

import re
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
BACKSLASH_IN_QUOTES = (
    "inside double quotes a backslash begins an escape, so write a Windows path with / or in single quotes"
)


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
    """Gives the known word for which `word` is a slip of the hand. A word that only looks like one gives None."""
    typed = _parts(word)
    slips = [(size, name) for name in known if (size := _slip(typed, _parts(name))) is not None]
    return min(slips, key=lambda slip: (slip[0], abs(len(slip[1]) - len(word))))[1] if slips else None


def _parts(word: str) -> list[str]:
    return re.split(r"[\s_-]+", word[:100].lower())


def _slip(typed_parts: list[str], meant_parts: list[str]) -> int | None:
    """Ranks how far what was typed is from what may have been meant, or gives None if it is another word."""
    typed, meant = "".join(typed_parts), "".join(meant_parts)
    if typed == meant or sorted(typed_parts) == sorted(meant_parts):
        return 0
    shorter, longer = sorted((len(typed), len(meant)))
    alike = _alike(typed, meant)
    if shorter >= 2 and _within(typed, meant, 1):
        if sorted(typed) == sorted(meant):  # two letters are swapped
            return 1
        # One letter easily makes a short word another: fold and gold, fog and fov, glass and grass.
        if longer >= 8 or (alike and (shorter < longer or (longer > 3 and _confusable(typed[alike], meant[alike])))):
            return 2
    if alike and (longer >= 8 or (longer >= 5 and set(typed) == set(meant))) and _within(typed, meant, 2):
        return 3
    if alike < 0.35 * len(meant) and not typed.endswith(meant):
        return None
    is_shortened = alike == len(typed) >= 3  # pos for position
    has_other_ending = alike >= max(5, 0.6 * len(typed))  # rotate for rotation
    has_prefix = typed.endswith(meant) and len(meant) >= max(7, 0.6 * len(typed))  # easeOutCubic for out_cubic
    return 4 if is_shortened or has_other_ending or has_prefix else None


def _alike(one: str, other: str) -> int:
    """Counts the letters with which both words begin."""
    shorter = min(len(one), len(other))
    return next((place for place in range(shorter) if one[place] != other[place]), shorter)


def _confusable(one: str, other: str) -> bool:
    """Tells whether two characters are neighbours on the keyboard or sound alike. Only a to z are told apart."""
    pair = one + other
    runs = "qwertyuiop asdfghjkl zxcvbnm csz ck dt aeiyaoua"
    return not (pair.isascii() and pair.isalpha()) or pair in runs or pair[::-1] in runs


def _within(one: str, other: str, edits: int) -> bool:
    """Tells whether so many edits make one word the other. An edit adds, drops or changes a letter, or swaps two."""
    if one == other or not edits or abs(len(one) - len(other)) > edits:
        return one == other
    alike = _alike(one, other)
    one, other = one[alike:], other[alike:]
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    rests += [(one[2:], other[2:])] if one[:2] == other[1::-1] else []
    return any(_within(*rest, edits - 1) for rest in rests)


def suggestion(word: str, known: Iterable[str]) -> str:
    """Gives the end of a message about an unknown `word`: the nearest known one, or the choices if they are few."""
    known = list(known)
    if close := nearest(word, known):
        return f"; did you mean {quoted(close)}?"
    return f"; choose from {', '.join(known)}" if 0 < len(known) <= 24 else ""
