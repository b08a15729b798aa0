"""One thing to draw, as it is at one time."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.gpu.deforming import Deformed
from vfxrender.gpu.probe import Cloud
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.shape import Role, Shape
from vfxrender.gpu.view import View
from vfxrender.scene.frame import Frame


@dataclass(frozen=True, eq=False)
class Form:
    shape: Shape
    role: Role
    frame: Frame
    deformed: Deformed
    mesh: Mesh
    uniforms: Uniforms
    cloud: Cloud
    margin: float

    @cached_property
    def safe_box(self) -> Box:
        """Around all that is drawn. Where that is not known, generously around what was probed."""
        box = self.cloud.box
        return box.padded(self.margin if math.isfinite(self.margin) else max(box.size, self.uniforms["object.size"]))

    def seen_from(self, view: View) -> bool:
        return len(self.cloud.kept) + self.margin > 0 and view.sees(self.cloud.box.corners, self.margin)
