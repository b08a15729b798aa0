"""Shadow maps: one for a lone object, cascades for a wide field, a cube round a lamp that stands among things."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.effects.assembly import Defines
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.drawing import Drawer, aside
from vfxrender.gpu.lighting import Lamp, Lighting
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.quality import Quality
from vfxrender.gpu.shape import BODY
from vfxrender.gpu.shot import Shot
from vfxrender.gpu.survey import Survey
from vfxrender.gpu.targets import Size, Window, begin, depth_target, texture_of
from vfxrender.gpu.view import View
from vfxrender.transforms import facing

_CASCADE_STEP = 4
_CUBE = np.r_[np.eye(3), -np.eye(3)]
_MOST_TEXELS = 8192


class Shadows:
    def __init__(self, survey: Survey, lighting: Lighting, drawer: Drawer, quality: Quality, size: Size, span: float):
        """`span` is half of what the camera sees across at its target."""
        self.drawer, self.quality, self.span = drawer, quality, span
        # Maps are fitted to the whole clip, so that their texels stay put while things move.
        self.box = survey.box
        self.outline = np.concatenate([*survey.outlines(), survey.first_box.center[None]])
        self.reach = min(1.5 * self.box.radius, 2 * min(survey.subject_size, 2 * span))
        through = [lighting.lamps(frame) for frame in survey.frames]
        self.counts = [self._count(lamps) for lamps in zip(*through, strict=True)]
        self.columns = math.ceil(math.sqrt(sum(self.counts)))
        texels = quality.shadow_texels * max(size[1], size[0] * 9 / 16) * (1.3 if 1 < max(self.counts) < 6 else 1)
        self.side = int(min(max(texels, 384), 4096, _MOST_TEXELS / self.columns)) // 2 * 2
        self.target = depth_target(survey.stock.device, (self.columns * self.side,) * 2)
        self.defines: Defines = {
            "SHADOW_MAPS": sum(self.counts),
            "STIPPLED": any(look.faded for looks in survey.stock.looks.values() for look in looks.values()),
            "LIGHT_MAPS": sum(count << 3 * index for index, count in enumerate(self.counts)),
        }
        self._kept: tuple[object, Uniforms] = (None, {})

    def _count(self, lamps: tuple[Lamp, ...]) -> int:
        if lamps[0].type == "sun":
            return min(3, max(1, 1 + math.ceil(math.log(self.box.radius / (2.2 * self.span), _CASCADE_STEP))))
        nearest = min(float(np.linalg.norm(lamp.position - self.box.center)) for lamp in lamps)
        return 6 if lamps[0].type == "point" and nearest < 1.4 * self.box.radius else 1

    def draw(self, shot: Shot) -> Uniforms:
        views = [
            view for lamp, count in zip(shot.lamps, self.counts, strict=True) for view in self._views(lamp, count, shot)
        ]
        bodies = [form for form in shot.forms if form.role == BODY]
        steady = not shot.crops and all(self.drawer.casts_steadily(body) for body in bodies)
        state = ([body.deformed for body in bodies], [view.clip_from_world.tobytes() for view in views])
        if steady and state == self._kept[0]:
            return self._kept[1]

        begin(self.target, clear=True)
        tiles, matrices = [], []
        for index, view in enumerate(views):
            x, y = index % self.columns * self.side, index // self.columns * self.side
            begin(self.target, Window(x, y, x + self.side, y + self.side))
            self.target.viewport = (x, y, self.side, self.side)
            uniforms = shot.uniforms | aside(view, stipple=True)
            self.drawer.depth(bodies, view, uniforms)
            texel = 2 * view.half[0] / self.side
            for layer, body, plan in shot.crops:
                # Where a texel is about as wide as a blade is long, blades have no shadows to speak of.
                if view.perspective or texel < 0.08 * plan.height:
                    layer.draw(body, plan, view, self.quality.growth_in_shadows, {"DEPTH_ONLY": 1}, uniforms)
            tiles.append((*(np.array([x, y, 0]) + self.side / 2) / self.target.width, texel))
            matrices.append(np.array([*view.clip_from_world[:2], -view.view_from_world[2], view.clip_from_world[3]]))
        uniforms = {
            "shadow_atlas": texture_of(self.target),
            "shadow_from_world": matrices,
            "shadow_tile": tiles,
            "shadow_depth": [view.depth_terms for view in views],
            "shadow_reach": self.reach,
        }
        self._kept = state if steady else None, uniforms
        return uniforms

    def _views(self, lamp: Lamp, count: int, shot: Shot) -> list[View]:
        if lamp.type == "sun":
            views = self._cascades(lamp, count, shot)
        elif lamp.type == "spot":
            half = 1.05 * math.tan(lamp.half_cone)
            views = [View(lamp.position, facing(lamp.toward), (half, half), True)]
        elif count == 1:
            back = lamp.position - self.box.center
            half = math.tan(math.asin(min(0.85, 1.1 * self.box.radius / np.linalg.norm(back))))
            views = [View(lamp.position, facing(back), (half, half), True)]
        else:
            views = [View(lamp.position, facing(back), (1.15, 1.15), True) for back in _CUBE]
        return [self._deep_enough(view, shot) for view in views]

    def _cascades(self, lamp: Lamp, count: int, shot: Shot) -> list[View]:
        axes = facing(lamp.toward)
        whole = Box.around(self.outline @ axes.T)
        whole = whole.padded(0.05 * whole.size or 1)
        for now in (Box.around((axes @ form.cloud.points.T).T) for form in shot.forms if form.role == BODY):
            if (now.low < whole.low).any() or (now.high > whole.high).any():  # the survey missed a swift movement
                whole = Box(np.minimum(whole.low, now.low), np.maximum(whole.high, now.high)).padded(0.02 * whole.size)
        half = float(whole.extent[:2].max()) / 2
        views = []
        middle = axes @ (0.25 * shot.view.eye + 0.75 * shot.target if shot.view.perspective else shot.target)
        for step in range(count - 1):
            radius = 1.4 * self.span * _CASCADE_STEP**step
            texel = 2 * radius / self.side
            views.append(View(np.r_[np.round(middle[:2] / texel) * texel, 0] @ axes, axes, (radius, radius), False))
        return [*views, View(whole.center @ axes, axes, (half, half), False)]

    def _deep_enough(self, view: View, shot: Shot) -> View:
        depths = view.local(np.r_[self.box.padded(0.2 * self.box.size).corners, shot.casters])[2]
        far = max(float(depths.max()), 1e-3 * self.box.size) if view.perspective else float(depths.max())
        return replace(
            view, near=max(float(depths.min()), 1e-3 * far) if view.perspective else float(depths.min()), far=far
        )


def shadow_points(lamp: Lamp, casters: Floats, floor_y: float) -> Floats | None:
    """Where the casters' shadows fall on the floor; None if that may be anywhere."""
    if lamp.type != "sun":
        return None
    if lamp.toward[1] <= 0:
        return np.empty((0, 3))
    return casters - lamp.toward * (np.maximum(casters[:, 1:2] - floor_y, 0) / max(lamp.toward[1], 1e-3))
