"""What many tests share: small scenes, their pixels, and the command line."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import psutil
import yaml

from vfxrender.document.document import Document
from vfxrender.source import open_source


def scene_of(source=None, **keys):
    """From YAML text or a mapping. It is small and short unless it says otherwise."""
    mapping = yaml.safe_load(source) if isinstance(source, str) else source or {}
    return Document.open({"size": "160x120", "duration": 1, "fps": 10} | mapping | keys).scene()


def effects_in(scene):
    """Every effect that a scene lists, on its objects and on its picture."""
    return [use.effect for uses in (*(item.effects for item in scene.objects.values()), scene.post) for use in uses]


def picture(source=None, frame=0, **keys):
    """One frame as (height, width, 4) integers."""
    return open_source(scene_of(source, **keys)).frame(frame).astype(int)


def flat(objects, *, height=2, position=(0, 0, 10), target=(0, 0, 0), size=200, **keys):
    """A scene for measuring: orthographic, on black, with no floor or shadows. A unit is `size / height` pixels."""
    camera = {"projection": "orthographic", "height": height, "position": list(position), "target": list(target)}
    plain = {"size": [size, size], "background": "black", "ground": False, "shadows": False}
    return plain | {"camera": camera, "objects": objects} | keys


def silhouette(pixels, height=2):
    """(left, right, bottom, top) of what is bright in a picture of a `flat` scene, in scene units from its middle."""
    rows, columns = np.nonzero(pixels[..., :3].max(axis=2) > 187)
    middle_y, middle_x, unit = pixels.shape[0] / 2, pixels.shape[1] / 2, height / pixels.shape[0]
    sides = columns.min() - middle_x, columns.max() + 1 - middle_x, middle_y - rows.max() - 1, middle_y - rows.min()
    return tuple(float(side * unit) for side in sides)


def vfxrender(*arguments, cwd=None, env=None):
    """Runs the command in a process of its own."""
    command = [sys.executable, "-m", "vfxrender", *map(str, arguments)]
    env = os.environ | (env or {})
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", check=False)


def until(condition):
    deadline = time.monotonic() + 120  # only so that a failure ends
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def command_of(process):
    """The arguments of a `psutil.Process`, or none if it has just ended."""
    try:
        return process.cmdline()
    except psutil.Error:
        return []
