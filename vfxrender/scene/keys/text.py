"""Declares the `{text: ...}` form of an object's `mesh`."""

from __future__ import annotations

import math

from vfxrender.errors import NOWHERE, InputError, Where, quoted
from vfxrender.frozen import frozen_keywords
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Mesh
from vfxrender.scene.keys.type import TypeKeys
from vfxrender.values.kinds import Choice, Flag, Number
from vfxrender.values.reading import Reading
from vfxrender.values.records import key

_SIDE = Choice("left", "center", "right")
_OPTICAL_SIZE = 72  # solid letters are headlines


@frozen_keywords
class TextMesh(TypeKeys):
    """These keys make solid letters that face +z. An em is 1 unit."""

    depth: float = key(Number(0, 1000), 0.2, "The depth of the extrusion. 0 gives a flat sheet.")
    bevel: float = key(
        Number(0, 1), 0.012, "The width of the chamfer on the edges. It is narrower where the shape is too thin for it."
    )
    align: str = key(_SIDE, "center", "How the lines are aligned with one another.")
    anchor: str = key(_SIDE, "center", "Which part of the text lies at x = 0.")
    line_spacing: float = key(Number(0, 1000), 1, "The distance from one baseline to the next.")
    max_width: float | None = key(
        Number(0, above=True), None, "Lines wrap at this width. The text shrinks if one word is wider."
    )
    baseline: bool = key(
        Flag(), False, "Puts y = 0 on the first baseline, and measures the text by its advances, spaces included."
    )
    where: Where = NOWHERE

    def build(self, reading: Reading) -> Mesh:
        from vfxrender.assets.text.lettering import Arrangement, Lettering

        for track in (self.weight, self.tracking, *(span.weight for span in self.text.spans)):
            if track and track.curve:
                raise InputError(f"{track.name} cannot be animated in a text mesh; use a layer for that", track.where)
        try:
            keys = self.completed(reading, color=False)
            setting, colors = (
                keys.setting(None, _OPTICAL_SIZE, color=False),
                tuple(one.color for one in self.text.spans),
            )
            arranged = Arrangement(
                self.align, self.anchor, self.line_spacing, self.max_width or math.inf, self.baseline
            )
            recipe = keys.samples[0], setting, arranged, self.depth, self.bevel
            lettering = Lettering(*recipe, tuple((Material(), color) if color else None for color in colors))
            if keys.counter and any(sample.strip() for sample in keys.samples):
                return lettering.counting(keys.counter)
            return reading.loader.once((*recipe, colors), lettering.mesh)
        except InputError as error:
            raise InputError(f"cannot make a mesh of the text {quoted(self.text)}: {error}") from None
