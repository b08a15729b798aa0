"""A point of view: the camera's, or a light's."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.targets import NOTHING, Size, Window
from vfxrender.transforms import affine, projection


@dataclass(frozen=True, eq=False)
class View:
    eye: Floats
    axes: Floats  # the rows right, up and back
    half: tuple[float, float]  # of the width and height: at a distance of 1 in perspective
    perspective: bool
    near: float = 1.0
    far: float = 2.0

    @cached_property
    def view_from_world(self) -> Floats:
        return affine(self.axes, -self.axes @ self.eye)

    @cached_property
    def clip_from_world(self) -> Floats:
        return projection(*self.half, self.near, self.far, self.perspective) @ self.view_from_world

    @cached_property
    def planes(self) -> Floats:
        """The four sides and the near plane, with unit normals that point inward."""
        x, y, z, w = self.clip_from_world
        planes = np.array([w + x, w - x, w + y, w - y, w + z])
        return planes / np.linalg.norm(planes[:, :3], axis=1, keepdims=True)

    @property
    def depth_terms(self) -> tuple[float, float, float]:
        """The distance along the view of a stored depth is (x + y * depth) / (1 + z * depth)."""
        span = self.far - self.near
        return (self.near, 0, -span / self.far) if self.perspective else (self.near, span, 0)

    def local(self, points: Floats) -> Floats:
        """Three rows: right, up, and the distance ahead."""
        return (self.axes * [[1], [1], [-1]]) @ (points - self.eye).T

    def sees(self, points: Floats, margin: float) -> bool:
        return bool(((self.planes[:, :3] @ points.T).max(axis=1) + self.planes[:, 3] >= -margin).all())

    def window(self, points: Floats, margin: float, size: Size) -> Window:
        """The pixels that something within `margin` of the points' convex hull may touch."""
        if not len(points):
            return NOTHING
        local = self.local(points)
        nearest = local[2].min() - margin if self.perspective else 1.0
        if nearest <= 0 or np.isinf(margin):
            return Window.whole(size)
        flat = local[:2] / local[2] if self.perspective else local[:2]
        low, high = flat.min(axis=1), flat.max(axis=1)
        slack = margin / nearest * (1 + np.maximum(-low, high) * self.perspective)
        sides = np.clip((np.array([low - slack, high + slack]) / self.half + 1) / 2, 0, 1) * size
        return Window(*sides.ravel().tolist()).scaled(1, 1, size, 2)

    def pass_uniforms(self) -> Uniforms:
        return {"clip_from_world": self.clip_from_world, "cull_planes": self.planes, "view_near": self.near}

    def camera_uniforms(self, size: Size, focus: float) -> Uniforms:
        return {
            "camera.position": self.eye,
            "camera.right": self.axes[0],
            "camera.up": self.axes[1],
            "camera.back": self.axes[2],
            "camera.focus": focus,
            "camera.half_view": self.half,
            "camera.resolution": size,
            "camera.perspective": self.perspective,
            "camera.clip_from_world": self.clip_from_world,
        }


def distant_camera(axes: Floats) -> Uniforms:
    """Stands in for the camera while things are placed and framed, since the camera depends on that."""
    return View(axes[2] * 1e15, axes, (1, 1), False).camera_uniforms((1280, 720), 1e15)
