"""`Evaluator` turns a time into a `FrameState`: the objects placed, the camera aimed and the lights set."""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from vfxrender.analysis.refinement import check_refinement
from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.draw.meshes import MeshDrawer
from vfxrender.gpu.evaluate.backdrop import BackdropRig
from vfxrender.gpu.evaluate.camera import CameraRig
from vfxrender.gpu.evaluate.clip_bounds import ClipBounds
from vfxrender.gpu.evaluate.clip_facts import ClipFacts
from vfxrender.gpu.evaluate.clip_space import in_clip_space
from vfxrender.gpu.evaluate.counters import CountingPlacer
from vfxrender.gpu.evaluate.coverage import tiles_of, tiles_of_hull
from vfxrender.gpu.evaluate.detail import details_for_bounds, details_for_picture, grade_huge_meshes
from vfxrender.gpu.evaluate.items import (
    draw_items,
    growth_field,
    growth_item,
    with_textures_of,
)
from vfxrender.gpu.evaluate.lighting import LightRig
from vfxrender.gpu.evaluate.placement import Placement, Placer
from vfxrender.gpu.evaluate.rest_on import RestOn
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.queries.feedback import TransformFeedback
from vfxrender.gpu.queries.heights import HeightQuery
from vfxrender.gpu.records.draw_item import DrawItem, GrowthItem
from vfxrender.gpu.records.frame_state import NO_FLOOR, Floor, FrameState
from vfxrender.gpu.records.view import View
from vfxrender.gpu.resources.growth import GrowthField
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.scene import SceneResources
from vfxrender.transforms import moved
from vfxrender.values.instant import Instant
from vfxrender.values.timeline import Timeline


class Evaluator:
    """Evaluates one scene for one frame rate and size. What it gives depends on the time alone."""

    def __init__(self, resources: SceneResources, drawer: MeshDrawer, timeline: Timeline, size: Size) -> None:
        scene = resources.scene
        self._scene, self._size = scene, size
        queries = TransformFeedback(resources.device, resources.buffers), RestOn(HeightQuery(drawer))
        # The bounds come first: they decide the camera, which decides how fine the meshes need to be.
        unbroken = Timeline(scene.duration, None, scene.loop)
        self._bounds = ClipBounds(
            Placer(resources, resources.renderables(details_for_bounds(scene)), unbroken, *queries)
        )
        self._camera, self._lights = CameraRig(self._bounds, size[0] / size[1]), LightRig(self._bounds)
        self._backdrop = BackdropRig(scene, size, self._lights.preset, resources.textures)
        details = details_for_picture(self._bounds, self._camera, size[1])
        check_refinement(scene, details)
        grade_huge_meshes(self._bounds, self._camera, details)
        self.placer = CountingPlacer(resources, details, timeline, *queries)
        self.facts = ClipFacts(self._bounds, self._camera, self._lights, list(self.placer.renderables.values()))
        first_camera = self._camera.first_view.as_camera(size, self._camera.focus, self._camera.walker_size)
        self._layers = {
            name: [growth_field(self._bounds.placer, name, role, first_camera) for role in renderable.roles("growth")]
            for name, renderable in self.placer.renderables.items()
        }
        self._counter_layers = WeakKeyDictionary[Renderable, list[GrowthField]]()

    def evaluate(self, frame: Instant, shutter_offset: float = 0.0) -> FrameState:
        """Gives the scene `shutter_offset` seconds after the frame's own time."""
        placement = self.placer.at(frame.time + shutter_offset)
        view, target = self._camera.aim(placement)
        state = self._seen_from(view, target, placement, frame)
        if not state.floor.reflection or view.eye[1] <= state.floor.y:
            return state
        below = self._seen_from(view.mirrored(state.floor.y), target, placement, frame)
        # An object that a clip-space effect moves has no place in the world, and so no reflection.
        visible = [item for item in below.visible if not item.renderable.effects.projects]
        growth = [one for one in below.growth if not one.body.renderable.effects.projects]
        mirrored = replace(below, visible=tuple(visible), growth=tuple(growth), clip_below=state.floor.y)
        return replace(state, mirrored=mirrored)

    def _seen_from(self, view: View, target: Floats, placement: Placement, frame: Instant) -> FrameState:
        size, focus = self._size, self._camera.focus
        rays = view.as_camera(size, focus, self._camera.walker_size)
        items = list(draw_items(placement, rays))
        if self.placer.resources.textures.has_moving:
            items = [with_textures_of(frame, item) for item in items]
        growth = [
            growth_item(self.placer, layer, item, rays)
            for item in items
            if item.is_body
            for layer in self._layers_on(item.renderable)
        ]
        boxes = [(item, item.safe_box) for item in items]
        boxes += [(one.body, _box_of_roots(one).padded(one.values.reach)) for one in growth]
        view = self._with_depth_range(view, [box for _, box in boxes])
        camera = view.as_camera(size, focus, self._camera.walker_size)
        settled = {item: in_clip_space(item, view, camera, self.placer.feedback) for item in items}
        items, growth = list(settled.values()), [one._replace(body=settled[one.body]) for one in growth]
        casters = [box for item, box in boxes if settled[item].casts_shadow and item.exists]
        visible = [item for item in items if item.is_seen_from(view)]
        surface_tiles, other_tiles = self._tiles(view, visible, growth)

        lighting, floor = self._lights.at(placement.frame, focus), self._floor(placement.frame)
        floor_hides = floor.color is not None and view.eye[1] > floor.y
        return FrameState(
            instant=placement.frame,
            frame=frame,
            view=view,
            camera=camera,
            rays=rays,
            lens=self._camera.lens(placement, view, target, size[1]),
            target=target,
            items=tuple(items),
            growth=tuple(growth),
            visible=tuple(visible),
            tiles=surface_tiles | other_tiles,
            surface_tiles=surface_tiles,
            caster_corners=_corners(casters).reshape(-1, 3),
            lighting=lighting,
            floor=floor,
            clip_below=floor.y - 1e-3 * self.facts.subject_size if floor_hides else NO_FLOOR,
            backdrop=self._backdrop.at(placement.frame, frame, view, lighting),
            center_of=placement.deformed_center,
            is_shown=placement.is_shown,
        )

    def _layers_on(self, renderable: Renderable) -> list[GrowthField]:
        """Each text of a counter is another surface, with cells of its own."""
        layers, timeline = self._layers[renderable.name], self.placer.timeline
        if not layers or renderable is self.placer.renderables[renderable.name]:
            return layers
        if renderable not in self._counter_layers:
            self._counter_layers[renderable] = [
                GrowthField(renderable, one.role, timeline, one.scale, one.density) for one in layers
            ]
        return self._counter_layers[renderable]

    def _floor(self, frame: Instant) -> Floor:
        ground, reach = self._scene.ground, 0.18 * self.facts.subject_size
        if not ground:
            return Floor(NO_FLOOR, reach)
        box = self._bounds.first_box
        y, far = frame.number(ground.y) if ground.y else self._bounds.floor_height, self._camera.focus + box.radius
        floor = Floor(y, reach, reflection=frame.number(ground.reflection), roughness=frame.number(ground.roughness))
        if not ground.color:
            return floor
        return replace(floor, color=frame.value(ground.color), fade=(*box.center[[0, 2]], 1.2 * far, 7 * far))

    def _tiles(self, view: View, visible: list[DrawItem], growth: list[GrowthItem]) -> tuple[Tiles, Tiles]:
        """Gives the tiles that the objects and their copies touch, and then those of their growth and props."""
        size, by_face = self._size, self.placer.resources.device.is_cpu
        props, surfaces = ([item for item in visible if (item.role.kind == "props") == kind] for kind in (True, False))
        grown = Tiles.of(size)
        for one in growth:
            box = _box_of_roots(one).padded(one.body.margin + one.values.reach)
            grown |= tiles_of_hull(box.corners, view, size, 2)
        # A surface reads the SSAO target up to two of its texels away, so that much more is drawn all round.
        margin = 2 + size[1] // 100 if self._scene.shadows else 1
        own = tiles_of(surfaces, view, size, margin, by_face=by_face)
        return own, tiles_of(props, view, size, 1, by_face=by_face) | grown

    def _with_depth_range(self, view: View, boxes: list[Box]) -> View:
        """An orthographic view shows the whole of anything that reaches past its eye, so that no floor is cut off."""
        corners, focus = _corners(boxes), self._camera.focus
        depths = view.local(corners.reshape(-1, 3))[2].reshape(-1, 8)
        ahead = depths.max(axis=1) > 0
        if not ahead.any():
            return view
        nearest, farthest = float(depths[ahead].min()), float(depths[ahead].max())
        slack = 0.05 * float(np.ptp(corners[ahead], axis=1).max()) + 1e-3 * focus
        near, far = nearest - slack, farthest + slack
        if view.perspective:
            near = max(near, 0.5 * nearest, 0.01 * min(focus, far if far > 0 else focus))
        return replace(view, near=near, far=max(far, near + slack))


def _corners(boxes: list[Box]) -> Floats:
    return np.array([box.corners for box in boxes]).reshape(-1, 8, 3)


def _box_of_roots(growth: GrowthItem) -> Box:
    """Roots stay within the faces of the mesh, which a `triangle` hook may move further than the cloud shows."""
    body, travel = growth.body, growth.body.deformation.travel
    if not body.renderable.effects.shatters:
        return body.safe_box
    still = Box.around(moved(body.world_from_object, body.mesh.box.corners))
    return Box(still.low + travel.low, still.high + travel.high) if travel else still.padded(still.size)
