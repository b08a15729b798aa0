"""Passes hand these to one another. Each is a block of uniforms, so a shader reads a field under the same name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import moderngl

from vfxrender.arrays import Floats
from vfxrender.frozen import frozen
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.records.draw_item import Batch, DrawItem
from vfxrender.gpu.records.frame_state import Vector


@frozen
class ShadowMaps(UniformBlock):
    """This is an atlas of shadow maps, for lib/pcss.glsl."""

    prefix = "shadow_"

    atlas: RenderTarget
    from_world: Floats
    tile: Floats
    depth: Floats
    reach: float
    glass: RenderTarget | None = None  # for lib/glass_shadow.glsl
    unshadowed: frozenset[str] = frozenset()  # the names of some objects of clear glass that no shadow can reach


@frozen
class FloorShadow(UniformBlock):
    """This holds the shadows on the floor, at a low resolution."""

    floor_shadow: RenderTarget
    shaded: Rect  # of the picture; elsewhere there is none


@frozen
class BackdropColor(UniformBlock):
    """This is what is behind everything: a picture, a gradient or one colour."""

    backdrop: RenderTarget | None = None
    gradient_codes: Floats | None = None  # for pipeline/passes/backdrop/gradient.glsl
    backdrop_color: Vector | None = None  # premultiplied


@frozen
class Underlay(UniformBlock):
    """These are the layers behind the objects, for pipeline/passes/compose/canvas.glsl."""

    canvas: RenderTarget


@frozen
class Reflection(UniformBlock):
    """This is what the floor mirrors, premultiplied and at its final strength, to lay over the floor."""

    reflection: RenderTarget
    reflecting: Rect  # of the picture; elsewhere it is transparent


@frozen
class Ssao(UniformBlock):
    """This holds the ambient occlusion and the first two lights' shadows on the opaque surfaces, at
    a low resolution.
    """

    prefix = "ssao_"

    map: RenderTarget
    scale: Vector  # its texels to a pixel, and its texture coordinates to a texel


@frozen
class ShownBacks(UniformBlock):
    """This has, for the batches that the depth pre-pass tested, the runs whose back faces show. No shader reads it."""

    runs: dict[tuple[DrawItem, range], list[Batch]]

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        return iter(())


@frozen
class FaceOrder(UniformBlock):
    """This has all the translucent items from back to front, or else none. No shader reads it."""

    sorted_items: dict[DrawItem, DrawItem]  # each with the same item, whose faces are in that order too
    has_solid_parts: bool = False  # whether they are drawn whole, so that the opaque pass leaves them out

    def flattened(self, prefix: str) -> Iterator[tuple[str, Any]]:
        return iter(())


@frozen
class SceneColor(UniformBlock):
    """This has the objects alone, on transparent black and perhaps multisampled.
    pipeline/passes/objects/scene.glsl reads it.
    """

    scene_color: RenderTarget
    scene_rect: Rect  # outside this it holds what earlier frames left
    tiles: Tiles  # those in which it may show anything
    covered: Tiles | None = None  # some in which it is known to be opaque all over


@frozen
class Overbright(UniformBlock):
    """This has the objects' emission and light above white, which tone mapping takes out of `SceneColor`. Read both."""

    overbright: moderngl.Texture


@frozen
class Depth(UniformBlock):
    """Its red channel has each pixel's distance along the view in scene units, or 1e30 where there is only backdrop.

    Thin glass and faint surfaces do not count. A pass that runs once a frame gets that of the frame's middle sample.
    """

    depth: RenderTarget


@frozen
class Bloom(UniformBlock):
    """This is the glow to add to the picture."""

    bloom: RenderTarget


@frozen
class Picture(UniformBlock):
    """This is the whole picture so far, linear and premultiplied. A pass that changes it writes one of its own."""

    picture: RenderTarget


@frozen
class Finished(UniformBlock):
    """This is the finished frame, in 8 bits of sRGB with straight alpha."""

    output: RenderTarget
