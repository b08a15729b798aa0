"""Bloom is the glow around what is brighter than white. It is a pyramid of blurs, summed on the way back up."""

from __future__ import annotations

import math
from itertools import pairwise

from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.state import ADD
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import Bloom, Overbright, SceneColor
from vfxrender.gpu.records.frame_state import FrameState


class BloomPass(Pass):
    """Blurs the light above white. Compositing adds the result."""

    reads = (SceneColor, Overbright)
    writes = (Bloom,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return setup.scene.bloom is not None

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        device, (width, height) = setup.device, setup.size
        self.defines = {"BLOOM": 1}
        count = max(2, round(math.log2(max(height, 2) / 8)))
        sizes = [(math.ceil(width / 2**level), math.ceil(height / 2**level)) for level in range(1, count + 1)]
        self._levels = [color_target(device, size, 4, "f2") for size in sizes]
        self._first = ScreenShader(device, "picture/bloom.frag", setup.defines | {"FIRST": 1})
        self._step = ScreenShader(device, "picture/bloom.frag")

    def damage(self, state: FrameState) -> Damage:
        return Damage(Rect.whole(self.setup.size), inside=(self._settings(state), *state.contents))

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        (radius, strength), levels = self._settings(context.state), self._levels
        # Each level counts `spread` times the one before, and the sum is scaled so that only `strength` adds light.
        spread = 0.5 + 0.9 * radius
        weight = 0.6 * strength / sum(spread**level for level in range(len(levels)))
        self._first.draw(levels[0], None, context[SceneColor], context[Overbright], weight=weight)
        pairs = list(pairwise(levels))
        for larger, smaller in pairs:
            self._step.draw(smaller, None, source=larger, target_size=smaller.size, weight=1)
        for larger, smaller in reversed(pairs):
            self._step.draw(larger, None, blend=ADD, source=smaller, target_size=larger.size, weight=spread)
        return (Bloom(levels[0]),)

    def _settings(self, state: FrameState) -> tuple[float, float]:
        bloom = self.setup.scene.bloom
        assert bloom is not None
        return state.instant.number(bloom.radius), state.instant.number(bloom.strength)
