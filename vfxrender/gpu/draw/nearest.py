"""Finds the nearest surface of each fading solid, so that what the solid would hide of itself stays hidden."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import moderngl

from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.faces import Faces
from vfxrender.gpu.draw.meshes import DEPTH_TESTED, MeshDrawer
from vfxrender.gpu.draw.peeling import NearestSurface
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.targets import RenderTarget, depth_texture
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.resources.materials import INVISIBLE, OPAQUE

_MOST_TARGETS = 4


class NearestSurfaces:
    """Solids that are apart in the picture share a target, and so do all that find no room in the first few.

    A sample holds one surface, with its owner. A solid that is behind another there hides nothing of itself.
    """

    def __init__(self, drawer: MeshDrawer, size: Size, msaa_samples: int) -> None:
        self._drawer, self._size, self._samples = drawer, size, msaa_samples
        self._targets: list[tuple[RenderTarget, moderngl.Texture]] = []

    def find(self, faces: list[Faces], context: DrawContext) -> dict[DrawItem, NearestSurface]:
        """`faces` come farthest first. Those that belong to no fading solid are left out."""
        found: dict[DrawItem, NearestSurface] = {}
        taken: list[list[Rect]] = [[] for _ in range(_MOST_TARGETS)]
        for one in (one for one in reversed(faces) if one.fades_as_solid):
            if (item := one.item) not in found:
                rect = context.view.rect_around(item.cloud.points, item.margin, self._size)
                number = next((n for n, rects in enumerate(taken[:-1]) if not any(overlap(rect, r) for r in rects)), -1)
                target, depth = self._target(number % _MOST_TARGETS)
                if not taken[number]:
                    target.clear(context.region.scissor)
                taken[number].append(rect)
                found[item] = NearestSurface(target, depth, len(found))
            self._draw(one, found[item], context)
        return found

    def _draw(self, faces: Faces, nearest: NearestSurface, context: DrawContext) -> None:
        into = replace(context, region=nearest.owners.region(context.region.scissor), inputs=())
        defines = faces.depth_defines(context) | faces.solid_defines
        uniforms: dict[str, Any] = {"nearest_number": nearest.number, "opacity_range": (INVISIBLE, OPAQUE)}
        state = faces.culled(DEPTH_TESTED)
        self._drawer.draw(faces.item, faces.batch, "surface/nearest.frag", into, state, defines, **uniforms)

    def _target(self, number: int) -> tuple[RenderTarget, moderngl.Texture]:
        device = self._drawer.device
        while len(self._targets) <= number:
            owners = device.ctx.texture(self._size, 1, samples=self._samples, dtype="f4")
            depth = depth_texture(device, self._size, self._samples)
            self._targets.append((RenderTarget(device, device.ctx.framebuffer(owners, depth)), depth))
        return self._targets[number]


def overlap(a: Rect, b: Rect) -> bool:
    return a.x0 < b.x1 and b.x0 < a.x1 and a.y0 < b.y1 and b.y0 < a.y1
