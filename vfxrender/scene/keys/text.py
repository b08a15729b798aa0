"""Declares the `{text: ...}` form of an object's `mesh`."""

from __future__ import annotations

from dataclasses import dataclass, field

from vfxrender import limits
from vfxrender.assets.text.fonts import font_stack
from vfxrender.errors import NOWHERE, InputError, Where, quoted
from vfxrender.geometry.mesh import Mesh
from vfxrender.scene.keys.counter import VALUE_DOC, read_counter
from vfxrender.values.animated import Animated
from vfxrender.values.inputs import FontFile
from vfxrender.values.kinds import Choice, ListOf, Number, Text
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, key
from vfxrender.values.tracks import Track

FONTS = ListOf(FontFile(), limits.FONTS)
FONT_DOC = "A font file, or a list to try in order. Roboto Medium and DejaVu Sans are tried last."
_SIDE = Choice("left", "center", "right")


@dataclass(frozen=True)
class TextMesh:
    """These keys make solid letters that face +z."""

    text: str = key(Text(), REQUIRED, "The text, which may have several lines. Each line is 1 unit high.")
    value: Track | None = key(Animated(), None, VALUE_DOC)
    font: tuple[bytes, ...] = key(FONTS, [], FONT_DOC)
    depth: float = key(Number(0, 1000), 0.2, "The depth of the extrusion. 0 gives a flat sheet.")
    bevel: float = key(
        Number(0, 1), 0.012, "The width of the chamfer on the edges. It is narrower where the shape is too thin for it."
    )
    align: str = key(_SIDE, "center", "How the lines are aligned with one another.")
    anchor: str = key(_SIDE, "center", "Which part of the text lies at x = 0.")
    line_spacing: float = key(Number(0, 1000), 1, "The distance from one baseline to the next.")
    where: Where = field(default=NOWHERE, compare=False)

    def build(self, reading: Reading) -> Mesh:
        from vfxrender.assets.text.lettering import Lettering

        check_length(self.text)
        counter = read_counter(self.text, self.value, reading) if self.value else None
        lettering = Lettering(self.text, self.font, self.align, self.anchor, self.line_spacing, self.depth, self.bevel)
        try:
            font_stack(self.font).require(" ".join(counter.samples) if counter else self.text)
            if counter and any(sample.strip() for sample in counter.samples):
                return lettering.counting(counter)
            return lettering.mesh()
        except InputError as error:
            raise InputError(f"cannot make a mesh of the text {quoted(self.text)}: {error}") from None


def check_length(text: str) -> None:
    if len(text) > limits.TEXT_LENGTH:
        raise InputError(f"the text has {len(text):,} characters; the limit is {limits.TEXT_LENGTH:,}")
