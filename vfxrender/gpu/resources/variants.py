"""Decides which stages, defines and hooks each of an object's draws is compiled with."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from vfxrender.effects.assembly import Defines, PieceColumns, Step
from vfxrender.gpu.gl.program import Program, Programs
from vfxrender.gpu.resources.piece_layout import PieceLayout
from vfxrender.gpu.resources.tessellation import TessellationPlan
from vfxrender.scene.keys.objects import Object

_VERTEX_STAGES = {
    "mesh": ("deform/mesh.vert",),
    "patch": tuple(f"tessellation/patch.{stage}" for stage in ("vert", "tesc", "tese")),
    "tube": tuple(f"tessellation/tube.{stage}" for stage in ("vert", "tesc", "tese")),
}
_GEOMETRY_STAGE = ("deform/face.geom",)
_DERIVED_STAGES = {"grains": ("deform/grain.vert", "deform/grain.geom"), "outlines": ("deform/outline.vert",)}


class Role(NamedTuple):
    """A role is what a draw shows: the object itself, or something that the effect number `step` adds to it."""

    kind: Literal["body", "copies", "props", "growth", "grains", "outlines"] = "body"
    step: int = -1

    @property
    def is_derived(self) -> bool:
        """Tells whether it draws a mesh that is derived from the object's own, with the object's materials."""
        return self.kind in _DERIVED_STAGES


BODY = Role()


class ShaderVariants:
    """Compiles programs as they are asked for. Objects with the same effects and kind of mesh get the same ones."""

    def __init__(
        self,
        programs: Programs,
        item: Object,
        plan: TessellationPlan,
        fractional: bool,
        pieces: PieceLayout | None,
    ) -> None:
        """`fractional` says that tessellation levels need not be whole numbers."""
        effects, self._uses = item.chain, item.effects
        self._programs, self._effects, self._stage, self._fractional = programs, effects, plan.stage, fractional
        self._pieces, self._is_inspected = pieces, plan.is_inspected
        self._attributes: Defines = {
            "SPLIT": plan.mesh.shapes is not None,
            "WELDS": plan.mesh.welds is not None,
            "PARTS": plan.mesh.part_centers is not None,
            "SHARED_UVS": effects.traits.moves_by_uv,
            "SECOND_UVS": plan.mesh.uvs2 is not None,
            "TANGENTS": plan.mesh.tangents is not None and not effects.shatters,
            "POSED": (posed := plan.mesh.derivation is not None) and len(effects) > 0,
            "REST_GRADIENTS": posed and effects.traits.moves_by_rest,
            "COLORS": plan.mesh.colors is not None,
        }
        self._clips: Defines = {"CLIPS": 1} if effects.traits.clips else {}
        self._made: dict[object, Program] = {}

    def feedback(self, role: Role, *, triangles: bool, projects: bool = False) -> Program:
        """Gives the program for transform feedback: of vertices, or of whole triangles after a `triangle` hook.

        One that `projects` also runs the clip-space effects.
        """
        key = (role, triangles, projects)
        if key not in self._made:
            defines: Defines = {"FEEDBACK": 1, "GEOMETRY_STAGE": triangles, "TRIANGLE_HOOK": triangles}
            defines |= {"PROJECTS": projects, "INSPECTED": self._is_inspected and role == BODY}
            first = _DERIVED_STAGES.get(role.kind, _VERTEX_STAGES["mesh"])[:1]
            self._made[key] = self._compiled(first + _GEOMETRY_STAGE * triangles, role, defines)
        return self._made[key]

    def raster(self, role: Role, fragment_stage: str, defines: Defines) -> Program:
        """Gives the program that draws, with the `defines` of the pass and the material."""
        key = (role, fragment_stage, *defines.items())
        if key not in self._made:
            shatters, own = self._effects.shatters, self._clips
            if role.kind == "props":
                stages, own = _VERTEX_STAGES["mesh"], own | {"PROP": 1}
            elif role.is_derived:
                by_face = shatters and role.kind == "outlines"
                stages = _DERIVED_STAGES[role.kind] + _GEOMETRY_STAGE * by_face
                own = own | {"DERIVED": 1, "GEOMETRY_STAGE": len(stages) > 1, "TRIANGLE_HOOK": by_face}
            else:
                geometry = shatters or bool(defines.get("WIREFRAME"))
                stages = _VERTEX_STAGES[self._stage] + _GEOMETRY_STAGE * geometry
                own = own | {"GEOMETRY_STAGE": geometry, "TRIANGLE_HOOK": shatters}
                own |= {"TESSELLATED": self._stage == "patch", "FRACTIONAL_SPACING": self._fractional}
            self._made[key] = self._compiled((*stages, fragment_stage), role, defines | own)
        return self._made[key]

    def growth(self, role: Role, stages: tuple[str, ...], defines: Defines) -> Program:
        """Gives the program for one step of growth: measuring cells, placing roots or drawing strips."""
        key = (role, stages, *defines.items())
        if key not in self._made:
            self._made[key] = self._compiled(stages, role, defines | self._clips)
        return self._made[key]

    def _compiled(self, stages: Sequence[str], role: Role, defines: Defines) -> Program:
        steps: list[Step] = []
        slots, is_query = 0, bool(defines.get("FEEDBACK") and not defines.get("PROJECTS"))
        for number, effect in enumerate(self._effects):
            if sections := self._sections(number, role, is_query):
                has_data = effect.traits.passes_data
                columns = self._pieces.effects[number] if self._pieces else PieceColumns()
                values = self._uses[number].values
                autos = tuple((name, values[name] is None) for name, param in effect.params.items() if param.auto)
                steps.append(Step(number, effect, sections, slots if has_data else None, columns, autos))
                slots += has_data
        attributes = {} if role.kind == "props" else self._attributes
        if self._pieces:
            is_world_prop = role.kind == "props" and self._effects[role.step].header.space == "world"
            attributes = attributes | self._pieces.defines | {"WORLD_PROP": is_world_prop}
        if role.is_derived:  # it has no faces from which to find how its UVs run
            attributes = attributes | {"SHARED_UVS": 0, "SHATTERS": self._effects.shatters}
        moves = self._effects.moves or not (role == BODY or role.is_derived)
        return self._programs.get(stages, attributes | defines | {"DATA": slots, "MOVES": moves}, steps)

    def _sections(self, number: int, role: Role, feedback: bool) -> frozenset[str]:
        """Gives the sections of pipeline/hooks.glsl that run for one effect."""
        effect, own, first_triangle_hook = self._effects[number], number == role.step, self._effects.first_triangle_hook
        is_surface = role.kind in ("body", "copies") or (role.is_derived and not own)
        wanted = {
            "deform_vertex": role.kind != "props" and effect.moves and number < first_triangle_hook,
            "deform_triangle": role.kind != "props" and effect.moves and number >= first_triangle_hook,
            "query": feedback and role == BODY and effect.header.space != "clip",
            "project": effect.header.space == "clip" and effect.has("deform") and not feedback,
            "shade": is_surface and effect.has("shade"),
            "copy": own and role.kind == "copies" and effect.has("copy"),
            "shade_copy": own and role.kind == "copies" and effect.has("shade_copy"),
            "place": own and role.kind == "props",
            "shade_prop": own and role.kind == "props" and effect.has("shade_prop"),
            "grow": own and role.kind == "growth",
            "move_grain": own and role.kind == "grains",
            "trace_outline": own and role.kind == "outlines",
        }
        return frozenset(section for section, taken in wanted.items() if taken)
