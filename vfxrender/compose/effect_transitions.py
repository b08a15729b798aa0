"""Draws an effect as a transition: the outgoing picture is a card, which the effect takes away from the next shot."""

from __future__ import annotations

from typing import Any

from vfxrender.compose.effect_cards import EffectCard, fades, ramp
from vfxrender.gpu.frames import DeviceSource, pixels_of
from vfxrender.gpu.gl.rect import reduced
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.scene.clips.transitions import EffectTransition, Transition

_SHADOW_ROWS = 64


class EffectPainter:
    """Draws one effect as a transition, for as long as that is on screen."""

    def __init__(self, clip: DeviceSource, transition: Transition, frames: int) -> None:
        assert isinstance(transition.how, EffectTransition)
        self._transition, self._how, self._frames = transition, transition.how, frames
        self._has_alpha, device = clip.scene.has_alpha, clip.device
        self._card = EffectCard(
            clip, self._how, clip.size, clip.size, 1 / clip.timeline.time_of(1), has_alpha=self._has_alpha
        )
        self._target = color_target(device, clip.size)
        self._coverage, self._shadow = (color_target(device, reduced(clip.size, _SHADOW_ROWS), 1) for _ in range(2))
        self._cover, self._blur = (ScreenShader(device, "compose/card_shadow.frag", {"COVERAGE": on}) for on in (1, 0))
        self._over = [ScreenShader(device, "compose/card_over.frag", {"BEGINNING": on}) for on in (0, 1)]

    def draw(self, outgoing: RenderTarget, incoming: RenderTarget, frame: int) -> RenderTarget:
        """`frame` counts from the transition's start. The first is the outgoing picture, and the last the incoming."""
        if self._frames > 1 and frame in (0, self._frames - 1):
            return incoming if frame else outgoing
        progress = min(max(self._transition.progress(frame, self._frames), 0.0), 1.0)
        drawn = self._card.draw(pixels_of(outgoing), progress)
        self._cover.draw(self._coverage, None, source=drawn, texel=[1 / side for side in self._coverage.size])
        self._blur.draw(self._shadow, None, source=self._coverage, aspect=drawn.size[0] / drawn.size[1])
        begun, left = fades(self._how, progress)
        # The next shot would show at once through the clear parts of the card.
        shares = {"begun": begun, "left": left, "arrived": ramp(progress, 0.5 * self._has_alpha)}
        pictures = {"outgoing": outgoing, "incoming": incoming, "card": drawn, "card_shadow": self._shadow}
        values: dict[str, Any] = {**shares, **pictures}
        self._over[begun < 1].draw(self._target, None, shadow_strength=self._how.staging.shadow, **values)
        return self._target
