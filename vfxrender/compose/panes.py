"""`Panes` shows several scenes side by side."""

from __future__ import annotations

from vfxrender.caching import may_reuse
from vfxrender.compose.assembled import Assembled, OpenPart
from vfxrender.gpu.frames import Drawn, Part
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import place_of
from vfxrender.scene.clips.stage import Stage


class Panes(Assembled):
    """Draws the frames of a scene's `panes`. Only what has changed in each pane is copied into the picture."""

    def __init__(self, scene: Scene, size: Size | None, fps: float | None, device: str, open_part: OpenPart) -> None:
        super().__init__(scene, size, fps, device, open_part)
        whole, panes = Rect.whole(self.size), scene.nested(fps, self.size)
        self._panes = [
            (open_part(pane, (width, height)), Rect(left, top, left + width, top + height).flipped(self.size[1]), path)
            for path, pane, (left, top, width, height), *_ in panes
            if min(width, height) > 0  # in a much smaller picture, as on a contact sheet, a pane may vanish
        ]
        if scene.shows_background or len(self._panes) < len(panes):
            backdrop = Stage.empty(scene, captions=(), subtitles=None, layers={}, post=(), loop="false")
            self._panes.insert(0, (open_part(backdrop, self.size), whole, ""))
        with self.device.current():
            self._picture, self._shader = (
                color_target(self.device, self.size),
                ScreenShader(self.device, "compose/paste.frag"),
            )
        self._depth: RenderTarget | None = None
        self._has_last = False

    def parts(self, number: float) -> list[Part]:
        place, found = place_of(self.timeline, number), []
        for source, box, path in self._panes:
            count = source.timeline.frames
            frame = min(place, count - 1) if source.timeline.loop == "false" else place % count
            found.append(Part(source, frame, path, box.flipped(self.size[1])[:2]))
        return found

    def draw(self, number: float) -> Drawn:
        dirty = Rect.around([])
        has_last, self._has_last = (
            self._has_last and may_reuse(),
            False,
        )  # a frame that fails leaves nothing to build on
        for (source, box, _), part in zip(self._panes, self.parts(number), strict=True):
            drawn = source.draw(part.number)
            own = drawn.dirty.bounds if has_last else Rect.whole(source.size)
            own = Rect(own.x0 + box.x0, own.y0 + box.y0, own.x1 + box.x0, own.y1 + box.y0)
            # What the backdrop has painted over is pasted again too.
            changed = Rect.around([own, Rect(*map(max, dirty[:2], box[:2]), *map(min, dirty[2:], box[2:]))])
            self._paste(drawn, box, changed)
            dirty = Rect.around([dirty, changed])
        self._has_last = True
        self.triangles = sum(source.triangles or 0 for source, *_ in self._panes)
        return Drawn(self._picture, Tiles.of(self.size, [dirty]), self._depth)

    def _paste(self, drawn: Drawn, box: Rect, changed: Rect) -> None:
        self._shader.draw(self._picture, changed, pasted=drawn.picture, corner=box[:2])
        if drawn.depth:
            self._depth = self._depth or color_target(self.device, self.size, 1, "f4", smooth=False)
            self._shader.draw(self._depth, changed, pasted=drawn.depth, corner=box[:2])
