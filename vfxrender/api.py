"""These three functions are the Python interface, which the package exports."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from vfxrender.arrays import Pixels
from vfxrender.document.document import Document
from vfxrender.document.variables import Assignment
from vfxrender.errors import NOWHERE, InputError, Where
from vfxrender.job.report import Report
from vfxrender.job.targets import targets_of
from vfxrender.job.variants import SceneWithTargets, outputs_override, variants_with_targets
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.keys.outputs import Output
from vfxrender.source import open_source
from vfxrender.values.nodes import from_python
from vfxrender.workers.blas import one_blas_thread

File = str | os.PathLike[str]
Source = File | Mapping[str, Any]


@one_blas_thread()
def load(
    path_or_mapping: Source,
    variant: str | None = None,
    *,
    row: str | int | None = None,
    vars: Mapping[str, object] | None = None,
) -> Scene:
    """Reads and checks a scene. Raises InputError with every problem. Needs no OpenGL.

    `row` names a row of its table, by default the first, and `vars` win over every other value of those variables.
    """
    given = [Assignment(name, from_python(value, Where(f"vars[{name!r}]"))) for name, value in (vars or {}).items()]
    return Document.open(path_or_mapping).scene(given, variant, row=None if row is None else str(row))


@one_blas_thread()
def render(
    scene: Scene | Source,
    output: File | Iterable[File] | None = None,
    *,
    device: str = "auto",
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    cache: bool = True,
) -> Report:
    """Writes `output`, or else the scene's own outputs. A file or mapping renders each of its rows and variants."""
    from vfxrender.job.run import run, try_destinations
    from vfxrender.job.workers import drawing_pool

    given = [output] if isinstance(output, str | os.PathLike) else output or ()
    paths = [os.fspath(path) for path in given]
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    if isinstance(scene, Scene):
        scene = replace(scene, output=tuple(Output(path, None, None, None, None) for path in paths) or scene.output)
        clips: Iterable[SceneWithTargets] = [(scene, targets_of(scene))]
    else:
        clips = variants_with_targets(Document.open(scene), [outputs_override(paths, NOWHERE)] if paths else [])
        try_destinations(clips.later_targets)
    rendered = partial(run, device=device, jobs=jobs, progress=progress, cache="on" if cache else "off")
    with drawing_pool() as pool:
        return Report.of_all([rendered(one, targets, pool=pool) for one, targets in clips])


@one_blas_thread()
def frames(scene: Scene | Source, *, device: str = "auto") -> Iterator[Pixels]:
    """Yields each frame as a new (height, width, 4) array of sRGB with straight alpha, top row first."""
    source = open_source(scene if isinstance(scene, Scene) else load(scene), device=device)
    return _on_one_blas_thread(source.frames(range(source.timeline.frames)))


def _on_one_blas_thread(drawn: Iterator[Pixels]) -> Iterator[Pixels]:
    """Lifts the limit between frames, for the caller's own work."""
    draw_next = one_blas_thread()(next)
    while (frame := draw_next(drawn, None)) is not None:
        yield frame
