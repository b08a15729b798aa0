"""`Poser` turns an object's `animation` and `parts` at one instant into a `Pose`."""

from __future__ import annotations

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.caching import Cache
from vfxrender.errors import InputError, quoted
from vfxrender.geometry.clips import NODE_WIDTH, inherited
from vfxrender.geometry.rig import rest_centers
from vfxrender.scene.keys.animation import blended_state, clip_times
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.parts import OFFSETS
from vfxrender.transforms import inverse, moved, rotation
from vfxrender.values.instant import Instant
from vfxrender.values.timeline import Timeline
from vfxrender.world.pose import Pose, PosedModel

_SCANNED_VERTICES = 200


class Poser:
    """Poses one object. While nothing in its pose changes it gives the same `Pose`, so that other caches hold too."""

    def __init__(self, item: Object, kept: int) -> None:
        """`kept` is for how many instants at once the object is needed."""
        assert item.mesh is not None and item.posing is not None
        self._item, self._mesh, self._posing = item, item.mesh, item.posing
        mesh, rig, changes = item.mesh, item.posing.rig, item.posing.changes
        self._object_from_model = mesh.hierarchy.object_from_model if mesh.hierarchy else np.eye(4)
        self._poses = Cache[Pose](kept)

        self._switches = [one.part.visible for one in changes if one.part.visible]
        self._switch_of_bone = np.full(len(rig.bones.parts), -1)
        for number, change in enumerate(one for one in changes if one.part.visible):
            self._switch_of_bone[change.bones(mesh, rig)] = number

        self._offsets = [one for one in changes if any(getattr(one.part, word) for word in OFFSETS)]
        self._moved = np.unique(np.concatenate([np.empty(0, int), *(one.numbers for one in self._offsets)]))
        rest = self._object_from_model @ rig.skeleton.model_from_part(rig.skeleton.rest)
        centers = rest_centers(mesh, self._moved.tolist()) if len(self._moved) else ()
        pivots = [moved(inverse(rest[part]), center) for part, center in zip(self._moved, centers, strict=True)]
        self._pivots = np.c_[np.reshape(pivots, (-1, 3)), np.ones(len(pivots))]
        """This has the centre of each part that has offsets, in its own space."""
        self._model = PosedModel(mesh, rig, self._palette(rest), with_gradients=item.chain.traits.moves_by_rest)

    def at(self, instant: Instant) -> Pose:
        shown = np.array([instant.number(track) >= 0.5 for track in self._switches] + [True])
        offsets = np.tile(np.array(list(OFFSETS.values()))[:, None, None], (1, len(self._moved), 3))
        for part, numbers in self._offsets:
            for values, word in zip(offsets, OFFSETS, strict=True):
                if track := getattr(part, word):
                    values[np.searchsorted(self._moved, numbers)] = instant.value(track)
        return self._poses.get(self._pose, clip_times(self._posing.sequence, instant), offsets, shown)

    def extreme_times(self, timeline: Timeline, times: Floats) -> set[float]:
        """Gives those of the times at which the model reaches farthest along each axis, by a few of its vertices."""
        if not self._posing.sequence:
            return set()
        rig = self._posing.rig
        # The vertices that stand for the model are some from all over it, and the first that follows each bone.
        step = rig.weights.shape[1] // _SCANNED_VERTICES + 1
        chosen = np.r_[: rig.weights.shape[1] : step, np.unique(rig.influences[0], return_index=True)[1]]
        points, reaches = np.c_[rig.bound["positions"].T[chosen], np.ones(len(chosen))], []
        for time in times.tolist():
            pose = self.at(Instant(timeline, time))
            posed = np.einsum("nij,nj->in", pose.palette[rig.influences[0, chosen], :3], points)
            morphed = pose.state[rig.skeleton.nodes * NODE_WIDTH :].sum()
            reaches.append([*posed.max(axis=1), *-posed.min(axis=1), morphed, -morphed])
        return set(times[np.argmax(reaches, axis=0)].tolist())

    def _pose(self, times: tuple[tuple[int, float, float], ...], offsets: Floats, shown: Floats) -> Pose:
        skeleton = self._posing.rig.skeleton
        with np.errstate(all="ignore"):  # what overflows is refused below
            state = blended_state(self._posing.sequence, times, skeleton)
            parts = self._object_from_model @ skeleton.model_from_part(state)
            if len(self._moved):
                own = self._offset_matrices(parts, *offsets)
                parts = inherited(skeleton.parents, own) @ parts
                palette = self._with_skins_moved(self._palette(parts), own)
            else:
                palette = self._palette(parts)
        if not np.abs(parts).max() <= limits.MAGNITUDE**2 or not np.abs(palette).max() <= limits.MAGNITUDE:
            path = self._mesh.hierarchy and self._mesh.hierarchy.path
            model = quoted(str(path)) if path else "this mesh"
            message = f"posing {model} gives numbers past the limit of {limits.MAGNITUDE:g}; look at its scales"
            raise InputError(message, self._item.where)
        return Pose(self._model, state, parts, palette, ~shown[self._switch_of_bone])

    def _palette(self, object_from_part: Floats) -> Floats:
        bones = self._posing.rig.bones
        return np.concatenate([object_from_part, [self._object_from_model]])[bones.parts] @ bones.inverse_binds

    def _offset_matrices(self, object_from_part: Floats, positions: Floats, turns: Floats, scales: Floats) -> Floats:
        """Gives for each part what its own offsets do in object space."""
        linear = rotation(turns) * scales[:, None]
        pivots = np.einsum("nij,nj->ni", object_from_part[self._moved, :3], self._pivots)
        matrices = np.tile(np.eye(4), (len(object_from_part), 1, 1))
        matrices[self._moved, :3, :3] = linear
        matrices[self._moved, :3, 3] = positions + pivots - np.einsum("nij,nj->ni", linear, pivots)
        return matrices

    def _with_skins_moved(self, palette: Floats, offsets: Floats) -> Floats:
        """A skin follows only its joints, so the offsets of the parts that hold it are added here, innermost first."""
        bones = self._posing.rig.bones
        for part in self._moved[::-1].tolist() if (bones.parts != bones.owners).any() else ():
            end = self._mesh.parts_under(part).stop
            missed = (part <= bones.owners) & (bones.owners < end) & ~((part <= bones.parts) & (bones.parts < end))
            palette[missed] = offsets[part] @ palette[missed]
        return palette
