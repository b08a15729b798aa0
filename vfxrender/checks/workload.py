"""Estimates from the scene alone how much geometry a frame asks for, and holds that to the limits."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from vfxrender import limits
from vfxrender.analysis.refinement import WorldScales, auto_triangles, check_refinement, likely_details
from vfxrender.arrays import Floats
from vfxrender.effects.use import Use
from vfxrender.errors import Where, quoted
from vfxrender.geometry.cells import density_falloff
from vfxrender.geometry.curve import SIDES, auto_level
from vfxrender.geometry.mesh import surface_area
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.links import Links
from vfxrender.scene.keys.objects import Object
from vfxrender.values.kinds import Choice
from vfxrender.values.ranges import value_range
from vfxrender.values.reading import Reading
from vfxrender.values.tracks import Track


class Load(NamedTuple):
    """A load is the number of triangles or blades that one object asks of a frame."""

    amount: float
    cause: str  # who asks for it, and what to change
    where: Where


def check_workload(scene: Stage, reading: Reading) -> None:
    estimate = Estimate(scene, reading)
    for item in scene.objects.values():
        for use in item.effects:
            _check_counts(use, estimate, reading)
    with reading.log.noting(scene.where):
        check_refinement(scene, estimate.details)
    for loads, noun, limit in (
        (estimate.triangle_loads(), "triangles", limits.DRAWN_TRIANGLES),
        (estimate.blade_loads(), "blades", limits.BLADES),
    ):
        total = sum(load.amount for load in loads)
        if total > limit:
            alone = [load for load in loads if load.amount > limit]
            for count, cause, where in alone or [max(loads, key=lambda load: load.amount)._replace(amount=total)]:
                reading.log.refuse(f"about {count:,.0f} {noun} a frame is past the limit of {limit:,}; {cause}", where)


def _check_counts(use: Use, estimate: Estimate, reading: Reading) -> None:
    """Holds copies and segments to the limits, whatever range the effect's own header allows."""
    header = use.effect.header
    counted = [(header.copies.count, limits.COPIES, "")] if header.copies else []
    if header.growth:
        counted.append((header.growth.segments, limits.SEGMENTS, ", which every driver's geometry stage can emit"))
    for word, limit, reason in counted:
        if (most := estimate.most(track := use.values[word])) >= limit + 0.5:
            message = f"{word} of {use.effect.name} reaches {most:,.0f}; lower it to the limit of {limit}{reason}"
            reading.log.refuse(message, track.where)


def _reach(near: float, far: float, share: Callable[[Floats], Floats]) -> float:
    """Gives the area of ground round the camera, weighted by `share(x)`, where x is 0 at `near` and 1 at `far`."""
    x, near = (np.arange(64) + 0.5) / 64, min(near, far)
    return math.pi * near**2 + 2 * math.pi * (far - near) * float(np.mean((near + x * (far - near)) * share(x)))


class Estimate:
    """Gives the most that each of a stage's objects ever asks of a frame."""

    def __init__(self, scene: Stage, reading: Reading) -> None:
        self.objects, self.timeline, self.reading = scene.objects, scene.timeline(), reading
        self.scale = WorldScales(scene.objects, self.timeline).greatest
        self.details = likely_details(scene)
        self.added_by_auto = auto_triangles(scene, self.details)
        switches = Links(scene.objects).switches
        self._drawn = {
            name: item
            for name, item in scene.objects.items()
            if item.mesh and all(self.most(track) >= 0.5 for track in (item.visible, *switches.get(name, ())))
        }

    def triangle_loads(self) -> list[Load]:
        return [self._triangles(name, item) for name, item in self._drawn.items()]

    def blade_loads(self) -> list[Load]:
        return [load for name, item in self._drawn.items() for load in self._blades(name, item)]

    def most(self, track: Track | None, absent: float = 0.0) -> float:
        return absent if track is None else float(value_range(track, self.timeline).max())

    def _triangles(self, name: str, item: Object) -> Load:
        assert item.mesh is not None
        rule, count, where = item.tessellation, float(len(item.mesh.faces)), item.where
        count, remedies = count + self.added_by_auto.get(name, 0), []
        if item.mesh.spline is not None and not rule.level:
            count = max(count, len(item.mesh.spline) * 2 * SIDES * auto_level(item.mesh.spline))
        if rule.level and (level := self.most(rule.level)) > 1 and self.reading.log.trusts(item.where, "tessellation"):
            tube = item.mesh.spline
            # A triangle cut into n parts along each edge becomes about 1.5 n² of them.
            count = count * 1.5 * self._level_squared(item, level) if tube is None else len(tube) * 2 * SIDES * level
            remedies, where = ["its tessellation level"], rule.level.where if rule.level.where.file else rule.where
        if item.repeat:
            count, where = count * item.repeat.count, where if remedies else item.repeat.where
            remedies.append(f"its repeat of {item.repeat.count:,}")
        copies = [use.values[copied.count] for use in item.effects if (copied := use.effect.header.copies)]
        if number := sum(min(max(round(self.most(track)), 0), limits.COPIES) for track in copies):
            where = where if remedies else next(use.where for use in item.effects if use.effect.header.copies)
            remedies.append(f"its {number} copies")
        advice = f"lower {' or '.join(remedies)}" if remedies else "use a lighter mesh, or fewer objects"
        return Load(count * (1 + number), f"{quoted(name)} asks for the most, so {advice}", where)

    def _level_squared(self, item: Object, level: float) -> float:
        """Gives the mean, over the surface, of the square of the tessellation level."""
        rule, mesh = item.tessellation, item.mesh
        if not rule.by_distance or mesh is None:
            return level**2
        scale, least, near = self.scale(item), self.most(rule.min_level, 1), self.most(rule.near)
        far = self.most(rule.far, near + float((mesh.box.extent * scale).max()) / 2)
        fine = _reach(near, far, lambda x: (least / level) ** (2 * x))
        share = min(fine / (surface_area(mesh, scale) or math.inf), 1)
        return share * level**2 + (1 - share) * least**2

    def _blades(self, name: str, item: Object) -> Iterator[Load]:
        assert item.mesh is not None
        for use in item.effects:
            if not (rule := use.effect.header.growth):
                continue
            density, near, far = (use.values[word] if word else None for word in (rule.density, rule.near, rule.far))
            if density is None or (rule.far and far is None):
                continue  # the shader derives it, so the renderer counts
            area = surface_area(item.mesh, self.scale(item))
            if far:
                start = self.most(near) if rule.near else math.inf
                area = min(area, _reach(start, self.most(far), density_falloff))
            words = Choice(*filter(None, (rule.density, rule.near, rule.far))).wanted
            yield Load(
                area * self.most(density), f"lower {words} of {use.effect.name} on {quoted(name)}", density.where
            )
