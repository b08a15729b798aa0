"""Which files a scene is to become. It needs no OpenGL and writes nothing."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from vfxrender.errors import Where
from vfxrender.scene.model import Scene


@dataclass(frozen=True)
class Target:
    path: Path  # for a sequence, with `{frame}` in its name
    size: tuple[int, int]
    fps: float
    frames: range
    max_bytes: int | None
    crf: float | None
    where: Where


def plan(scene: Scene, folder: Path = Path()) -> list[Target]:
    """The scene's outputs, relative to `folder`."""
    targets = []
    for output in scene.output:
        path = folder / output.path.replace("{name}", scene.name)
        timeline = scene.timeline(output.fps)
        poster = timeline.frame_at(scene.poster_time)
        frames = range(poster, poster + 1) if path.suffix.lower() == ".png" else range(timeline.frames)
        size, fps = output.size or scene.size, output.fps or scene.fps
        targets.append(Target(path, size, fps, frames, output.max_bytes, output.crf, output.where))
    return targets
