"""Draws the scenes that a stage shows on its cards, as its textures or as its background."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from vfxrender import limits
from vfxrender.compose.scene_frames import SceneFrames
from vfxrender.gpu.frames import DeviceSource, Drawn, Part
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.renderer import Renderer
from vfxrender.scene.clips.insets import ScenePicture
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.keys.background import ImageBackground
from vfxrender.scene.keys.objects import Object

_MOST = 2  # a scene is drawn at most this many times as large as the picture
_SPARE = 1.15  # for the edge of a card that is turned toward the camera


class _WithScenesOnCards(DeviceSource):
    """Draws the scenes before each frame of the stage, since none can be drawn while its texture is being bound."""

    def __init__(self, source: DeviceSource, stage: Renderer, frames: dict[ScenePicture, SceneFrames]) -> None:
        super().__init__(source.scene, source.size, source.timeline.fps, str(source.device.index))
        self._source, self._stage, self._frames = source, stage, frames
        self._backdrop = background.image if isinstance(background := stage.stage.background, ImageBackground) else None

    def parts(self, number: float) -> list[Part]:
        return [Part(self._source, number)]

    def draw(self, number: float) -> Drawn:
        objects = self._stage.world(self.timeline.time_of(number)).objects
        for picture, frames in self._frames.items():
            instant = objects.clip_instant if picture is self._backdrop else objects.instant
            frames.on_device(picture.frame_at(instant.clock))
        drawn, self.triangles = self._source.draw(number), self._source.triangles
        return drawn


def with_scenes_on_cards(
    source: DeviceSource, stage: Renderer, open_scene: Callable[[Scene, Size], DeviceSource]
) -> DeviceSource:
    """`source` draws the `stage`. Each scene is drawn as large as the camera ever shows it."""
    longest: dict[ScenePicture, float] = {}
    with stage.device.current():
        for name, item in stage.stage.objects.items():
            for picture in _pictures_of(item):
                longest[picture] = max(longest.get(picture, 1), _most_pixels(stage, name))
    if isinstance(background := stage.stage.background, ImageBackground) and isinstance(background.image, ScenePicture):
        (width, height), aspect = stage.size, background.image.aspect
        longest[background.image] = max(width, height * aspect) * max(1, 1 / aspect)
    frames = {}
    for picture, pixels in longest.items():
        share = min(pixels, limits.RASTER_SIDE) / max(picture.scene.size)
        width, height = (max(round(side * share), 1) for side in picture.scene.size)
        frames[picture] = SceneFrames(open_scene, picture.scene, (width, height))
        stage.textures.provide(picture, frames[picture])
    return _WithScenesOnCards(source, stage, frames) if frames else source


def _pictures_of(item: Object) -> Iterator[ScenePicture]:
    for material in item.mesh.materials if item.mesh else ():
        own = item.painted(material).material
        images = material.texture and material.texture.image, own.texture, own.back_texture
        yield from (image for image in images if isinstance(image, ScenePicture))


def _most_pixels(stage: Renderer, name: str) -> float:
    """Gives the most pixels that an object's longest side spans in the picture."""
    most, mesh = 0.0, stage.stage.objects[name].mesh
    assert mesh is not None
    for world in map(stage.analysis.look, stage.analysis.bounds.times):
        view, matrix = world.view, world.objects.transform(name).world_from_object
        side = float((mesh.box.extent * np.linalg.norm(matrix[:3, :3], axis=0)).max())
        depth = float((view.eye - world.objects.center(name)) @ view.axes[2]) if view.perspective else 1.0
        most = max(most, side / (2 * view.half[1] * depth) * stage.size[1] if depth > 0 else 0)
    return min(_SPARE * most, _MOST * max(stage.size))
