"""`Evaluator` turns a `World` into a `FrameState`: what is drawn, through which frustum, and into which tiles."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import Cache, Value, may_reuse
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.draw.detail import coarsened
from vfxrender.gpu.evaluate.backdrop import BackdropUniforms
from vfxrender.gpu.evaluate.clip_facts import ClipFacts
from vfxrender.gpu.evaluate.clip_space import in_clip_space
from vfxrender.gpu.evaluate.coverage import tiles_of, tiles_of_hull
from vfxrender.gpu.evaluate.growth import GrowthFields
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.quality import QUALITIES
from vfxrender.gpu.queries.derived import derived_items
from vfxrender.gpu.records.draw_item import DrawItem, GrowthItem
from vfxrender.gpu.records.frame_state import NO_FLOOR, Floor, FrameState
from vfxrender.gpu.records.view import PINHOLE, Camera, Lens, View
from vfxrender.gpu.resources.scene import SceneResources
from vfxrender.transforms import moved
from vfxrender.values.instant import Instant
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track
from vfxrender.world.world import World

# Toward the camera the blur grows without bound. Its radius stops at this many times that at infinity, or at this share
# of the picture's height if that is more.
_NEAR_BLUR = 3
_LEAST_NEAR_BLUR = 0.02
_KEPT = 8  # more than the views, lights and floors of a frame with a reflection

T = TypeVar("T", bound=Value)


class Evaluator:
    """Plans the drawing of one scene at one size. What it gives depends on the world alone."""

    def __init__(self, resources: SceneResources, clip: ClipFacts, timeline: Timeline, size: Size) -> None:
        self._resources, self._scene, self._clip, self._size = resources, resources.scene, clip, size
        self._backdrop = BackdropUniforms(self._scene, size, clip.setting.lights.preset, resources.textures)
        self._values, self._cameras = Cache[Value](_KEPT), Cache[Camera](_KEPT)
        self._growth = GrowthFields(clip, timeline, self._camera(View.of(clip.first_view)))

    def evaluate(self, world: World, frame: Instant) -> FrameState:
        """`frame` is the frame's own instant. With motion blur the world's is a little earlier or later."""
        view = self._interned(View.of(world.view))
        state = self._seen_from(view, world, frame)
        if not state.floor.reflection or view.eye[1] <= state.floor.y:
            return state
        below = self._seen_from(view.mirrored(state.floor.y), world, frame)
        # An object that a clip-space effect moves has no place in the world, and so no reflection.
        visible = [item for item in below.visible if not item.renderable.effects.projects]
        growth = [one for one in below.growth if not one.body.renderable.effects.projects]
        mirrored = replace(below, visible=tuple(visible), growth=tuple(growth), clip_below=state.floor.y)
        return replace(state, mirrored=mirrored)

    def _seen_from(self, view: View, world: World, frame: Instant) -> FrameState:
        shaper, rays = self._clip.shaper, self._camera(view)
        items = [item for name in shaper.renderables for item in shaper.items.of(world.objects, name, rays, "picture")]
        if self._resources.textures.has_moving:
            own_frame = world.objects.placer.own_instant(frame)
            items = [_with_textures_of(own_frame, item) for item in items]
        items += [one for item in items if item.is_body for one in derived_items(item, rays, shaper.feedback)]
        error = QUALITIES[self._scene.quality].mesh_error
        items = [coarsened(item, view, self._size[1], error) for item in items]
        growth = [one for item in items if item.is_body for one in self._growth.on(item, rays)]
        boxes = [(item, item.safe_box) for item in items]
        boxes += [(one.body, _box_of_roots(one).padded(one.values.reach)) for one in growth]
        view = self._interned(self._with_depth_range(view, [box for _, box in boxes]))
        camera = self._camera(view)
        settled = {item: in_clip_space(item, view, camera, shaper.feedback) for item in items}
        items, growth = list(settled.values()), [one._replace(body=settled[one.body]) for one in growth]
        casters = [box for item, box in boxes if settled[item].casts_shadow and item.exists]
        visible = [item for item in items if item.is_seen_from(view)]
        surface_tiles, other_tiles = self._tiles(view, visible, growth)

        lighting = self._interned(self._clip.lighting.of(world, self._clip.focus))
        floor = self._interned(self._floor(world))
        floor_hides = floor.color is not None and view.eye[1] > floor.y
        return FrameState(
            world=world,
            frame=frame,
            view=view,
            camera=camera,
            rays=rays,
            lens=self._lens(world, view),
            target=world.target,
            items=tuple(items),
            growth=tuple(growth),
            visible=tuple(visible),
            tiles=surface_tiles | other_tiles,
            surface_tiles=surface_tiles,
            caster_corners=_corners(casters).reshape(-1, 3),
            lighting=lighting,
            floor=floor,
            clip_below=floor.y - 1e-3 * self._clip.subject_size if floor_hides else NO_FLOOR,
            backdrop=self._backdrop.of(world, frame, view, lighting),
        )

    def _camera(self, view: View) -> Camera:
        return self._cameras.get(View.as_camera, view, self._size, self._clip.focus, self._clip.walker_size)

    def _interned(self, value: T) -> T:
        """Gives the same object as in a recent frame, if the two are equal.

        Its cached matrices then last, and a program skips the uniforms that it was sent from that object before.
        """
        return cast(T, self._values.get(_itself, value))

    def _lens(self, world: World, view: View) -> Lens:
        keys, rows = self._scene.camera, self._size[1]
        if not (aperture := world.instant.number(keys.aperture)):
            return PINHOLE
        if isinstance(keys.focus, Track):
            distance = world.instant.number(keys.focus)
        else:
            point = world.objects.deformed_center(keys.focus.text) if keys.focus else world.target
            distance = max(float(view.local(point[None])[2, 0]), 1e-3 * self._clip.focus)  # it may be behind the camera
        return Lens(distance, rows * aperture / 2, rows * max(_NEAR_BLUR * aperture / 2, _LEAST_NEAR_BLUR))

    def _floor(self, world: World) -> Floor:
        ground, y, reach = self._scene.ground, world.floor_height, 0.18 * self._clip.subject_size
        if not ground or y is None:
            return Floor(NO_FLOOR, reach)
        instant, box = world.instant, self._clip.bounds.first_box
        floor = Floor(
            y, reach, reflection=instant.number(ground.reflection), roughness=instant.number(ground.roughness)
        )
        far = self._clip.focus + box.radius
        if not ground.color:
            return floor
        return replace(floor, color=instant.value(ground.color), fade=(*box.center[[0, 2]], 1.2 * far, 7 * far))

    def _tiles(self, view: View, visible: list[DrawItem], growth: list[GrowthItem]) -> tuple[Tiles, Tiles]:
        """Gives the tiles that the objects and their copies touch, and then those of all else that effects add."""
        size, by_face = self._size, self._resources.device.profile.pixels_are_slow
        if not may_reuse():
            return Tiles.whole(size), Tiles.whole(size)
        surfaces = [item for item in visible if item.role.kind in ("body", "copies")]
        added = [item for item in visible if item.role.kind not in ("body", "copies")]
        grown = Tiles.of(size)
        for one in growth:
            box = _box_of_roots(one).padded(one.body.margin + one.values.reach)
            grown |= tiles_of_hull(box.corners, view, size, 2)
        # A surface reads the SSAO target up to two of its texels away, so that much more is drawn all round.
        margin = 2 + size[1] // 100 if self._scene.shadows else 1
        own = tiles_of(surfaces, view, size, margin, by_face=by_face)
        return own, tiles_of(added, view, size, 1, by_face=by_face) | grown

    def _with_depth_range(self, view: View, boxes: list[Box]) -> View:
        """An orthographic view shows the whole of anything that reaches past its eye, so that no floor is cut off."""
        corners, focus = _corners(boxes), self._clip.focus
        depths = view.local(corners.reshape(-1, 3))[2].reshape(-1, 8)
        ahead = depths.max(axis=1) > 0
        if not ahead.any():
            return view
        nearest, farthest = float(depths[ahead].min()), float(depths[ahead].max())
        slack = 0.05 * float(np.ptp(corners[ahead], axis=1).max()) + 1e-3 * focus
        near, far = nearest - slack, farthest + slack
        if view.perspective:
            near = max(near, 0.5 * nearest, 0.01 * min(focus, far if far > 0 else focus))
        far = max(far, near + slack)
        # It changes in steps, so that the depths of what stands still stay the same while other things move.
        step = 2.0 ** math.floor(math.log2((far - near) / 2)) if math.isfinite(far - near) else 1.0
        near_step = min(step, 2.0 ** math.floor(math.log2(near / 2))) if view.perspective else step
        return replace(view, near=near - near % near_step, far=far + -far % step)


def _itself(value: Value) -> Value:
    return value


def _with_textures_of(frame: Instant, item: DrawItem) -> DrawItem:
    """Gives an item the video frames of the frame's own time, so that motion blur does not mix two of them."""
    batches = (one._replace(values=replace(one.values, maps=one.material.maps_at(frame))) for one in item.batches)
    return replace(item, batches=tuple(batches))


def _corners(boxes: list[Box]) -> Floats:
    return np.array([box.corners for box in boxes]).reshape(-1, 8, 3)


def _box_of_roots(growth: GrowthItem) -> Box:
    """Roots stay within the faces of the mesh, which a `triangle` hook may move further than the cloud shows."""
    body, travel = growth.body, growth.body.deformation.travel
    if not body.renderable.effects.shatters:
        return body.safe_box
    still = Box.around(moved(body.world_from_object, body.mesh.box.corners))
    return Box(still.low + travel.low, still.high + travel.high) if travel else still.padded(still.size)
