"""Describes a point of view, such as the camera's or a light's, and the camera as shaders see it."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.frozen import frozen
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.gl.rect import EMPTY, Rect, Size
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.transforms import affine, projection
from vfxrender.world.viewpoint import STAND_IN_AXES, Viewpoint


@frozen
class Camera(UniformBlock):
    """This is the struct of lib/camera.glsl. It is the scene's camera in every pass, even one that
    looks from a light.
    """

    prefix = "camera."

    position: Floats
    right: Floats
    up: Floats
    back: Floats
    focus: float  # the distance to the target at time 0
    half_view: tuple[float, float]
    resolution: Size
    perspective: bool
    clip_from_world: Floats
    walker_size: float = 0.0


@frozen
class Lens(UniformBlock):
    """This is the thin lens of lib/lens.glsl, which gives depth of field."""

    prefix = "lens_"

    focus: float  # the distance along the view that is sharp
    radius: float  # in pixels, of the circle of confusion of a point infinitely far away
    widest: float  # the greatest radius, which points near the camera reach

    def blur_at(self, depth: float) -> float:
        """Gives the radius of the circle of confusion, in pixels."""
        return min(abs(self.radius * (1 - self.focus / max(depth, 1e-3 * self.focus))), self.widest)


PINHOLE = Lens(1.0, 0.0, 0.0)


@frozen
class View(Viewpoint):
    """A view is a viewpoint with the range of depths that is drawn."""

    near: float = 1.0
    far: float = 2.0

    @classmethod
    def of(cls, viewpoint: Viewpoint) -> View:
        """Gives a view whose range of depths is still to be fitted."""
        return cls(viewpoint.eye, viewpoint.axes, viewpoint.half, viewpoint.perspective)

    @cached_property
    def view_from_world(self) -> Floats:
        return affine(self.axes, -self.axes @ self.eye)

    @cached_property
    def clip_from_world(self) -> Floats:
        return projection(*self.half, self.near, self.far, self.perspective) @ self.view_from_world

    @cached_property
    def frustum_planes(self) -> Floats:
        """Gives the four sides and the near plane, with unit normals that point inward."""
        x, y, z, w = self.clip_from_world
        planes = np.array([w + x, w - x, w + y, w - y, w + z])
        return planes / np.linalg.norm(planes[:, :3], axis=1, keepdims=True)

    @property
    def depth_terms(self) -> tuple[float, float, float]:
        """Gives the x, y and z with which a stored depth is at the distance (x + y * depth) / (1 + z * depth)."""
        span = self.far - self.near
        return (self.near, 0, -span / self.far) if self.perspective else (self.near, span, 0)

    def mirrored(self, floor_y: float) -> View:
        """Gives the view from under a floor that sees at each pixel what the floor reflects. It is left-handed."""
        flip = np.array([1, -1, 1])
        return replace(self, eye=self.eye * flip + [0, 2 * floor_y, 0], axes=self.axes * flip)

    def sees(self, points: Floats, margin: float) -> bool:
        """Tells, for frustum culling, whether anything within `margin` of the points' convex hull may be in view."""
        planes = self.frustum_planes
        return bool(((planes[:, :3] @ points.T).max(axis=1) + planes[:, 3] >= -margin).all())

    def rect_around(self, points: Floats, margin: float, size: Size) -> Rect:
        """Gives the pixels that something within `margin` of the points' convex hull may touch."""
        if not len(points):
            return EMPTY
        local = self.local(points)
        nearest = local[2].min() - margin if self.perspective else 1.0
        if np.isinf(margin) or not np.isfinite(nearest):
            return Rect.whole(size)
        if nearest <= 0:
            box = Box.around(points).padded(margin)
            local, margin, nearest = _near_clipped(self.local(box.corners), 1e-9 * (box.size or 1)), 0.0, 1.0
            if not local.size:
                return EMPTY
        flat = local[:2] / local[2] if self.perspective else local[:2]
        low, high = flat.min(axis=1), flat.max(axis=1)
        slack = margin / nearest * (1 + np.maximum(-low, high) * self.perspective)
        sides = np.clip((np.array([low - slack, high + slack]) / self.half + 1) / 2, 0, 1) * size
        return Rect(*sides.ravel().tolist()).scaled(1, 1, size, 2)

    def as_camera(self, size: Size, focus: float, walker_size: float = 0.0) -> Camera:
        right, up, back = self.axes
        frustum = self.half, size, self.perspective, self.clip_from_world
        return Camera(self.eye, right, up, back, focus, *frustum, walker_size)


def _near_clipped(corners: Floats, near: float) -> Floats:
    """Clips a convex shape to the near plane, and gives points whose hull is what remains. All are in view space."""
    is_ahead = corners[2] > near
    kept, lost = corners[:, is_ahead, None], corners[:, None, ~is_ahead]
    crossings = kept + (lost - kept) * ((kept[2] - near) / (kept[2] - lost[2]))
    crossings[2] = near
    return np.c_[kept[..., 0], crossings.reshape(3, -1)]


def distant_camera(axes: Floats) -> Camera:
    """Gives a camera that looks along `axes` from very far away."""
    return View(axes[2] * 1e15, axes, (1, 1), False).as_camera((1280, 720), 1e15)


STAND_IN_CAMERA = distant_camera(STAND_IN_AXES)
