"""Draws an effect as a transition: the outgoing picture is a card, which the effect takes away from the next shot."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from vfxrender.caching import may_reuse
from vfxrender.compose.effect_cards import EffectCard, fades, ramp
from vfxrender.gpu.frames import DeviceSource, Drawn, pixels_of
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
        self._pixels_are_slow = device.profile.pixels_are_slow
        self._card = EffectCard(
            clip, self._how, clip.size, clip.size, 1 / clip.timeline.time_of(1), has_alpha=self._has_alpha
        )
        self._target = color_target(device, clip.size)
        self._coverage, self._shadow = (color_target(device, reduced(clip.size, _SHADOW_ROWS), 1) for _ in range(2))
        self._cover, self._blur = (ScreenShader(device, "compose/card_shadow.frag", {"COVERAGE": on}) for on in (1, 0))
        self._over = [ScreenShader(device, "compose/card_over.frag", {"BEGINNING": on}) for on in (0, 1)]

    def draw(self, outgoing: Callable[[], Drawn], incoming: Callable[[], Drawn], frame: int) -> RenderTarget:
        """`frame` counts from the transition's start. The first is the outgoing picture, and the last the incoming.

        It asks for a shot's frame only if that can show.
        """
        if self._frames > 1 and frame in (0, self._frames - 1):
            return (incoming if frame else outgoing)().picture
        progress = min(max(self._transition.progress(frame, self._frames), 0.0), 1.0)
        drawn = self._card.draw(outgoing().picture, progress)
        self._cover.draw(self._coverage, None, source=drawn, texel=[1 / side for side in self._coverage.size])
        self._blur.draw(self._shadow, None, source=self._coverage, aspect=drawn.size[0] / drawn.size[1])
        begun, left = fades(self._how, progress)
        # The next shot would show at once through the clear parts of the card.
        shares = {"begun": begun, "left": left, "arrived": ramp(progress, 0.5 * self._has_alpha)}
        behind = drawn if left == 1 and self._covers(drawn) else incoming().picture
        pictures = {"outgoing": outgoing().picture, "incoming": behind, "card": drawn, "card_shadow": self._shadow}
        values: dict[str, Any] = {**shares, **pictures}
        self._over[begun < 1].draw(self._target, None, shadow_strength=self._how.staging.shadow, **values)
        return self._target

    def _covers(self, card: RenderTarget) -> bool:
        """Tells whether the card is opaque at every pixel. A GPU would lose more by waiting for the answer."""
        if not (self._pixels_are_slow and may_reuse()):
            return False
        return min(self._coverage.texture.read()) == 255 and bool(pixels_of(card)[..., 3].min() == 255)
