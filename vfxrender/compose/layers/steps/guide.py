"""`Guide` shows all the steps of one screen."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from vfxrender.compose.flat.marks import Node
from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.compose.layers.steps.cursor import cursor_nodes
from vfxrender.compose.layers.steps.highlights import Highlights
from vfxrender.compose.layers.steps.key_caps import key_nodes
from vfxrender.compose.layers.steps.labels import Labels
from vfxrender.compose.layers.steps.scenery import Scenery
from vfxrender.compose.layers.steps.zoom import view_at
from vfxrender.scene.keys.layers.steps import Step
from vfxrender.scene.keys.layers.subjects import Subject


class Guide:
    """A guide holds what can be worked out once about a list of steps, which are in order of time."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps, self._highlights = steps, Highlights(steps)
        self._zooms, self._clicks = [step for step in steps if step.zoom], [step for step in steps if step.click]

    def zoom(self, time: float, rest: Area, source: Area, locate: Callable[[Subject, Step, float], Area]) -> Affine:
        """Gives the map that takes the view at a time to the view at `rest`. Both are in the source's units."""

        def region(step: Step) -> Area | None:
            return locate(step.zoom, step, step.at + step.duration) if isinstance(step.zoom, Subject) else None

        view = view_at(time, self._zooms, region, rest, source)
        return Affine.placing(view.center, rest.center, (rest.size[0] / view.size[0],) * 2)

    def highlights(self, scenery: Scenery) -> tuple[Node, ...]:
        """Gives marks that must be clipped to the screen as one with the source."""
        return self._highlights.nodes(scenery)

    def cursor(self, scenery: Scenery) -> tuple[Node, ...]:
        return tuple(cursor_nodes(self._clicks, scenery))

    def on_top(self, scenery: Scenery, picture: Area) -> tuple[Node, ...]:
        """Gives the marks that lie over the layer's children, and stay inside the `picture`."""
        return *Labels(self._steps, scenery, picture).nodes(), *key_nodes(self._steps, scenery, picture)
