"""From a time to a `Shot`: the objects placed, the camera aimed and the lights set."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from vfxrender.geometry.mesh import Box
from vfxrender.gpu.drawing import Drawer
from vfxrender.gpu.form import Form
from vfxrender.gpu.growing import Layer, plan_of
from vfxrender.gpu.lighting import Lighting
from vfxrender.gpu.placing import Placer
from vfxrender.gpu.rig import Rig
from vfxrender.gpu.shape import BODY
from vfxrender.gpu.shot import Crop, Shot
from vfxrender.gpu.stock import Stock
from vfxrender.gpu.survey import Survey
from vfxrender.gpu.targets import Size, Window
from vfxrender.gpu.values import bounds_uniforms
from vfxrender.gpu.view import View
from vfxrender.values.timeline import Timeline

_NO_FLOOR = -1e30


class Stage:
    def __init__(self, stock: Stock, timeline: Timeline, size: Size) -> None:
        self.stock, self.scene, self.size = stock, stock.scene, size
        self.survey, self.placer, self.drawer = Survey(stock), Placer(stock, timeline), Drawer(stock)
        self.rig, self.lighting = Rig(self.survey, size[0] / size[1]), Lighting(self.survey)
        first = self.rig.aim(self.survey.start, self.survey.placer)[0]
        self.span = max(first.half) * (self.rig.focus if first.perspective else 1)
        """Half of what the camera sees across at its target, at the start."""
        camera = first.camera_uniforms(size, self.rig.focus)
        self.layers = {
            shape: [Layer(name, role, self.survey.placer, self.drawer, camera) for role in shape.roles("growth")]
            for name, shape in stock.shapes.items()
        }

    @cached_property
    def subject_size(self) -> float:
        """The scale of contact shadows and of ambient occlusion."""
        return min(self.survey.subject_size, 1.2 * self.span)

    def shot(self, time: float) -> Shot:
        frame = self.placer.frame(time)
        view, target = self.rig.aim(frame, self.placer)
        camera = view.camera_uniforms(self.size, self.rig.focus)
        ambient = self.placer.ambient(frame) | camera
        forms = self.placer.forms(frame, camera)
        crops = [
            Crop(layer, form, plan_of(self.stock, form, layer.role, ambient))
            for form in forms
            if form.role == BODY
            for layer in self.layers[form.shape]
        ]
        boxes = [form.safe_box for form in forms if form.role == BODY]
        boxes += [self._rooted(crop).padded(crop.plan.reach) for crop in crops]
        casters = np.concatenate([np.empty((0, 3)), *(box.corners for box in boxes)])
        view = self._deep_enough(view, [*boxes, *(form.safe_box for form in forms if form.role != BODY)])
        forms = [self._with_screen_bounds(form, view) if form.shape.projects else form for form in forms]

        windows = [view.window(form.cloud.points, form.margin, self.size) for form in forms if form.seen_from(view)]
        for crop in crops:
            windows.append(view.window(self._rooted(crop).corners, crop.body.margin + crop.plan.reach, self.size))
        ground = self.scene.ground
        floor_y = frame.number(ground.y, self.survey.first_box.low[1]) if ground else _NO_FLOOR
        hides = ground is not None and ground.color is not None and view.eye[1] > floor_y
        lamps, light = self.lighting.lit(frame, self.rig.focus)
        uniforms = ambient | view.camera_uniforms(self.size, self.rig.focus) | view.pass_uniforms() | light
        uniforms |= {"through_camera": True, "jitter": (0, 0), "stipple": False, "pass_chance": 0}
        uniforms["floor_y"] = floor_y - 1e-3 * self.subject_size if hides else _NO_FLOOR
        uniforms["floor_shade"] = (floor_y, 0.18 * self.subject_size)
        return Shot(frame, view, target, forms, crops, casters, lamps, floor_y, Window.around(windows), uniforms)

    def _rooted(self, crop: Crop) -> Box:
        """Around a crop's roots, which stay on the unshattered surface."""
        body, travel = crop.body, crop.body.deformed.travel
        if not body.shape.shatters:
            return body.safe_box
        matrix = body.uniforms["object.world_from_object"]
        still = Box.around(body.shape.surface.mesh.box.corners @ matrix[:3, :3].T + matrix[:3, 3])
        return Box(still.low + travel.low, still.high + travel.high) if travel else still.padded(still.size)

    def _deep_enough(self, view: View, boxes: list[Box]) -> View:
        """An orthographic view shows the whole of anything that reaches past its eye, so that no floor is cut off."""
        boxes = [box for box in boxes if view.local(box.corners)[2].max() > 0]
        if not boxes:
            return view
        depths = view.local(np.concatenate([box.corners for box in boxes]))[2]
        slack = 0.05 * max(box.size for box in boxes) + 1e-3 * self.rig.focus
        near, far = float(depths.min()) - slack, float(depths.max()) + slack
        if view.perspective:
            near = max(near, 0.5 * float(depths.min()), 0.01 * min(self.rig.focus, far if far > 0 else self.rig.focus))
        return replace(view, near=near, far=max(far, near + slack))

    def _with_screen_bounds(self, form: Form, view: View) -> Form:
        """The bounds of a clip-space effect are those of the object in the picture."""
        clip = np.c_[form.cloud.points, np.ones(len(form.cloud.points))] @ view.clip_from_world.T
        box = Box.around(clip[:, :3] / np.maximum(clip[:, 3:], view.near if view.perspective else 1))
        uniforms = dict(form.uniforms)
        for number, effect in enumerate(form.shape.effects):
            if effect.header.space == "clip":
                uniforms |= bounds_uniforms(f"fx{number}_bounds", box)
        return replace(form, uniforms=uniforms)
