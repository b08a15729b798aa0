"""Defines `FrameState`, the plan for drawing one instant, and the record of its floor."""

from __future__ import annotations

from collections.abc import Sequence

from vfxrender.arrays import Floats
from vfxrender.frozen import frozen
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.records.backdrop import Backdrop
from vfxrender.gpu.records.draw_item import DrawItem, GrowthItem
from vfxrender.gpu.records.lighting import Lighting
from vfxrender.gpu.records.view import Camera, Lens, View
from vfxrender.values.instant import Instant
from vfxrender.world.world import World

NO_FLOOR = -1e30
Vector = Floats | Sequence[float]


@frozen
class Floor(UniformBlock):
    """The floor is the ground plane. It is not geometry: each pixel finds where its ray meets it."""

    prefix = "floor_"

    y: float  # NO_FLOOR in a scene without one
    occlusion_reach: float  # how far above it things darken
    color: Floats | None = None  # only a solid floor has one; any other shows just its shadows
    fade: Vector | None = None  # its centre in x and z, and the distances between which it fades into the backdrop
    reflection: float = 0.0
    roughness: float = 0.0


@frozen
class FrameState:
    """This is everything that the passes draw. With motion blur a frame has several, spread over its shutter."""

    world: World  # what it was made from
    frame: Instant  # the frame's own time, for what motion blur must leave sharp
    view: View  # with its depth range fitted to the items
    camera: Camera
    rays: Camera  # the camera without that range, so that it stays the same while only objects move
    lens: Lens
    target: Floats  # the point that the camera looks at
    items: tuple[DrawItem, ...]
    growth: tuple[GrowthItem, ...]
    visible: tuple[DrawItem, ...]  # the items that pass frustum culling
    tiles: Tiles  # of the picture that the items and their growth may touch
    surface_tiles: Tiles  # the same without growth and props, which read no screen-space shadows
    caster_corners: Floats  # of boxes around all that casts a shadow
    lighting: Lighting
    floor: Floor
    clip_below: float  # the height under which a solid floor hides things, or NO_FLOOR
    backdrop: Backdrop | None  # None if the background is transparent
    mirrored: FrameState | None = None  # the same instant as a floor that reflects shows it

    @property
    def instant(self) -> Instant:
        """Gives the value of any animated key at this instant."""
        return self.world.instant

    @property
    def coverage(self) -> Rect:
        """Gives the rectangle round `tiles`."""
        return self.tiles.bounds

    @property
    def surroundings(self) -> tuple[object, ...]:
        """Gives all that decides how an object is drawn, apart from the objects themselves."""
        return self.camera, self.view, self.lens, self.target, self.lighting, self.floor, self.clip_below

    @property
    def contents(self) -> tuple[object, ...]:
        """Gives all that decides how the objects and their shadows are drawn, with what changes most often first."""
        return *self.surroundings, *self.visible, *self.casters, *self.growth

    @property
    def casters(self) -> list[DrawItem]:
        """Gives the items that cast shadows."""
        return [item for item in self.items if item.casts_shadow and item.exists]
