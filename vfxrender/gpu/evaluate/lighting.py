"""Turns a world's lights, surroundings, fog and exposure into uniforms."""

from __future__ import annotations

import numpy as np

from vfxrender.effects.assembly import Defines, baked
from vfxrender.gpu.records.lighting import DirectLights, Fog, Ibl, Lighting
from vfxrender.gpu.resources.ibl import Panorama, preset_constants
from vfxrender.scene.clips.stage import Stage
from vfxrender.values.instant import Instant
from vfxrender.world.lights import LightRig, world_from_panorama
from vfxrender.world.world import World

_TYPES = ("sun", "point", "spot")  # as lib/lights.glsl numbers them


class LightingUniforms:
    """Makes the `Lighting` of a world. The number and types of its lights are compiled in as `defines`."""

    def __init__(self, scene: Stage, rig: LightRig, panorama: Panorama | None) -> None:
        self._scene, self._rig, self._panorama = scene, rig, panorama
        self.defines: Defines = {
            "LIGHTS": len(rig.types),
            "LIGHT_TYPES": sum(_TYPES.index(kind) << 2 * index for index, kind in enumerate(rig.types)),
            "SOFTBOXES": len(rig.preset.softboxes) if rig.listed is None else 0,
            "PANORAMA": scene.environment is not None,
            "EVEN_AMBIENT": rig.listed is not None,  # unless there is a panorama too
            "FOG": scene.fog is not None,
        }
        if rig.listed is None and not scene.environment:
            self.defines |= preset_constants(rig.preset) | baked(**DirectLights((rig.preset_sun,), 1).uniforms)
        if scene.exposure.is_zero:
            self.defines |= baked(exposure=1)

    def of(self, world: World, focus: float) -> Lighting:
        """`focus` is the camera's, which places the fog by default."""
        instant, has_lamps = world.instant, any(kind != "sun" for kind in self._rig.types)
        direct = DirectLights(world.lights, self._rig.lamp_distance if has_lamps else 1)
        exposure = 2 ** instant.number(self._scene.exposure)
        return Lighting(direct, self._ibl(instant), self._fog(instant, focus), exposure)

    def _ibl(self, instant: Instant) -> Ibl:
        harmonics = np.zeros((9, 3))
        for light in self._rig.listed or ():
            if light.type == "ambient":
                harmonics[0] += instant.value(light.color) * instant.number(light.intensity)
        if not (environment := self._scene.environment) or not (panorama := self._panorama):
            return Ibl(harmonics)
        intensity = instant.number(environment.intensity)
        harmonics += intensity * panorama.irradiance_sh
        return Ibl(
            harmonics, panorama.texture, world_from_panorama(environment, instant).T, (intensity, panorama.last_level)
        )

    def _fog(self, instant: Instant, focus: float) -> Fog | None:
        if not (fog := self._scene.fog):
            return None
        end = instant.number(fog.end, 6 * max(focus, instant.number(fog.start)))
        start = instant.number(fog.start, min(0.6 * focus, end / 4))
        color = (*instant.value(fog.color), 1) if fog.color else (0, 0, 0, 0)
        return Fog((start, 1 / max(end - start, 1e-6 * focus), instant.number(fog.density)), color)
