"""A draw item is one thing to draw at one instant: an object, a copy of it, a prop, or what grows on it."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from vfxrender.arrays import Floats
from vfxrender.caching import Immutable, Value, may_reuse
from vfxrender.frozen import frozen
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.gpu.gl.buffers import FaceList
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.records.effects import EffectInputs, EffectMeasures
from vfxrender.gpu.records.pieces import PieceUniforms
from vfxrender.gpu.records.view import View
from vfxrender.gpu.resources.growth import GrowthField
from vfxrender.gpu.resources.materials import GpuMaterial, MaterialUniforms
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.variants import BODY, Role
from vfxrender.world.pose import Pose
from vfxrender.world.shapes import PointCloud


@frozen
class Deformation(Immutable):
    """This is the shape that an object's effects leave, as far as the CPU needs to know it."""

    inputs: EffectInputs  # what it was made from, without the measures
    measures: tuple[EffectMeasures, ...]
    mesh: Mesh  # the one to draw: the renderable's own, with any creases cut into it
    feedback_mesh: Mesh  # the one that `cloud` came from
    cloud: PointCloud  # in world space
    margin: float  # how far from the cloud a drawn point may be; infinite if that is not known
    travel: Box | None  # bounds on how far the effects move any point; None if they are not known
    pose: Pose | None = None  # what the meshes were given before the effects
    pieces: PieceUniforms | None = None  # with their own bounds and measures

    def completed(self, inputs: EffectInputs) -> EffectInputs:
        """Adds what was measured to the inputs that it was made from."""
        return replace(inputs, measures=self.measures, pieces=self.pieces)


@frozen
class TessellationLevels(UniformBlock):
    """This is the struct `Detail` of pipeline/tessellation/detail.glsl."""

    prefix = "detail."

    level: float
    min_level: float
    near: float
    far: float
    cells: tuple[float, ...]
    smoothing: float


class Batch(NamedTuple):
    """A batch is a run of a mesh's faces with one material."""

    material: GpuMaterial
    values: MaterialUniforms
    faces: range


@frozen
class DrawItem(Value):
    """A draw item is a mesh with all that its draw calls need, apart from what the pass supplies."""

    renderable: Renderable
    role: Role
    mesh: Mesh
    inputs: EffectInputs
    batches: tuple[Batch, ...]  # none for a prop, which has no material
    tessellation: TessellationLevels | None
    deformation: Deformation  # of the object that it belongs to
    cloud: PointCloud  # its own vertices, in world space
    margin: float  # how far from the cloud a drawn point may be; infinite if that is not known
    is_displaced: bool = False  # clip-space effects show it away from its place in the world
    faces: FaceList | None = None  # fewer than the mesh's own, or in another order; the batches are runs of these

    def field_values(self) -> dict[str, Any]:
        """Its deformation, whose identity is quick to compare, stands for the very inputs that it was made from."""
        return super().field_values() | ({"inputs": None} if self.inputs is self.deformation.inputs else {})

    @property
    def is_body(self) -> bool:
        """Tells whether it is the object itself, and not a copy or a prop."""
        return self.role == BODY

    @property
    def casts_shadow(self) -> bool:
        """Tells whether it, and what grows on it, is drawn into shadow maps and darkens the floor."""
        return self.is_body and self.renderable.item.casts_shadow and not self.is_displaced

    @property
    def world_from_object(self) -> Floats:
        return self.inputs.object.world_from_object

    @cached_property
    def safe_box(self) -> Box:
        """Gives the world-space bounds of all that is drawn. Where they are not known, this is a generous guess."""
        box = self.cloud.box
        return box.padded(self.margin if math.isfinite(self.margin) else max(box.size, self.inputs.object.size))

    @property
    def exists(self) -> bool:
        """It is false once its effects have cut all of it away."""
        return len(self.cloud.kept) + self.margin > 0

    def is_solid_from(self, view: View) -> bool:
        """Tells whether it is an intact solid that lies past the near plane, so that all its back faces are hidden."""
        renderable = self.renderable
        if not (self.is_body and may_reuse() and renderable.is_solid):
            return False
        is_intact = not renderable.effects.moves or self.cloud.is_intact
        return is_intact and float(view.local(self.cloud.corners)[2].min()) - self.margin > view.near

    def is_seen_from(self, view: View) -> bool:
        return self.exists and (not may_reuse() or view.sees(self.cloud.corners, self.margin))


@frozen
class GrowthUniforms(UniformBlock):
    """This is the struct `Growth` of pipeline/growth/cell.glsl."""

    prefix = "growth."

    density: float
    height: float
    near: float
    far: float
    thinning: float = 1.0  # the share of the roots that a pass draws

    @property
    def reach(self) -> float:
        """Gives how far from its root any part of a strip may be."""
        return 1.75 * self.height if self.density > 0 else 0.0


class GrowthItem(NamedTuple):
    """This is what one effect grows on an object, such as grass."""

    field: GrowthField
    body: DrawItem
    values: GrowthUniforms
