"""The backdrop: a plain colour, or a gradient, studio or sky that is kept for as long as it stays the same."""

from __future__ import annotations

from vfxrender.gpu.cache import Cache
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import BackdropColor
from vfxrender.gpu.records.frame_state import Backdrop, FrameState
from vfxrender.scene.picture import Gradient

_KINDS = {"gradient": 1, "studio": 2, "sky": 3}  # as pipeline/passes/backdrop.frag numbers them


class BackdropPass(Pass):
    """Draws what is behind everything. A plain or transparent background needs no target."""

    writes = (BackdropColor,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return True

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        background = setup.scene.background
        if isinstance(background, Gradient):
            background = "plain" if background.top is background.bottom else "gradient"
        self._is_graded = background in _KINDS
        self.defines = {"GRADED": self._is_graded}
        self._drawn = Cache[BackdropColor]()
        if self._is_graded:
            self._target = color_target(setup.device, setup.size, 4, "f2", smooth=False)
            self._shader = ScreenShader(setup.device, "backdrop.frag", {"BACKDROP_KIND": _KINDS[background]})

    def damage(self, state: FrameState) -> Damage:
        return Damage(elsewhere=state.backdrop)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        backdrop = context.state.backdrop
        if backdrop and self._is_graded:
            return (self._drawn.get(self._draw, backdrop),)
        return (BackdropColor(backdrop_color=(*backdrop.backdrop_top, 1) if backdrop else (0, 0, 0, 0)),)

    def _draw(self, backdrop: Backdrop) -> BackdropColor:
        self._shader.draw(self._target, None, backdrop, seed=self.setup.scene.seed % 2**32)
        return BackdropColor(self._target)
