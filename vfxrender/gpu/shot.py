"""Everything that one pass over the scene draws, as it is at one time."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from vfxrender.arrays import Floats
from vfxrender.gpu.form import Form
from vfxrender.gpu.growing import Layer, Plan
from vfxrender.gpu.lighting import Lamp
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.targets import Window
from vfxrender.gpu.view import View
from vfxrender.scene.frame import Frame


class Crop(NamedTuple):
    """A layer of growth at one time."""

    layer: Layer
    body: Form
    plan: Plan


@dataclass(frozen=True, eq=False)
class Shot:
    frame: Frame
    view: View
    target: Floats
    forms: list[Form]
    crops: list[Crop]
    casters: Floats  # the corners of boxes around all that casts a shadow
    lamps: list[Lamp]
    floor_y: float
    window: Window  # the pixels that the forms and crops may touch
    uniforms: Uniforms
