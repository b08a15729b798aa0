"""Draws a transition file, which mixes two pictures in one fragment shader."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from vfxrender.effects.assembly import OwnFile
from vfxrender.effects.transition import TransitionFile
from vfxrender.geometry.material import Texture
from vfxrender.gpu.frames import Drawn
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.gpu.gl.textures import Textures
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.scene.clips.transitions import ShaderTransition, Transition
from vfxrender.values.instant import Instant
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track


def mix_shader(device: Device, file: TransitionFile, has_alpha: bool) -> ScreenShader:
    """Raises InputError, with the file's own lines, if it does not compile."""
    own = OwnFile(file.text, file.where)
    return ScreenShader(device, "compose/transition.frag", {"VFX_ALPHA": has_alpha}, own_file=own)


@dataclass(frozen=True, eq=False)
class _Uniforms(UniformBlock):
    """These are values whose names the transition's file decides."""

    values: dict[str, Any]

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        yield from self.values.items()


class ShaderPainter:
    """Draws one transition file, for as long as that is on screen."""

    def __init__(self, device: Device, transition: Transition, frames: int, size: Size, *, has_alpha: bool) -> None:
        assert isinstance(transition.how, ShaderTransition)
        self._transition, self._mix = transition, transition.how
        self._timeline = Timeline(transition.duration, frames / transition.duration, count=frames)
        self._shader = mix_shader(device, self._mix.file, has_alpha)
        self._target, self._textures = color_target(device, size), Textures(device)

    def draw(self, outgoing: Callable[[], Drawn], incoming: Callable[[], Drawn], frame: int) -> RenderTarget:
        """`frame` counts from the transition's start."""
        progress = self._transition.progress(frame, self._timeline.frames)
        return self.mix(outgoing().picture, incoming().picture, progress, frame)

    def mix(self, outgoing: RenderTarget, incoming: RenderTarget, progress: float, frame: float) -> RenderTarget:
        """`frame` gives the time of its animated parameters."""
        (width, height), now = self._target.size, Instant(self._timeline, self._timeline.time_of(frame))
        values: dict[str, Any] = {"vfx_from": outgoing, "vfx_to": incoming, "vfx_size": (width, height)}
        values |= {"progress": progress, "ratio": width / height}
        for word, uniform in self._mix.file.uniforms.items():
            if isinstance(value := self._mix.values[word], Track):
                value = now.value(value)
                value = value if uniform.type.startswith(("float", "vec")) else np.floor(value + 0.5).clip(-2e9, 2e9)
            else:
                value = self._textures.of(Texture(value, ("clamp", "clamp")), "data")
            values[uniform.compiled_name] = value
        self._shader.draw(self._target, None, _Uniforms(values))
        return self._target
