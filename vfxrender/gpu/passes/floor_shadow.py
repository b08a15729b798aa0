"""The floor is a shadow catcher. It shows the objects' shadows, and contact shadows where they come close to it."""

from __future__ import annotations

import math

import moderngl
import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import may_reuse
from vfxrender.frozen import frozen
from vfxrender.gpu.draw.context import DrawContext, RasterUniforms
from vfxrender.gpu.evaluate.coverage import tiles_behind
from vfxrender.gpu.gl.mipmaps import MipChain
from vfxrender.gpu.gl.rect import EMPTY, Rect, Size, reduced
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target, depth_target
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.damage import TargetComparer
from vfxrender.gpu.passes.resources import FloorShadow, ShadowMaps
from vfxrender.gpu.records.frame_state import FrameState, Vector
from vfxrender.gpu.records.view import View
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.background import is_plain
from vfxrender.transforms import facing
from vfxrender.world.lights import Light

_ROWS = 200
_UNDERSIDE = 256
_FILTER_REACH = 4  # texels: those of the blur, and of reading the result between two
_FAR = 1e6  # times the distance to the target
_CONTACT_REACHES = np.array([0.02, 0.055, 0.14, 0.34])  # as shares of the subject's size
_SQUARE = np.array([[1, 0, 1], [1, 0, -1], [-1, 0, 1], [-1, 0, -1]])


@frozen
class _ContactMap(UniformBlock):
    """This says how much sky the objects hide from each point of the floor; see pipeline/passes/floor/shadow.frag."""

    prefix = "contact_"

    map: RenderTarget
    from_floor: Vector
    reaches: Floats
    levels: Floats
    bounds: Floats


def floor_shadow_size(setup: PassSetup) -> Size:
    """A floor is foreshortened unless it is seen from above, so its shadows need more rows than columns.

    Depth of field blurs them alike in both directions, and so needs square texels.
    """
    columns, rows = reduced(setup.size, _ROWS)
    slant = 1 if setup.scene.camera.has_aperture else abs(float(setup.clip.first_view.axes[2, 1]))
    return math.ceil(columns * max(setup.quality.floor_columns, slant)), rows


def floor_rect(state: FrameState, size: Size) -> Rect:
    """Gives the pixels under the horizon."""
    x, _, z = state.view.eye
    corners = np.array([x, state.floor.y, z]) + _FAR * state.camera.focus * _SQUARE
    return state.view.rect_around(corners, 0, size) if may_reuse() else Rect.whole(size)


def fades_at_edges(scene: Stage) -> bool:
    """Tells whether the clip may be meant to lie on a page without a box, so that its floor must end inside it."""
    return is_plain(scene.background) and scene.camera.is_automatic and not (scene.ground and scene.ground.color)


class FloorShadowPass(Pass):
    """Shades the floor at a low resolution. Its shadows are soft, and this way they can have many samples."""

    reads = (ShadowMaps,)
    writes = (FloorShadow,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return setup.scene.shadows and bool(setup.clip.renderables) and setup.scene.ground is not None

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        device, clip = setup.device, setup.clip
        self.defines = {"FLOOR_SHADOW": 1, "EDGE_FADE": fades_at_edges(setup.scene)}
        self._size, self._small = setup.size, floor_shadow_size(setup)
        self._filter_width = 2 * math.ceil(max(np.divide(self._size, self._small)))
        self._reaches = clip.subject_size * _CONTACT_REACHES
        # The contact map spans the whole clip, or else as much of it as is near the camera's target.
        spanned = 0.55 * float(clip.box.extent[[0, 2]].max())
        self._half, self._follows = min(spanned, 3 * clip.span) + 2.6 * self._reaches[-1], spanned >= 3 * clip.span
        self._underside = depth_target(device, (_UNDERSIDE, _UNDERSIDE))
        self._contact = color_target(device, (_UNDERSIDE, _UNDERSIDE))
        self._contact_levels = MipChain(device, self._contact.texture, last_level=5)
        self._noisy, self._blurred = color_target(device, self._small), color_target(device, self._small)
        self._weigh, self._blur = ScreenShader(device, "floor/contact.frag"), ScreenShader(device, "floor/blur.frag")
        search_taps, filter_taps = (8, 10) if setup.quality.samples == 1 else (12, 16)
        defines = clip.light_defines | setup.defines | {"SEARCH_TAPS": search_taps, "FILTER_TAPS": filter_taps}
        defines["SOLID_FLOOR"] = bool(setup.scene.ground and setup.scene.ground.color)
        self._shade = ScreenShader(device, "floor/shadow.frag", defines)
        # Most of the floor that may be in shadow stays as it was. A GPU would lose more by waiting for the comparison.
        compares = not device.profile.frames_in_flight and not setup.accumulates and may_reuse()
        self._comparer = TargetComparer(self._blurred, setup.size) if compares else None
        self._changed: Tiles | None = None

    def damage(self, state: FrameState) -> Damage:
        return Damage(self._shaded(state).padded(self._filter_width, self._size), inside=state.contents)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state = context.state
        self._blurred.clear()
        if not (rect := self._shaded(state)).empty:
            x, y = self._small[0] / self._size[0], self._small[1] / self._size[1]
            blocks = self._contact_map(state), state.floor, state.lighting, state.rays, *context.inputs.values()
            shown = Tiles.whole(self._small) - self._hidden(state)
            noisy, blurred = ([part & rect.scaled(x, y, self._small, margin) for part in shown] for margin in (2, 0))
            self._shade.draw(self._noisy, noisy, *blocks, sample_noise_offset=context.noise_offset)
            self._blur.draw(self._blurred, blurred, source=self._noisy)
        if self._comparer:
            # Fog and the camera change what the same texels make of the picture.
            self._changed = self._comparer.changed_tiles(state.floor, state.lighting, state.rays)
        return (FloorShadow(self._blurred, rect.padded(self._filter_width, self._size)),)

    def measured_damage(self) -> Tiles | None:
        return self._changed

    def _hidden(self, state: FrameState) -> Tiles:
        """Gives the tiles of its own target that no pixel reads, since they lie far enough inside an object."""
        if state.mirrored or self.setup.scene.camera.has_aperture:
            return Tiles.of(self._small)
        return tiles_behind(state, self._small, _FILTER_REACH)

    def _shaded(self, state: FrameState) -> Rect:
        """Gives the pixels of the floor that may be in shadow."""
        casters, floor_y = state.caster_corners, state.floor.y
        if not len(casters) or state.view.eye[1] <= floor_y:
            return EMPTY
        if not may_reuse():
            return Rect.whole(self._size)
        half = self._half_for(state)
        filter_reach = 3 * half / _UNDERSIDE * 2 ** self._levels(half)[-1]
        patches = [(casters, 0.62 * self._reaches[-1] + filter_reach)]  # a tap and its filter
        for light in state.lighting.lights:
            if light.type != "sun":  # a lamp's shadows may fall anywhere under the horizon
                return floor_rect(state, self._size).padded(self._filter_width, self._size)
            penumbra = (1.2 * light.spread + 0.02) * self.setup.clip.shadow_reach / max(light.toward[1], 0.2)
            patches.append((_cast_by_sun(light, casters, floor_y), penumbra))
        rects = []
        for points, margin in patches:
            corners = (points[:, None] + margin * _SQUARE).reshape(-1, 3)
            corners[:, 1] = floor_y
            rects.append(state.view.rect_around(corners, 0, self._size))
        return Rect.around(rects)

    def _half_for(self, state: FrameState) -> float:
        """Gives half the side of the contact map, which grows as shards spread."""
        clip, placement = self.setup.clip, state.world.objects
        if not any(map(placement.shards, placement.placer.simulation.breaks)):
            return self._half
        spread = float(np.abs(state.caster_corners - clip.box.center)[:, [0, 2]].max())
        return max(self._half, min(spread, 3 * clip.span) + 2.6 * self._reaches[-1])

    def _levels(self, half: float) -> Floats:
        return np.clip(np.round(np.log2(0.3 * self._reaches * _UNDERSIDE / half)), 0, 5)

    def _contact_map(self, state: FrameState) -> _ContactMap:
        # It moves only by its coarsest texels, so that its blur does not shimmer.
        half = self._half_for(state)
        center = np.round(state.target * 8 / half) * half / 8 if self._follows else self.setup.clip.box.center
        eye = np.array([center[0], state.floor.y, center[2]])
        low = min(float(state.caster_corners[:, 1].min()) - state.floor.y, 0) - self._reaches[0]
        view = View(eye, facing(np.array([0.0, -1, 0])), (half, half), False, low, 5 * self._reaches[-1])
        self._underside.clear()
        from_below = DrawContext(self._underside.region(), view, state.camera, RasterUniforms(stipple=True))
        self.setup.drawer.depth_of_bodies(state.casters, from_below, self.setup.quality.mesh_error_in_shadows)
        heights = view.near, view.far
        self._weigh.draw(
            self._contact, None, underside=self._underside, underside_heights=heights, contact_reaches=self._reaches
        )
        self._contact_levels.build()
        self._contact.texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        return _ContactMap(
            map=self._contact,
            from_floor=(*(0.5 - center[[0, 2]] / (2 * half)), 1 / (2 * half)),
            reaches=self._reaches,
            bounds=np.r_[state.caster_corners.min(axis=0)[[0, 2]], state.caster_corners.max(axis=0)[[0, 2]]],
            levels=self._levels(half),
        )


def _cast_by_sun(sun: Light, points: Floats, floor_y: float) -> Floats:
    """Gives where the points' shadows fall on the floor."""
    if sun.toward[1] <= 0:
        return np.empty((0, 3))
    return points - sun.toward * (np.maximum(points[:, 1:2] - floor_y, 0) / max(sun.toward[1], 1e-3))
