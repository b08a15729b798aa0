"""How much geometry a frame asks for, estimated from the scene alone and held to the limits."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.effects.use import Use
from vfxrender.errors import Where, quoted
from vfxrender.geometry.curve import SIDES
from vfxrender.geometry.mesh import Mesh
from vfxrender.scene.frame import span
from vfxrender.scene.model import Scene
from vfxrender.scene.objects import Object
from vfxrender.values.kinds import Choice, Reading
from vfxrender.values.tracks import Track

_MEASURED_FACES = 100_000  # of a larger mesh, the area is measured on a sample


class Load(NamedTuple):
    amount: float
    cause: str  # who asks for it, and what to change
    where: Where


def check_workload(scene: Scene, reading: Reading) -> None:
    estimate = _Estimate(scene, reading)
    for item in scene.objects.values():
        for use in item.effects:
            _check_counts(use, estimate, reading)
    drawn = {name: item for name, item in scene.objects.items() if item.mesh and estimate.most(item.visible) >= 0.5}
    triangles = [estimate.triangles(name, item) for name, item in drawn.items()]
    blades = [load for name, item in drawn.items() for load in estimate.blades(name, item)]
    for loads, noun, limit in ((triangles, "triangles", limits.DRAWN_TRIANGLES), (blades, "blades", limits.BLADES)):
        total = sum(load.amount for load in loads)
        if total > limit:
            alone = [load for load in loads if load.amount > limit]
            for count, cause, where in alone or [max(loads, key=lambda load: load.amount)._replace(amount=total)]:
                reading.refuse(f"about {count:,.0f} {noun} a frame is past the limit of {limit:,}; {cause}", where)


def _check_counts(use: Use, estimate: _Estimate, reading: Reading) -> None:
    """These hold whatever range the effect's own header allows."""
    header = use.effect.header
    counted = [(header.copies.count, limits.COPIES, "")] if header.copies else []
    if header.growth:
        counted.append((header.growth.segments, limits.SEGMENTS, ", which every driver's geometry stage can emit"))
    for word, limit, reason in counted:
        if (most := estimate.most(track := use.values[word])) >= limit + 0.5:
            message = f"{word} of {use.effect.name} reaches {most:,.0f}; lower it to the limit of {limit}{reason}"
            reading.refuse(message, track.where)


def _reach(near: float, far: float, share: Callable[[Floats], Floats]) -> float:
    """The area of flat ground round the camera, weighted by `share` of x, which runs from 0 at `near` to 1 at `far`."""
    x, near = (np.arange(64) + 0.5) / 64, min(near, far)
    return math.pi * near**2 + 2 * math.pi * (far - near) * float(np.mean((near + x * (far - near)) * share(x)))


def _area(mesh: Mesh, scale: Floats) -> float:
    faces = mesh.faces[:: len(mesh.faces) // _MEASURED_FACES + 1]
    a, b, c = (mesh.positions[faces[:, corner]] * scale for corner in range(3))
    return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).mean()) / 2 * len(mesh.faces)


class _Estimate:
    def __init__(self, scene: Scene, reading: Reading) -> None:
        self.objects, self.timeline, self.reading = scene.objects, scene.timeline(), reading

    def most(self, track: Track | None, absent: float = 0.0) -> float:
        return absent if track is None else float(span(track, self.timeline).max())

    def scale(self, item: Object) -> Floats:
        """From object space to the world, at its greatest. A parent counts by its mean, as it may be turned."""
        scale, factor, seen = np.abs(span(item.scale, self.timeline)).max(axis=0), 1.0, {item}
        while item.parent and (item := self.objects.get(item.parent.text, item)) not in seen:
            seen.add(item)
            factor = min(factor * self._mean_scale(item), 1e30)
        return scale * factor

    def _mean_scale(self, item: Object) -> float:
        return self.reading.once(
            ("mean scale", item), lambda: float(np.cbrt(np.abs(span(item.scale, self.timeline)).prod(axis=1).max()))
        )

    def area(self, mesh: Mesh, scale: Floats) -> float:
        return self.reading.once(("area", mesh, scale.tobytes()), lambda: _area(mesh, scale))

    def triangles(self, name: str, item: Object) -> Load:
        assert item.mesh is not None
        rule, count, where = item.tessellation, float(len(item.mesh.faces)), item.where
        remedies = []
        if rule.level and (level := self.most(rule.level)) > 1 and self.reading.trusts(item.where, "tessellation"):
            tube = item.mesh.spline
            # A triangle cut into n parts along each edge becomes about 1.5 n² of them.
            count = count * 1.5 * self._level_squared(item, level) if tube is None else len(tube) * 2 * SIDES * level
            remedies, where = ["its tessellation level"], rule.level.where if rule.level.where.file else rule.where
        copies = [use.values[copied.count] for use in item.effects if (copied := use.effect.header.copies)]
        if number := sum(min(max(round(self.most(track)), 0), limits.COPIES) for track in copies):
            where = where if remedies else next(use.where for use in item.effects if use.effect.header.copies)
            remedies.append(f"its {number} copies")
        advice = f"lower {' or '.join(remedies)}" if remedies else "use a lighter mesh, or fewer objects"
        return Load(count * (1 + number), f"{quoted(name)} asks for the most, so {advice}", where)

    def _level_squared(self, item: Object, level: float) -> float:
        """Its mean over the surface."""
        rule, mesh = item.tessellation, item.mesh
        if not rule.by_distance or mesh is None:
            return level**2
        scale, least, near = self.scale(item), self.most(rule.min_level, 1), self.most(rule.near)
        far = self.most(rule.far, near + float((mesh.box.extent * scale).max()) / 2)
        fine = _reach(near, far, lambda x: (least / level) ** (2 * x))
        share = min(fine / (self.area(mesh, scale) or math.inf), 1)
        return share * level**2 + (1 - share) * least**2

    def blades(self, name: str, item: Object) -> Iterator[Load]:
        assert item.mesh is not None
        for use in item.effects:
            if not (rule := use.effect.header.growth):
                continue
            density, near, far = (use.values[word] if word else None for word in (rule.density, rule.near, rule.far))
            if density is None or (rule.far and far is None):
                continue  # the shader derives it, so the renderer counts
            area = self.area(item.mesh, self.scale(item))
            if far:
                start = self.most(near) if rule.near else math.inf
                area = min(area, _reach(start, self.most(far), lambda x: (1 - x) ** 2 / (1 + 5 * x)))
            words = Choice(*filter(None, (rule.density, rule.near, rule.far))).wanted
            yield Load(
                area * self.most(density), f"lower {words} of {use.effect.name} on {quoted(name)}", density.where
            )
