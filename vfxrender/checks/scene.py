"""Runs every check on a scene, and holds those of its camera, background and length."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from vfxrender import limits
from vfxrender.analysis.origin import far_warnings
from vfxrender.checks.captions import check_captions
from vfxrender.checks.motion import check_motion
from vfxrender.checks.physics import check_physics
from vfxrender.checks.references import check_references
from vfxrender.checks.together import check_together
from vfxrender.checks.workload import check_workload
from vfxrender.errors import Where
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.camera import CameraKeys
from vfxrender.values.nodes import Mapping
from vfxrender.values.reading import Reading
from vfxrender.values.timeline import Timeline


def check(scene: Scene, root: Mapping, reading: Reading, also: Callable[[Scene], object] | None = None) -> None:
    """Notes problems and warnings in `reading`. Where a value was wrong, `scene` holds its default."""
    stage = scene if isinstance(scene, Stage) else Stage.empty(scene)
    check_references(stage, root, reading)
    _check_camera(stage.camera, reading)
    if scene.shows_background:
        _check_background(stage, root, reading)
    before = len(reading.log.problems)
    timelines = _timelines(scene, root, reading)
    # The default that stands in for a wrong output is not the user's.
    if also and (reading.log.trusts(scene.where, "output") or scene.output[0].where != scene.where):
        with reading.log.noting(scene.where):
            also(scene if timelines and len(reading.log.problems) == before else _untimed(scene))
    check_motion(stage, timelines, reading)
    if scene.layers:
        from vfxrender.checks.layers import check_layers

        check_layers(scene, timelines, reading)
    if any(item.repeat or item.split for item in stage.objects.values()):
        from vfxrender.checks.pieces import check_pieces

        check_pieces(stage, timelines, reading)
    check_physics(stage, reading)
    check_workload(stage, reading)
    check_together(scene, reading)
    if not reading.log.problems:
        reading.log.warnings += far_warnings(stage)
    check_captions(scene.captions, [output.size or scene.size for output in scene.output], reading)


def _check_camera(camera: CameraKeys, reading: Reading) -> None:
    if camera.position and camera.offset:
        reading.log.refuse("the camera has both position and offset; keep one of the two", camera.offset.where)
    if camera.height and camera.projection == "perspective":
        reading.log.warn("height does nothing without projection: orthographic", camera.height.where)
    if camera.elevation and (camera.position or camera.offset):
        message = "elevation does nothing to a camera that has a position or an offset"
        reading.log.warn(message, camera.elevation.where)


def _check_background(scene: Stage, root: Mapping, reading: Reading) -> None:
    lacks_panorama = not scene.environment and reading.log.trusts(scene.where, "environment")
    if scene.background == "environment" and lacks_panorama:
        message = "background: environment shows the scene's panorama, but it has none; add environment: FILE.hdr"
        reading.log.refuse(message, (root.get("background") or root).where)


def _untimed(scene: Scene) -> Scene:
    """Gives the scene with a valid length in place of a wrong one, so that the outputs' own faults still show."""
    outputs = tuple(replace(one, fps=None) for one in scene.output)
    background = "transparent" if scene.has_alpha else "studio"
    return Stage.empty(scene, duration=1, fps=1, poster=None, output=outputs, background=background)


def _timelines(scene: Scene, root: Mapping, reading: Reading) -> list[Timeline]:
    """Gives a timeline for each frame rate at which the clip has a possible length, and refuses the others."""
    # A stray key makes every absent one doubtful, but the frames of a default duration are still worth judging.
    if any(root.get(word) and not reading.log.trusts(scene.where, word) for word in ("duration", "loop")):
        return []
    rates: dict[float, Where] = {}
    if reading.log.trusts(scene.where, "fps") or not root.get("fps"):
        rates[scene.fps] = (root.get("duration") or root.get("fps") or root).where
    for output in scene.output:
        if output.fps:
            rates.setdefault(output.fps, output.where)
    timelines = []
    for fps, where in rates.items():
        timeline, clip = scene.timeline(fps), f"a duration of {scene.duration:g} s at {fps:g} fps"
        if timeline.frames < 1:
            reading.log.refuse(f"{clip} gives no frames; raise the duration or the fps", where)
        elif timeline.frames > limits.FRAMES:
            excess = f"gives {timeline.frames:,} frames; the limit is {limits.FRAMES:,}"
            reading.log.refuse(f"{clip} {excess}, so lower the duration or the fps", where)
        else:
            timelines.append(timeline)
    return timelines
