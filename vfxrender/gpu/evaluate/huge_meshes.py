"""Cuts up the faces that are too large for the rasteriser to clip."""

from __future__ import annotations

import numpy as np

from vfxrender.analysis.clip import ClipAnalysis
from vfxrender.analysis.times import camera_tracks, placing_tracks
from vfxrender.geometry.refine import graded
from vfxrender.gpu.resources.scene import SceneResources
from vfxrender.transforms import inverse, moved

_HUGE, _LONGEST_EDGE = 1000, 100  # as multiples of half of what the camera sees across
_MOST_GRADED_FACES = 50_000


def grade_huge_meshes(resources: SceneResources, clip: ClipAnalysis, details: dict[str, int]) -> None:
    """Cuts up, round the camera, the faces of a floor or a wall that is vastly larger than what the camera sees.

    Clipping such a face in single precision gives wrong depths, which show as false shadows, and holes.
    """
    longest = _LONGEST_EDGE * clip.span
    for name, renderable in resources.renderables(details).items():
        is_plain = renderable.item.is_rigid and renderable.plan.stage == "mesh" and not renderable.plan.mesh.lettering
        is_plain &= not renderable.item.material.wireframe  # whose triangles are the picture
        if not is_plain or clip.bounds.start.shape(name).cloud.box.size < _HUGE * clip.span:
            continue
        links = clip.bounds.placer.links
        tracks = camera_tracks(clip.scene, links) + placing_tracks(renderable.item, links)
        worlds = [clip.look(time) for time in clip.tracing_times(tracks)]
        matrices, mesh = [one.objects.transform(name).world_from_object for one in worlds], renderable.plan.mesh
        # Each place of the camera, as it would be if the object had stayed where it starts.
        eyes = [
            moved(matrices[0] @ inverse(matrix), one.view.eye) for one, matrix in zip(worlds, matrices, strict=True)
        ]
        positions = moved(matrices[0], mesh.positions.astype(float))
        apart = np.unique(np.round(np.array(eyes) * 4 / longest), axis=0, return_index=True)[1]
        finer = graded(mesh, positions, np.array(eyes)[apart], longest, len(mesh.faces) + _MOST_GRADED_FACES)
        resources.redraw_with(name, details[name], finer)
