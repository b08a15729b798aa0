"""`SceneResources` is what one scene keeps on a device."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial

from vfxrender.caching import Shared
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.primitives import PROPS
from vfxrender.gpu.gl.buffers import Buffers
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.textures import Textures
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.tessellation import TessellationPlan, TessellationRequest, plan_tessellation, request_of
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.objects import Object

_PLANS = Shared[TessellationPlan]()


class SceneResources:
    """Holds a scene's meshes, textures and renderables. Each is made when first needed, and shared where it can be."""

    def __init__(self, scene: Stage, device: Device) -> None:
        self.scene, self.device = scene, device
        self.buffers, self.textures = Buffers(device.ctx), Textures(device)
        self.prop_mesh = cache(lambda name: PROPS[name]())
        self._plan = cache(lambda request: _PLANS.get(request, partial(plan_tessellation, request)))
        self._renderables: dict[tuple[str, int], Renderable] = {}

    def renderables(self, details: Mapping[str, int]) -> dict[str, Renderable]:
        """Gives one for each object that has a mesh. `details` has the cells across for `tessellation: auto`."""
        return {name: self._renderable(name, detail) for name, detail in details.items()}

    def redraw_with(self, name: str, detail: int, mesh: Mesh) -> None:
        """From now on the object is drawn with `mesh`, which has the shape of its own."""
        old = self._renderable(name, detail)
        plan = replace(old.plan, mesh=mesh, bisection=None)
        self._renderables[name, detail] = self._made(name, old.item, plan)

    def counter_showing(self, name: str, detail: int, text: str) -> Renderable:
        """Gives a text mesh that counts, with one of its texts. Nothing of it is kept here."""
        item = self.scene.objects[name]
        request = self._request(item, detail)
        assert request.mesh.lettering is not None
        plan = plan_tessellation(request._replace(mesh=request.mesh.lettering.showing(text)))
        return self._made(name, item, plan)

    def shards(self, name: str, detail: int, broken: Object) -> Renderable:
        """Gives what an object is drawn as once it has broken."""
        return self._made(name, broken, self._plan(self._request(broken, detail)))

    def _request(self, item: Object, detail: int) -> TessellationRequest:
        return request_of(item, detail, self.scene.timeline(), inspects=self.device.profile.faces_are_slow)

    def _made(self, name: str, item: Object, plan: TessellationPlan) -> Renderable:
        return Renderable(name, item, plan, self.scene.timeline(), self.device.programs, self.textures)

    def _renderable(self, name: str, detail: int) -> Renderable:
        if (name, detail) not in self._renderables:
            item = self.scene.objects[name]
            plan = self._plan(self._request(item, detail))
            self._renderables[name, detail] = self._made(name, item, plan)
        return self._renderables[name, detail]
