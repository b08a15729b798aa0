"""Declares the `svg` content, and finds the parts that each entry of its `parts` names."""

from __future__ import annotations

import fnmatch
import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from vfxrender import limits
from vfxrender.color import linear_from_srgb
from vfxrender.errors import NOWHERE, InputError, Where, quoted, suggestion
from vfxrender.frozen import frozen_keywords
from vfxrender.scene.keys.layers.content import Fill
from vfxrender.scene.keys.layers.entrances import Entrance, EntranceEntry
from vfxrender.scene.keys.layers.lengths import FARTHEST
from vfxrender.scene.keys.layers.screens import ScreenContent
from vfxrender.scene.keys.layers.stays import check_stay
from vfxrender.values.animated import Animated, Color, Share, Vector
from vfxrender.values.kinds import InputPath, Kind, Named, Time
from vfxrender.values.nodes import Node
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.tracks import Track

if TYPE_CHECKING:
    from vfxrender.assets.svg.vector import nodes
    from vfxrender.assets.svg.vector.figure import Figure

_MOST_LISTED = 12


class FigureFile(Kind["Figure"]):
    """Reads the drawing that a path names."""

    wanted = "the path of an SVG file"

    def read(self, node: Node, name: str, reading: Reading) -> Figure:
        from vfxrender.assets.svg.vector.figure import Figure

        path, files = InputPath().read(node, name, reading), reading.loader.files
        title = quoted(str(path))

        def loaded() -> Figure:
            data = files.read(path, limits.SVG_BYTES)
            try:
                return Figure(path, data, files, lambda note: reading.log.warn(f"{title} {note}", node.where))
            except InputError as error:
                raise InputError(f"cannot show {title}: {error}") from None

        return reading.loader.once(("figure", path), loaded)


@frozen_keywords
class DrawingPart:
    """These keys change some parts of a drawing. They run on its layer's clock."""

    start: float = key(Time(), 0, "When it appears.")
    end: float = key(Time(), "100%", "When it has gone.")
    enter: Entrance | None = key(EntranceEntry(), None, "How it comes, from `start` on.")
    exit: Entrance | None = key(EntranceEntry(), None, "How it goes. That finishes at `end`.")
    opacity: Track | None = key(Animated(0, 1), None, "Its opacity, as one.")
    color: Track | None = key(Color(), None, "Recolours its lines and fills. Its labels keep their colour.")
    drawn: Track | None = key(Share(), None, "How much of its strokes' length shows. Heads and fills come last.")
    offset: Track | None = key(Vector(2, -FARTHEST, FARTHEST), None, "Moves it right and down, in the file's units.")
    scale: Track | None = key(Vector(2, -1000, 1000, or_one=True), None, "Scales it about its centre.")
    where: Where = NOWHERE

    def place(self, word: str) -> Where:
        return getattr(getattr(self, word), "where", self.where)


DRAWING_PART = Record(DrawingPart, "a part of a drawing")


class Change(NamedTuple):
    """A change is an entry of `parts`, with the numbers of the nodes that it names."""

    part: DrawingPart
    numbers: tuple[int, ...]


@frozen_keywords
class DrawingContent(ScreenContent):
    """This is an SVG file, whose box is its `viewBox`."""

    units = ("parts",)
    entrances = ("draw",)

    svg: Figure = key(FigureFile(), REQUIRED, "The SVG file.")
    parts: dict[str, DrawingPart] = key(
        Named(DRAWING_PART, "a mapping from a part's name, or a pattern with *, to its changes", limits.PART_ENTRIES),
        {},
        "Changes the elements and groups that have these names. A pattern with `*` stands for several.",
    )
    changes: tuple[Change, ...] = ()
    background: Fill | None = None  # the file's own, by which its children choose their colour

    def finished(self, reading: Reading) -> Self:
        changes, page = [], self.svg.page_color
        for pattern, part in self.parts.items():
            with reading.log.noting(part.where):
                found = self.matching(pattern)
                changes.append(Change(part, tuple(self.svg.numbers[node] for node in found)))
                seconds_of = partial(self._seconds, found)
                check_stay(part, "part", quoted(pattern), seconds_of, part.place, reading)
        background = page and Fill((Track(None, linear_from_srgb(np.array(page) / 255)),))
        return replace(self, changes=tuple(changes), background=background)

    @property
    def extent(self) -> tuple[float, float]:
        return self.svg.size

    def count(self, by: str) -> int:
        return max(len(self.svg.units), 1)

    def check_route(self, part: str | None) -> None:
        if part is None:
            raise InputError(f"to follow a drawing, name one of its parts as LAYER/PART{self._listed()}")
        if self.svg.track(self.matching(part)) is None:
            raise InputError(f"the part {quoted(part)} has no line or outline to follow")

    def matching(self, pattern: str) -> list[nodes.Node]:
        """Only `*` is special, an exact name wins, and a group wins over what is in it."""
        names = self.svg.names
        matches = re.compile(fnmatch.translate(re.sub(r"[\[?]", r"[\g<0>]", pattern))).match
        chosen = [pattern] if pattern in names else filter(matches, names)
        if not (found := {node for name in chosen for node in names[name]}):
            hint = suggestion(pattern, list(names)[: limits.MODEL_JOINTS]) or self._listed()
            raise InputError(f"the drawing has no part {quoted(pattern)}{hint}")
        outermost = (node for node in found if sum(one in found for one in node.lineage()) == 1)
        return sorted(outermost, key=self.svg.numbers.__getitem__)

    def _listed(self) -> str:
        """Prefers the names that the drawing's author gave to those that its exporter made up."""
        names = list({nodes[0]: name for name, nodes in self.svg.names.items()}.values())
        if not names:
            return "; give an element an id to make it one"
        more = f" and {len(names) - _MOST_LISTED:,} more" * (len(names) > _MOST_LISTED)
        return f"; choose from {', '.join(map(quoted, names[:_MOST_LISTED]))}{more}"

    def _seconds(self, found: list[nodes.Node], entrance: Entrance) -> float:
        if entrance.by not in (None, *self.units):
            raise InputError(f"a drawing has no {entrance.by}; use by: parts")
        if entrance.name == "type":
            raise InputError("type is for text layers; use draw, fade or wipe for this part")
        return entrance.seconds(len(self.svg.units_in(found)) if entrance.by else 1)
