"""Makes the items of what effects grow on objects, such as grass."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from vfxrender.caching import Cache, may_reuse
from vfxrender.gpu.evaluate.clip_facts import ClipFacts
from vfxrender.gpu.records.draw_item import DrawItem, GrowthItem
from vfxrender.gpu.records.view import Camera
from vfxrender.gpu.resources.growth import GrowthField
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.variants import Role
from vfxrender.values.timeline import Timeline


class GrowthFields:
    """Holds the field of each effect that grows something, with cells that suit the whole clip."""

    def __init__(self, clip: ClipFacts, timeline: Timeline, first_camera: Camera) -> None:
        self._clip, self._timeline, self._items = clip, timeline, clip.shaper.items
        self._fields = {
            one.name: [self._field(one.name, role, first_camera) for role in one.roles("growth")]
            for one in clip.shaper.renderables.values()
        }
        self._of_counters = defaultdict[str, Cache[list[GrowthField]]](Cache)

    def on(self, body: DrawItem, camera: Camera) -> Iterator[GrowthItem]:
        """Asking for the values makes a GPU finish its work, so they are kept while what `derive` reads is the same."""
        shape = body.deformation
        for field in self._fields_on(body.renderable):
            is_timed = not may_reuse() or field.use.effect.traits.derives_from_instant
            inputs = body.inputs if is_timed else shape.completed(shape.inputs)
            asked = body.renderable, shape.feedback_mesh, inputs, field.role, camera
            yield GrowthItem(field, body, field.values.get(self._items.growth_values, *asked))

    def _field(self, name: str, role: Role, camera: Camera) -> GrowthField:
        """Makes a field with cells that are small enough for the most roots that it has."""
        placer, most_scale, most_density = self._clip.bounds.placer, np.zeros(3), 0.0
        for time in self._clip.growth_times(name, role.step):
            body = self._items.body(placer.at_own(time), name, "bounds")
            scale = np.linalg.norm(body.world_from_object[:3, :3], axis=0)
            density = self._items.growth_on(body, role, camera).density
            if density * scale.max() ** 2 > most_density * most_scale.max() ** 2:
                most_scale, most_density = scale, density
        return GrowthField(body.renderable, role, placer.timeline, most_scale, most_density)

    def _fields_on(self, renderable: Renderable) -> list[GrowthField]:
        """Each text of a counter is another surface, with cells of its own."""
        fields = self._fields[renderable.name]
        if not fields or renderable is self._clip.shaper.renderables[renderable.name]:
            return fields
        return self._of_counters[renderable.name].get(self._fields_like_the_first, renderable)

    def _fields_like_the_first(self, renderable: Renderable) -> list[GrowthField]:
        fields = self._fields[renderable.name]
        return [GrowthField(renderable, one.role, self._timeline, one.scale, one.density) for one in fields]
