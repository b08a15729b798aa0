"""Makes text into a solid mesh: whole, cut into letters, words or lines, or counting. A unit is one em."""

from __future__ import annotations

import re
import string
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from fontTools.pens.recordingPen import RecordingPen

from vfxrender.arrays import Floats
from vfxrender.assets.text.fonts import Font, FontStack, font_stack
from vfxrender.assets.text.shaping import Glyph, shape
from vfxrender.errors import InputError
from vfxrender.geometry.contours import Pen
from vfxrender.geometry.mesh import Box, Mesh, merge
from vfxrender.geometry.regions import GRID, Canvas
from vfxrender.geometry.relief import relief

if TYPE_CHECKING:
    from vfxrender.scene.keys.counter import Counter

_TOLERANCE = 4e-4  # of an em: a third of a pixel when one letter fills a 1080p picture
_SHORT_TEXT = 500  # characters; the letters of a longer text are smaller in the picture, and get coarser curves
_SHARES = {"left": 0.0, "center": 0.5, "right": 1.0}
_WORD = re.compile(r"[\S\xa0\u202f]+")  # a no-break space holds a word together


class _Cut(NamedTuple):
    """These numbers say how outlines become solids."""

    tolerance: float
    depth: float
    bevel: float


@dataclass(frozen=True, eq=False)
class Lettering:
    """This is what a text mesh was made from. The mesh keeps it, to be remade in pieces or with other digits."""

    text: str  # of a counter, the widest that it shows
    fonts: tuple[bytes, ...]
    align: str
    anchor: str
    spacing: float  # from one baseline to the next
    depth: float
    bevel: float
    counter: Counter | None = None
    matrix: Floats = field(default_factory=lambda: np.eye(4))  # what has been done to the mesh since
    _ink: Box | None = None  # round all that a counter shows: anchored in x, but not yet centred in y

    def mesh(self) -> Mesh:
        """Builds the text as one solid, in which letters that overlap are joined."""
        glyphs = [glyph for line in self._lines(self.text) for glyph in line]
        if (solid := _solid(glyphs, self._cut)) is None:
            raise InputError("it has nothing to draw")
        return replace(self._placed(solid, solid.box), lettering=self)

    def split(self, unit: str) -> Mesh:
        """Builds the text again so that `parts` numbers its "letters", "words" or "lines", in reading order."""
        pieces = defaultdict(list)
        lines = zip(_rows(self.text), self._lines(self.text, ligatures=unit != "letters"), strict=True)
        for row, (text, glyphs) in enumerate(lines):
            words = [word.start() for word in _WORD.finditer(text)]
            for glyph in glyphs:
                within = {"letters": glyph.source, "words": bisect_right(words, glyph.source), "lines": 0}[unit]
                pieces[row, within].append(glyph)
        solid = self._assembled(pieces[place] for place in sorted(pieces))
        return self._placed(solid, solid.box)

    def counting(self, counter: Counter) -> Mesh:
        """Builds a counter's widest text. Its box holds every text of the counter, whatever the digits."""
        boxes = {text: self._steady_box(self._lines(text, tabular=True)) for text in counter.samples}
        anchored = np.concatenate([box.corners - [self._anchor_of(box), 0, 0] for box in boxes.values()])
        widest = max(boxes, key=lambda text: boxes[text].extent[0])
        counting = replace(self, text=widest, counter=counter, _ink=Box.around(anchored))
        return replace(counting.showing(widest), lettering=counting)

    def showing(self, text: str) -> Mesh:
        """Builds one of a counter's texts, from digits and words that are each made only once."""
        assert self._ink is not None
        lines = self._lines(text, tabular=True)
        # Each figure is a solid of its own, and so is each stretch between figures.
        solid = self._assembled(list(run) for line in lines for _, run in groupby(line, lambda glyph: glyph.cell))
        shift = np.array([self._anchor_of(self._steady_box(lines)), self._ink.center[1], 0])
        box = Box(*(np.array(self._ink) - shift * [0, 1, 0]))
        return self._finished(replace(solid, positions=solid.positions - shift, fixed_box=box))

    def transformed(self, matrix: Floats) -> Lettering:
        return replace(self, matrix=matrix @ self.matrix)

    @property
    def _stack(self) -> FontStack:
        return font_stack(self.fonts)

    @property
    def _cut(self) -> _Cut:
        return _Cut(_TOLERANCE * max(1, round(len(self.text) / _SHORT_TEXT, 1)), self.depth, self.bevel)

    def _lines(self, text: str, *, tabular: bool = False, ligatures: bool = True) -> list[list[Glyph]]:
        """Gives the glyphs of each line, aligned about x = 0, with the first baseline at y = 0."""
        lines = []
        for row, characters in enumerate(_rows(text)):
            glyphs, width = shape(characters, self._stack, tabular=tabular, ligatures=ligatures)
            x, y = -_SHARES[self.align] * width, -row * self.spacing
            cells = (None if glyph.cell is None else glyph.cell + x for glyph in glyphs)
            lines.append([g._replace(x=g.x + x, y=g.y + y, cell=cell) for g, cell in zip(glyphs, cells, strict=True)])
        return lines

    def _assembled(self, groups: Iterable[list[Glyph]]) -> Mesh:
        """Makes each group of glyphs that draws something into one part."""
        solids = []
        for group in groups:
            x, y = group[0].x, group[0].y
            shifted = tuple(Glyph(one.font, one.id, round(one.x - x, 7), round(one.y - y, 7), 0) for one in group)
            if solid := _kept_solid(shifted, self._cut):
                solids.append(replace(solid, positions=solid.positions + np.array([x, y, 0])))
        if not solids:
            raise InputError("it has nothing to draw")
        return merge(solids)

    def _steady_box(self, lines: list[list[Glyph]]) -> Box:
        """Bounds the ink as if each figure were all ten digits at once."""
        digits = shape(string.digits, self._stack, tabular=True).glyphs
        any_digit = np.concatenate([_ink_corners(digit._replace(x=digit.x - (digit.cell or 0))) for digit in digits])
        glyphs = (glyph for line in lines for glyph in line)
        corners = np.concatenate(
            [_ink_corners(one) if one.cell is None else any_digit + np.array([one.cell, one.y]) for one in glyphs]
        )
        return Box(np.r_[corners.min(axis=0), -self.depth / 2], np.r_[corners.max(axis=0), self.depth / 2])

    def _anchor_of(self, box: Box) -> float:
        return box.low[0] + _SHARES[self.anchor] * box.extent[0]

    def _placed(self, solid: Mesh, box: Box) -> Mesh:
        shift = np.array([self._anchor_of(box), box.center[1], 0], solid.positions.dtype)
        return self._finished(replace(solid, positions=solid.positions - shift))

    def _finished(self, mesh: Mesh) -> Mesh:
        """Lays UVs flat across the mesh's box, and takes it to the space that the first mesh is in by now."""
        uvs = (mesh.positions[:, :2] - mesh.box.low[:2]) / mesh.box.extent[:2]
        mesh = replace(mesh, uvs=uvs.astype(mesh.positions.dtype))
        return mesh if np.array_equal(self.matrix, np.eye(4)) else mesh.transformed(self.matrix)


def _rows(text: str) -> list[str]:
    return text.expandtabs(4).splitlines()


def _solid(glyphs: Sequence[Glyph], cut: _Cut) -> Mesh | None:
    """Raises glyphs into one mesh, where they stand. Blank ones give none."""
    pen, canvas = Pen(cut.tolerance), Canvas()
    for glyph in glyphs:
        contours = _outline(glyph.font, glyph.id, pen) if glyph.id else []
        canvas.paint(canvas.filled([contour + np.array([glyph.x, glyph.y]) for contour in contours]))
    if not canvas.patches:
        return None
    # `relief` centres what it is given.
    center = Box.around(np.concatenate([ring for patch in canvas.patches for ring in patch.region]) / GRID).center
    mesh = relief(canvas.patches, cut.depth, cut.bevel)
    return replace(mesh, positions=mesh.positions + np.r_[center, 0].astype(mesh.positions.dtype))


_kept_solid = lru_cache(128)(_solid)


def _ink_corners(glyph: Glyph) -> Floats:
    """Gives two opposite corners of the glyph's outline, or none if it is blank."""
    extents = glyph.font.native.get_glyph_extents(glyph.id) if glyph.id else None
    if not extents or not extents.width:
        return np.empty((0, 2))
    left, top, width, height = extents
    return np.array([[left, top + height], [left + width, top]]) / glyph.font.units + [glyph.x, glyph.y]


def _outline(font: Font, glyph: int, pen: Pen) -> Iterator[Floats]:
    # HarfBuzz swallows what its callbacks raise, so they only record, and the pen draws afterward.
    recording = RecordingPen()
    font.native.draw_glyph_with_pen(glyph, recording)
    methods: dict[str, Callable[..., None]] = {
        "moveTo": pen.move,
        "lineTo": pen.line,
        "qCurveTo": pen.quadratic,
        "curveTo": pen.cubic,
        "closePath": pen.close,
    }
    for name, points in recording.value:
        methods[name](*((x / font.units, y / font.units) for x, y in points))
    return (contour for contour, _ in pen.taken())
