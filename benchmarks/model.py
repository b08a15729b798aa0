"""The turntable's model: a lumpy, painted ball of 5,832 triangles with a 1,024-pixel texture."""

import logging
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image


def write(path: Path) -> None:
    u, v = np.meshgrid(np.linspace(0, 1, 82), np.linspace(0.001, 0.999, 37))
    turn, tilt = 2 * np.pi * u, np.pi * v
    radius = 0.68 + 0.16 * np.sin(3 * turn + 4 * tilt) * np.sin(tilt) ** 2 + 0.07 * np.cos(6 * tilt)
    points = radius[..., None] * np.stack([np.sin(tilt) * np.sin(turn), -np.cos(tilt), np.sin(tilt) * np.cos(turn)], -1)
    index = np.arange(u.size).reshape(u.shape)
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], -1).reshape(-1, 4)

    x, y = np.meshgrid(*[np.linspace(0, 2 * np.pi, 1024)] * 2)
    blots = np.sin(5 * x + 2 * np.sin(3 * y)) * np.sin(3 * y + np.sin(2 * x))
    paints = np.array([(40, 60, 120), (245, 235, 220), (235, 110, 70)], np.uint8)
    image = Image.fromarray(paints[np.digitize(blots, [-0.55, 0.45])])
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=image, metallicFactor=0, roughnessFactor=0.6)
    visual = trimesh.visual.TextureVisuals(uv=np.c_[u.ravel(), v.ravel()], material=material)
    faces = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    logging.getLogger("trimesh").disabled = True  # without SciPy it logs that it takes a slower way to the normals
    trimesh.Trimesh(points.reshape(-1, 3), faces, visual=visual, process=False).export(path, include_normals=True)
