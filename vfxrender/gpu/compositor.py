"""From a frame's passes to its finished picture, of which only the part that can have changed is drawn again."""

from __future__ import annotations

from collections.abc import Sequence

from vfxrender.gpu.backdrop import SEEN_BY, Backdrop
from vfxrender.gpu.painting import Painter
from vfxrender.gpu.program import Uniforms, state_of
from vfxrender.gpu.shot import Shot
from vfxrender.gpu.targets import ScreenPass, Window, begin, color_target, texture_of

_LIT_BY = ("light_", "harmonics", "fog_", "exposure", "panorama_from")


class Compositor:
    def __init__(self, painter: Painter, samples: int, accumulates: bool) -> None:
        self.stage, self.scene = painter.stage, painter.scene
        device, scene, self.size = self.stage.stock.device, self.scene, self.stage.size
        self.picture = color_target(device, self.size)
        solid_floor = bool(scene.ground and scene.ground.color)
        defines = painter.lights if solid_floor or scene.fog else {}
        defines = defines | {"GROUND": bool(painter.ground), "SOLID_FLOOR": solid_floor, "BLOOM": bool(scene.bloom)}
        defines |= {"ACCUMULATES": accumulates, "CAPTIONS": bool(scene.captions)}
        self._backdrop = Backdrop(self.stage)
        defines["GRADED"] = self._backdrop.graded
        self._around = ScreenPass(device, "composite.frag", defines)
        self._over = ScreenPass(device, "composite.frag", defines | {"OBJECTS": 1, "SAMPLES": samples})
        # Half floats would drift by whole codes over a few dozen passes.
        self._sum = color_target(device, self.size, 4, "f4") if accumulates else None
        self._resolve = ScreenPass(device, "resolve.frag", {"CAPTIONS": bool(scene.captions)}) if accumulates else None
        self._last: tuple[Window, list[list[bytes]]] | None = None

    def forget(self) -> None:
        """The next frame is drawn whole."""
        self._last = None

    def begin(self, shots: Sequence[Shot], touched: Window) -> Window:
        """`touched` holds all but the backdrop and the bare floor. Gives what must be drawn again."""
        state = [state_of(self._behind(shot)) for shot in shots]
        steady = self._last is not None and self._last[1] == state and not self.scene.bloom
        dirty = Window.around([touched, self._last[0]]) if steady and self._last else Window.whole(self.size)
        self._last = touched, state
        if self._sum:
            begin(self._sum, dirty, clear=True)
        return dirty

    def add(self, shot: Shot, dirty: Window, pictures: Uniforms, weight: float) -> None:
        uniforms = shot.uniforms | self._behind(shot) | pictures | {"floor_y": shot.floor_y}
        uniforms |= self._backdrop.draw(shot) | {"weight": weight, "rows": self.size[1]}
        target, objects = self._sum or self.picture, shot.window.flipped(self.size[1])
        self._over.run(target, objects, uniforms, add=bool(self._sum))
        for strip in dirty.without(objects):
            self._around.run(target, strip, uniforms, add=bool(self._sum))

    def finish(self, dirty: Window, captions: Uniforms) -> None:
        if self._sum and self._resolve:
            self._resolve.run(self.picture, dirty, captions | {"sum": texture_of(self._sum)})

    def _behind(self, shot: Shot) -> Uniforms:
        """All that decides the pixels which no object or shadow touches."""
        uniforms, ground = self._backdrop.uniforms(shot), self.scene.ground
        if ground and ground.color:
            box = self.stage.survey.first_box
            far = self.stage.rig.focus + box.radius
            uniforms |= {"floor_color": shot.frame.value(ground.color), "floor_y": shot.floor_y}
            uniforms["floor_fade"] = (box.center[0], box.center[2], 1.2 * far, 7 * far)
            used = (*_LIT_BY, *SEEN_BY, "camera.position")
            uniforms |= {name: value for name, value in shot.uniforms.items() if name.startswith(used)}
        return uniforms
