"""An inset is a scene that is shown in a layer or on a card."""

from __future__ import annotations

from vfxrender.frozen import frozen
from vfxrender.scene.clips.scene import Scene


@frozen
class ScenePicture:
    """This is a scene as a `LivePicture`. It is drawn at whatever size it is shown, and its frames are times."""

    scene: Scene
    has_own_shape: bool  # it has a `size`; otherwise a layer may give it any shape

    @property
    def aspect(self) -> float:
        return self.scene.size[0] / self.scene.size[1]

    @property
    def has_alpha(self) -> bool:
        return self.scene.has_alpha

    def frame_at(self, time: float) -> int:
        """Gives microseconds, since the frame rate is that of whoever draws it."""
        return round(1e6 * (min(max(time, 0), self.scene.duration) if self.scene.loop == "false" else time))
