"""Finds the cells that a field of growth has near the camera, and measures them after the deformers."""

from __future__ import annotations

import math
from typing import NamedTuple

import moderngl
import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.caching import Immutable, may_reuse
from vfxrender.errors import InputError
from vfxrender.frozen import frozen
from vfxrender.geometry.cells import FADE, ROOTS_IN_A_CELL, Cells, density_falloff
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.draw.patches import in_frustum, swept_boxes
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.program import Program
from vfxrender.gpu.records.draw_item import Deformation, GrowthItem, GrowthUniforms
from vfxrender.gpu.records.effects import EffectInputs
from vfxrender.gpu.records.view import STAND_IN_CAMERA, Camera
from vfxrender.gpu.resources.growth import CELLS_IN_A_ROW, GrowthField
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.world.pose import Pose

_MOST_CELLS = 250_000
_CELLS_ALL_ROUND = 40_000  # with more than this within `far`, only those in a pass's frustum are made


class Surroundings(NamedTuple):
    """This is a part of the world: what is within a sphere and, if there are any, inside some planes."""

    center: Floats
    radius: float
    planes: Floats | None = None
    margin: float = 0.0  # outside the planes


class _PlacedMesh(NamedTuple):
    """This is what the CPU knows of a field's surface. It often lasts while the deformers change the shape."""

    field: GrowthField
    world_from_object: Floats
    travel: Box | None
    pose: Pose | None


class Surface(NamedTuple):
    """This is all that decides the shape on which a field grows. The rest of its object may change meanwhile."""

    field: GrowthField
    renderable: Renderable
    deformation: Deformation
    camera: Camera  # the stand-in, unless the deformers read it

    @classmethod
    def of(cls, growth: GrowthItem, camera: Camera) -> Surface:
        field, body, _ = growth
        reads_camera = body.renderable.effects.moves_with_camera or not may_reuse()
        return cls(field, body.renderable, body.deformation, camera if reads_camera else STAND_IN_CAMERA)

    @property
    def inputs(self) -> EffectInputs:
        return self.deformation.completed(self.deformation.inputs)

    @property
    def placed(self) -> _PlacedMesh:
        shape = self.deformation
        return _PlacedMesh(self.field, shape.inputs.object.world_from_object, shape.travel, shape.pose)

    def program(self, stage: str) -> Program:
        return self.renderable.shaders.growth(self.field.role, (stage,), self.field.root_defines)


@frozen
class MeasuredCells(Immutable):
    """These are cells on the device, and what decides how many roots each has."""

    field: GrowthField
    table: moderngl.Texture  # for pipeline/growth/cell.glsl
    boxes: tuple[Floats, Floats] | None  # low and high corners round each cell's roots, if those are known
    measures: Floats  # a row for each: the outputs of pipeline/growth/measure.vert

    def slots(self, values: GrowthUniforms, planes: Floats, eye: Floats) -> Floats:
        """Gives a row for each cell that has roots in view, nearest first: its number, its roots, and its roots at
        full density."""
        seen = np.flatnonzero(_within(self.boxes, Surroundings(eye, values.far, planes, values.reach), self.measures))
        measures = self.measures[seen]
        radius, area, rest_area, dither = measures[:, 3:7].T
        away = np.linalg.norm(measures[:, :3] - eye, axis=1)
        beyond = (away - 1.25 * radius - values.near) / max(values.far - values.near, 1e-20)
        share = np.minimum(1, FADE * values.thinning * density_falloff(np.clip(beyond, 0, 1)))
        if values.density * (rest_area @ share) > limits.BLADES:
            raise _too_many(self.field)
        full = values.density * np.minimum(area, self.field.most_stretch * rest_area)
        counts = np.ceil(full * share - dither)  # a cell too small for a whole root has one by chance
        order = np.argsort(away, kind="stable")
        return np.c_[seen, counts, full][order[counts[order] > 0]]


def measured_cells(
    device: Device, surface: Surface, values: GrowthUniforms, planes: Floats, eye: Floats
) -> MeasuredCells:
    """Gives at least the cells that are within `far` of the `eye` and inside `planes`.

    Unless they are very many, those all round the eye are made. Then every pass shares them, for as long as the
    surface keeps its shape and the eye stays near.
    """
    field = surface.field
    is_whole = field.is_refined and len(field.cells.tags) <= _MOST_CELLS
    place = None if is_whole else _all_round(values.far, field.density, eye)
    if (is_whole or place) and (near := field.measured.get(_measured_all_round, device, surface, place)):
        return near
    seen = _cells_in(surface.placed, Surroundings(eye, values.far, planes, values.reach), _MOST_CELLS)
    if seen is None:
        raise _too_many(field)
    return _measured(device, surface, seen)


def _measured_all_round(device: Device, surface: Surface, place: Surroundings | None) -> MeasuredCells | None:
    cells = surface.field.cells_all_round.get(_cells_in, surface.placed, place, _CELLS_ALL_ROUND)
    return None if cells is None else _measured(device, surface, cells)


def _measured(device: Device, surface: Surface, cells: Cells) -> MeasuredCells:
    ctx, table, count = device.ctx, _table(surface.placed, cells), len(cells.tags)
    texture = ctx.texture(table.shape[1::-1], 4, table, dtype="f4")
    program = surface.program("growth/measure.vert")
    program.bind(surface.inputs, surface.camera, cell_table=texture)
    results = ctx.buffer(reserve=32 * max(count, 1))
    ctx.vertex_array(program.native, []).transform(results, moderngl.POINTS, count)
    measures = np.frombuffer(results.read(), "f4").reshape(-1, 8)[:count]
    # A cell that the deformers leave at no finite place has no roots.
    measures = np.where(np.isfinite(measures).all(axis=1, keepdims=True), measures, 0)
    return MeasuredCells(surface.field, texture, _boxes(surface.placed, cells), measures.astype(float))


def _too_many(field: GrowthField) -> InputError:
    message = f"more than {limits.BLADES:,} blades are in view, which is the limit; lower density, near or far"
    return InputError(message, field.use.where)


def _all_round(far: float, density: float, eye: Floats) -> Surroundings | None:
    """Gives a sphere that holds everything within `far` and seldom changes, unless it would have too many cells."""
    far = max(far, 1e-30)
    step = 2.0 ** math.floor(math.log2(far / 4))
    radius = (math.ceil(far / step) + 1) * step
    if math.pi * radius**2 * density > _CELLS_ALL_ROUND * ROOTS_IN_A_CELL / 2:
        return None
    return Surroundings(np.round(eye / step) * step + 0.0, radius)


def _cells_in(placed: _PlacedMesh, place: Surroundings | None, most: int) -> Cells | None:
    """Gives the cells of the faces that show, or None if halving them would make more than `most`."""
    field, pose, cells = placed.field, placed.pose, placed.field.cells
    if pose and pose.hidden.any():
        cells = cells.only(~pose.model.faces_of(field.mesh, pose.hidden)[cells.faces])
    if place is None:
        return cells

    def wanted(cells: Cells) -> Cells:
        return cells.only(_within(_boxes(placed, cells), place, cells.corners))

    if field.is_refined:
        return wanted(cells)
    cells, is_refined = cells.refined(field.scale, field.density, wanted, most)
    return cells if is_refined else None


def _corners(placed: _PlacedMesh, cells: Cells) -> Floats:
    """Gives the position, the normal and the weld at each corner."""
    pose = placed.pose
    return cells.posed(pose.of(placed.field.mesh, whole=True)) if pose else cells.corners[:, :, :9]


def _boxes(placed: _PlacedMesh, cells: Cells) -> tuple[Floats, Floats] | None:
    travel = placed.travel
    return travel and swept_boxes(_corners(placed, cells)[:, :, :3], placed.world_from_object, travel)


def _within(boxes: tuple[Floats, Floats] | None, place: Surroundings, rows: Floats) -> np.ndarray:
    """Tells for each of `rows` whether its box reaches into `place`. Without boxes, any of them may."""
    if boxes is None:
        return np.ones(len(rows), bool)
    gaps = np.maximum(np.maximum(boxes[0] - place.center, place.center - boxes[1]), 0)
    is_near = np.einsum("ni,ni->n", gaps, gaps) < place.radius**2
    return is_near if place.planes is None else is_near & in_frustum(place.planes, *boxes, place.margin)


def _table(placed: _PlacedMesh, cells: Cells) -> Floats:
    """Gives the texels of every cell. On a surface that shatters, those of the cell's whole face follow its own, and
    then its corners' weights within that face, with the centre of the face's part in their alphas."""
    field, texels = placed.field, _texels(placed, cells)
    if field.shards:
        mesh, faces = field.mesh, cells.faces
        parts = np.zeros((len(faces), 3)) if mesh.part_centers is None else mesh.part_centers[mesh.faces[faces, 0]]
        within = np.concatenate([cells.weights, parts[:, :, None]], axis=2, dtype="f4")
        texels = np.concatenate([texels, _texels(placed, field.shards.only(faces)), within], axis=1)
    rows = len(texels) // CELLS_IN_A_ROW + 1
    return np.pad(texels, ((0, rows * CELLS_IN_A_ROW - len(texels)), (0, 0), (0, 0))).reshape(rows, -1, 4)


def _texels(placed: _PlacedMesh, cells: Cells) -> Floats:
    """Gives a cell's three positions, normals and welds a texel each, with its UVs and its tag in their alphas. The
    positions at rest follow, if it is posed."""
    field = placed.field
    texels = np.zeros((len(cells.tags), field.cell_texels, 4), "f4")
    texels[:, :9, :3] = _corners(placed, cells).reshape(-1, 3, 3, 3).swapaxes(1, 2).reshape(-1, 9, 3)
    texels[:, :6, 3] = cells.corners[:, :, 9:11].reshape(-1, 6)
    texels[:, 6, 3] = (cells.tags + np.uint32(field.role.step * 0x3779B100 % 2**32)) >> 8
    if field.cell_texels > 9:
        texels[:, 9:, :3] = cells.positions
    return texels
