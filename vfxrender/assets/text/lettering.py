"""Makes text into a solid mesh: whole, cut into letters, words or lines, or counting. A unit is one em."""

from __future__ import annotations

import math
import string
from collections.abc import Callable, Iterable, Sequence
from dataclasses import field, replace
from functools import cached_property, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.assets.text.fonts import Font
from vfxrender.assets.text.layout import ALIGNMENTS, TextLine, narrowest, set_lines, units_of
from vfxrender.assets.text.outlines import glyph_outline
from vfxrender.assets.text.shaping import Glyph, shape
from vfxrender.errors import InputError
from vfxrender.frozen import frozen
from vfxrender.geometry.contours import Pen
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Box, Mesh, merge
from vfxrender.geometry.regions import GRID, Canvas
from vfxrender.geometry.relief import relief

if TYPE_CHECKING:
    from vfxrender.scene.keys.counter import Counter
    from vfxrender.scene.keys.type import Setting
    from vfxrender.values.tracks import Track

_TOLERANCE = 4e-4  # of an em: a third of a pixel when one letter fills a 1080p picture
_UNCOLORED = Material()
_SHORT_TEXT = 500  # characters; the letters of a longer text are smaller in the picture, and get coarser curves


class _Cut(NamedTuple):
    """These numbers say how outlines become solids."""

    tolerance: float
    depth: float
    bevel: float


class Arrangement(NamedTuple):
    """This says how a text's lines are broken and placed."""

    align: str
    anchor: str
    spacing: float  # from one baseline to the next
    max_width: float
    on_baseline: bool  # it is placed by its first baseline and its advances, and not by its ink


@frozen
class Lettering:
    """This is what a text mesh was made from. The mesh keeps it, to be remade in pieces or with other digits."""

    text: str  # of a counter, the widest that it shows
    setting: Setting
    arrangement: Arrangement
    depth: float
    bevel: float
    colors: tuple[tuple[Material, Track] | None, ...]
    """Each span that has a colour has a material of its own, to which the object gives that colour."""
    counter: Counter | None = None
    matrix: Floats = field(default_factory=lambda: np.eye(4))  # what has been done to the mesh since
    _ink: Box | None = None  # round all that a counter shows: anchored in x, but not yet centred in y

    def mesh(self) -> Mesh:
        """Builds the text as one solid, in which letters of one colour that overlap are joined."""
        lines = self._lines(self.text)
        if (solid := self._colored([glyph for line in lines for glyph in line.glyphs], _solid)) is None:
            raise InputError("it has nothing to draw")
        return replace(self._placed(solid, lines), lettering=self)

    def split(self, unit: str) -> Mesh:
        """Builds the text again so that `parts` numbers its "letters", "words" or "lines", in reading order."""
        lines = self._lines(self.text, ligatures=unit != "letters")
        units = units_of(self.setting.of(self.text).plain, lines, unit)
        return self._placed(self._assembled([glyph for _, glyph in one] for one in units), lines)

    def counting(self, counter: Counter) -> Mesh:
        """Builds a counter's widest text. Its box holds every text of the counter, whatever the digits."""
        counting = replace(self, counter=counter)
        boxes = {text: counting._steady_box(text) for text in counter.samples}
        widest = max(boxes, key=lambda text: boxes[text].extent[0])
        counting = replace(counting, text=widest, _ink=Box.around(np.concatenate(list(boxes.values()))))
        return replace(counting.showing(widest), lettering=counting)

    def showing(self, text: str) -> Mesh:
        """Builds one of a counter's texts, from digits and words that are each made only once."""
        assert self._ink is not None
        lines = self._lines(text)
        # Each figure is a solid of its own, and so is each stretch between figures.
        runs = (list(run) for line in lines for _, run in groupby(line.glyphs, lambda glyph: glyph.cell))
        solid, lift = self._assembled(runs), self._origin(self._ink, lines)[1]
        shift = np.array([self._origin(self._figure_box(lines), lines)[0], lift, 0])
        box = Box(*(np.array(self._ink) - shift * [0, 1, 0]))
        return self._finished(replace(solid, positions=solid.positions - shift, fixed_box=box))

    def transformed(self, matrix: Floats) -> Lettering:
        return replace(self, matrix=matrix @ self.matrix)

    @cached_property
    def size(self) -> float:
        """Gives the em, which is 1 unless a word is wider than `max_width`."""
        if math.isinf(self.arrangement.max_width):
            return 1.0
        widest = max(
            narrowest(self.setting.of(text)) for text in (self.counter.samples if self.counter else [self.text])
        )
        return min(self.arrangement.max_width / (widest or 1), 1.0)

    @property
    def _cut(self) -> _Cut:
        return _Cut(_TOLERANCE * max(1, round(len(self.text) / _SHORT_TEXT, 1)), self.depth, self.bevel / self.size)

    def _lines(self, text: str, *, ligatures: bool = True) -> tuple[TextLine, ...]:
        """Gives the lines aligned about x = 0, with the first baseline at y = 0."""
        styled, (align, _, spacing, width, _) = self.setting.of(text, ligatures=ligatures), self.arrangement
        lines = []
        for row, line in enumerate(set_lines(styled, width / self.size, keeps_spaces=True)):
            x, y = -ALIGNMENTS[align] * line.width, -row * spacing
            glyphs = (
                g._replace(x=g.x + x, y=g.y + y, cell=None if g.cell is None else g.cell + x) for g in line.glyphs
            )
            lines.append(line._replace(glyphs=tuple(glyphs)))
        return tuple(lines)

    def _colored(self, glyphs: Sequence[Glyph], build: Callable[[tuple[Glyph, ...], _Cut], Mesh | None]) -> Mesh | None:
        """Builds the glyphs of each colour apart, and gives them as one mesh."""
        solids = []
        for color in dict.fromkeys(self.colors[glyph.span] for glyph in glyphs):
            if solid := build(tuple(one for one in glyphs if self.colors[one.span] == color), self._cut):
                solids.append(replace(solid, materials=(color[0] if color else _UNCOLORED,)))
        return merge(solids) if len(solids) > 1 else next(iter(solids), None)

    def _assembled(self, groups: Iterable[list[Glyph]]) -> Mesh:
        """Makes each group of glyphs that draws something into one part."""
        solids = []
        for group in groups:
            x, y = group[0].x, group[0].y
            shifted = [Glyph(g.font, g.id, round(g.x - x, 7), round(g.y - y, 7), 0, span=g.span) for g in group]
            if solid := self._colored(shifted, _kept_solid):
                solids.append(replace(solid, positions=solid.positions + np.array([x, y, 0])))
        if not solids:
            raise InputError("it has nothing to draw")
        return merge(solids)

    def _steady_box(self, text: str) -> Box:
        """Gives the `_figure_box` of a text, anchored in x."""
        box = self._figure_box(lines := self._lines(text))
        return Box(*(np.array(box) - [self._origin(box, lines)[0], 0, 0]))

    def _figure_box(self, lines: tuple[TextLine, ...]) -> Box:
        """Bounds the ink as if each figure were all ten digits at once."""
        glyphs = (glyph for line in lines for glyph in line.glyphs)
        corners = np.concatenate(
            [_ink_corners(g) if g.cell is None else _any_digit(g.font) + np.array([g.cell, g.y]) for g in glyphs]
        )
        return Box(np.r_[corners.min(axis=0), -self.depth / 2], np.r_[corners.max(axis=0), self.depth / 2])

    def _origin(self, ink: Box, lines: tuple[TextLine, ...]) -> tuple[float, float]:
        """Gives the point of the lines that becomes the mesh's origin."""
        align, anchor = ALIGNMENTS[self.arrangement.align], ALIGNMENTS[self.arrangement.anchor]
        if self.arrangement.on_baseline:
            return (anchor - align) * max(line.width for line in lines), 0.0
        return ink.low[0] + anchor * ink.extent[0], ink.center[1]

    def _placed(self, solid: Mesh, lines: tuple[TextLine, ...]) -> Mesh:
        shift = np.array([*self._origin(solid.box, lines), 0], solid.positions.dtype)
        return self._finished(replace(solid, positions=solid.positions - shift))

    def _finished(self, mesh: Mesh) -> Mesh:
        """Lays UVs flat across the mesh's box, and takes it to the space that the first mesh is in by now."""
        uvs = (mesh.positions[:, :2] - mesh.box.low[:2]) / mesh.box.extent[:2]
        mesh = replace(mesh, uvs=uvs.astype(mesh.positions.dtype))
        matrix = self.matrix @ np.diag([self.size, self.size, 1, 1])
        return mesh if np.array_equal(matrix, np.eye(4)) else mesh.transformed(matrix)


@lru_cache(16)
def _any_digit(font: Font) -> Floats:
    """Gives corners round the ink of all ten digits, each in a cell that begins at x = 0."""
    digits = shape([(digit, font) for digit in string.digits], tabular=True).glyphs
    return np.concatenate([_ink_corners(digit._replace(x=digit.x - (digit.cell or 0))) for digit in digits])


def _solid(glyphs: Sequence[Glyph], cut: _Cut) -> Mesh | None:
    """Raises glyphs into one mesh, where they stand. Blank ones give none."""
    pen, canvas = Pen(cut.tolerance), Canvas()
    for glyph in glyphs:
        contours = glyph_outline(glyph.font, glyph.id, pen) if glyph.id else []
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
