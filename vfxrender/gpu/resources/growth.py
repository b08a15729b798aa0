"""Keeps the cells of a surface on which one effect grows strips such as blades of grass."""

from __future__ import annotations

from typing import Any

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.caching import Cache, Immutable
from vfxrender.effects.assembly import Defines, baked
from vfxrender.geometry.cells import FADE, FALLOFF_STEEPNESS, Cells
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.variants import Role
from vfxrender.values.instant import nearest_int
from vfxrender.values.ranges import value_range
from vfxrender.values.timeline import Timeline

CELLS_IN_A_ROW = 512  # of the table that shaders read them from
_PREPARED_CELLS = 12_000
_MOST_STRETCH = 2  # deformers may stretch a cell to this many times its roots


class GrowthField(Immutable):
    """A field holds the cells that one effect grows on. They are the same through the clip, so no root ever moves."""

    def __init__(self, renderable: Renderable, role: Role, timeline: Timeline, scale: Floats, density: float) -> None:
        """`scale` and `density` are those of the moment at which the surface has the most roots."""
        item, plan = renderable.item, renderable.plan
        self.role, self.use, self.scale, self.density = role, item.effects[role.step], scale, density
        rule = self.use.effect.header.growth
        assert rule is not None
        segments = min(
            max(nearest_int(value_range(self.use.values[rule.segments], timeline).max()), 1), limits.SEGMENTS
        )
        self.strip_vertices = 2 * segments + 1
        self.most_stretch = _MOST_STRETCH if renderable.effects.moves else 1
        self.mesh = plan.feedback_mesh if item.tessellation.smooth else plan.mesh
        self.cell_texels = 9 if self.mesh.derivation is None else 12
        self.root_defines: Defines = {
            "CELLS_IN_A_ROW": CELLS_IN_A_ROW,
            "CELL_TEXELS": self.cell_texels,
            "SHARDS": (shatters := renderable.effects.shatters),
            **baked(FADE=FADE, FALLOFF_STEEPNESS=FALLOFF_STEEPNESS),
        }
        self.strip_defines: Defines = {"STRIP_VERTICES": self.strip_vertices, "UNLIT": bool(item.material.unlit)}
        cells = Cells.of(self.mesh, with_faces=shatters)
        self.shards = cells if shatters else None
        """These are the whole faces, where a `triangle` hook moves them and the roots must go along."""
        most = _PREPARED_CELLS + 2 * len(cells.tags)
        # A large field has too many cells to prepare. Those near the camera are then refined when they are drawn.
        self.cells, self.is_refined = cells.refined(scale, density, lambda cells: cells, most)
        self.cells_all_round, self.measured = Cache[Cells | None](), Cache[Any]()
        """What gpu/growth/cells.py keeps for all the passes."""
        self.values = Cache[Any]()
        """This keeps the latest `GrowthUniforms`."""
