"""The shade that objects leave on the floor: their shadows, and the darkness where they touch it."""

from __future__ import annotations

import numpy as np

from vfxrender.geometry.mesh import Box
from vfxrender.gpu.drawing import Drawer, aside
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.shadows import shadow_points
from vfxrender.gpu.shot import Shot
from vfxrender.gpu.targets import (
    NOTHING,
    ScreenPass,
    Size,
    Window,
    begin,
    color_target,
    depth_target,
    reduced,
    texture_of,
)
from vfxrender.gpu.view import View
from vfxrender.transforms import facing

_ROWS = 240
_UNDERSIDE = 224


class GroundShade:
    def __init__(self, drawer: Drawer, defines: dict[str, int], size: Size, subject_size: float, shadow_reach: float):
        device = drawer.stock.device
        self.drawer, self.size, self.small = drawer, size, reduced(size, _ROWS)
        self.contact_reach, self.shadow_reach = 0.55 * subject_size, shadow_reach
        self.underside = depth_target(device, (_UNDERSIDE, _UNDERSIDE))
        self.raw, self.soft = color_target(device, self.small), color_target(device, self.small)
        self.shade = ScreenPass(device, "ground.frag", defines | {"SEARCH_TAPS": 12, "FILTER_TAPS": 20})
        self.soften = ScreenPass(device, "soften.frag")

    def window(self, shot: Shot) -> Window:
        """The pixels that may be shaded."""
        if not len(shot.casters) or shot.view.eye[1] <= shot.floor_y:
            return NOTHING
        patches = [(shot.casters, self.contact_reach)]
        for lamp in shot.lamps:
            if (points := shadow_points(lamp, shot.casters, shot.floor_y)) is None:
                return Window.whole(self.size)
            patches.append((points, (1.2 * lamp.spread + 0.02) * self.shadow_reach / max(lamp.toward[1], 0.2)))
        windows = []
        for points, margin in patches:
            corners = (points[:, None] + margin * np.array([[1, 0, 1], [1, 0, -1], [-1, 0, 1], [-1, 0, -1]])).reshape(
                -1, 3
            )
            corners[:, 1] = shot.floor_y
            windows.append(shot.view.window(corners, 0, self.size))
        return Window.around(windows)

    def draw(self, shot: Shot, window: Window, uniforms: Uniforms) -> Uniforms:
        found = {"ground": texture_of(self.soft), "ground_window": window}
        if window.empty:
            return found
        box = Box.around(shot.casters)
        half = 0.52 * float(box.extent[[0, 2]].max()) + 0.02 * self.contact_reach
        eye = np.array([box.center[0], shot.floor_y, box.center[2]])
        low = min(box.low[1] - shot.floor_y, 0) - 0.01 * self.contact_reach
        view = View(eye, facing(np.array([0.0, -1, 0])), (half, half), False, low, 4 * self.contact_reach)
        begin(self.underside, clear=True)
        self.drawer.depth(shot.forms, view, uniforms | aside(view, stipple=True))

        x, y = self.small[0] / self.size[0], self.small[1] / self.size[1]
        own = {
            "picture_from_texel": (2 / self.small[0], 2 / self.small[1]),
            "floor_y": shot.floor_y,
            "underside": texture_of(self.underside),
            "underside_from_world": view.clip_from_world,
            "underside_heights": (view.near, view.far),
            "contact_reach": self.contact_reach,
        }
        self.shade.run(self.raw, window.scaled(x, y, self.small, 3), uniforms | own)
        self.soften.run(self.soft, window.scaled(x, y, self.small, 1), {"source": texture_of(self.raw)})
        return found
