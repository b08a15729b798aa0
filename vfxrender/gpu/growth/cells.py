"""Finds the cells that a layer of growth has near the camera, and measures them after the deformers."""

from __future__ import annotations

import math
from typing import NamedTuple

import moderngl
import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import InputError
from vfxrender.geometry.cells import FADE, ROOTS_IN_A_CELL, Cells, density_falloff
from vfxrender.gpu.draw.patches import in_frustum, swept_boxes
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.records.draw_item import GrowthItem
from vfxrender.gpu.records.view import Camera
from vfxrender.gpu.resources.growth import CELLS_IN_A_ROW

_MOST_CELLS = 250_000
_CELLS_ALL_ROUND = 40_000  # with more than this within `far`, only those in a pass's frustum are made


class Surroundings(NamedTuple):
    """This is a part of the world: what is within a sphere and, if there are any, inside some planes."""

    center: Floats
    radius: float
    planes: Floats | None = None
    margin: float = 0.0  # outside the planes


class MeasuredCells(NamedTuple):
    """These are cells on the device, and what decides how many roots each has."""

    table: moderngl.Texture  # for pipeline/growth/cell.glsl
    boxes: tuple[Floats, Floats] | None  # low and high corners round each cell's roots, if those are known
    measures: Floats  # a row for each: the outputs of pipeline/growth/measure.vert

    def slots(self, growth: GrowthItem, planes: Floats, eye: Floats) -> Floats:
        """Gives a row for each cell that has roots in view, nearest first: its number, its roots, and its roots at
        full density."""
        layer, _, values = growth
        seen = np.flatnonzero(_within(self.boxes, Surroundings(eye, values.far, planes, values.reach), self.measures))
        measures = self.measures[seen]
        radius, area, rest_area, dither = measures[:, 3:7].T
        away = np.linalg.norm(measures[:, :3] - eye, axis=1)
        beyond = (away - 1.25 * radius - values.near) / max(values.far - values.near, 1e-20)
        share = np.minimum(1, FADE * values.thinning * density_falloff(np.clip(beyond, 0, 1)))
        if values.density * (rest_area @ share) > limits.BLADES:
            raise _too_many(growth)
        full = values.density * np.minimum(area, layer.most_stretch * rest_area)
        counts = np.ceil(full * share - dither)  # a cell too small for a whole root has one by chance
        order = np.argsort(away, kind="stable")
        return np.c_[seen, counts, full][order[counts[order] > 0]]


def measured_cells(device: Device, growth: GrowthItem, planes: Floats, camera: Camera) -> MeasuredCells:
    """Gives at least the cells that are within `far` of the camera and inside `planes`.

    Unless they are very many, those all round the camera are made. Then every pass shares them, for as long as the
    surface keeps its shape and the camera stays near.
    """
    layer, body, values = growth
    is_whole = layer.is_refined and len(layer.cells.tags) <= _MOST_CELLS
    place = None if is_whole else _all_round(growth, camera.position)
    if is_whole or place:
        surface = body.world_from_object, body.deformation.travel, body.deformation.pose
        near = layer.cells_all_round.get(lambda place, _: _cells_in(growth, place, _CELLS_ALL_ROUND), place, surface)
        if near is not None:
            shape = shape_of(growth, camera)
            return layer.measured.get(lambda _place, _shape: _measured(device, growth, near, camera), place, shape)
    seen = _cells_in(growth, Surroundings(camera.position, values.far, planes, values.reach), _MOST_CELLS)
    if seen is None:
        raise _too_many(growth)
    return _measured(device, growth, seen, camera)


def shape_of(growth: GrowthItem, camera: Camera) -> object:
    """Gives the state of all that the surface's deformers read."""
    return growth.body.deformation, camera if growth.body.renderable.effects.moves_with_camera else None


def _measured(device: Device, growth: GrowthItem, cells: Cells, camera: Camera) -> MeasuredCells:
    (layer, body, _), ctx = growth, device.ctx
    table, count = _table(growth, cells), len(cells.tags)
    texture = ctx.texture(table.shape[1::-1], 4, table, dtype="f4")
    program = body.renderable.shaders.growth(layer.role, ("growth/measure.vert",), layer.root_defines)
    program.bind(body.inputs, camera, cell_table=texture)
    results = ctx.buffer(reserve=32 * max(count, 1))
    ctx.vertex_array(program.native, []).transform(results, moderngl.POINTS, count)
    measures = np.frombuffer(results.read(), "f4").reshape(-1, 8)[:count]
    # A cell that the deformers leave at no finite place has no roots.
    measures = np.where(np.isfinite(measures).all(axis=1, keepdims=True), measures, 0)
    return MeasuredCells(texture, _boxes(growth, cells), measures.astype(float))


def _too_many(growth: GrowthItem) -> InputError:
    message = f"more than {limits.BLADES:,} blades are in view, which is the limit; lower density, near or far"
    return InputError(message, growth.layer.use.where)


def _all_round(growth: GrowthItem, eye: Floats) -> Surroundings | None:
    """Gives a sphere that holds everything within `far` and seldom changes, unless it would have too many cells."""
    far = max(growth.values.far, 1e-30)
    step = 2.0 ** math.floor(math.log2(far / 4))
    radius = (math.ceil(far / step) + 1) * step
    if math.pi * radius**2 * growth.layer.density > _CELLS_ALL_ROUND * ROOTS_IN_A_CELL / 2:
        return None
    return Surroundings(np.round(eye / step) * step + 0.0, radius)


def _cells_in(growth: GrowthItem, place: Surroundings | None, most: int) -> Cells | None:
    """Gives the cells of the faces that show, or None if halving them would make more than `most`."""
    layer, pose, cells = growth.layer, growth.body.deformation.pose, growth.layer.cells
    if pose and pose.hidden.any():
        cells = cells.only(~pose.model.faces_of(layer.mesh, pose.hidden)[cells.faces])
    if place is None:
        return cells

    def wanted(cells: Cells) -> Cells:
        return cells.only(_within(_boxes(growth, cells), place, cells.corners))

    if layer.is_refined:
        return wanted(cells)
    cells, is_refined = cells.refined(layer.scale, layer.density, wanted, most)
    return cells if is_refined else None


def _surface(growth: GrowthItem, cells: Cells) -> Floats:
    """Gives the position, the normal and the weld at each corner."""
    pose = growth.body.deformation.pose
    return cells.posed(pose.of(growth.layer.mesh, whole=True)) if pose else cells.corners[:, :, :9]


def _boxes(growth: GrowthItem, cells: Cells) -> tuple[Floats, Floats] | None:
    travel = growth.body.deformation.travel
    return travel and swept_boxes(_surface(growth, cells)[:, :, :3], growth.body.world_from_object, travel)


def _within(boxes: tuple[Floats, Floats] | None, place: Surroundings, rows: Floats) -> np.ndarray:
    """Tells for each of `rows` whether its box reaches into `place`. Without boxes, any of them may."""
    if boxes is None:
        return np.ones(len(rows), bool)
    gaps = np.maximum(np.maximum(boxes[0] - place.center, place.center - boxes[1]), 0)
    is_near = np.einsum("ni,ni->n", gaps, gaps) < place.radius**2
    return is_near if place.planes is None else is_near & in_frustum(place.planes, *boxes, place.margin)


def _table(growth: GrowthItem, cells: Cells) -> Floats:
    """Gives the texels of every cell. On a surface that shatters, those of the cell's whole face follow its own, and
    then its corners' weights within that face, with the centre of the face's part in their alphas."""
    layer, texels = growth.layer, _texels(growth, cells)
    if layer.shards:
        mesh, faces = layer.mesh, cells.faces
        parts = np.zeros((len(faces), 3)) if mesh.part_centers is None else mesh.part_centers[mesh.faces[faces, 0]]
        within = np.concatenate([cells.weights, parts[:, :, None]], axis=2, dtype="f4")
        texels = np.concatenate([texels, _texels(growth, layer.shards.only(faces)), within], axis=1)
    rows = len(texels) // CELLS_IN_A_ROW + 1
    return np.pad(texels, ((0, rows * CELLS_IN_A_ROW - len(texels)), (0, 0), (0, 0))).reshape(rows, -1, 4)


def _texels(growth: GrowthItem, cells: Cells) -> Floats:
    """Gives a cell's three positions, normals and welds a texel each, with its UVs and its tag in their alphas. The
    positions at rest follow, if it is posed."""
    layer = growth.layer
    texels = np.zeros((len(cells.tags), layer.cell_texels, 4), "f4")
    texels[:, :9, :3] = _surface(growth, cells).reshape(-1, 3, 3, 3).swapaxes(1, 2).reshape(-1, 9, 3)
    texels[:, :6, 3] = cells.corners[:, :, 9:11].reshape(-1, 6)
    texels[:, 6, 3] = (cells.tags + np.uint32(layer.role.step * 0x3779B100 % 2**32)) >> 8
    if layer.cell_texels > 9:
        texels[:, 9:, :3] = cells.positions
    return texels
