"""Places a scene in which text meshes count. Only a counter's own mesh changes with its number."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy

from vfxrender.caching import Cache
from vfxrender.gpu.evaluate.placement import AnyDeformer, Placement, Placer
from vfxrender.gpu.evaluate.rest_on import RestOn
from vfxrender.gpu.queries.feedback import TransformFeedback
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.scene import SceneResources
from vfxrender.values.instant import Instant
from vfxrender.values.timeline import Timeline


class CountingPlacer(Placer):
    """Gives each placement the text that every counter shows then, and keeps only the last few.

    A plain `Placer` sees each counter's widest text, which is what the camera, the floor and the lights are fitted to.
    """

    def __init__(
        self,
        resources: SceneResources,
        details: Mapping[str, int],
        timeline: Timeline,
        feedback: TransformFeedback,
        rest_on: RestOn,
    ) -> None:
        super().__init__(resources, resources.renderables(details), timeline, feedback, rest_on)
        self._details = details
        self._counters = {
            name: (mesh.lettering.counter, Cache[tuple[Renderable, AnyDeformer]](self._instants(one)))
            for name, one in self.renderables.items()
            if (mesh := one.item.mesh) and mesh.lettering and mesh.lettering.counter
        }

    def at(self, time: float) -> Placement:
        if not self._counters:
            return super().at(time)
        frame, placer = Instant(self.timeline, time), copy(self)
        placer.renderables, placer.deformers = dict(self.renderables), dict(self.deformers)
        for name, (counter, recent) in self._counters.items():
            placer.renderables[name], placer.deformers[name] = recent.get(self._showing, name, counter.text_at(frame))
        return Placement(placer, frame)

    def _showing(self, name: str, text: str) -> tuple[Renderable, AnyDeformer]:
        renderable = self.resources.counter_showing(name, self._details[name], text)
        return renderable, self._deformer(renderable)
