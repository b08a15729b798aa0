"""Keeps the places on a deformed surface from which strips grow, in a vertex buffer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import moderngl
import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.caching import Cache, Immutable, Value
from vfxrender.frozen import frozen
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.program import Program
from vfxrender.gpu.growth.cells import MeasuredCells, Surface, measured_cells
from vfxrender.gpu.records.draw_item import GrowthItem, GrowthUniforms
from vfxrender.gpu.records.view import STAND_IN_CAMERA, Camera

# Thinner slices hide more, but each costs as much as hundreds of triangles, and the very thinnest leave gaps.
_FEWEST_IN_A_SLICE, _THINNEST_SLICE = 250, 0.35  # in roots, and in the heights of a strip
_COLUMNS = ("position_and_scale", "normal_and_widen", "tangent_and_u", "anchor_and_v", "random_numbers")
_ROOT_BYTES = 16 * len(_COLUMNS)


@frozen
class _Wanted(Value):
    """This is all that decides which roots a view has, and where they are."""

    surface: Surface
    values: GrowthUniforms
    planes: Floats
    camera: Camera


@frozen
class _Batch(Immutable):
    """These are as many cells as have their roots in the buffer at once, with their rows of `MeasuredCells.slots`."""

    cells: MeasuredCells
    slots: Floats


class Roots:
    """Holds one field's roots as one view needs them, and places them again only when the surface or view changes."""

    def __init__(self, device: Device) -> None:
        self._device, self._is_sorted = device, device.profile.shades_hidden_fragments
        self._slots, self.buffer, self._order = (device.ctx.buffer(reserve=_ROOT_BYTES, dynamic=True) for _ in range(3))
        self._chosen, self._placed = Cache[list[_Batch]](), Cache[int]()
        self._arrays: dict[Program, moderngl.VertexArray] = {}
        self.slices: list[range] = []
        """Where the driver shades hidden fragments: the roots that are in the buffer, in slices from near to far."""

    def batches(self, growth: GrowthItem, planes: Floats, camera: Camera) -> Iterator[int]:
        """Fills the buffer with the roots inside four or eight `planes`, nearest first, and gives how many it holds.

        Where they are too many it does so several times. A framebuffer must be bound.
        """
        surface = Surface.of(growth, camera)
        if surface.camera is not camera:  # the depth range follows the objects, and only deformers could read it
            camera = replace(camera, clip_from_world=STAND_IN_CAMERA.clip_from_world)
        wanted = _Wanted(surface, growth.values, planes, camera)
        for batch in self._chosen.get(self._choose, wanted):
            yield self._placed.get(self._place, wanted, batch)

    def array(self, program: Program) -> moderngl.VertexArray:
        """Gives the roots as the points that pipeline/growth/growth.vert reads."""
        if program not in self._arrays:
            layout = " ".join("4f" if name in program.attributes else "16x" for name in _COLUMNS)
            content = [(self.buffer, layout, *(name for name in _COLUMNS if name in program.attributes))]
            order = self._order if self._is_sorted else None
            self._arrays[program] = self._device.ctx.vertex_array(program.native, content, index_buffer=order)
        return self._arrays[program]

    def _choose(self, wanted: _Wanted) -> list[_Batch]:
        values, planes, eye = wanted.values, wanted.planes, wanted.camera.position
        cells = measured_cells(self._device, wanted.surface, values, planes, eye)
        slots = cells.slots(values, planes, eye)
        batch = np.cumsum(slots[:, 1]) // self._device.profile.most_roots
        ends = np.flatnonzero(np.diff(batch, prepend=-1, append=-1))
        return [_Batch(cells, slots[start:end]) for start, end in pairwise(ends)]

    def _place(self, wanted: _Wanted, batch: _Batch) -> int:
        slots, counts, camera, values = batch.slots, batch.slots[:, 1].astype(int), wanted.camera, wanted.values
        rows = np.repeat(np.c_[slots[:, 0], np.cumsum(counts) - counts, slots[:, 2]].astype("f4"), counts, axis=0)
        _fill(self._slots, rows)
        if self.buffer.size < _ROOT_BYTES * len(rows):
            self.buffer.orphan(_ROOT_BYTES * (len(rows) * 9 // 8))
        program = wanted.surface.program("growth/root.vert")
        if program not in self._arrays:
            self._arrays[program] = self._device.ctx.vertex_array(program.native, [(self._slots, "3f", "slot")])
        sides = np.resize(wanted.planes, (8, 4))
        program.bind(wanted.surface.inputs, camera, values, cell_table=batch.cells.table, frustum_sides=sides)
        self._arrays[program].transform(self.buffer, moderngl.POINTS, len(rows))
        return self._sort(len(rows), camera, values.height) if self._is_sorted else len(rows)

    def _sort(self, count: int, camera: Camera, height: float) -> int:
        """Orders the roots in slices from near to far, for occlusion culling, and leaves out those that have no size.

        Within a slice neighbours stay together, since llvmpipe runs a loop for eight roots as long as one needs it.
        """
        roots = np.frombuffer(self.buffer.read(_ROOT_BYTES * count), "f4").reshape(count, -1)[:, :4].copy()
        alive = np.flatnonzero(roots[:, 3] > 0)
        depths, sideways = np.array([-camera.back, camera.right]) @ (roots[alive, :3] - camera.position).T
        order = _sorted_by(depths)
        depths, start, self.slices = depths[order], 0, []
        while start < len(order):
            end = max(start + _FEWEST_IN_A_SLICE, int(depths.searchsorted(depths[start] + _THINNEST_SLICE * height)))
            self.slices.append(range(start, min(end, len(order))))
            start = end
        order = order[_sorted_by(sideways[order], np.repeat(np.arange(len(self.slices)), list(map(len, self.slices))))]
        _fill(self._order, alive[order].astype("u4"))
        return len(alive)


def _sorted_by(values: Floats, groups: Ints | int = 0) -> Ints:
    """Gives the order by group, and then by the values to 20 bits. Sorting whole numbers is several times as quick."""
    low, high = values.min(initial=np.inf), values.max(initial=-np.inf)
    ranks = ((values - low) * ((2**20 - 1) / (high - low or 1))).astype(np.int64)
    return np.sort(groups << 44 | ranks << 24 | np.arange(len(values))) & (2**24 - 1)


def _fill(buffer: moderngl.Buffer, values: np.ndarray) -> None:
    buffer.orphan(max(values.nbytes, 4))
    buffer.write(values)
