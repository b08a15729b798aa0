"""Makes the spheres that stand for an object among an effect's `colliders`: one round it all, or a few fitted."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.caching import Cache
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.geometry.sampling import Samples
from vfxrender.scene.keys.objects import Object
from vfxrender.values.ranges import value_range
from vfxrender.values.timeline import Timeline
from vfxrender.world.shapes import Shape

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
        mesh, scale = item.mesh, np.abs(value_range(item.scale, timeline)).max(axis=0)
        assert mesh is not None
        self._scale, self._samples = scale / (scale.max() or 1), Cache[tuple[Samples, Ints]](2)
        points = self._spread(mesh)[1]
        # The first centres lie along the longest side, where a narrow trail needs them.
        along = np.argsort(points[:, Box.around(points).extent.argmax()], kind="stable")
        self._centers = np.array([points[some].mean(axis=0) for some in np.array_split(along, FITTED_SPHERES)])
        for _ in range(_ROUNDS):
            regions = self._regions(points)
            for region in np.unique(regions):
                self._centers[region] = points[regions == region].mean(axis=0)

    def around(self, shape: Shape) -> Floats:
        """Gives a row for each sphere. That of a region which is hidden or cut away has no radius."""
        mesh, cloud = shape.mesh, shape.cloud
        samples, regions = self._samples.get(self._sampled, mesh.unposed or mesh)
        points, spheres = samples.of(cloud.points, cloud.faces), np.zeros((FITTED_SPHERES, 4))
        is_kept = True if cloud.clips is None else samples.of(cloud.clips[:, None], cloud.faces)[:, 0] >= 0
        for region, sphere in enumerate(spheres):
            own = points[regions == region]
            sphere[:3] = (own if len(own) else points).mean(axis=0)
            if len(kept := points[(regions == region) & is_kept]):
                # The farthest tenth may stick out, or one ear would make a head twice as wide.
                sphere[:3] = kept.mean(axis=0)
                sphere[3] = np.quantile(np.linalg.norm(kept - sphere[:3], axis=1), 0.9)
        return spheres

    def _sampled(self, mesh: Mesh) -> tuple[Samples, Ints]:
        samples, points = self._spread(mesh)
        return samples, self._regions(points)

    def _spread(self, mesh: Mesh) -> tuple[Samples, Floats]:
        samples = Samples.over(scaled := mesh.positions * self._scale, mesh.faces, _SAMPLES)
        return samples, samples.of(scaled, mesh.faces)

    def _regions(self, points: Floats) -> Ints:
        return np.linalg.norm(points[:, None] - self._centers, axis=2).argmin(axis=1)
