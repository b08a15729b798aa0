"""Spheres that stand for an object among an effect's `colliders`: one around it all, or a few fitted to its shape."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.mesh import Box, Mesh, face_normals
from vfxrender.gpu.cache import Cache
from vfxrender.gpu.records.draw_item import Deformation
from vfxrender.scene.frame import span
from vfxrender.scene.objects import Object
from vfxrender.values.timeline import Timeline

FITTED_SPHERES = 6
_SAMPLES = 600
_ROUNDS = 12


def bounding_sphere(points: Floats) -> Floats:
    """Gives a centre and a radius."""
    center = Box.around(points).center
    return np.r_[center, np.linalg.norm(points - center, axis=1).max()]


class FittedSpheres:
    """Divides an object's surface at rest into a few regions, by k-means, and follows each region with a sphere."""

    def __init__(self, item: Object, timeline: Timeline) -> None:
        # The scale counts, so that a box that is stretched into a beam gets a row of spheres.
        mesh, scale = item.mesh, np.abs(span(item.scale, timeline)).max(axis=0)
        assert mesh is not None
        self._scale, self._samples = scale / (scale.max() or 1), Cache[tuple[Ints, Floats, Ints]](2)
        points = _at(mesh.positions, mesh.faces, *self._spread(mesh)) * self._scale
        # The first centres lie along the longest side, where a narrow trail needs them.
        along = np.argsort(points[:, Box.around(points).extent.argmax()], kind="stable")
        self._centers = np.array([points[some].mean(axis=0) for some in np.array_split(along, FITTED_SPHERES)])
        for _ in range(_ROUNDS):
            regions = self._regions(points)
            for region in np.unique(regions):
                self._centers[region] = points[regions == region].mean(axis=0)

    def around(self, shape: Deformation) -> Floats:
        """Gives a row for each sphere. That of a region which is hidden or cut away has no radius."""
        mesh, cloud = shape.feedback_mesh, shape.cloud
        faces, weights, regions = self._samples.get(self._sampled, mesh.unposed or mesh)
        points, spheres = _at(cloud.points, cloud.faces, faces, weights), np.zeros((FITTED_SPHERES, 4))
        is_kept = True if cloud.clips is None else _at(cloud.clips[:, None], cloud.faces, faces, weights)[:, 0] >= 0
        for region, sphere in enumerate(spheres):
            own = points[regions == region]
            sphere[:3] = (own if len(own) else points).mean(axis=0)
            if len(kept := points[(regions == region) & is_kept]):
                # The farthest tenth may stick out, or one ear would make a head twice as wide.
                sphere[:3] = kept.mean(axis=0)
                sphere[3] = np.quantile(np.linalg.norm(kept - sphere[:3], axis=1), 0.9)
        return spheres

    def _sampled(self, mesh: Mesh) -> tuple[Ints, Floats, Ints]:
        faces, weights = self._spread(mesh)
        return faces, weights, self._regions(_at(mesh.positions, mesh.faces, faces, weights) * self._scale)

    def _spread(self, mesh: Mesh) -> tuple[Ints, Floats]:
        """Gives points that are spread evenly over the surface, each as a face and the weights of its corners."""
        areas = np.cumsum(np.linalg.norm(face_normals(mesh.positions * self._scale, mesh.faces), axis=1))
        steps = np.arange(_SAMPLES) + 0.5
        spots = steps[:, None] * [0.7548777, 0.5698403] % 1
        spots = np.where(spots.sum(axis=1, keepdims=True) > 1, 1 - spots, spots)
        return np.searchsorted(areas, steps / _SAMPLES * areas[-1]), np.c_[spots, 1 - spots.sum(axis=1)]

    def _regions(self, points: Floats) -> Ints:
        return np.linalg.norm(points[:, None] - self._centers, axis=2).argmin(axis=1)


def _at(values: Floats, corners: Ints, faces: Ints, weights: Floats) -> Floats:
    return np.einsum("sc,sci->si", weights, values[corners[faces]])
