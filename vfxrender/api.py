"""The Python interface."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from vfxrender.arrays import Pixels
from vfxrender.errors import NOWHERE
from vfxrender.job.plan import plan
from vfxrender.job.run import Report, run
from vfxrender.scene.document import Document
from vfxrender.scene.model import Scene
from vfxrender.scene.picture import Output

Source = str | os.PathLike[str] | Mapping[str, Any]


def load(path_or_mapping: Source, variant: str | None = None) -> Scene:
    """Reads and checks a scene. Raises InputError with every problem. Needs no OpenGL."""
    return Document.open(path_or_mapping).scene(variant=variant)


def render(scene: Scene | Source, output: str | os.PathLike[str] | None = None, *, device: str = "auto") -> Report:
    """Writes `output`, or else the scene's own outputs."""
    scene = scene if isinstance(scene, Scene) else load(scene)
    if output is not None:
        scene = replace(scene, output=(Output(os.fspath(output), None, None, None, None, NOWHERE),))
    return run(scene, plan(scene), device=device)


def frames(scene: Scene | Source, *, device: str = "auto") -> Iterator[Pixels]:
    """Each frame as a new (height, width, 4) array of sRGB with straight alpha, top row first."""
    from vfxrender.gpu.renderer import Renderer

    renderer = Renderer(scene if isinstance(scene, Scene) else load(scene), device=device)
    return renderer.frames(range(renderer.timeline.frames))
