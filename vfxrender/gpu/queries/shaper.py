"""`DeviceShaper` is the world's `Shaper` on a device: it runs objects' effects and reads back what they leave."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from vfxrender.arrays import Floats
from vfxrender.caching import Cache, may_reuse
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.normals import only_used
from vfxrender.geometry.refine import edge_lengths, split_long_edges
from vfxrender.gpu.queries.deformation import Deformer, undeformed
from vfxrender.gpu.queries.feedback import Subject, TransformFeedback, naming_the_time
from vfxrender.gpu.queries.heights import HeightQuery
from vfxrender.gpu.queries.items import DeviceShape, ItemMaker, device_shape
from vfxrender.gpu.queries.object_lists import object_lists
from vfxrender.gpu.queries.piece_deformation import PieceDeformer
from vfxrender.gpu.queries.piece_tables import PieceTables
from vfxrender.gpu.queries.uniforms import clock_at, effect_params, object_uniforms
from vfxrender.gpu.records.effects import EffectInputs, InstanceUniforms, ObjectLists, ObjectUniforms
from vfxrender.gpu.records.view import STAND_IN_CAMERA, Camera, distant_camera
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.scene import SceneResources
from vfxrender.scene.keys.objects import Object
from vfxrender.transforms import inverse, moved
from vfxrender.values.instant import Instant
from vfxrender.values.timeline import Timeline
from vfxrender.world.anchors import vertices_under
from vfxrender.world.placement import Placement, instants_shown
from vfxrender.world.pose import only_faces
from vfxrender.world.shapes import Figure, PointCloud

AnyDeformer = Deformer | PieceDeformer
_SURFACE_FACES = 300_000


class DeviceShaper:
    """Holds each object's renderable and deformer for one timeline, and keeps the latest of their results."""

    def __init__(
        self,
        resources: SceneResources,
        details: Mapping[str, int],
        timeline: Timeline,
        feedback: TransformFeedback,
        heights: HeightQuery,
        *,
        bounds_only: bool = False,
    ) -> None:
        """With `bounds_only`, most pieces of a crowd are left out, and a counter always has its widest text."""
        self._resources, self._details, self._bounds_only = resources, details, bounds_only
        self.feedback, self._heights, self.items = feedback, heights, ItemMaker(resources, feedback)
        self.renderables = renderables = resources.renderables(details)
        self._kept = kept = {name: instants_shown(one.item, timeline) for name, one in renderables.items()}
        self._deformers = {name: self._deformer(one) for name, one in renderables.items()}
        self._piece_tables = {
            name: PieceTables(one, timeline, resources.textures, kept[name])
            for name, one in renderables.items()
            if one.item.pieces
        }
        self._counters = {
            name: (mesh.lettering.counter, Cache[tuple[Renderable, AnyDeformer]](kept[name]))
            for name, one in renderables.items()
            if not bounds_only and (mesh := one.item.mesh) and mesh.lettering and mesh.lettering.counter
        }
        self._uniforms = {name: Cache[tuple[ObjectUniforms, InstanceUniforms]]() for name in renderables}
        self._plain_shapes = {
            name: Cache[DeviceShape]()
            for name, one in renderables.items()
            if one.item.is_rigid and not one.item.effects and name not in self._counters
        }
        """An object without effects needs no device, and its matrix alone decides its shape."""
        self._shards: dict[tuple[str, Object], tuple[Renderable, AnyDeformer]] = {}
        self._no_lists = ObjectLists({}, resources.textures.blank)
        self._cameras = Cache[Camera]()
        self._stopped_clock = clock_at(Instant(timeline, 0.0))
        """Effects that do not read the time are given this, so that their results can be kept."""

    @property
    def has_live_pictures(self) -> bool:
        return self._resources.textures.has_moving

    def mesh(self, name: str) -> Mesh:
        return self.renderables[name].plan.feedback_mesh

    def shape(self, placement: Placement, name: str) -> DeviceShape:
        instant, matrix = placement.instant, placement.transform(name).world_from_object
        renderable, deformer, textures = self.renderables[name], self._deformers[name], self._resources.textures
        if shards := placement.shards(name):
            renderable, deformer = self.shards(name, shards.broken.item)
        elif name in self._counters:
            counter, recent = self._counters[name]
            renderable, deformer = recent.get(self._counter_showing, name, counter.text_at(instant))
        if name in self._plain_shapes:
            return self._plain_shapes[name].get(self._plain_shape, renderable, matrix)
        uses = renderable.item.effects
        is_timed = renderable.effects.traits.moves_with_time and any(use.may_move_with_time for use in uses)
        flight, trail = placement.placer.simulation.flights.get(name), placement.placer.trail(name)
        inputs = EffectInputs(
            *self._uniforms[name].get(object_uniforms, renderable, matrix, self._resources.scene.seed),
            clock=clock_at(instant) if is_timed or not may_reuse() else self._stopped_clock,
            params=tuple(effect_params(number, use, instant, textures) for number, use in enumerate(uses)),
            measures=(),
            lists=object_lists(placement, name, textures, "shape"),
            pieces=self._piece_tables[name].at(instant, matrix, flight, trail) if renderable.item.pieces else None,
        )
        with naming_the_time(instant):
            if shards and isinstance(deformer, Deformer):
                return DeviceShape(renderable, inputs, deformer.deformation(inputs, shards))
            return DeviceShape(renderable, inputs, deformer.deformation(inputs, placement.pose(name)))

    def surface(self, placement: Placement, name: str) -> Mesh:
        shape, matrix = device_shape(placement, name), placement.transform(name).world_from_object
        plan, mesh, cloud = shape.renderable.plan, shape.mesh, shape.cloud
        if not plan.faithful:
            mesh = pose.of(plan.mesh) if (pose := placement.pose(name)) else plan.mesh
            longest = float(edge_lengths(mesh.positions, mesh.faces).max()) / plan.level
            cloud = self._cloud(placement, name, split_long_edges(mesh, longest, _SURFACE_FACES))
        faces = cloud.faces if cloud.clips is None else cloud.faces[(cloud.clips >= 0)[cloud.faces].any(axis=1)]
        points = moved(inverse(matrix), cloud.points.astype(float))
        return only_used(Mesh(points, faces if len(faces) else cloud.faces, points))

    def deformed(self, placement: Placement, name: str, mesh: Mesh) -> Floats:
        return self._cloud(placement, name, mesh).points

    def _cloud(self, placement: Placement, name: str, mesh: Mesh) -> PointCloud:
        renderable, inputs, deformation = device_shape(placement, name)
        with naming_the_time(placement.instant):
            return self.feedback.cloud(Subject(renderable, mesh, deformation.completed(inputs)))

    def heights(self, placement: Placement, name: str, part: int | None, points: Floats) -> Floats:
        body = self.items.body(placement, name, "shape")
        if part is not None:
            mesh = only_faces(body.mesh, vertices_under(body.mesh, part)[body.mesh.faces[:, 0]])
            body = replace(body, mesh=mesh, batches=(body.batches[0]._replace(faces=range(len(mesh.faces))),))
        return self._heights.heights(body, points)

    def piece_outlines(self, instant: Instant, name: str, world_from_object: Floats) -> Floats:
        deformer = self._deformers[name]
        assert isinstance(deformer, PieceDeformer)
        return deformer.rigid_cloud(self._piece_tables[name].at(instant, world_from_object))[0].points

    def figures(self, placement: Placement, name: str, axes: Floats) -> Iterator[Figure]:
        for item in self.items.of(placement, name, self._cameras.get(distant_camera, axes), "bounds"):
            roles = item.renderable.roles("growth") if item.is_body else ()
            heights = tuple(self.items.growth_on(item, role, STAND_IN_CAMERA).height for role in roles)
            yield Figure(item.role.kind, item.cloud, heights)

    def _plain_shape(self, renderable: Renderable, matrix: Floats) -> DeviceShape:
        uniforms = object_uniforms(renderable, matrix, self._resources.scene.seed)
        inputs = EffectInputs(*uniforms, self._stopped_clock, (), (), self._no_lists)
        return DeviceShape(renderable, inputs, undeformed(renderable.plan, inputs))

    def shards(self, name: str, broken: Object) -> tuple[Renderable, AnyDeformer]:
        if (name, broken) not in self._shards:
            self._shards[name, broken] = self._new_shards(name, broken)
        return self._shards[name, broken]

    def _new_shards(self, name: str, broken: Object) -> tuple[Renderable, AnyDeformer]:
        renderable = self._resources.shards(name, self._details[name], broken)
        return renderable, self._deformer(renderable)

    def _counter_showing(self, name: str, text: str) -> tuple[Renderable, AnyDeformer]:
        renderable = self._resources.counter_showing(name, self._details[name], text)
        return renderable, self._deformer(renderable)

    def _deformer(self, renderable: Renderable) -> AnyDeformer:
        kept = self._kept[renderable.name]
        if renderable.item.pieces:
            return PieceDeformer(renderable, self.feedback, kept, bounds_only=self._bounds_only)
        return Deformer(renderable, self.feedback, kept)
