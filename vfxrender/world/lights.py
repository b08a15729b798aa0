"""Evaluates the scene's direct lights at one instant."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import unit
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.lights import LightKeys
from vfxrender.scene.keys.surroundings import Environment
from vfxrender.transforms import rotation
from vfxrender.values.instant import Instant
from vfxrender.world.light_presets import PRESETS


class Light(NamedTuple):
    """A light is a sun, a point light or a spot."""

    type: str
    toward: Floats  # against the way that its light travels
    color: Floats
    spread: float  # the tangent of half the source's width
    position: Floats = np.zeros(3)
    half_cone: float = 0.0  # radians


class LightRig:
    """Evaluates a preset or the user's own lights. Their number and types are the same through the clip."""

    def __init__(self, scene: Stage, center: Floats, lamp_distance: float, panorama_sun: Light | None) -> None:
        """Lamps aim at `center`, and have their stated intensity at `lamp_distance`."""
        self._environment, self._center, self._panorama_sun = scene.environment, center, panorama_sun
        self.lamp_distance = lamp_distance
        self.listed = None if isinstance(scene.lights, str) else scene.lights
        self.preset = preset = PRESETS[scene.lights if isinstance(scene.lights, str) else "studio"]
        self.preset_sun = Light("sun", unit(np.array(preset.toward)), np.array(preset.color), _spread(preset.softness))
        self.types = ["sun"] if self.listed is None else [one.type for one in self.listed if one.type != "ambient"]

    def at(self, instant: Instant) -> tuple[Light, ...]:
        if self.listed is not None:
            return tuple(self._light(light, instant) for light in self.listed if light.type != "ambient")
        if not (environment := self._environment) or not (sun := self._panorama_sun):
            return (self.preset_sun,)
        toward = world_from_panorama(environment, instant) @ sun.toward
        return (sun._replace(toward=toward, color=instant.number(environment.intensity) * sun.color),)

    def _light(self, light: LightKeys, instant: Instant) -> Light:
        color, spread = (
            instant.value(light.color) * instant.number(light.intensity),
            _spread(instant.number(light.softness)),
        )
        toward = -unit(instant.value(light.direction)) if light.direction else None
        usual = self.preset_sun.toward
        if light.type == "sun" and not light.position:
            return Light("sun", usual if toward is None else toward, color, spread)
        center = self._center
        beside = center + (usual if toward is None else toward) * self.lamp_distance
        position = instant.value(light.position) if light.position else beside
        if toward is None:
            toward = unit(position - center) if (position != center).any() else usual
        return Light(light.type, toward, color, spread, position, math.radians(instant.number(light.angle)) / 2)


def world_from_panorama(environment: Environment, instant: Instant) -> Floats:
    return rotation(np.array([0, instant.number(environment.rotation), 0]))


def _spread(degrees: float) -> float:
    return math.tan(math.radians(degrees) / 2)
