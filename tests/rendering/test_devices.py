import ctypes
import gc
import os
import re
import subprocess
import sys

import moderngl
import numpy as np
import pytest
from support import scene_of, vfxrender

from vfxrender.effects.assembly import assemble
from vfxrender.errors import InputError, WorkError
from vfxrender.gpu.gl.device import Device, devices, open_device
from vfxrender.gpu.gl.entry_points import entry_point
from vfxrender.gpu.gl.program import Programs
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.texture_views import srgb_texture_and_codes
from vfxrender.gpu.gl.unrolling import unrolled
from vfxrender.gpu.renderer import Renderer


def test_a_kind_of_device_is_never_swapped_for_the_other():
    kinds = {found.is_software for found in devices() if isinstance(found, Device)}
    for choice, is_software in (("cpu", True), ("gpu", False)):
        if is_software in kinds:
            assert open_device(choice).is_software == is_software
        else:
            with pytest.raises(WorkError, match="there is no"):
                open_device(choice)
    assert open_device("auto").is_software == all(kinds)


def test_a_device_that_is_not_there_is_named():
    with pytest.raises(WorkError, match="no usable device 31"):
        open_device("31")
    with pytest.raises(InputError, match="auto, gpu, cpu or an index"):
        open_device("fastest")


def test_no_driver_is_status_one_with_the_cure(tmp_path):
    (tmp_path / "scene.yaml").write_text("objects: {it: {mesh: box}}")
    done = vfxrender("render", "scene.yaml", cwd=tmp_path, env={"__EGL_VENDOR_LIBRARY_FILENAMES": "/nowhere.json"})
    assert done.returncode == 1 and "libegl1" in done.stderr and "Traceback" not in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["scene.yaml"]


def test_an_opengl_error_is_raised():
    device = open_device()
    with pytest.raises(WorkError, match="GL_INVALID_ENUM"), device.current():
        device.ctx.enable_direct(1)


def test_a_scene_leaves_nothing_on_the_device():
    def live():
        next(Renderer(scene_of(objects={"it": {"mesh": "box", "effects": ["door"]}}, shadows=False)).frames([3]))
        return sum(isinstance(item, moderngl.Texture | moderngl.Buffer) for item in gc.get_objects())

    gc.disable()
    try:
        counts = [live() for _ in range(6)]
    finally:
        gc.enable()
    assert counts[-1] <= counts[1]


@pytest.mark.parametrize("opacity", [1, 0.6])
def test_a_late_depth_test_changes_no_pixel(monkeypatch, opacity):
    device = open_device()
    if not device.profile.prefers_late_depth_test:
        pytest.skip("this driver keeps its early depth test")
    knot = {"mesh": "knot", "material": {"opacity": opacity}}
    lawn = {"mesh": "plane", "scale": 2, "effects": ["grass"]}
    scene = scene_of(objects={"knot": knot, "lawn": lawn}, shadows=False, quality="standard")
    late = next(Renderer(scene).frames([0])).copy()
    monkeypatch.setattr(device, "profile", device.profile._replace(prefers_late_depth_test=False))
    assert np.array_equal(late, next(Renderer(scene).frames([0])))


@pytest.mark.parametrize(
    "item",
    [{"mesh": "sphere", "material": {"preset": "glass", "roughness": 0.4}}, {"mesh": "sphere", "effects": ["grass"]}],
)
def test_copied_levels_of_a_blur_and_depths_of_a_ground_equal_those_that_moderngl_moves(monkeypatch, item):
    device = open_device()
    if not device.profile.copies_textures:
        pytest.skip("this driver always leaves copies to moderngl")
    scene = scene_of(objects={"ball": item}, ground={"reflection": 0.5, "roughness": 0.4})
    copied = next(Renderer(scene).frames([0])).copy()
    monkeypatch.setattr(
        device, "profile", device.profile._replace(copies_textures=False, copies_textures_quicker=False)
    )
    assert np.array_equal(copied, next(Renderer(scene).frames([0])))


def test_passed_uniforms_and_unrolled_loops_give_the_same_picture(monkeypatch):
    device = open_device()
    if not device.profile.uniforms_are_slow:
        pytest.skip("this driver is given the shaders as they are")
    lawn = {"mesh": "plane", "scale": 2, "effects": ["grass"]}
    lights = [{"type": "point", "position": [x, 2, 2], "intensity": 0.4} for x in (-2, 0, 1)]
    scene = scene_of(objects={"knot": {"mesh": "knot", "material": "gold"}, "lawn": lawn}, lights=lights, fog=True)
    frames, rewritten = [], []
    for are_slow in (True, False):
        programs = Programs(device.ctx, uniforms_are_slow=are_slow)
        monkeypatch.setattr(device, "programs", programs)
        frames.append(next(Renderer(scene).frames([0])).astype(int))
        rewritten.append(any("passed_" in name for one in programs._by_text.values() for name in one.native))
    assert rewritten == [True, False] and np.abs(frames[0] - frames[1]).mean() < 0.02


@pytest.mark.parametrize(
    "stage",
    ["surface/surface.frag", "passes/objects/ssao.frag", "passes/floor/shadow.frag", "passes/picture/composite.frag"],
)
def test_every_loop_over_lights_or_soft_boxes_is_unrolled_whole(stage):
    text = assemble(stage, {"LIGHTS": 3, "SOFTBOXES": 3}).text
    loops, result = re.findall(r"\bi < .*(?:LIGHTS|SOFTBOXES)", text), unrolled(text)
    assert loops and result.count("const int i = 2;") == len(loops)
    assert result.count("{") == result.count("}")


def test_every_process_assembles_the_same_shader_text():
    """Otherwise the driver's cache on the disk would not find it."""
    script = """
import hashlib, vfxrender
from vfxrender.gpu.gl import program
assemble = program.assemble
program.assemble = lambda *given: print(hashlib.sha256((made := assemble(*given)).text.encode()).hexdigest()) or made
next(vfxrender.frames({"size": "32x32", "objects": {"it": {"mesh": "box", "effects": ["black_hole"]}}}))
"""
    environments = (os.environ | {"PYTHONHASHSEED": seed} for seed in "123")
    (hashes,) = {subprocess.check_output([sys.executable, "-c", script], env=one) for one in environments}
    assert hashes


def test_a_view_of_an_srgb_texture_gives_its_codes_and_goes_with_it():
    device = open_device()
    if not device.profile.decodes_srgb_slowly:
        pytest.skip("this driver reads sRGB textures as they are")
    is_texture = ctypes.CFUNCTYPE(ctypes.c_ubyte, ctypes.c_int)(
        ctypes.cast(entry_point("glIsTexture", 1), ctypes.c_void_p).value
    )
    with device.current():
        texture, codes = srgb_texture_and_codes(device.ctx, (4, 4), 4)
        names, plain = (texture.glo, codes.glo), color_target(device, (4, 4))
        device.state.apply(plain.region(), RenderState())
        device.ctx.framebuffer(texture).clear(0.4, 0, 0, 1)
        ScreenShader(device, "objects/accumulate.frag", {"MSAA_SAMPLES": 4}).draw(
            plain, None, scene_color=codes, weight=1
        )
        assert set(plain.texture.read()[::4]) == {102} and all(map(is_texture, names))
        del texture, codes
    with device.current():
        assert not any(map(is_texture, names))
