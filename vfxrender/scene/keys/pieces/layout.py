"""Works out where each of an object's pieces rests, what time it sees, and where `each` puts it, all on arrays.

A piece is one shape of the mesh in one copy of it. `split` makes the shapes and `repeat` the copies, and there is one
of each without them. Piece `i` is shape `i % shapes` of copy `i // shapes`.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.effects.use import Use
from vfxrender.frozen import frozen
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.geometry.seams import part_boxes
from vfxrender.geometry.shapes import shape_numbers
from vfxrender.scene.keys.pieces.declarations import Each, Repeat, Ring, Stagger
from vfxrender.transforms import moved, rotation
from vfxrender.values.expressions import PIECE_NAMES
from vfxrender.values.randomness import random
from vfxrender.values.timeline import Moments, PieceFacts, Timeline
from vfxrender.values.tracks import Track


@frozen
class Pieces:
    """This holds the layout and the clocks of one object's pieces."""

    mesh: Mesh  # in object space; if it is split, it has `shapes`
    split: str | None
    repeat: Repeat | None
    stagger: Stagger | None
    each: Each
    seeds: tuple[int, int]  # the scene's, and one that is the object's own
    animated: tuple[Track, ...] = ()  # what was read for the pieces: from `each`, and from the effects

    @property
    def copies(self) -> int:
        return self.repeat.count if self.repeat else 1

    @property
    def shapes(self) -> int:
        return len(self.boxes.low)

    @property
    def count(self) -> int:
        return self.copies * self.shapes

    @cached_property
    def boxes(self) -> Box:
        """Gives the bounds of the shapes in the mesh, with a row for each."""
        return part_boxes(self.mesh.positions, shape_numbers(self.mesh) if self.split else None)

    @cached_property
    def origins(self) -> Floats:
        """Gives the origin of each shape's own space in the mesh. If the mesh is split, that is the shape's centre."""
        return self.boxes.center if self.split else np.zeros((1, 3))

    @property
    def pivot(self) -> Floats:
        """Gives a piece's centre in its own space."""
        return np.zeros(3) if self.split else self.mesh.box.center

    @cached_property
    def length(self) -> Track:
        """Gives the length that the pattern of the copies is multiplied by."""
        return self.repeat.length(self.mesh.box.size) if self.repeat else Track(None, np.zeros(1))

    @cached_property
    def _pattern(self) -> Floats:
        return self.repeat.pattern(*self.seeds) if self.repeat else np.zeros((1, 3))

    @cached_property
    def delays(self) -> Floats:
        """Gives the seconds by which each piece's clock lags the clip's."""
        numbers = np.arange(self.count, dtype=float)
        if not self.stagger:
            return 0 * numbers
        ranks = {"first": numbers, "last": -numbers}.get(self.stagger.order)
        if self.stagger.order == "random":
            ranks = np.argsort(random(*self.seeds, numbers)).astype(float)
        elif ranks is None:
            ranks = self._distances_from_center()
        return (ranks - ranks.min()) / (np.ptp(ranks) or 1) * self.stagger.seconds(self.count)

    @property
    def telling_numbers(self) -> set[int]:
        """Gives the first, the last and the latest piece, which are likely to be the outermost."""
        return {0, self.count - 1, int(self.delays.argmax())}

    def _distances_from_center(self) -> Floats:
        """Text and rings count along their order, and so does any layout whose pieces are all equally far out."""
        start = Timeline.without_frames(1).moments(np.zeros(1))
        length = self.length.sample(start) if not self.length.curve else np.ones((1, 1))
        centers = self._centers(np.arange(self.count), length)
        away = np.linalg.norm(centers - Box.around(centers).center, axis=1)
        in_order = isinstance(self.repeat, Ring) or self.split not in (None, "parts")
        if in_order or np.ptp(away) <= 1e-6 * away.max():
            return np.abs(np.arange(self.count) - (self.count - 1) / 2)
        return away

    def _centers(self, numbers: Ints, length: Floats) -> Floats:
        copies, shapes = np.divmod(numbers, self.shapes)
        return self._pattern.take(copies, axis=0) * length + self.boxes.center.take(shapes, axis=0)

    def timeline(self, clip: Timeline) -> Timeline:
        """Gives the timeline that each piece lives on."""
        if clip.loop == "true" or not self.stagger:
            return clip
        return replace(clip, stagger=self.stagger.seconds(self.count))

    def moments(self, clip: Moments, numbers: Ints | None = None) -> Moments:
        """Gives what these pieces, or all, see at the clip's moments: one moment for all, or one for each."""
        numbers = np.arange(self.count) if numbers is None else numbers
        times = clip.times - self.delays[numbers]
        if self.stagger:
            times = times % clip.timeline.end if clip.timeline.loop == "true" else np.maximum(times, 0)
        centers = self._centers(numbers, self.length.sample(clip))
        facts = PieceFacts(numbers.astype(float), self.count, centers, clip.pieces.clip_times)
        return Moments(self.timeline(clip.timeline), times, facts)

    def varies(self, track: Track) -> bool:
        """Tells whether a track's value can differ from piece to piece."""
        return bool(track.curve and (self.stagger or track.words & {"random", *PIECE_NAMES}))

    def varying_params(self, use: Use) -> list[str]:
        """Gives the parameters of an effect that differ from piece to piece. All pieces have the same copies."""
        shared = vars(use.effect.header.copies).values() if use.effect.header.copies else ()
        tracks = {name: one for name, one in use.values.items() if isinstance(one, Track) and name not in shared}
        return [name for name, track in tracks.items() if self.varies(track)]

    def values(self, track: Track, moments: Moments) -> Floats:
        """Gives a row for each piece, or only one where they all have the same."""
        return track.sample(moments if self.varies(track) else moments.first())

    def transforms(self, moments: Moments) -> tuple[Floats, Floats]:
        """Gives object_from_piece at one instant, as linear parts (one may stand for all) and offsets."""
        each = self.each
        linear = rotation(self.values(each.rotation, moments)) * self.values(each.scale, moments)[:, None]
        pivots = np.einsum("nij,j->ni", linear, self.pivot) if self.pivot.any() else 0.0
        return linear, moments.pieces.centers + self.values(each.position, moments) - pivots

    def in_world(self, moments: Moments, world_from_object: Floats) -> tuple[Floats, Floats]:
        """Gives world_from_piece in the same form."""
        linear, offsets = self.transforms(moments)
        turned = world_from_object[:3, :3] @ linear.transpose(1, 2, 0).reshape(3, -1)  # one product, not one a piece
        return turned.reshape(3, 3, -1).transpose(2, 0, 1), moved(world_from_object, offsets)
