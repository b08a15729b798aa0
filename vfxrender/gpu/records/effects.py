"""Describes what an object's effects can read, as lib/effect.glsl and pipeline/hooks.glsl declare it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from vfxrender.arrays import Floats
from vfxrender.effects.assembly import image_uniform, step_prefix
from vfxrender.frozen import frozen
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.gl.textures import DataTexture, ImageTexture
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.records.pieces import PieceUniforms


@frozen
class Clock(UniformBlock):
    """The clock has the time as animations see it: held, wrapped or turned back."""

    prefix = "clock."

    time: float
    phase: float
    duration: float
    period: float  # the time at which the phase is 1
    loops: bool


@frozen
class Bounds(UniformBlock):
    """This is an axis-aligned box, as effects see one."""

    low: Floats
    high: Floats
    center: Floats
    size: float

    @classmethod
    def of(cls, box: Box) -> Bounds:
        return cls(box.low, box.high, box.center, box.size or 1e-20)


@frozen
class ObjectUniforms(UniformBlock):
    """These hold an object's transform, and facts about its undeformed mesh."""

    prefix = "object."

    rest: Bounds
    size: float  # its longest side in world units
    plain: bool  # neither the model nor the scene gives it a colour
    plain_back: bool
    curve: bool
    world_from_object: Floats
    object_from_world: Floats


@frozen
class InstanceUniforms(UniformBlock):
    """This is what the engine's own stages need in order to run the effects on an object, a copy or a prop."""

    seed: int
    handedness: float  # -1 under a transform that mirrors
    jacobian_step: tuple[float, float]  # between a point and its neighbours, in object and in world units
    instance: int = 0  # which copy or prop this is


@frozen
class ObjectList(UniformBlock):
    """This is a parameter of the type `objects`. It says where its bounding spheres are in the table."""

    count: int
    row: int
    samples: int
    spacing: float  # the seconds between two past samples
    first_age: float


@frozen
class ObjectLists(UniformBlock):
    """These are all of one object's parameters of the type `objects`."""

    lists: dict[tuple[int, str], ObjectList]  # by the effect's number and the member of its `Params`
    spheres: DataTexture | ImageTexture  # a row for each listed object

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        yield "listed_spheres", self.spheres
        for (number, member), listed in self.lists.items():
            yield from listed.flattened(f"{step_prefix(number)}params.{member}.")


@frozen
class EffectParams(UniformBlock):
    """These are one effect's other parameters. Their names are its author's, so they are kept by member of `Params`."""

    number: int  # its place in the object's list
    values: dict[str, Any]
    images: dict[str, ImageTexture]

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        yield from ((f"{step_prefix(self.number)}params.{member}", value) for member, value in self.values.items())
        yield from ((image_uniform(self.number, member), image) for member, image in self.images.items())


@frozen
class EffectMeasures(UniformBlock):
    """This is what transform feedback found out about the shape that reaches one effect."""

    number: int
    bounds: Bounds
    measured: tuple[float, float] = (0.0, 0.0)

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        yield f"{step_prefix(self.number)}measured", self.measured
        yield from self.bounds.flattened(f"{step_prefix(self.number)}bounds.")


@frozen
class EffectInputs(UniformBlock):
    """This is all that an object's effects can read, but the camera. Its deformed shape is a function of this."""

    object: ObjectUniforms
    instance: InstanceUniforms
    clock: Clock
    params: tuple[EffectParams, ...]
    measures: tuple[EffectMeasures, ...]
    lists: ObjectLists
    pieces: PieceUniforms | None = None

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        for block in (self.instance, *self.params, *self.measures, self.lists):
            yield from block.uniforms.items()
        if self.pieces is None:
            yield from (self.object.uniforms | self.clock.uniforms).items()
        else:  # each piece works out its own `object` and `clock` from these
            yield from self.pieces.uniforms.items()
            yield from self.object.flattened("whole_object.")
            yield from self.clock.flattened("whole_clock.")
