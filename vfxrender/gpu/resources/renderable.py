"""A `Renderable` is what stays the same about one object through a clip."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from vfxrender import limits
from vfxrender.caching import Cache, Immutable
from vfxrender.geometry.grains import grains
from vfxrender.geometry.mesh import Mesh, surface_area
from vfxrender.geometry.strokes import strokes
from vfxrender.geometry.winding import encloses_solids
from vfxrender.gpu.gl.program import Programs
from vfxrender.gpu.gl.textures import Textures
from vfxrender.gpu.resources.adapting import AdaptiveFaces
from vfxrender.gpu.resources.coarsening import LevelsOfDetail
from vfxrender.gpu.resources.materials import GpuMaterial
from vfxrender.gpu.resources.piece_layout import PieceLayout
from vfxrender.gpu.resources.tessellation import TessellationPlan
from vfxrender.gpu.resources.variants import Role, ShaderVariants
from vfxrender.scene.keys.objects import Object
from vfxrender.values.ranges import value_range
from vfxrender.values.timeline import Timeline

_USUAL_GRAINS = 40_000
_FEW_FACES = 200
_LEVELS: WeakKeyDictionary[Mesh, LevelsOfDetail] = WeakKeyDictionary()  # objects that share a mesh share these
_SOLIDS: WeakKeyDictionary[Mesh, bool] = WeakKeyDictionary()
_MOST_TESTED_FACES = 100_000  # a larger mesh would keep a still waiting


class Renderable(Immutable):
    """A renderable is an object of the scene with its refined mesh, its materials and its shaders."""

    def __init__(
        self,
        name: str,
        item: Object,
        plan: TessellationPlan,
        timeline: Timeline,
        programs: Programs,
        textures: Textures,
    ) -> None:
        self.name, self.item, self.plan, self.effects = name, item, plan, item.chain
        self._timeline, rule = timeline, item.tessellation
        fractional = rule.by_distance or bool(rule.level and (rule.level.curve or rule.level.constant[0] % 1))
        self.piece_layout = PieceLayout(item, item.pieces) if item.pieces else None
        self.shaders = ShaderVariants(programs, item, plan, fractional, self.piece_layout)
        self.materials = {one: GpuMaterial(item, one, timeline, textures) for one, _, _ in plan.mesh.batches}
        self.posed_outlines = Cache[Mesh]()
        self.adaptive_faces = AdaptiveFaces(plan.bisection) if plan.bisection else None
        resolved = [one.resolved for one in self.materials.values()]
        self.is_plain = all(one.is_plain for one in resolved)
        """This tells whether neither the model nor the scene gives any of it a colour."""
        is_open = self.is_plain or plan.mesh.materials[0].lighting == "card"
        self.has_plain_back = is_open and all(one.leaves_back_open for one in resolved)
        """This tells whether an effect is free to colour its back."""

    def roles(self, kind: Literal["copies", "props", "growth", "grains", "outlines"]) -> list[Role]:
        """Gives one for each effect that draws this kind of thing."""
        return [Role(kind, number) for number, effect in enumerate(self.effects) if getattr(effect.header, kind)]

    @cached_property
    def levels_of_detail(self) -> LevelsOfDetail | None:
        """Only a mesh of which nothing but the surface shows has them, and only if no effect paints by vertex."""
        mesh, effects = self.plan.mesh, self.effects
        if not mesh.grids or len(mesh.faces) < _FEW_FACES or self.plan.stage != "mesh" or mesh.shapes is not None:
            return None
        uses_faces = any(self.roles(kind) for kind in ("growth", "grains", "outlines"))
        uses_faces |= any(one.resolved.is_wireframe for one in self.materials.values())
        moves = effects.moves or bool(self.roles("copies"))
        by_vertex = effects.traits.passes_data or effects.traits.clips or effects.shatters or bool(self.item.pieces)
        if uses_faces or (moves and by_vertex) or effects.moves_with_camera or len(mesh.batches) > 1:
            return None
        return _LEVELS.setdefault(mesh, LevelsOfDetail(replace(mesh)))  # a copy, which does not keep its key alive

    @cached_property
    def is_solid(self) -> bool:
        """Tells whether it is closed and opaque, with only such effects as `PointCloud.is_intact` can vouch for."""
        mesh, effects = self.item.mesh, self.effects
        assert mesh is not None
        # The Jacobian does not see what moves a point along its normal, or with its part or its bone.
        opens = effects.traits.moves_by_normal or effects.traits.moves_by_part or bool(self.item.posing)
        opens = opens or effects.shatters or effects.moves_with_camera or (effects.traits.clips and not effects.moves)
        has_holes = any(one.may_be_translucent or one.resolved.is_masked for one in self.materials.values())
        is_dear = len(mesh.faces) > _MOST_TESTED_FACES or bool(mesh.lettering and mesh.lettering.counter)
        if opens or has_holes or is_dear or self.plan.stage == "tube":
            return False
        if mesh not in _SOLIDS:
            _SOLIDS[mesh] = encloses_solids(mesh)
        return _SOLIDS[mesh]

    @cached_property
    def derived_meshes(self) -> dict[Role, Mesh]:
        """Gives the meshes of its effects' grains and outlines, at rest."""
        mesh = self.plan.feedback_mesh if self.item.tessellation.smooth else self.plan.mesh
        meshes = {role: grains(mesh, self._grain_count(mesh, role)) for role in self.roles("grains")}
        return meshes | {role: lines for role in self.roles("outlines") if (lines := strokes(mesh))}

    def _grain_count(self, mesh: Mesh, role: Role) -> int:
        """Gives the grains of one copy of the mesh. Where they would be too many, they are larger than was asked."""
        use, copies = self.item.effects[role.step], self.item.pieces.copies if self.item.pieces else 1
        rule, wanted = use.effect.header.grains, _USUAL_GRAINS / copies
        if rule and rule.size and (size := use.values[rule.size]):
            wanted = surface_area(mesh, np.ones(3)) / max(float(value_range(size, self._timeline).max()) ** 2, 1e-30)
        return max(round(min(wanted, limits.GRAINS / copies)), 1)

    @property
    def reads_camera(self) -> bool:
        """Tells whether the camera can change what it looks like from elsewhere, such as from a light."""
        return self.effects.traits.reads_camera or self.item.tessellation.by_distance or bool(self.roles("growth"))
