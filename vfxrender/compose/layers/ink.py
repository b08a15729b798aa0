"""Chooses, once for each layer, the colour that it has by default: one that stands out from what is behind it."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.color import LUMINANCE, linear_from_srgb
from vfxrender.compose.flat.marks import Rgba, rgba
from vfxrender.geometry.material import Image
from vfxrender.scene.clips.insets import ScenePicture
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.background import Gradient, ImageBackground
from vfxrender.scene.keys.layers.content import Content, Fill
from vfxrender.scene.keys.layers.monospace import MonospaceContent
from vfxrender.scene.keys.layers.screens import ImageContent, SceneContent, ScreenContent
from vfxrender.scene.keys.layers.shapes import ShapeContent
from vfxrender.values.instant import Instant

_LIGHT = 0.3  # up to this luminance, white has a contrast of 3:1


def ink_on(is_light: bool) -> Rgba:
    return rgba("#111318" if is_light else "#ffffff")


def is_light_scene(scene: Scene, time: float, beyond: bool) -> bool:
    """Judges the background that shows at a time. `beyond` is the verdict on what is behind a transparent one."""
    frame = scene.timeline().frame_at(time)
    if inner := [one for one in scene.nested() if frame in one.shown]:
        return is_light_scene(inner[-1].scene, time - inner[-1].shown.start / scene.fps, beyond)
    background, instant = scene.background, Instant(scene.timeline(), time)
    if isinstance(background, Gradient):
        return is_light([instant.value(background.top), instant.value(background.bottom)])
    if isinstance(background, ImageBackground) and isinstance(background.image, Image):
        return _is_light_image(background.image)
    if isinstance(background, ImageBackground) and isinstance(background.image, ScenePicture):
        return is_light_scene(background.image.scene, 0, False)
    lights = scene.lights if isinstance(scene, Stage) else "studio"
    return (
        beyond if background == "transparent" else background in ("studio", "sky") and lights not in ("night", "sunset")
    )


def is_light_background(content: Content, instant: Instant, behind: bool) -> bool:
    """Judges what a content's own marks lie on: its `background`, its frame's screen, or else what is `behind` it."""
    if isinstance(content, MonospaceContent):
        return content.frame_theme == "light"
    if isinstance(content, ScreenContent) and content.frame != "none":
        return content.theme == "light"
    return _is_light_fill(getattr(content, "background", None), instant, behind)


def is_light_inside(content: Content, instant: Instant, behind: bool) -> bool:
    """Judges what a layer's children lie on. A shape, an opaque image or a scene is their background."""
    if isinstance(content, ShapeContent):
        return _is_light_fill(content.color, instant, behind) if content.color else not behind
    if isinstance(content, ImageContent) and content.is_opaque:
        return _is_light_image(content.image)
    under = is_light_background(content, instant, behind)
    if isinstance(content, SceneContent) and isinstance(content.scene, ScenePicture):
        return is_light_scene(content.scene.scene, 0, under)
    return under


def _is_light_image(image: Image) -> bool:
    some = image.pixels[:: len(image.pixels) // 32 + 1, :: image.pixels.shape[1] // 32 + 1, :3].reshape(-1, 3)
    return is_light(list(linear_from_srgb(some / np.iinfo(some.dtype).max)))


def _is_light_fill(fill: Fill | None, instant: Instant, behind: bool) -> bool:
    """A fill that is mostly transparent does not count."""
    colors = [instant.value(track) for track in fill.colors] if fill else []
    solid = [color[:3] for color in colors if color[3:].prod() >= 0.5]
    return is_light(solid) if solid else behind


def is_light(colors: list[Floats]) -> bool:
    """Judges the mean of some linear colours."""
    return bool(np.mean(colors, axis=0) @ LUMINANCE > _LIGHT)
