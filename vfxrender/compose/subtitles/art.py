"""`SubtitleArt` gives the marks of the cues that show in each frame. Lengths are in points."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import skia

from vfxrender.assets.subtitles.cues import Cue
from vfxrender.assets.text.fonts import Style
from vfxrender.caching import Cache
from vfxrender.color import LUMINANCE
from vfxrender.compose.flat.glyphs import Glyphs, colored
from vfxrender.compose.flat.marks import DropShadow, Group, Mark, Node, Rgba, Shape, Stroke, rgba
from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.compose.layers.contents.text import Fitting, TextBlock, fitted_text
from vfxrender.compose.layers.view import paint_of
from vfxrender.compose.subtitles.stretches import Face, Room, Stretch, stretch_at, stretches_of
from vfxrender.gpu.gl.rect import Size
from vfxrender.limits import CUES_AT_ONCE
from vfxrender.scene.keys.layers.lengths import POINTS
from vfxrender.scene.keys.subtitles import Subtitles
from vfxrender.values.instant import Instant
from vfxrender.values.ranges import value_range
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track

# In ems.
_SPACING, _PADDING, _CORNER, _BETWEEN_CUES = 1.2, (0.42, 0.22), 0.28, 0.12
_OUTLINE, _SHADOW_BLUR, _SHADOW_DROP = 0.085, 0.09, 0.05
_LONGEST_LINE = 25  # about the 42 characters that subtitlers allow
_OPTICAL_SIZE = 14  # the font's shapes for text, which are more open than those for headlines
_MARGIN = 0.08  # of the picture's width, at each side
_DARK = 0.1  # up to this luminance a colour has a light outline


@dataclass(frozen=True)
class _Outline(Mark):
    """This is a band round letters, and what lies under them."""

    letters: Glyphs
    width: float

    def bounds(self) -> Area:
        return self.letters.bounds().padded(self.width)

    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        Stroke(self.letters.outlines(), self.letters.color, 2 * self.width, is_filled=True).paint(canvas, matrix)


class ShownCue(NamedTuple):
    """This is the owner of a cue's marks."""

    text: str
    size: float  # that it has unless it must shrink


class SubtitleArt:
    """This is the `FlatArt` of one scene's subtitles at one size. A cue is laid out when it first shows."""

    def __init__(self, subtitles: Subtitles, size: Size, timeline: Timeline) -> None:
        self._keys, self._timeline, self._pixels = subtitles, timeline, min(size) / POINTS
        self._picture = np.divide(size, self._pixels)
        # On a phone, the app's own buttons and text cover the bottom fifth.
        self._usual_size, self._bottom = (76.0, 0.78) if size[1] > size[0] else (58.0, 0.93)
        # Stretches are cut for the largest that the type ever is, so that they stay the same while it is animated.
        largest = self._most(subtitles.size, self._usual_size)
        self._widest = min(self._free_width(), (_LONGEST_LINE + 2 * _PADDING[0]) * largest)
        width = max(self._widest / largest - 2 * _PADDING[0], 1)
        self._room = Room(width, subtitles.max_lines, subtitles.max_words or math.inf)
        self._largest_face = self._face(self._most(subtitles.weight, 400), self._most(subtitles.tracking, 0))
        self._stretches = Cache[list[Stretch]](CUES_AT_ONCE)

    def samples(self, number: float) -> list[Node]:
        time = self._keys.file_time(self._timeline, number)
        if not (cues := self._keys.file.at(time)):
            return [Group(())]
        instant = Instant(self._timeline, self._timeline.time_of(number))
        stretches = [stretch_at(self._stretches.get(self._cut, cue), time) for cue in cues]
        blocks = [self._block(stretch, instant) for stretch in stretches]
        gap = _BETWEEN_CUES * blocks[0].size
        x, y = self._top_center(
            max(one.box[0] for one in blocks), sum(one.box[1] + gap for one in blocks) - gap, instant
        )
        nodes = []
        for stretch, block in zip(stretches, blocks, strict=True):
            marks, place = self._marks(stretch, block, time, instant), Affine.moving(x - block.box[0] / 2, y)
            nodes.append(
                Group(marks, place, owner=ShownCue(block.text, instant.number(self._keys.size, self._usual_size)))
            )
            y += block.box[1] + gap
        return [Group(tuple(nodes), Affine.moving(0, 0, self._pixels))]

    def _most(self, track: Track | None, absent: float) -> float:
        return float(value_range(track, self._timeline)[1, 0]) if track else absent

    def _face(self, weight: float, tracking: float) -> Face:
        return Face(self._keys.font, Style(round(weight), self._keys.italic, _OPTICAL_SIZE), tracking)

    def _free_width(self) -> float:
        """Subtitles that stand to one side are narrower, so that they can keep their centre."""
        width, at = float(self._picture[0]), self._keys.at
        x = at.constant[0] + at.constant[1] * width if at and not at.curve else width / 2
        return max(2 * (min(x, width - x) - _MARGIN * width), 0.3 * width)

    def _cut(self, cue: Cue) -> list[Stretch]:
        return stretches_of(cue, self._largest_face, self._room)

    def _block(self, stretch: Stretch, instant: Instant) -> TextBlock:
        keys, size = self._keys, instant.number(self._keys.size, self._usual_size)
        text = self._face(instant.number(keys.weight, 400), instant.number(keys.tracking)).of(stretch.runs)
        # Type that is too large for the picture shrinks, and its padding must leave it room.
        padding = min(_PADDING[0] * size, self._widest / 8), min(_PADDING[1] * size, self._widest / 16)
        fit = Fitting(size, _SPACING, padding, None, None, self._widest, keys.max_lines, (0.5, 0.5))
        return fitted_text(text, (text,), fit)

    def _top_center(self, width: float, height: float, instant: Instant) -> tuple[float, float]:
        """Places a box of this size, which stays inside the picture and its side margins."""
        wide, high = self._picture.tolist()
        x, y = wide / 2, self._bottom * high - height / 2
        if self._keys.at:
            lengths = instant.value(self._keys.at)
            x, y = (lengths[::2] + lengths[1::2] * self._picture).tolist()
        side = _MARGIN * wide + width / 2
        return min(max(x, side), wide - side), max(min(y - height / 2, high - height), 0)

    def _marks(self, stretch: Stretch, block: TextBlock, time: float, instant: Instant) -> tuple[Node, ...]:
        keys, color = self._keys, instant.value(self._keys.color)
        spoken = next((word for word in stretch.words if word.start <= time < word.end), None)
        lit = range(spoken.first, spoken.stop) if spoken and keys.highlight else range(0)
        letters = _letters(block, lit, (rgba(color), rgba(instant.value(keys.highlight or keys.color))))
        if keys.background and keys.background.colors:
            box = Area.of(block.box)
            return Shape(box, paint_of(keys.background, box, instant), _CORNER * block.size), *letters
        return _outlined(block, is_dark=bool(color[:3] @ LUMINANCE < _DARK)), *letters


@lru_cache(4 * CUES_AT_ONCE)
def _letters(block: TextBlock, lit: range, paints: tuple[Rgba, Rgba]) -> tuple[Glyphs, ...]:
    glyphs = (glyph._replace(span=glyph.source in lit) for line in block.lines for glyph in line.glyphs)
    return colored(glyphs, block.size, paints)


@lru_cache(4 * CUES_AT_ONCE)
def _outlined(block: TextBlock, is_dark: bool) -> Group:
    """The outline keeps the letters legible on any footage, and its shadow lifts them off a busy one."""
    size, glyphs = block.size, tuple(glyph for line in block.lines for glyph in line.glyphs)
    outline = _Outline(Glyphs(glyphs, size, rgba("#ffffff" if is_dark else "#0b0c10")), _OUTLINE * size)
    shadow = DropShadow(_SHADOW_BLUR * size, (0, _SHADOW_DROP * size), rgba("#000000", 0.25 if is_dark else 0.45))
    return Group((outline,), shadow=shadow)
