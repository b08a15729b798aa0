"""What is behind everything: a colour, or a picture that is kept for as long as it stays the same."""

from __future__ import annotations

import numpy as np

from vfxrender.gpu.presets import PRESETS
from vfxrender.gpu.program import Uniforms, state_of
from vfxrender.gpu.shot import Shot
from vfxrender.gpu.staging import Stage
from vfxrender.gpu.targets import ScreenPass, color_target, texture_of
from vfxrender.scene.picture import Gradient

SEEN_BY = ("camera.right", "camera.up", "camera.half_view")


class Backdrop:
    def __init__(self, stage: Stage) -> None:
        self.background, self.lighting = stage.scene.background, stage.lighting
        background, device = self.background, stage.stock.device
        self.graded = background in ("studio", "sky")
        self.graded |= isinstance(background, Gradient) and background.top is not background.bottom
        self._drawn: list[bytes] | None = None
        if self.graded:
            kind = 1 if isinstance(background, Gradient) else 2 if background == "studio" else 3
            self._picture = color_target(device, stage.size, 4, "f2", smooth=False)
            self._pass = ScreenPass(device, "backdrop.frag", {"BACKDROP": kind})

    def draw(self, shot: Shot) -> Uniforms:
        """Gives what the compositor reads."""
        uniforms = self.uniforms(shot)
        if not self.graded:
            return {"backdrop_color": (*uniforms["backdrop_top"], 1) if uniforms else (0, 0, 0, 0)}
        if (state := state_of(uniforms)) != self._drawn:
            self._pass.run(self._picture, None, shot.uniforms | uniforms)
            self._drawn = state
        return {"backdrop": texture_of(self._picture)}

    def uniforms(self, shot: Shot) -> Uniforms:
        """All that decides it."""
        if self.background == "transparent":
            return {}
        if self.background == "sky":
            return self._sky(shot) | {name: shot.uniforms[name] for name in SEEN_BY}
        if isinstance(self.background, Gradient):
            return {
                "backdrop_top": shot.frame.value(self.background.top),
                "backdrop_bottom": shot.frame.value(self.background.bottom),
            }
        return dict(zip(("backdrop_top", "backdrop_bottom"), self.lighting.preset.backdrop, strict=True))

    def _sky(self, shot: Shot) -> Uniforms:
        sun = next((lamp for lamp in shot.lamps if lamp.type == "sun"), None)
        sky = np.array(self.lighting.preset.sky[:4])
        if self.lighting.listed is not None and sun:
            # The user's own sun decides the time of day.
            day, dusk = np.clip([(sun.toward[1] - 0.12) / 0.25, (sun.toward[1] + 0.2) / 0.2], 0, 1)
            sky = day * sky + (1 - day) * (
                dusk * np.array(PRESETS["sunset"].sky[:4]) + (1 - dusk) * np.array(PRESETS["night"].sky[:4])
            )
        return dict(zip(("backdrop_top", "sky_middle", "backdrop_bottom", "sky_cloud"), sky, strict=True)) | {
            "sky_stars": self.lighting.preset.sky.stars,
            "sky_sun": sun.toward if sun else (0, 1, 0),
            "sky_sun_color": sun.color / max(1.0, sun.color.max()) if sun else (0, 0, 0),
        }
