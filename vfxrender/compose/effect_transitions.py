"""Draws an effect as a transition: the outgoing picture is a card, which the effect takes away from the next shot."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from vfxrender.arrays import Floats, Pixels
from vfxrender.effects.effect import Effect, read_effect
from vfxrender.effects.use import Use
from vfxrender.files import Files
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.primitives import card
from vfxrender.gpu.frames import DeviceSource
from vfxrender.gpu.gl.rect import Size, reduced
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.gpu.renderer import Renderer
from vfxrender.resources import bundled
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.clips.transitions import CARD, EffectTransition, Transition
from vfxrender.values.intervals import Interval
from vfxrender.values.timeline import Moments, Timeline
from vfxrender.values.tracks import Track

_DISTANCE = 1.8  # from the camera to the card, in lengths of its longer side
_SHADOW_ROWS = 64
_SHARDS = 14  # along the longer side


class _Outgoing:
    """This is the outgoing shot's latest frame, as a `LivePicture` and its own `FrameReader`."""

    def __init__(self, size: Size, has_alpha: bool) -> None:
        self.has_alpha, self.aspect = has_alpha, size[0] / size[1]
        self._number, self._pixels = -1, np.zeros((size[1], size[0], 4), np.uint8)

    def show(self, number: int, picture: RenderTarget) -> None:
        self._number = number
        picture.framebuffer.read_into(self._pixels, picture.region().viewport.viewport, 4)

    def frame_at(self, time: float) -> int:
        return self._number

    def open(self) -> _Outgoing:
        return self

    def levels(self, number: int) -> list[Pixels]:
        return [self._pixels[::-1]]

    def close(self) -> None:
        pass


class EffectPainter:
    """Draws one effect as a transition, for as long as that is on screen."""

    def __init__(self, clip: DeviceSource, transition: Transition, frames: int) -> None:
        assert isinstance(transition.how, EffectTransition)
        self._transition, self._staging, self._frames = transition, transition.how.effect.header.transition, frames
        self._has_alpha, device = clip.scene.has_alpha, clip.device
        self._image = _Outgoing(clip.size, self._has_alpha)
        scene = replace(_staged(transition.how.scene, self._image), quality=clip.scene.quality, seed=clip.scene.seed)
        self._card = Renderer(scene, clip.size, clip.timeline.fps, str(device.index))
        self._target, self._shadow = (
            color_target(device, clip.size),
            color_target(device, reduced(clip.size, _SHADOW_ROWS), 1),
        )
        self._shaders = ScreenShader(device, "compose/card_shadow.frag"), ScreenShader(device, "compose/card_over.frag")

    def draw(self, outgoing: RenderTarget, incoming: RenderTarget, frame: int) -> RenderTarget:
        """`frame` counts from the transition's start. The first is the outgoing picture, and the last the incoming."""
        if self._frames > 1 and frame in (0, self._frames - 1):
            return incoming if frame else outgoing
        progress = min(max(self._transition.progress(frame, self._frames), 0.0), 1.0)
        self._image.show(frame, outgoing)
        # No two frames have the same time, even where the ease stands still, for the card's picture moves on.
        drawn = self._card.draw(progress * (self._card.timeline.frames - 1) + 1e-6 * frame).picture
        shadow, over = self._shaders
        shadow.draw(self._shadow, None, card=drawn, aspect=self._image.aspect)
        shares = {
            "begun": _ramp(progress, self._staging.fade_in),
            "left": _ramp(1 - progress, self._staging.fade_out),
            # The next shot would show at once through the clear parts of the card.
            "arrived": _ramp(progress, 0.5 * self._has_alpha),
        }
        pictures = {"outgoing": outgoing, "incoming": incoming, "card": drawn, "card_shadow": self._shadow}
        values: dict[str, Any] = {**shares, **pictures}
        over.draw(self._target, None, shadow_strength=self._staging.shadow, **values)
        return self._target


def _ramp(value: float, length: float) -> float:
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


def _staged(scene: Stage, image: _Outgoing) -> Stage:
    """Gives the scene its card, which is 1 high, and a camera whose view that fills exactly."""
    item, distance = scene.objects[CARD], _DISTANCE * max(image.aspect, 1)
    mesh = replace(_shards(image.aspect), materials=card(image).materials) if item.chain.shatters else card(image)
    place = replace(item.position, curve=_Widened(item.position, image.aspect))
    item = replace(item, mesh=mesh, position=place, effects=(*item.effects, Use(_card_light(), {}, item.where)))
    fov = math.degrees(2 * math.atan(0.5 / distance))
    position, target = Track(None, np.array([0, 0, distance])), Track(None, np.zeros(3))
    camera = replace(scene.camera, position=position, target=target, fov=Track(None, np.array([fov])))
    return replace(scene, objects={CARD: item}, camera=camera)


@cache
def _card_light() -> Effect:
    return read_effect(bundled("shaders") / "pipeline" / "card_light.glsl", Files())
