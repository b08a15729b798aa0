"""What one scene keeps on a device, whatever its frame rate and size."""

from __future__ import annotations

from functools import cache

from vfxrender.geometry.primitives import PROPS
from vfxrender.gpu.buffers import Buffers
from vfxrender.gpu.device import Device
from vfxrender.gpu.looks import Look
from vfxrender.gpu.probe import Prober
from vfxrender.gpu.shape import Shape
from vfxrender.gpu.surfaces import surface_for
from vfxrender.gpu.textures import Textures
from vfxrender.scene.model import Scene


class Stock:
    def __init__(self, scene: Scene, device: Device) -> None:
        self.scene, self.device = scene, device
        self.buffers, self.textures = Buffers(device.ctx), Textures(device.ctx)
        self.prober = Prober(device.ctx, self.buffers)
        self.primitive = cache(lambda name: PROPS[name]())
        shared = cache(surface_for)
        self.shapes = {
            name: Shape(item, scene.timeline(), device.programs, shared)
            for name, item in scene.objects.items()
            if item.mesh is not None
        }
        self.looks = {
            shape: {material: Look(shape, material, self.textures) for material, _, _ in shape.surface.mesh.batches}
            for shape in self.shapes.values()
        }
        self.constants = {"seed": scene.seed % 2**32, "instance": 0}
