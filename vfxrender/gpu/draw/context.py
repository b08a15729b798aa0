"""Defines what a pass supplies to every draw call that it makes."""

from __future__ import annotations

from dataclasses import field
from functools import cached_property

from vfxrender.arrays import Floats
from vfxrender.effects.assembly import Defines
from vfxrender.frozen import frozen
from vfxrender.gpu.gl.state import Region
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.records.frame_state import NO_FLOOR
from vfxrender.gpu.records.view import Camera, View


@frozen
class RasterUniforms(UniformBlock):
    """These say how vertices are projected and fragments sampled. The defaults suit a view that is not the camera's."""

    through_camera: bool = False  # whether clip-space effects run
    jitter: Floats | tuple[float, float] = (0, 0)  # in clip space
    sample_noise_offset: float = 0.0  # turns the patterns of PCSS and SSAO from one sample of a frame to the next
    stipple: bool = False  # whether a translucent surface covers its share of a depth target's texels
    glass_apart: bool = False  # whether glass is left out of that, since `GlassShadows` draws it
    clip_below: float = NO_FLOOR


@frozen
class _ViewUniforms(UniformBlock):
    clip_from_world: Floats
    view_near: float


@frozen
class DrawContext:
    """This says where draw calls go, from where they look, and what their shaders get beside the
    items' own uniforms.
    """

    region: Region
    view: View
    camera: Camera
    raster: RasterUniforms = field(default_factory=RasterUniforms)
    defines: Defines = field(default_factory=dict)
    inputs: tuple[UniformBlock, ...] = ()  # such as the lighting and the outputs of earlier passes

    @cached_property
    def blocks(self) -> tuple[UniformBlock, ...]:
        return _ViewUniforms(self.view.clip_from_world, self.view.near), self.camera, self.raster, *self.inputs
