"""Checks what can only be judged once a whole scene has been read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from vfxrender import limits
from vfxrender.errors import Problem, Where
from vfxrender.scene.captions import check_captions
from vfxrender.scene.model import Scene
from vfxrender.scene.motion import check_motion
from vfxrender.scene.origin import far_warnings
from vfxrender.scene.picture import Camera
from vfxrender.scene.piece_checks import check_pieces
from vfxrender.scene.references import check_references
from vfxrender.scene.shots import shows_gaps
from vfxrender.scene.workload import check_workload
from vfxrender.values.kinds import Reading
from vfxrender.values.nodes import Mapping
from vfxrender.values.timeline import Timeline


def check(scene: Scene, root: Mapping, reading: Reading, also: Callable[[Scene], object] | None = None) -> None:
    """Notes problems and warnings in `reading`. Where a value was wrong, `scene` holds its default."""
    check_references(scene, root, reading)
    _check_camera(scene.camera, reading)
    _check_background(scene, root, reading)
    before = len(reading.problems)
    timelines = _timelines(scene, root, reading)
    # The default that stands in for a wrong output is not the user's.
    if also and (reading.trusts(scene.where, "output") or scene.output[0].where != scene.where):
        with reading.noting(scene.where):
            also(scene if timelines and len(reading.problems) == before else _untimed(scene))
    check_motion(scene, timelines, reading)
    check_pieces(scene, timelines, reading)
    check_workload(scene, reading)
    if not reading.problems:
        reading.warnings += far_warnings(scene)
    check_captions(scene.captions, [output.size or scene.size for output in scene.output], reading)


def _check_camera(camera: Camera, reading: Reading) -> None:
    if camera.position and camera.offset:
        reading.refuse("the camera has both position and offset; keep one of the two", camera.offset.where)
    if camera.height and camera.projection == "perspective":
        reading.warnings.append(Problem("height does nothing without projection: orthographic", camera.height.where))
    if camera.elevation and (camera.position or camera.offset):
        message = "elevation does nothing to a camera that has a position or an offset"
        reading.warnings.append(Problem(message, camera.elevation.where))


def _check_background(scene: Scene, root: Mapping, reading: Reading) -> None:
    # Beside shots or panes, each of them may bring its own panorama.
    is_drawn = not (scene.shots or scene.panes) or shows_gaps(scene)
    lacks_panorama = not scene.environment and reading.trusts(scene.where, "environment")
    if scene.background == "environment" and is_drawn and lacks_panorama:
        message = "background: environment shows the scene's panorama, but it has none; add environment: FILE.hdr"
        reading.refuse(message, (root.get("background") or root).where)


def _untimed(scene: Scene) -> Scene:
    """Gives the scene with a valid length in place of a wrong one, so that the outputs' own faults still show."""
    outputs = tuple(replace(one, fps=None) for one in scene.output)
    return replace(scene, duration=1, fps=1, poster=None, output=outputs, shots=(), lasts_its_panes=False)


def _timelines(scene: Scene, root: Mapping, reading: Reading) -> list[Timeline]:
    """Gives a timeline for each frame rate at which the clip has a possible length, and refuses the others."""
    # A stray key makes every absent one doubtful, but the frames of a default duration are still worth judging.
    if any(root.get(word) and not reading.trusts(scene.where, word) for word in ("duration", "loop")):
        return []
    rates: dict[float, Where] = {}
    if reading.trusts(scene.where, "fps") or not root.get("fps"):
        rates[scene.fps] = (root.get("duration") or root.get("fps") or root).where
    for output in scene.output:
        if output.fps:
            rates.setdefault(output.fps, output.where)
    timelines = []
    for fps, where in rates.items():
        timeline, clip = scene.timeline(fps), f"a duration of {scene.duration:g} s at {fps:g} fps"
        if timeline.frames < 1:
            reading.refuse(f"{clip} gives no frames; raise the duration or the fps", where)
        elif timeline.frames > limits.FRAMES:
            excess = f"gives {timeline.frames:,} frames; the limit is {limits.FRAMES:,}"
            reading.refuse(f"{clip} {excess}, so lower the duration or the fps", where)
        else:
            timelines.append(timeline)
    return timelines
