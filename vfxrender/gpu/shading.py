"""Ambient occlusion and shadows on solid surfaces, worked out from a small depth picture."""

from __future__ import annotations

import numpy as np

from vfxrender.effects.assembly import Defines
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.quality import Quality
from vfxrender.gpu.shot import Shot
from vfxrender.gpu.staging import Stage
from vfxrender.gpu.targets import ScreenPass, begin, color_target, depth_target, reduced, texture_of


class Shading:
    def __init__(self, stage: Stage, defines: Defines, quality: Quality) -> None:
        device, self.drawer, self.size = stage.stock.device, stage.drawer, stage.size
        self.small = reduced(self.size, quality.shade_rows)
        self.reaches = (0.14 * stage.subject_size, stage.rig.focus)
        self.depth = depth_target(device, self.small)
        self.raw, self.soft = (color_target(device, self.small, 4, "f2", smooth=False) for _ in range(2))
        own: Defines = {"OCCLUSION_TAPS": quality.occlusion_taps, "ORTHOGRAPHIC": not stage.rig.perspective}
        self.gather, self.blur = ScreenPass(device, "shade.frag", defines | own), ScreenPass(device, "shade_blur.frag")

    def draw(self, shot: Shot, uniforms: Uniforms) -> Uniforms:
        view, texel = shot.view, 1 / np.array(self.small)
        x, y = self.small[0] / self.size[0], self.small[1] / self.size[1]
        window = shot.window.scaled(x, y, self.small, 2)
        begin(self.depth, window, clear=True)
        self.drawer.depth([form for form in shot.forms if not form.shape.projects], view, uniforms)
        own = {
            "depth_picture": texture_of(self.depth),
            "view_depth": view.depth_terms,
            "window": (np.add(window, [0.5, 0.5, -0.5, -0.5]) * np.tile(texel, 2)),
            "texel_size": texel,
            "half_view": view.half,
            "world_from_view": np.c_[view.axes.T, view.eye],
            "reaches": self.reaches,
        }
        self.gather.run(self.raw, window, uniforms | own)
        self.blur.run(self.soft, window, own | {"source": texture_of(self.raw)})
        return {"shade_picture": texture_of(self.soft), "shade_scale": (x, y, *texel)}
