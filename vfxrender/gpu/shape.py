"""What stays the same about an object through a clip: its surface, and the programs for its effects."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from vfxrender.effects.assembly import Defines, Step
from vfxrender.effects.code import HOOKS
from vfxrender.gpu.program import Program, Programs
from vfxrender.gpu.surfaces import Needs, Surface, needs_of
from vfxrender.scene.objects import Object
from vfxrender.values.timeline import Timeline

_VERTEX_HOOKS = ("measure", "cut", "deform", "triangle", "copy")
_STAGES = {
    "surface": ("surface.vert",),
    "patch": ("patch.vert", "patch.tesc", "patch.tese"),
    "tube": ("tube.vert", "tube.tesc", "tube.tese"),
}


class Role(NamedTuple):
    """Which of an object's forms a program draws: the object itself, or one effect's copies, props or growth."""

    kind: str = "body"
    step: int = -1


BODY = Role()


class Shape:
    def __init__(self, item: Object, timeline: Timeline, programs: Programs, surface_for: Callable[[Needs], Surface]):
        self.item = item
        self.effects = [use.effect for use in item.effects]
        self.mentions = frozenset[str]().union(*(effect.code.mentions(*HOOKS) for effect in self.effects))
        shaping = [effect for effect in self.effects if effect.has(*_VERTEX_HOOKS)]
        moving = frozenset[str]().union(*(effect.code.mentions("derive", *_VERTEX_HOOKS) for effect in shaping))
        self.surface = surface_for(needs_of(item, moving, timeline))
        self.moves = any(effect.moves for effect in self.effects)
        self.projects = any(effect.header.space == "clip" and effect.has("deform") for effect in self.effects)
        self.moves_with_camera = self.projects or bool(moving & {"camera", "toward_camera", "pixel_size"})
        self.moves_with_clock = "clock" in moving
        self.first_shard = next(
            (n for n, effect in enumerate(self.effects) if effect.has("triangle")), len(self.effects)
        )
        self.shatters = self.first_shard < len(self.effects)
        mesh, rule = self.surface.mesh, item.tessellation
        self._defines: Defines = {
            "WELDS": mesh.welds is not None,
            "PARTS": mesh.part_centers is not None,
            "SHARED_UVS": ".uv" in moving,
            "SECOND_UVS": mesh.uvs2 is not None,
            "COLORS": mesh.colors is not None,
        }
        self._glides = rule.by_distance or bool(rule.level and (rule.level.curve or rule.level.constant[0] % 1))
        self._programs = programs
        self._made: dict[object, Program] = {}

    def roles(self, kind: str) -> list[Role]:
        """`kind` is copies, props or growth."""
        return [Role(kind, number) for number, effect in enumerate(self.effects) if getattr(effect.header, kind)]

    def probe(self, role: Role = BODY, *, shards: bool = False) -> Program:
        key = ("probe", role, shards)
        if key not in self._made:
            stages = ("surface.vert", "face.geom") if shards else ("surface.vert",)
            self._made[key] = self._compiled(stages, role, {"PROBE": 1, "GEOMETRY": shards, "SHARDS": shards})
        return self._made[key]

    def program(self, role: Role, last: str, defines: Defines) -> Program:
        """`last` is the fragment stage."""
        key = (role, last, *defines.items())
        if key not in self._made:
            stages: tuple[str, ...] = ("growth.vert", "growth.tesc", "growth.tese", "growth.geom")
            own: Defines = {"CLIPS": 1} if ".clip" in self.mentions else {}
            if role.kind == "props":
                stages, own = _STAGES["surface"], own | {"PROP": 1}
            elif role.kind != "growth":
                geometry = self.shatters or bool(defines.get("WIREFRAME"))
                stages = _STAGES[self.surface.stage] + ("face.geom",) * geometry
                own |= {"GEOMETRY": geometry, "SHARDS": self.shatters, "GLIDES": self._glides}
                own |= {"TESSELLATED": self.surface.stage == "patch"}
            self._made[key] = self._compiled((*stages, last), role, {**defines, **own})
        return self._made[key]

    def _compiled(self, stages: tuple[str, ...], role: Role, defines: Defines) -> Program:
        steps: list[Step] = []
        slots = 0
        for number, effect in enumerate(self.effects):
            if sections := self._sections(number, role, bool(defines.get("PROBE"))):
                has_data = ".data" in effect.code.mentions(*HOOKS)
                steps.append(Step(number, effect, sections, slots if has_data else None))
                slots += has_data
        mesh = {} if role.kind == "props" else self._defines
        return self._programs.get(stages, mesh | defines | {"DATA": slots, "MOVES": self.moves or role != BODY}, steps)

    def _sections(self, number: int, role: Role, probe: bool) -> frozenset[str]:
        effect, own = self.effects[number], number == role.step
        drawn = role.kind in ("body", "copies")
        wanted = {
            "advance": role.kind != "props" and effect.moves and number < self.first_shard,
            "shatter": drawn and effect.moves and number >= self.first_shard,
            "examine": probe and role == BODY and effect.header.space != "clip",
            "project": effect.header.space == "clip" and effect.has("deform") and not probe,
            "paint": drawn and effect.has("shade"),
            "duplicate": own and role.kind == "copies" and effect.has("copy"),
            "paint_copy": own and role.kind == "copies" and effect.has("shade_copy"),
            "arrange": own and role.kind == "props",
            "paint_prop": own and role.kind == "props" and effect.has("shade_prop"),
            "sprout": own and role.kind == "growth",
        }
        return frozenset(section for section, taken in wanted.items() if taken)
