"""Defines what `check --picture` reports."""

from __future__ import annotations

from typing import Any, NamedTuple

from vfxrender.errors import Problem, Where, quoted


class Finding(NamedTuple):
    """A finding is one fault in the picture, with when it shows and the place in the scene that causes it."""

    kind: str  # one of `FINDING_KINDS`
    name: str  # of the layer, the object or the scene; a caption is named by its text
    time: float  # of the clip, in seconds, at which it begins
    end: float
    message: str
    where: Where
    row: str | None = None
    variant: str | None = None

    @property
    def problem(self) -> Problem:
        """Gives it as one line for people, which names its kind and its clip."""
        clip = [f"the {noun} {quoted(name)}" for noun, name in (("row", self.row), ("variant", self.variant)) if name]
        return Problem(f"{self.kind}: {self.message}" + f" (in {' and '.join(clip)})" * bool(clip), self.where)

    def as_json(self) -> dict[str, Any]:
        own = {"kind": self.kind, "name": self.name, "time": self.time, "row": self.row, "variant": self.variant}
        return own | Problem(self.message, self.where).as_json()
