"""However a scene is saved or spelled, it has the clean scene's values."""

import numpy as np
import pytest
from pytest import approx

from vfxrender.gpu.renderer import Renderer

CLEAN = """\
size: 32x24
background: "#001100"
ground: false
shadows: false
camera: {position: [0, 0, 5], target: hero}
objects:
  hero:
    mesh: box
    position: [-0.5, 0.001, 0]
    material: {color: "#ff6347", back_color: white, unlit: true}
"""
TYPED = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big end first": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "capitals": CLEAN.upper(),
    "dashes": CLEAN.replace("back_color", "Back-Color"),
    "numbers": CLEAN.replace("-0.5, 0.001", "-.5, 1e-3"),
    "bare colours": CLEAN.replace('"#001100"', "001100").replace('"#ff6347"', "Tomato"),
    "short colour": CLEAN.replace("#001100", "#010"),
    "named no": CLEAN.replace("hero", "no"),
    "named in Chinese": CLEAN.replace("hero", "主角"),
    "named like an animation": CLEAN.replace("hero", "from"),
    "yes and off": CLEAN.replace("false", "off").replace("true", "Yes"),
    "size with spaces": CLEAN.replace("32x24", "32 X 24"),
    "size as a list": CLEAN.replace("32x24", "[32, 24]"),
    "document marks": f"%YAML 1.1\n---\n{CLEAN}...\n",
    "effects commented out": CLEAN + "    effects:\n      # - twist\n",
    "merge keys": CLEAN.replace("mesh: box", "<<: [&shape {mesh: box, position: [9, 9, 9]}, {mesh: knot}, *shape]"),
}


def pixels(scene):
    return next(Renderer(scene).frames([0]))


@pytest.mark.parametrize("name", TYPED)
def test_the_pixels_are_the_clean_scenes(read, name):
    clean = pixels(read(CLEAN))
    assert (clean[0, 0].tolist(), clean[12, 16].tolist()) == ([0, 17, 0, 255], [255, 99, 71, 255])
    assert np.array_equal(pixels(read(TYPED[name])), clean)


def test_the_defaults(read):
    scene = read("objects: {a: {mesh: box}}")
    assert (scene.duration, scene.fps, scene.size, scene.loop, scene.seed) == (3, 30, (1280, 720), "false", 0)
    assert (scene.quality, scene.lights, scene.shadows, scene.bloom, scene.fog) == (
        "standard",
        "studio",
        True,
        None,
        None,
    )
    assert (scene.output[0].path, scene.poster_time, read("loop: true").poster_time) == ("{name}.mp4", 1.5, 0.75)


@pytest.mark.parametrize(("text", "size"), [("720P", (1280, 720)), ("1080p", (1920, 1080)), ("4K", (3840, 2160))])
def test_named_sizes(read, text, size):
    assert read(f"size: {text}").size == size


@pytest.mark.parametrize(("text", "count"), [("5MB", 5_000_000), ("1.5 kb", 1500), ("2KiB", 2048), ("900", 900)])
def test_file_sizes(read, text, count):
    assert read(f"output: {{path: a.gif, max_bytes: {text}}}").output[0].max_bytes == count


def test_up_and_fit_give_object_space(read):
    box = read("objects: {a: {mesh: {plane: [4, 2]}, up: z, fit: 2}}").objects["a"].mesh.box
    assert box.extent == approx([2, 1, 0], abs=1e-6)
