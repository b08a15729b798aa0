"""Plans the paths of the labels that place themselves."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from vfxrender.analysis.caption_layout import Size, corners
from vfxrender.analysis.times import label_clocks
from vfxrender.arrays import Floats
from vfxrender.geometry.callouts import DIRECTIONS, Callout, place_labels
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.links import Links
from vfxrender.values.instant import Instant
from vfxrender.world.placement import Placement
from vfxrender.world.world import World

_OBSTACLES = 12  # objects that labels try not to cover, beside those that they point at


class LabelPaths:
    """Plans the labels of a whole clip from a look at it at fixed instants."""

    def __init__(self, scene: Stage, extents: Sequence[Size], size: Size, look: Callable[[float], World]) -> None:
        """`extents` has each caption's largest plate, and `look` gives the world at a time."""
        captions, duration, rows = scene.captions, scene.duration, size[1]
        clocks = label_clocks(duration)
        shown = [(clocks > one.start - clocks[1]) & (clocks < one.end + clocks[1]) for one in captions]
        targets = {index: one.points_at.text for index, one in enumerate(captions) if one.points_at}
        links = Links(scene.objects)
        owners = {index: links.find(name).name for index, name in targets.items() if captions[index].places_itself}
        others = [name for name, item in scene.objects.items() if item.mesh and name not in owners.values()]
        names = list(dict.fromkeys([*owners.values(), *others[:_OBSTACLES]]))

        tips, centers = np.zeros((2, len(captions), len(clocks), 2))
        silhouettes = np.full((len(names), len(clocks), len(DIRECTIONS)), -np.inf)
        for step, time in enumerate(scene.timeline().continuous.first_times(clocks).tolist()):
            world = look(time)
            placement, view = world.objects, world.view
            points = np.array([placement.deformed_center(name) for name in targets.values()])
            tips[list(targets), step] = view.in_picture(points, size) / rows
            for number, name in enumerate(names):
                if len(outline := _outline(placement, name)):
                    silhouettes[number, step] = (view.in_picture(outline, size) / rows @ DIRECTIONS.T).max(axis=0)
            showing = {index: extent for index, extent in enumerate(extents) if shown[index][step]}
            for index, corner in corners(captions, showing, world.instant, size).items():
                centers[index, step] = (corner + np.divide(extents[index], 2)) / rows

        subject = np.maximum(
            silhouettes[: len(set(owners.values()))].max(axis=0), (tips[list(owners)] @ DIRECTIONS.T).max(axis=0)
        )
        callouts = [
            Callout(
                np.divide(extent, 2 * rows),
                shown[index],
                tips[index] if index in targets else None,
                None if index in owners else centers[index],
            )
            for index, extent in enumerate(extents)
        ]
        seconds = clocks[1] / (2 if scene.loop == "pingpong" else 1)
        paths = place_labels(callouts, subject, silhouettes, size[0] / rows, seconds, loops=scene.loop == "true")
        self._paths = {index: path * rows for index, path in paths.items()}

    def center(self, index: int, instant: Instant) -> Floats:
        """Gives where the caption with that index stands, in pixels from the top left."""
        path = self._paths[index]
        phases = np.linspace(0, 1, len(path))
        return np.array([np.interp(instant.moments.phases[0], phases, column) for column in path.T])

    def is_still(self, index: int) -> bool:
        return bool(np.ptp(self._paths[index], axis=0).max() < 0.01)


def _outline(placement: Placement, name: str) -> Floats:
    if name in placement.placer.bodies and placement.is_visible(name):
        return placement.shape(name).cloud.outline
    return np.empty((0, 3))
