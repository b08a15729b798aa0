"""Numbers from the device: where effects put an object's vertices."""

import numpy as np
from support import scene_of

from vfxrender.gpu.device import open_device
from vfxrender.gpu.placing import Placer
from vfxrender.gpu.renderer import Renderer
from vfxrender.gpu.stock import Stock


def forms(objects, time=0.0, **keys):
    """Everything that would be drawn: objects, copies and props."""
    scene, device = scene_of(objects=objects, **keys), open_device()
    with device.current():
        placer = Placer(Stock(scene, device), scene.timeline())
        return placer.forms(placer.frame(time))


def vertices(item, time=0.0, **keys):
    """One object's vertices in the world, before its effects and after them."""
    body = forms({"it": item}, time, **keys)[0]
    matrix = body.uniforms["object.world_from_object"]
    rest = body.deformed.probed.positions @ matrix[:3, :3].T + matrix[:3, 3]
    return rest[body.deformed.probed.faces.ravel()] if body.shape.shatters else rest, body.cloud.points.astype(float)


def triangles(source, frame=0, **keys):
    renderer = Renderer(scene_of(source, **keys))
    next(renderer.frames([frame]))
    return renderer.triangles


def effect_file(folder, code, header="{}", name="own"):
    path = folder / f"{name}.glsl"
    path.write_text(f"/*---\n{header}\n---*/\n{code}\n")
    return str(path)


def sat(x):
    return np.clip(x, 0, 1)


WHITE = {"color": "white", "unlit": True}
