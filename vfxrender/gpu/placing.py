"""Where each object is at any time, with its effects, its parent and what it rests on."""

from __future__ import annotations

import weakref
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.gpu.contact import Contact
from vfxrender.gpu.deforming import Deformed, Deformer
from vfxrender.gpu.form import Form
from vfxrender.gpu.listed import Listed
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.shape import BODY, Role, Shape
from vfxrender.gpu.stock import Stock
from vfxrender.gpu.values import clock_uniforms, object_uniforms, param_uniforms, whole
from vfxrender.gpu.view import distant_camera
from vfxrender.scene.frame import Frame
from vfxrender.scene.rolling import Rolling
from vfxrender.transforms import affine, facing, moved, rotation
from vfxrender.values.timeline import Timeline

_KEPT_TIMES = 48
_STAND_IN = distant_camera(facing(np.array([0.45, 0.33, 0.83])))


@dataclass(frozen=True, eq=False)
class Placed:
    world_from_local: Floats  # what its children inherit
    center: Floats  # of its undeformed bounds, in the world
    deformed: Deformed | None  # None without a mesh

    @cached_property
    def sphere(self) -> Floats:
        """Centre and radius of the deformed shape."""
        if self.deformed is None or not len(outline := self.deformed.cloud.outline):
            return np.r_[self.center, 0]
        center = (outline.min(axis=0) + outline.max(axis=0)) / 2
        return np.r_[center, np.linalg.norm(outline - center, axis=1).max()]


class Placer:
    def __init__(self, stock: Stock, timeline: Timeline) -> None:
        self.stock, self.timeline, self.objects = stock, timeline, stock.scene.objects
        self._deformers = {name: Deformer(shape, stock.prober) for name, shape in stock.shapes.items()}
        self._rolling = {name: Rolling(item, timeline) for name, item in self.objects.items() if item.rolling}
        self._contact = Contact(stock)
        placer = weakref.proxy(self)  # a cycle would keep the scene on the device until Python next collects
        self._listed = Listed(stock, timeline, lambda name, time: placer.place(name, placer.frame(time)).sphere)
        self._frames: dict[float, tuple[Frame, dict[str, Placed]]] = {}
        self._last: dict[str, tuple[object, Deformed]] = {}

    def frame(self, time: float) -> Frame:
        self._frames[time] = kept = self._frames.pop(time, None) or (Frame(self.timeline, time), {})
        if len(self._frames) > _KEPT_TIMES:
            del self._frames[next(iter(self._frames))]
        return kept[0]

    def place(self, name: str, frame: Frame) -> Placed:
        placed = self._frames.get(frame.time, (frame, {}))[1]
        waiting = [name]  # not by recursion, because a chain of parents may be long
        while waiting:
            missing = [other.text for other in self.objects[waiting[-1]].needs() if other.text not in placed]
            if missing:
                waiting += missing
            elif (ready := waiting.pop()) not in placed:
                placed[ready] = self._place(ready, frame, placed)
        return placed[name]

    def _place(self, name: str, frame: Frame, placed: dict[str, Placed]) -> Placed:
        item, shape = self.objects[name], self.stock.shapes.get(name)
        turn = rotation(frame.value(item.rotation))
        turn = self._rolling[name].at(frame) @ turn if item.rolling else turn
        matrix = affine(turn * frame.value(item.scale), frame.value(item.position))
        matrix = placed[item.parent.text].world_from_local @ matrix if item.parent else matrix
        refit = np.diag([*[frame.number(item.fit, 1.0) / item.fitted] * 3, 1])
        if item.rest_on and (support := placed[item.rest_on.text].deformed):
            under = self._form(self.stock.shapes[item.rest_on.text], support, frame)
            matrix[1, 3] += self._contact.lift(item.mesh, matrix @ refit, under, self.ambient(frame))
        if shape is None or item.mesh is None:
            return Placed(matrix, matrix[:3, 3], None)

        own: Uniforms = {}
        for number, use in enumerate(item.effects):
            own |= param_uniforms(number, use, frame, self.stock.textures)
        # An object that looks as it did is not probed again, and what was drawn of it may be kept.
        timed = shape.moves_with_clock or any(use.listed() for use in item.effects if use.effect.moves)
        numbers = [np.asarray(value).tobytes() for key, value in own.items() if "_params." in key]
        state = ((matrix @ refit).tobytes(), numbers, frame.time if timed else None)
        if name not in self._last or self._last[name][0] != state:
            own |= object_uniforms(item, matrix @ refit)
            ambient = self.ambient(frame) | self._listed.uniforms(shape, frame, moving_only=True)
            self._last[name] = state, self._deformers[name].run(own, ambient)
        return Placed(matrix, moved(matrix @ refit, item.mesh.box.center), self._last[name][1])

    def ambient(self, frame: Frame) -> Uniforms:
        return self.stock.constants | _STAND_IN | clock_uniforms(frame)

    def _form(self, shape: Shape, deformed: Deformed, frame: Frame, *, moving_only: bool = True) -> Form:
        uniforms = deformed.uniforms | clock_uniforms(frame) | self._listed.uniforms(shape, frame, moving_only)
        return Form(shape, BODY, frame, deformed, deformed.mesh, uniforms, deformed.cloud, deformed.margin)

    def body(self, name: str, frame: Frame) -> Form:
        deformed = self.place(name, frame).deformed
        assert deformed is not None
        return self._form(self.stock.shapes[name], deformed, frame, moving_only=False)

    def forms(self, frame: Frame, camera: Uniforms | None = None) -> list[Form]:
        """Everything that is visible: objects, their copies and their props. Props may face `camera`."""
        forms = []
        for name, shape in self.stock.shapes.items():
            if frame.number(shape.item.visible) >= 0.5:
                forms.append(body := self.body(name, frame))
                forms += [prop for role in shape.roles("props") for prop in self._props(body, role, camera or {})]
            for role in shape.roles("copies"):
                forms += self._copies(name, role, frame, camera or {})
        return forms

    def _probed(self, body: Form, role: Role, own: Uniforms, camera: Uniforms, prop: str | None = None) -> Form:
        mesh = self.stock.primitive(prop) if prop else body.deformed.probed
        uniforms = body.uniforms | own
        cloud = self.stock.prober.cloud(body.shape, mesh, self.ambient(body.frame) | camera | uniforms, role=role)
        margin = body.margin if body.shape.projects or not prop else 0.0
        return Form(body.shape, role, body.frame, body.deformed, mesh if prop else body.mesh, uniforms, cloud, margin)

    def _props(self, body: Form, role: Role, camera: Uniforms) -> list[Form]:
        effect = body.shape.effects[role.step]
        own: Uniforms = {"stencil_step": (1e-3, 1e-3)} | ({"handedness": 1.0} if effect.header.space == "world" else {})
        props = enumerate(effect.header.props)
        return [self._probed(body, role, own | {"instance": index}, camera, prop) for index, prop in props]

    def _copies(self, name: str, role: Role, frame: Frame, camera: Uniforms) -> list[Form]:
        item = self.objects[name]
        use = item.effects[role.step]
        rule = use.effect.header.copies
        assert rule is not None
        delay = frame.number(use.values[rule.delay]) if rule.delay else 0.0
        params = param_uniforms(role.step, use, frame, self.stock.textures)
        copies = []
        for index in range(1, whole(frame.number(use.values[rule.count])) + 1):
            past = self.frame(frame.time - index * delay)
            if past.number(item.visible) >= 0.5:
                copies.append(self._probed(self.body(name, past), role, params | {"instance": index}, camera))
        return copies
