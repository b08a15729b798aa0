"""Puts a picture on a card, which an effect takes away. Transitions between shots and layers' exits both do that."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from vfxrender.arrays import Floats, Pixels
from vfxrender.effects.effect import Effect, read_effect
from vfxrender.effects.use import Use
from vfxrender.files import Files
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.primitives import card
from vfxrender.gpu.frames import DeviceSource, pixels_of
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.renderer import Renderer
from vfxrender.resources import bundled
from vfxrender.scene.clips.baked import Baked
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.clips.transitions import CARD, EffectTransition
from vfxrender.values.intervals import Interval
from vfxrender.values.timeline import Moments, Timeline
from vfxrender.values.tracks import Track

_DISTANCE = 1.8  # from the camera to the card, in lengths of its longer side
_SHARDS = 14  # along the longer side
_WIDEST = 16 / 9  # an effect's lengths are in heights of the card, or of one this shape that is as wide


class _Outgoing:
    """This is the picture on the card, as a `LivePicture` and its own `FrameReader`."""

    def __init__(self, size: Size, has_alpha: bool) -> None:
        self.has_alpha, self.aspect = has_alpha, size[0] / size[1]
        self.number = 0
        self.picture: Pixels | RenderTarget = np.zeros((size[1], size[0], 4), np.uint8)

    def frame_at(self, time: float) -> int:
        return self.number

    def open(self) -> _Outgoing:
        return self

    def levels(self, number: int) -> list[Pixels]:
        return [pixels_of(self.picture) if isinstance(self.picture, RenderTarget) else self.picture]

    def on_device(self, number: int) -> RenderTarget | None:
        return self.picture if isinstance(self.picture, RenderTarget) else None

    def close(self) -> None:
        pass


class EffectCard:
    """At first the card shows its picture pixel for pixel, in the middle of a transparent view."""

    def __init__(
        self, clip: DeviceSource, how: EffectTransition, size: Size, view: Size, fps: float, *, has_alpha: bool
    ) -> None:
        """`size` is the picture's. `clip` gives the device, the quality and the seed.

        The effect reaches its end at the last frame that it has at `fps`.
        """
        self._image = _Outgoing(size, has_alpha)
        stage = replace(_staged(how.scene, self._image, size, view), quality=clip.scene.quality, seed=clip.scene.seed)
        self._renderer = Renderer(stage, view, fps, str(clip.device.index))

    def draw(self, picture: Pixels | RenderTarget, progress: float) -> RenderTarget:
        """The `picture` is RGBA with straight alpha. An array has its top row first."""
        self._image.number, self._image.picture = self._image.number + 1, picture
        return self._renderer.draw(progress * max(self._renderer.timeline.frames - 1, 0)).picture


def fades(how: EffectTransition, progress: float) -> tuple[float, float]:
    """Gives how far the card has taken over from the flat picture, and how much of the card has not yet faded."""
    return ramp(progress, how.staging.fade_in), ramp(1 - progress, how.staging.fade_out)


def ramp(value: float, length: float) -> float:
    """Rises smoothly from 0 to 1 as `value` goes from 0 to `length`."""
    share = min(value / length, 1.0) if length else 1.0
    return share * share * (3 - 2 * share)


@dataclass(frozen=True, eq=False)
class _Widened:
    """This curve is a position whose x is in widths of the picture, so that one direction suits every shape."""

    track: Track
    aspect: float

    @property
    def cost(self) -> int:
        return self.track.cost

    def sample(self, moments: Moments) -> Floats:
        return self.track.sample(moments) * (self.aspect, 1, 1)

    def bounds(self, starts: Moments, ends: Moments) -> Interval:
        return Interval(*(side * (self.aspect, 1, 1) for side in self.track.bounds(starts, ends)))

    def critical_times(self, timeline: Timeline) -> Floats:
        return self.track.critical_times(timeline)


def _shards(aspect: float) -> Mesh:
    """Gives a card of uneven triangles, for an effect that takes it apart: a regular grid would not look broken."""
    columns, rows = (max(round(_SHARDS * min(side, 1)), 2) for side in (aspect, 1 / aspect))
    uvs = np.stack(np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)), axis=-1)
    # This far, no corner can cross a diagonal. Those on the card's edges move only along them.
    jitter = np.random.RandomState(0).uniform(-0.24, 0.24, uvs.shape) / (columns, rows)
    uvs += jitter * (uvs % 1 > 0)
    low = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    corners = np.stack([low, low + 1, low + columns + 2, low + columns + 1], axis=1)
    turned = np.random.RandomState(1).rand(len(corners), 1) < 0.5
    faces = np.where(turned, np.roll(corners, 1, axis=1), corners)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    uvs = uvs.reshape(-1, 2)
    positions = np.c_[(uvs - 0.5) * (aspect, 1), np.zeros(len(uvs))]
    return Mesh(positions, faces, np.tile([0.0, 0.0, 1.0], (len(uvs), 1)), uvs)


def _staged(scene: Stage, image: _Outgoing, size: Size, view: Size) -> Stage:
    """Gives the scene its card, and a camera that sees that at its own size."""
    unit = size[1] if size == view else max(size[1], size[0] / _WIDEST)  # pixels
    item, distance = scene.objects[CARD], _DISTANCE * max(*size, 0.5 * max(view)) / unit
    mesh = replace(_shards(image.aspect), materials=card(image).materials) if item.chain.shatters else card(image)
    mesh = mesh.transformed(np.diag([size[1] / unit] * 3 + [1]))
    place = item.position if item.shatter else replace(item.position, curve=_Widened(item.position, size[0] / unit))
    item = replace(item, mesh=mesh, position=place, effects=(*item.effects, Use(_card_light(), {}, item.where)))
    fov = math.degrees(2 * math.atan(0.5 * view[1] / unit / distance))
    position, target = Track(None, np.array([0, 0, distance])), Track(None, np.zeros(3))
    camera = replace(scene.camera, position=position, target=target, fov=Track(None, np.array([fov])))
    return replace(scene, objects={CARD: item}, camera=camera, baked=Baked())


@cache
def _card_light() -> Effect:
    return read_effect(bundled("shaders") / "pipeline" / "card_light.glsl", Files())
