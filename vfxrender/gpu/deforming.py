"""An object's effects, run in order to settle each one's bounds and measures, and the shape that they leave."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.geometry.refine import cut
from vfxrender.gpu.probe import Cloud, Prober, Question
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.shape import Shape
from vfxrender.gpu.values import STENCIL, bounds_uniforms
from vfxrender.transforms import moved

_MOST_CUTS = 64
_CUT_FACES = 400_000


@dataclass(frozen=True, eq=False)
class Deformed:
    uniforms: Uniforms  # of the object and its effects
    mesh: Mesh  # to draw: the shape's own, with any cuts
    probed: Mesh
    cloud: Cloud  # in world space
    margin: float  # how far from the cloud a drawn point may be; infinite if that is not known
    travel: Box | None  # bounds on how far the effects move any point; None if they are not known


class Deformer:
    def __init__(self, shape: Shape, prober: Prober) -> None:
        self.shape, self.prober = shape, prober
        self._cuts: dict[int, tuple[Mesh, bytes, Mesh]] = {}

    def run(self, own: Uniforms, ambient: Uniforms) -> Deformed:
        """`own` has the object's matrices and its effects' parameters; `ambient` the clock, the seed and a camera."""
        shape, surface, own = self.shape, self.shape.surface, dict(own)
        matrix, mesh = own["object.world_from_object"], surface.probed
        for number in range(len(shape.effects)):
            own |= bounds_uniforms(f"fx{number}_bounds", mesh.box) | {f"fx{number}_measured": (0.0, 0.0)}
        reach, moved_yet = 0.0, False
        for number, effect in enumerate(shape.effects):
            if effect.header.space == "clip":
                continue
            in_world = effect.header.space == "world"
            if "bounds" in effect.code.mentions(*effect.code.hooks) and (moved_yet or in_world):
                before = self.prober.cloud(shape, mesh, ambient | own, number) if moved_yet else _still(mesh, matrix)
                own |= bounds_uniforms(
                    f"fx{number}_bounds", Box.around(before.kept) if len(before.kept) else before.box
                )
            if effect.has("measure"):
                values = self.prober.answers(shape, mesh, ambient | own, number, Question.MEASURE)[:, 0]
                own[f"fx{number}_measured"] = (float(values.min()), float(values.max()))
            if effect.has("cut") and self._may_cut(number):
                unit = own["object.size" if in_world else "object.rest.size"]
                mesh = self._cut(
                    number, mesh, self.prober.answers(shape, mesh, ambient | own, number, Question.CUTS), unit
                )
            if effect.moves and not surface.faithful and effect.has("reach"):
                found = self.prober.answers(shape, mesh, ambient | own, number, Question.REACH)[0, 0]
                reach += abs(float(found)) * (1 if in_world else float(np.linalg.norm(matrix[:3, :3], 2)))
            elif effect.moves and not surface.faithful:
                reach = math.inf
            moved_yet |= effect.moves

        still = _still(mesh, matrix)
        cloud = self.prober.cloud(shape, mesh, ambient | own) if shape.moves else still
        as_drawn = surface.stage == "surface" and surface.faithful
        slack = 0.0 if as_drawn else 0.04 * max(cloud.box.size, own["object.size"])
        margin = math.inf if shape.moves_with_camera or (shape.shatters and not as_drawn) else reach + slack
        travel = self._travel(mesh, still, cloud, ambient | own, reach)
        return Deformed(own, mesh if self._may_cut(0) else surface.mesh, mesh, cloud, margin, travel)

    def _travel(self, mesh: Mesh, still: Cloud, cloud: Cloud, uniforms: Uniforms, reach: float) -> Box | None:
        """Of the surface before it is shattered, which is also where things grow."""
        shape, zero = self.shape, np.zeros(3)
        if not shape.moves or (shape.surface.stage == "surface" and not shape.roles("growth")):
            return None if shape.moves else Box(zero, zero)
        if shape.moves_with_camera or math.isinf(reach):
            return None
        if reach:
            return Box(zero - reach, zero + reach)
        if shape.shatters:
            cloud = self.prober.cloud(shape, mesh, uniforms, shape.first_shard)
            if shape.effects[shape.first_shard].header.space == "object":
                cloud = Cloud(moved(uniforms["object.world_from_object"], cloud.points), cloud.faces)
        sampled = Box.around(cloud.points - still.points)
        return sampled.padded(0.25 * sampled.size)

    def _may_cut(self, number: int) -> bool:
        """A fixed level applies to the mesh as it is."""
        shape = self.shape
        whole = shape.surface.probed is shape.surface.mesh and shape.surface.stage == "surface"
        return whole and shape.item.tessellation.level is None and number <= shape.first_shard

    def _cut(self, number: int, mesh: Mesh, answers: Floats, size: float) -> Mesh:
        first, spacing, count = answers[0, 1:].tolist()
        if not 1 <= count <= _MOST_CUTS:
            return mesh
        key = answers.tobytes()
        if (last := self._cuts.get(number)) and last[0] is mesh and last[1] == key:
            return last[2]
        # A cut has a guard on either side, out of reach of the points' neighbours, so that each side keeps its normal.
        levels, guard = first + spacing * np.arange(int(count)), 1.9 * STENCIL * size
        apart = abs(spacing) > 6 * guard
        levels = np.r_[levels, (levels if apart else levels.min()) - guard, (levels if apart else levels.max()) + guard]
        self._cuts[number] = mesh, key, cut(mesh, answers[:, 0], sorted(set(levels.tolist())), _CUT_FACES)
        return self._cuts[number][2]


def _still(mesh: Mesh, matrix: Floats) -> Cloud:
    return Cloud((matrix[:3, :3] @ mesh.positions.T).T + matrix[:3, 3], mesh.faces)
