"""Ambient occlusion, worked out from a small depth picture."""

from __future__ import annotations

from vfxrender.gpu.drawing import Drawer
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.shot import Shot
from vfxrender.gpu.targets import ScreenPass, Size, begin, color_target, depth_target, reduced, texture_of

_ROWS = 360


class Occlusion:
    def __init__(self, drawer: Drawer, size: Size, subject_size: float) -> None:
        device = drawer.stock.device
        self.drawer, self.size, self.small = drawer, size, reduced(size, _ROWS)
        self.reach = 0.14 * subject_size
        self.depth = depth_target(device, self.small)
        self.raw, self.soft = color_target(device, self.small, 2, "f4"), color_target(device, self.small, 1)
        self.gather, self.blur = ScreenPass(device, "occlusion.frag"), ScreenPass(device, "occlusion_blur.frag")

    def draw(self, shot: Shot, uniforms: Uniforms) -> Uniforms:
        window = shot.window.scaled(self.small[0] / self.size[0], self.small[1] / self.size[1], self.small, 2)
        begin(self.depth, window, clear=True)
        self.drawer.depth(shot.forms, shot.view, uniforms)
        own = {"depth_picture": texture_of(self.depth), "view_depth": shot.view.depth_terms, "window": window}
        self.gather.run(self.raw, window, uniforms | own | {"occlusion_reach": self.reach})
        self.blur.run(self.soft, window, {"source": texture_of(self.raw), "window": window})
        return {"occlusion_picture": texture_of(self.soft)}
