"""Describes the light at one instant: the direct lights, image-based lighting (IBL), fog and exposure."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from vfxrender.arrays import Floats
from vfxrender.frozen import frozen
from vfxrender.gpu.gl.textures import ImageTexture
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.world.lights import Light as Light


@frozen
class DirectLights(UniformBlock):
    """These are the lights, which lib/lights.glsl takes as three packed arrays."""

    lights: tuple[Light, ...]
    distance: float  # at which a point light or a spot has its stated intensity

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        yield "light_position", [(*light.position, self.distance) for light in self.lights]
        yield "light_direction", [(*light.toward, math.cos(light.half_cone)) for light in self.lights]
        yield "light_color", [(*light.color, light.spread) for light in self.lights]


@frozen
class Ibl(UniformBlock):
    """These are the uniforms of lib/ibl.glsl. A preset's are compiled in as constants instead."""

    irradiance_sh: Floats
    panorama: ImageTexture | None = None
    panorama_from_world: Floats | None = None
    panorama_scale: tuple[float, float] | None = None  # its intensity, and its last mip level


@frozen
class Fog(UniformBlock):
    """These are the uniforms of lib/fog.glsl."""

    prefix = "fog_"

    range: tuple[float, float, float]  # start, 1 / (end - start) and density
    color: tuple[float, ...]  # transparent where things fade into the background


@frozen
class Lighting(UniformBlock):
    """This is all that lights a surface, apart from shadows."""

    direct: DirectLights
    ibl: Ibl
    fog: Fog | None
    exposure: float  # a factor

    @property
    def lights(self) -> tuple[Light, ...]:
        return self.direct.lights

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        yield "exposure", self.exposure
        for block in filter(None, (self.direct, self.ibl, self.fog)):
            yield from block.uniforms.items()
