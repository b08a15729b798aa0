"""`LayerArt` gives the marks of a scene's layers for each frame."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from vfxrender.compose.flat.marks import Group, Node
from vfxrender.compose.flat.plane import Affine
from vfxrender.compose.layers.arrangement import Arrangement
from vfxrender.compose.layers.ink import is_light_scene
from vfxrender.compose.layers.mounted import Host, MountedLayer
from vfxrender.gpu.frames import DeviceSource
from vfxrender.gpu.quality import QUALITIES
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.keys.layers.clocks import clocks_of
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.scene.keys.layers.lengths import POINTS
from vfxrender.scene.keys.layers.routes import LayerTree
from vfxrender.values.instant import Instant


class LayerArt:
    """This is the `FlatArt` of some of a scene's top layers. They may follow any of the others."""

    def __init__(
        self,
        scene: Scene,
        shown: list[Layer],
        clip: DeviceSource,
        open_scene: Callable[..., DeviceSource],
        on_light: bool,
    ) -> None:
        """They lie on the frames of `clip`. `on_light` tells whether what is behind a transparent scene is light."""
        self.scene, self._timeline, self._on_light = scene, clip.timeline, on_light
        self.pixels = min(clip.size) / POINTS
        self._picture = clip.size[0] / self.pixels, clip.size[1] / self.pixels
        self._host = Host(clip, open_scene, {})
        self._mount(shown)

    def rearrange(self, scene: Scene, *, keeps_views: bool) -> None:
        """Shows the layers of a scene that differs from its own only in where they lie and how large they are.

        With `keeps_views` they have only moved, so what was decoded or drawn for them still serves.
        """
        before, names = list(_with_descendants(self.top)), {layer: name for name, layer in self.scene.layers.items()}
        self.scene = scene
        self._mount([scene.layers[names[top.layer]] for top in self.top])
        for old, new in zip(before, _with_descendants(self.top), strict=True):
            if keeps_views and "view" in vars(old):
                new.view = old.view

    def _mount(self, shown: list[Layer]) -> None:
        scene, on_light, tree = self.scene, self._on_light, LayerTree(self.scene.layers)
        host = self._host._replace(clocks=clocks_of(tree, self._timeline))
        top = {
            layer: MountedLayer(layer, None, host, self.pixels, is_light_scene(scene, layer.start, on_light))
            for layer in scene.layers.values()
        }
        self.top = [top[layer] for layer in shown]
        mounted = {one.layer: one for one in _with_descendants(list(top.values()))}
        routes = ((one, tree.followed(layer)) for layer, one in mounted.items() if layer.follow)
        self._followed = {one: (mounted[leader], part) for one, (leader, part) in routes}
        self._in_use: set[MountedLayer] = set()

    def samples(self, number: float) -> list[Node]:
        frame = Instant(self._timeline, self._timeline.time_of(number))
        shutter = frame.number(self.scene.motion_blur) * self._timeline.time_of(1)
        count = QUALITIES[self.scene.quality].motion_blur_samples if shutter else 1
        arrangements = [self.arrangement(frame, ((index + 0.5) / count - 0.5) * shutter) for index in range(count)]
        nodes: list[Node] = [
            Group(tuple(one[top].node() for top in self.top if one.shows(top)), Affine.moving(0, 0, self.pixels))
            for one in arrangements
        ]
        before, self._in_use = self._in_use, {one for one in arrangements[0].in_use if arrangements[0].shows(one)}
        for gone in before - self._in_use:
            gone.release()
        return nodes

    def arrangement(self, frame: Instant, shutter_offset: float = 0.0) -> Arrangement:
        """Gives the layers `shutter_offset` seconds after a frame's own time."""
        time = Instant(self._timeline, frame.time + shutter_offset).clock if shutter_offset else frame.clock
        return Arrangement(self._picture, time, frame.clock, self._followed)


def _with_descendants(layers: list[MountedLayer]) -> Iterator[MountedLayer]:
    for layer in layers:
        yield layer
        yield from _with_descendants(layer.inner)
