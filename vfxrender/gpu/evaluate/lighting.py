"""Evaluates the scene's lights, surroundings, fog and exposure at one instant."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from vfxrender.effects.assembly import Defines, baked
from vfxrender.geometry.mesh import unit
from vfxrender.gpu.evaluate.clip_bounds import ClipBounds
from vfxrender.gpu.records.lighting import DirectLights, Fog, Ibl, Light, Lighting
from vfxrender.gpu.resources.ibl import Panorama, prefiltered, preset_constants
from vfxrender.gpu.resources.light_presets import PRESETS
from vfxrender.scene.keys.lights import LightKeys
from vfxrender.scene.keys.surroundings import Environment
from vfxrender.transforms import rotation
from vfxrender.values.instant import Instant

_TYPES = ("sun", "point", "spot")  # as lib/lights.glsl numbers them


class LightRig:
    """Evaluates a preset or the user's own lights. Their number and types are fixed, and compiled in as `defines`."""

    def __init__(self, bounds: ClipBounds) -> None:
        self._bounds, self._scene = bounds, bounds.scene
        scene = self._scene
        self._listed = None if isinstance(scene.lights, str) else scene.lights
        self.preset = PRESETS[scene.lights if isinstance(scene.lights, str) else "studio"]
        self.types = ["sun"] if self._listed is None else [one.type for one in self._listed if one.type != "ambient"]
        self.defines: Defines = {
            "LIGHTS": len(self.types),
            "LIGHT_TYPES": sum(_TYPES.index(kind) << 2 * index for index, kind in enumerate(self.types)),
            "SOFTBOXES": len(self.preset.softboxes) if self._listed is None else 0,
            "PANORAMA": scene.environment is not None,
            "FOG": scene.fog is not None,
        }
        if self._listed is None and not scene.environment:
            self.defines |= preset_constants(self.preset) | baked(**DirectLights((self._preset_sun,), 1).uniforms)
        if not scene.exposure.curve and not scene.exposure.constant.any():
            self.defines |= baked(exposure=1)

    def at(self, frame: Instant, focus: float) -> Lighting:
        """`focus` is the camera's, which places the fog by default."""
        has_lamps = any(kind != "sun" for kind in self.types)
        direct = DirectLights(self.lights(frame), self._lamp_distance if has_lamps else 1)
        return Lighting(direct, self._ibl(frame), self._fog(frame, focus), 2 ** frame.number(self._scene.exposure))

    def lights(self, frame: Instant) -> tuple[Light, ...]:
        if self._listed is not None:
            return tuple(self._light(light, frame) for light in self._listed if light.type != "ambient")
        if not (environment := self._scene.environment):
            return (self._preset_sun,)
        panorama, intensity = self._panorama, frame.number(environment.intensity)
        toward = _turn(environment, frame) @ panorama.sun_toward
        return (Light("sun", toward, intensity * panorama.sun_color, panorama.sun_spread),)

    @cached_property
    def _preset_sun(self) -> Light:
        preset = self.preset
        return Light("sun", unit(np.array(preset.toward)), np.array(preset.color), _spread(preset.softness))

    def _light(self, light: LightKeys, frame: Instant) -> Light:
        color, spread = frame.value(light.color) * frame.number(light.intensity), _spread(frame.number(light.softness))
        toward = -unit(frame.value(light.direction)) if light.direction else None
        usual = self._preset_sun.toward
        if light.type == "sun" and not light.position:
            return Light("sun", usual if toward is None else toward, color, spread)
        center = self._bounds.first_box.center
        beside = center + (usual if toward is None else toward) * self._lamp_distance
        position = frame.value(light.position) if light.position else beside
        if toward is None:
            toward = unit(position - center) if (position != center).any() else usual
        return Light(light.type, toward, color, spread, position, math.radians(frame.number(light.angle)) / 2)

    @cached_property
    def _lamp_distance(self) -> float:
        """Gives the distance at which a lamp has its stated intensity. It follows the scene's size and units."""
        box, subject = self._bounds.first_box, self._bounds.subject_size
        flat = subject == box.size and box.extent[1] < 0.15 * box.size
        return (0.5 if flat else 2.5) * subject

    @cached_property
    def _panorama(self) -> Panorama:
        assert self._scene.environment is not None
        return prefiltered(self._bounds.placer.resources.device.ctx, self._scene.environment.file, self._listed is None)

    def _ibl(self, frame: Instant) -> Ibl:
        harmonics = np.zeros((9, 3))
        for light in self._listed or ():
            if light.type == "ambient":
                harmonics[0] += frame.value(light.color) * frame.number(light.intensity)
        if not (environment := self._scene.environment):
            return Ibl(harmonics)
        panorama, intensity = self._panorama, frame.number(environment.intensity)
        harmonics += intensity * panorama.irradiance_sh
        return Ibl(harmonics, panorama.texture, _turn(environment, frame).T, (intensity, panorama.last_level))

    def _fog(self, frame: Instant, focus: float) -> Fog | None:
        if not (fog := self._scene.fog):
            return None
        end = frame.number(fog.end, 6 * max(focus, frame.number(fog.start)))
        start = frame.number(fog.start, min(0.6 * focus, end / 4))
        color = (*frame.value(fog.color), 1) if fog.color else (0, 0, 0, 0)
        return Fog((start, 1 / max(end - start, 1e-6 * focus), frame.number(fog.density)), color)


def _turn(environment: Environment, frame: Instant) -> np.ndarray:
    return rotation(np.array([0, frame.number(environment.rotation), 0]))


def _spread(degrees: float) -> float:
    return math.tan(math.radians(degrees) / 2)
