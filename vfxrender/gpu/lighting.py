"""The scene's lights, surroundings and fog at one time, as uniforms."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.effects.assembly import Defines
from vfxrender.geometry.mesh import unit
from vfxrender.gpu.presets import PRESETS
from vfxrender.gpu.program import Uniforms, baked
from vfxrender.gpu.surroundings import panorama_uniforms, preset_uniforms
from vfxrender.gpu.survey import Survey
from vfxrender.scene.frame import Frame
from vfxrender.scene.picture import Light
from vfxrender.transforms import rotation

_TYPES = ("sun", "point", "spot")


class Lamp(NamedTuple):
    """A direct light at one time."""

    type: str
    toward: Floats  # against the way that its light travels
    color: Floats
    spread: float  # the tangent of half the source's width
    position: Floats = np.zeros(3)
    half_cone: float = 0.0  # radians


class Lighting:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.scene = survey, survey.scene
        scene = self.scene
        self.listed = None if isinstance(scene.lights, str) else scene.lights
        self.preset = PRESETS[scene.lights if isinstance(scene.lights, str) else "studio"]
        self.types = (
            ["sun"] if self.listed is None else [light.type for light in self.listed if light.type != "ambient"]
        )
        self.defines: Defines = {
            "LIGHTS": len(self.types),
            "LIGHT_TYPES": sum(_TYPES.index(kind) << 2 * index for index, kind in enumerate(self.types)),
            "SOFTBOXES": len(self.preset.softboxes) if self.listed is None else 0,
            "PANORAMA": scene.environment is not None,
            "FOG": scene.fog is not None,
        }
        if self.listed is None and not scene.environment:
            self.defines |= baked(**preset_uniforms(self.preset), **_lamp_uniforms([self._key], 1))
        if not scene.exposure.curve and not scene.exposure.constant.any():
            self.defines |= baked(exposure=1)

    def lamps(self, frame: Frame) -> list[Lamp]:
        if self.listed is None:
            return [self._key]
        return [self._lamp(light, frame) for light in self.listed if light.type != "ambient"]

    @cached_property
    def _key(self) -> Lamp:
        preset = self.preset
        key = Lamp("sun", unit(np.array(preset.toward)), np.array(preset.color), _spread(preset.softness))
        if self.scene.environment is None:
            return key
        return key._replace(toward=self._panorama["sun_toward"], color=self._panorama["sun_color"])

    def _lamp(self, light: Light, frame: Frame) -> Lamp:
        color, spread = frame.value(light.color) * frame.number(light.intensity), _spread(frame.number(light.softness))
        toward = -unit(frame.value(light.direction)) if light.direction else None
        usual = unit(np.array(self.preset.toward))
        if light.type == "sun" and not light.position:
            return Lamp("sun", usual if toward is None else toward, color, spread)
        center = self.survey.first_box.center
        beside = center + (usual if toward is None else toward) * self._lamp_distance
        position = frame.value(light.position) if light.position else beside
        if toward is None:
            toward = unit(position - center) if (position != center).any() else usual
        return Lamp(light.type, toward, color, spread, position, math.radians(frame.number(light.angle)) / 2)

    @cached_property
    def _lamp_distance(self) -> float:
        """At which a lamp has its stated intensity. It follows the scene's size, so that units do not matter."""
        box = self.survey.first_box
        flat = self.survey.subject_size == box.size and box.extent[1] < 0.15 * box.size
        return (0.5 if flat else 2.5) * self.survey.subject_size

    @cached_property
    def _panorama(self) -> Uniforms:
        assert self.scene.environment is not None
        return panorama_uniforms(self.survey.stock.device.ctx, self.scene.environment.file, self.listed is None)

    def lit(self, frame: Frame, focus: float) -> tuple[list[Lamp], Uniforms]:
        scene, lamps = self.scene, self.lamps(frame)
        uniforms: Uniforms = {"exposure": 2 ** frame.number(scene.exposure), "harmonics": np.zeros((9, 3))}
        for light in self.listed or ():
            if light.type == "ambient":
                uniforms["harmonics"][0] += frame.value(light.color) * frame.number(light.intensity)
        if environment := scene.environment:
            turn, strength = (
                rotation(np.array([0, frame.number(environment.rotation), 0])),
                frame.number(environment.intensity),
            )
            scale = (strength, self._panorama["last_level"])
            uniforms |= self._panorama | {"panorama_from_world": turn.T, "panorama_scale": scale}
            uniforms["harmonics"] += strength * self._panorama["panorama_harmonics"]
            if self.listed is None:
                lamps = [lamps[0]._replace(toward=turn @ lamps[0].toward, color=strength * lamps[0].color)]
        if fog := scene.fog:
            end = frame.number(fog.end, 6 * max(focus, frame.number(fog.start)))
            start = frame.number(fog.start, min(0.6 * focus, end / 4))
            uniforms["fog_range"] = (start, 1 / max(end - start, 1e-6 * focus), frame.number(fog.density))
            uniforms["fog_color"] = (*frame.value(fog.color), 1) if fog.color else (0, 0, 0, 0)
        return lamps, uniforms | _lamp_uniforms(lamps, self._lamp_distance if self.defines["LIGHT_TYPES"] else 1)


def _lamp_uniforms(lamps: list[Lamp], distance: float) -> Uniforms:
    return {
        "light_position": [(*lamp.position, distance) for lamp in lamps],
        "light_direction": [(*lamp.toward, math.cos(lamp.half_cone)) for lamp in lamps],
        "light_color": [(*lamp.color, lamp.spread) for lamp in lamps],
    }


def _spread(degrees: float) -> float:
    return math.tan(math.radians(degrees) / 2)
