"""The shade that objects leave on the floor: their shadows, and the darkness where they touch it."""

from __future__ import annotations

import math

import moderngl
import numpy as np

from vfxrender.effects.assembly import Defines
from vfxrender.gpu.drawing import aside
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.shadows import shadow_points
from vfxrender.gpu.shot import Shot
from vfxrender.gpu.staging import Stage
from vfxrender.gpu.targets import (
    NOTHING,
    ScreenPass,
    Window,
    begin,
    color_target,
    depth_target,
    reduced,
    texture_of,
)
from vfxrender.gpu.view import View
from vfxrender.transforms import facing

_ROWS = 200
_UNDERSIDE = 256
_CONTACT_REACHES = np.array([0.02, 0.055, 0.14, 0.34])  # as shares of the subject's size


class GroundShade:
    def __init__(self, stage: Stage, defines: Defines, shadow_reach: float) -> None:
        device = stage.stock.device
        self.drawer, self.size, self.small = stage.drawer, stage.size, reduced(stage.size, _ROWS)
        self.reaches, self.shadow_reach = stage.subject_size * _CONTACT_REACHES, shadow_reach
        self.contact_reach = 2.6 * self.reaches[-1]
        self.box, self.most = stage.survey.box, 3 * stage.span
        self.underside = depth_target(device, (_UNDERSIDE, _UNDERSIDE))
        self.contact = color_target(device, (_UNDERSIDE, _UNDERSIDE))
        self.raw, self.soft = color_target(device, self.small), color_target(device, self.small)
        self.weigh, self.soften = ScreenPass(device, "contact.frag"), ScreenPass(device, "soften.frag")
        self.shade = ScreenPass(device, "ground.frag", defines | {"SEARCH_TAPS": 12, "FILTER_TAPS": 16})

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
        begin(self.soft, clear=True)
        if not window.empty:
            x, y = self.small[0] / self.size[0], self.small[1] / self.size[1]
            uniforms = uniforms | self._contact(shot, uniforms) | {"floor_y": shot.floor_y}
            self.shade.run(self.raw, window.scaled(x, y, self.small, 1), uniforms)
            self.soften.run(self.soft, window.scaled(x, y, self.small), {"source": texture_of(self.raw)})
        return {"ground": texture_of(self.soft)}

    def pixels(self, window: Window) -> Window:
        """Those that filtering spreads a `window` over."""
        return window if window.empty else window.scaled(1, 1, self.size, 2 * math.ceil(self.size[1] / self.small[1]))

    def _contact(self, shot: Shot, uniforms: Uniforms) -> Uniforms:
        # The map spans the whole clip, or moves by its coarsest texels, so that its blur does not shimmer.
        half = min(0.55 * float(self.box.extent[[0, 2]].max()), self.most) + self.contact_reach
        center = (
            self.box.center if half < self.most + self.contact_reach else np.round(shot.target * 8 / half) * half / 8
        )
        eye = np.array([center[0], shot.floor_y, center[2]])
        low = min(float(shot.casters[:, 1].min()) - shot.floor_y, 0) - self.reaches[0]
        view = View(eye, facing(np.array([0.0, -1, 0])), (half, half), False, low, 5 * self.reaches[-1])
        begin(self.underside, clear=True)
        self.drawer.depth(shot.forms, view, uniforms | aside(view, stipple=True))
        heights = {"underside": texture_of(self.underside), "underside_heights": (view.near, view.far)}
        self.weigh.run(self.contact, None, heights | {"contact_reaches": self.reaches})
        contact = texture_of(self.contact)
        contact.build_mipmaps(max_level=5)
        contact.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        return {
            "contact_map": contact,
            "contact_from_floor": (*(0.5 - center[[0, 2]] / (2 * half)), 1 / (2 * half)),
            "contact_reaches": self.reaches,
            "contact_levels": np.clip(np.round(np.log2(0.6 * self.reaches * _UNDERSIDE / (2 * half))), 0, 5),
        }
