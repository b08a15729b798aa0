"""Numbers from the device: where effects put an object's vertices."""

import numpy as np
from support import scene_of

from vfxrender.gpu.renderer import Renderer


def draw_items(objects, time=0.0, **keys):
    """Everything that would be drawn: objects, copies and props."""
    camera = {"position": [0, 0, 1e-3], "target": [0, 0, 0]}  # so close that nothing has less than its full detail
    renderer = Renderer(scene_of(objects=objects, **{"camera": camera, "shadows": False} | keys))
    with renderer.device.current():
        return renderer.state(time).items


def vertices(item, time=0.0, **keys):
    """One object's vertices in the world, before its effects and after them."""
    body = draw_items({"it": item}, time, **keys)[0]
    matrix = body.world_from_object
    rest = body.deformation.feedback_mesh.positions @ matrix[:3, :3].T + matrix[:3, 3]
    return rest[
        body.deformation.feedback_mesh.faces.ravel()
    ] if body.renderable.effects.shatters else rest, body.cloud.points.astype(float)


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
