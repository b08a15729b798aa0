"""Moves the shards of a broken object. They are a pose of one mesh, so its effects act on all of them as a whole."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.caching import Cache, Immutable
from vfxrender.geometry.mesh import Mesh, unit
from vfxrender.transforms import inverse, moved
from vfxrender.world.flights import Break
from vfxrender.world.pose import derived


class ShardPose(Immutable):
    """This says where the shards of one object are at one instant."""

    def __init__(self, poser: ShardPoser, step: float) -> None:
        self._poser, self.broken, self._step = poser, poser.broken, step
        self._meshes: dict[Mesh, Mesh] = {}

    @cached_property
    def center(self) -> Floats:
        """Gives their centre of mass in the world."""
        return self.broken.shares @ self.broken.flight.poses_at(self._step)[:, :3]

    def center_of(self, vertices: Ints) -> Floats:
        """Gives the mean of some of the mesh's vertices in the world."""
        return moved(self.broken.world_from_object, self.of(self.broken.mesh).positions[vertices].mean(axis=0))

    def of(self, mesh: Mesh) -> Mesh:
        """Poses the mesh of the shards, or any that is derived from it."""
        if mesh not in self._meshes:
            self._meshes[mesh] = self._posed(mesh)
        return self._meshes[mesh]

    def _posed(self, mesh: Mesh) -> Mesh:
        broken, numbers = self.broken, self._poser.numbers_in(mesh)
        matrices = (inverse(broken.world_from_object) @ broken.flight.matrices(self._step)).astype("f4")
        linear, undone = matrices[:, :3, :3], np.linalg.inv(matrices[:, :3, :3])

        def turned(by: Floats, vectors: Floats) -> Floats:
            return np.einsum("nij,nj->ni", by.take(numbers, axis=0), vectors.astype("f4", copy=False))

        return replace(
            mesh,
            unposed=mesh,
            derivation=None,
            positions=turned(linear, mesh.positions) + matrices[:, :3, 3].take(numbers, axis=0),
            normals=unit(turned(undone.swapaxes(1, 2), mesh.normals)),
            welds=None if mesh.welds is None else unit(turned(undone.swapaxes(1, 2), mesh.welds)),
            tangents=None
            if mesh.tangents is None
            else np.c_[turned(linear, mesh.tangents[:, :3]), mesh.tangents[:, 3]],
            rest_gradients=undone.swapaxes(1, 2).reshape(-1, 9)[numbers] if self._poser.with_gradients else None,
        )


class ShardPoser:
    """Poses one object's shards. Once they lie still it gives the same `ShardPose`, so that other caches hold too."""

    def __init__(self, broken: Break, kept: int) -> None:
        """`kept` is for how many instants at once the object is needed."""
        self.broken, self._poses = broken, Cache[ShardPose](kept)
        self.with_gradients = broken.item.chain.traits.moves_by_rest
        self.numbers_in = cache(lambda mesh: np.rint(derived(mesh, broken.numbers[:, None] * 1.0)[:, 0]).astype(int))
        """This gives the shard of each vertex of a derived mesh."""

    def at(self, time: float) -> ShardPose:
        return self._poses.get(self._pose, self.broken.flight.step_at(time))

    def _pose(self, step: float) -> ShardPose:
        return ShardPose(self, step)
