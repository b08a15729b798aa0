"""The glow around bright things: a pyramid of blurs, summed on the way back up."""

from __future__ import annotations

import math

import moderngl

from vfxrender.gpu.device import Device
from vfxrender.gpu.targets import ScreenPass, Size, Window, color_target, texture_of


class Bloom:
    def __init__(self, device: Device, size: Size, samples: int) -> None:
        count = max(2, round(math.log2(max(size[1], 2) / 8)))
        sizes = [(math.ceil(size[0] / 2**level), math.ceil(size[1] / 2**level)) for level in range(1, count + 1)]
        self.levels = [color_target(device, level, 4, "f2") for level in sizes]
        self.first = ScreenPass(device, "bloom.frag", {"FIRST": 1, "SAMPLES": samples})
        self.step = ScreenPass(device, "bloom.frag")

    def draw(self, glow: moderngl.Texture, window: Window, strength: float, radius: float) -> moderngl.Texture:
        # Each level counts `spread` times the one before, and the sum is scaled so that only `strength` adds light.
        spread = 0.5 + 0.9 * radius
        weight = 0.6 * strength / sum(spread**level for level in range(len(self.levels)))
        self.first.run(self.levels[0], None, {"source": glow, "window": window, "weight": weight})
        pairs = list(zip(self.levels, self.levels[1:], strict=False))
        for source, target in pairs:
            self.step.run(target, None, {"source": texture_of(source), "target_size": target.size, "weight": 1})
        for target, source in reversed(pairs):
            uniforms = {"source": texture_of(source), "target_size": target.size, "weight": spread}
            self.step.run(target, None, uniforms, add=True)
        return texture_of(self.levels[0])
