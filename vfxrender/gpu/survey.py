"""What holds for a whole clip, found by placing it at fixed times that no frame rate or quality changes."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.form import Form
from vfxrender.gpu.growing import plan_of
from vfxrender.gpu.placing import Placer
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.shape import BODY
from vfxrender.gpu.stock import Stock
from vfxrender.scene.frame import Frame
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Keys, Track

_SAMPLES = 24
_FINE_SAMPLES = 2000
_MOST_EXTRA = 48  # of keys, and again of peaks
_UNIT_BOX = Box(np.full(3, -0.5), np.full(3, 0.5))


class Survey:
    def __init__(self, stock: Stock) -> None:
        self.stock, self.scene = stock, stock.scene
        self.placer = Placer(stock, Timeline(self.scene.duration, None, self.scene.loop))
        self.start = self.placer.frame(0.0)

    @cached_property
    def frames(self) -> list[Frame]:
        """Unevenly spaced, so that no steady rhythm hides between them, and on the keys and peaks of what moves."""
        duration, count = self.scene.duration, np.arange(_SAMPLES)
        times = {0.0, duration / 2, duration, *((count + count * 0.618034 % 1) / _SAMPLES * duration).tolist()}
        values: list[object] = []
        for item in self.scene.objects.values():
            values += [item.position, item.rotation, item.scale, item.fit, item.visible]
            values += [value for use in item.effects for value in use.values.values()]
        tracks = [value for value in values if isinstance(value, Track) and value.curve]
        curves = [part.curve for track in tracks for part in track.parts or (track,)]
        keys = {time for curve in curves if isinstance(curve, Keys) for time in curve.times.tolist()}
        times |= {time / 2 if self.scene.loop == "pingpong" else time for time in _some(keys)}
        fine = np.linspace(0, duration * (1 - 1e-9), _FINE_SAMPLES)
        moments = self.placer.timeline.moments(fine)
        series = [track.sample(moments) for track in tracks]
        peaks = {time for rows in series for time in fine[np.r_[rows.argmin(axis=0), rows.argmax(axis=0)]].tolist()}
        times |= set(_some({peak for peak in peaks if min(abs(peak - time) for time in times) > 1.5 * fine[1]}))
        # In a loop the very end is the start again, so the last moment is taken just before it.
        return [Frame(self.placer.timeline, min(time, duration * (1 - 1e-9))) for time in sorted(times)]

    @cached_property
    def _bodies(self) -> list[Form]:
        """At the start: the visible objects, or else all."""
        bodies = [self.placer.body(name, self.start) for name in self.stock.shapes]
        shown = [body for body in bodies if self.start.number(body.shape.item.visible) >= 0.5 and len(body.cloud.kept)]
        return shown or bodies

    @cached_property
    def first_box(self) -> Box:
        points = [body.cloud.kept if len(body.cloud.kept) else body.cloud.points for body in self._bodies]
        return _box([Box.around(some).corners for some in points])

    @cached_property
    def subject_size(self) -> float:
        """Of the largest thing that is not a floor or a landscape for the others."""
        boxes = [body.cloud.box for body in self._bodies if body.cloud.box.size]
        standing = [box.size for box in boxes if box.extent[1] > 0.15 * box.size]
        return max(standing or [box.size for box in boxes], default=self.box.size if not boxes else 1.0)

    def outline(self, frame: Frame, camera: Uniforms | None = None) -> Floats:
        """Of everything that is drawn."""
        points: list[Floats] = [np.empty((0, 3))]
        for form in self.placer.forms(self.placer.frame(frame.time), camera):
            points.append(outline := form.cloud.outline)
            for role in form.shape.roles("growth") if form.role == BODY and len(outline) else ():
                height = 1.2 * plan_of(self.stock, form, role, self.placer.ambient(frame)).height
                outward = outline - outline.mean(axis=0)
                outward /= np.maximum(np.linalg.norm(outward, axis=1, keepdims=True), 1e-30)
                points += [outline + height * outward, outline + np.array([0, height, 0])]
        return np.concatenate(points)

    def outlines(self, camera: Uniforms | None = None) -> list[Floats]:
        """One for each of `frames`. The first call decides the camera that props face."""
        if "_outlines" not in vars(self):
            self._outlines = [self.outline(frame, camera) for frame in self.frames]
        return self._outlines

    @cached_property
    def box(self) -> Box:
        return _box(self.outlines())


def _some(times: set[float]) -> list[float]:
    return sorted(times)[:: len(times) // _MOST_EXTRA + 1]


def _box(points: list[Floats]) -> Box:
    points = [some for some in points if len(some)]
    box = Box.around(np.concatenate(points)) if points else _UNIT_BOX
    return box if box.size else box.padded(0.5)
