"""Mip levels equal the driver's own."""

import sys

import numpy as np
import pytest

from vfxrender.compose.effect_cards import _Outgoing
from vfxrender.document.document import Document
from vfxrender.geometry.material import Texture
from vfxrender.gpu.gl.device import open_device
from vfxrender.gpu.gl.mipmaps import RGBA8, RGBA16, SRGB8_ALPHA8, MipChain
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.textures import Textures
from vfxrender.source import open_source


def levels_of(device, texture):
    """Reads each level through a shader, since moderngl reads only those that it allocated itself."""
    texture.filter = device.ctx.NEAREST_MIPMAP_NEAREST, device.ctx.NEAREST
    for level in range(max(texture.size).bit_length()):
        target = color_target(device, tuple(max(side >> level, 1) for side in texture.size), 4, "f4")
        ScreenShader(device, "resample/mip_level.frag").draw(target, None, source=texture, level=level)
        yield np.frombuffer(target.texture.read(), "f4")


@pytest.mark.parametrize("size", [(64, 64), (75, 21), (1, 9), (1, 1)])
@pytest.mark.parametrize("internal_format", [RGBA8, RGBA16, SRGB8_ALPHA8])
def test_levels_are_those_that_the_driver_makes(size, internal_format):
    device, wide = open_device(), internal_format == RGBA16
    pixels = np.random.default_rng(1).bytes(size[0] * size[1] * (8 if wide else 4))
    with device.current():
        ours, theirs = (
            device.ctx.texture(size, 4, pixels, dtype="nu2" if wide else "f1", internal_format=internal_format)
            for _ in range(2)
        )
        MipChain(device, ours, internal_format).build()
        theirs.build_mipmaps()
        for got, wanted in zip(levels_of(device, ours), levels_of(device, theirs), strict=True):
            np.testing.assert_allclose(got, wanted, atol=0.009)  # one 8-bit code, where a tie rounds the other way


def test_the_driver_averages_a_moving_pictures_codes_as_pillow_does(monkeypatch):
    device = open_device()
    if sys.platform != "linux" or "GL_EXT_texture_sRGB_decode" not in device.ctx.extensions:
        pytest.skip("this driver can only average light")
    pixels, found = np.random.default_rng(1).integers(0, 256, (64, 64, 4), np.uint8), []
    texture = Texture(_Outgoing((64, 64), has_alpha=False))
    with device.current():
        for by_driver in (True, False):
            monkeypatch.setattr(device, "profile", device.profile._replace(averages_codes=by_driver))
            found.append(
                list(levels_of(device, Textures(device).upload([pixels], texture, "color", quick_mipmaps=True)))
            )
    for got, wanted in zip(*found, strict=True):
        np.testing.assert_allclose(got, wanted, atol=0.02)  # averaging light would be 0.1 brighter


_TURNING = {"background": "teal", "objects": {"it": {"mesh": "knot", "rotation": [0, {"from": 0, "to": 90}, 0]}}}


@pytest.mark.parametrize(
    "keys",
    [
        {"objects": {"card": {"mesh": {"scene": _TURNING}, "rotation": [0, 50, 0]}}},
        {"shots": [_TURNING, _TURNING | {"transition": {"door": {"duration": 1}}}]},
    ],
)
def test_a_drawn_picture_that_stays_on_the_device_equals_one_that_is_read_back(monkeypatch, keys):
    device = open_device()
    if not device.profile.copies_textures or "GL_EXT_texture_sRGB_decode" not in device.ctx.extensions:
        pytest.skip("this driver always reads such pictures back")
    monkeypatch.setattr(device, "profile", device.profile._replace(averages_codes=True))
    scene, found = Document.open({"size": "160x120", "fps": 6} | keys).scene(), []
    copy, copied = Textures.copy, set()
    for stays in (True, False):
        with monkeypatch.context() as patch:
            if not stays:
                patch.setattr(Textures, "can_copy", lambda *_: False)
            patch.setattr(Textures, "copy", lambda *given, stays=stays: copied.add(stays) or copy(*given))
            source = open_source(scene, None, None, "auto")
            found.append(list(source.frames(range(source.timeline.frames))))
    assert copied == {True}
    assert np.array_equal(*found) and len({frame.tobytes() for frame in found[0]}) > 5
