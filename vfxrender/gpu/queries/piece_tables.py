"""Fills in the table of an object's pieces for one instant, from its keys."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import Cache, may_reuse
from vfxrender.gpu.gl.textures import Textures
from vfxrender.gpu.queries.uniforms import jacobian_share
from vfxrender.gpu.records.pieces import PieceTable, PieceUniforms
from vfxrender.gpu.resources.piece_layout import LIFE, MATRIX, PLACE
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.scene.keys.pieces.emission import Emission
from vfxrender.values.instant import Instant
from vfxrender.values.timeline import Moments, Timeline
from vfxrender.world.emitters import Trail
from vfxrender.world.flights import Flight


class PieceTables:
    """Makes one object's tables. Pieces that stand still keep theirs, so that their frames are not drawn again."""

    def __init__(self, renderable: Renderable, timeline: Timeline, textures: Textures, kept: int) -> None:
        """`kept` is for how many instants at once the object is needed."""
        assert renderable.item.pieces and renderable.piece_layout
        self._pieces, self._layout = renderable.item.pieces, renderable.piece_layout
        self._uses, self._timeline, self._textures = renderable.item.effects, timeline, textures
        if renderable.item.physics:  # see `LocalTransform`
            self._timeline = timeline.continuous
        self._reads_time = renderable.effects.traits.reads_time
        self._is_timed = bool(self._pieces.animated or self._pieces.length.curve or self._reads_time)
        self._is_timed |= renderable.item.falls or isinstance(self._pieces, Emission)
        self._tables = Cache[PieceUniforms](kept)
        self._latest: PieceTable | None = None

    def at(
        self, instant: Instant, world_from_object: Floats, flight: Flight | None = None, trail: Trail | None = None
    ) -> PieceUniforms:
        """The columns of the effects' measures are left at zero, for `PieceDeformer`."""
        clocks = (instant.clock, instant.heard) if self._is_timed or not may_reuse() else (0.0, None)
        return self._tables.get(self._filled, *clocks, world_from_object, flight, trail)

    def _filled(
        self, clock: float, heard: float | None, world_from_object: Floats, flight: Flight | None, trail: Trail | None
    ) -> PieceUniforms:
        pieces, layout = self._pieces, self._layout
        moments = pieces.moments(clip := Moments(self._timeline, np.array([clock])).heard_at(heard))
        values = np.zeros((layout.columns, pieces.count, 4), "f4")

        if trail and isinstance(pieces, Emission):
            lives = pieces.lives(clip)
            linear, offsets = pieces.flown(clip, moments, lives, trail.at(lives.births))
        else:
            linear, offsets = pieces.in_world(moments, world_from_object)
        if flight and (is_free := flight.are_free(clock)).any():
            matrices = flight.matrices(flight.step_at(clock))
            linear = np.where(is_free[:, None, None], matrices[:, :3, :3], linear)
            offsets = np.where(is_free[:, None], matrices[:, :3, 3], offsets)
        values[MATRIX, :, :3], values[MATRIX, :, 3] = linear.swapaxes(0, 1), offsets.T
        values[PLACE, :, :3], values[PLACE, :, 3] = moments.pieces.centers, moments.pieces.numbers

        extents = np.tile(pieces.boxes.extent, (pieces.copies, 1)) if pieces.split else pieces.boxes.extent
        stretch = np.sqrt(np.einsum("nij,nij->jn", linear, linear, order="C"))
        sizes = np.maximum((extents.T * stretch).max(axis=0), 1e-20)
        (a, b, c), (d, e, f), (g, h, i) = linear.transpose(1, 2, 0)
        volumes = a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g)
        steps = jacobian_share(np.abs(values[MATRIX, :, 3]).max(axis=0), sizes) * np.where(volumes < 0, -1, 1)
        values[LIFE, :, 2], values[LIFE, :, 3] = sizes, steps
        if self._reads_time:
            values[LIFE, :, 0], values[LIFE, :, 1] = moments.times, moments.phases

        if layout.shape:
            values[layout.shape, :, :3] = np.tile(pieces.origins, (pieces.copies, 1))
            values[layout.shape + 1, :, :3] = extents / 2
        if layout.tint:
            color, opacity = pieces.each.color, pieces.each.opacity
            values[layout.tint, :, :3] = pieces.values(color, moments) if color else 1
            values[layout.tint, :, 3:] = pieces.values(opacity, moments) if opacity else 1
        self._fill_params(values, moments)
        if self._latest is None or not may_reuse() or not np.array_equal(values, self._latest.values):
            self._latest = PieceTable(self._textures, values, pieces.pivot)
        return PieceUniforms(self._latest, pieces.count, moments.pieces.total, pieces.shapes, moments.timeline.period)

    def _fill_params(self, values: Floats, moments: Moments) -> None:
        for use, columns in zip(self._uses, self._layout.effects, strict=True):
            for name, column in columns.params:
                rows, kind = use.values[name].sample(moments), use.effect.params[name].type
                if kind == "rate":
                    rates, which = np.unique(rows, return_inverse=True)
                    rows = np.array([*map(self._timeline.whole_cycles, rates.tolist())])[which].reshape(-1, 1)
                values[column, :, : rows.shape[1]] = np.floor(rows + 0.5) if kind in ("int", "bool") else rows
