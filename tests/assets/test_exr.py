"""OpenEXR panoramas decode to their light."""

import io

import numpy as np
import OpenEXR
import pytest

from vfxrender import limits
from vfxrender.assets.panorama import decode_panorama
from vfxrender.errors import InputError

LIGHT = np.random.default_rng(0).uniform(0, 50, (4, 8, 3)).astype("f2")
GREY = LIGHT[..., 0].copy()


def exr(channels=None, **header):
    OpenEXR.File(header, channels or {"RGB": LIGHT}).write(file := io.BytesIO())
    return file.getvalue()


def group(prefix, light=LIGHT):
    return {prefix + letter: light[..., place].copy() for place, letter in enumerate("RGB")}


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"compression": OpenEXR.PIZ_COMPRESSION},
        {"type": OpenEXR.tiledimage, "tiles": OpenEXR.TileDescription()},
        {"channels": {"RGBA": np.dstack([LIGHT, GREY]).astype("f4")}},
        {"channels": group("View.Combined.") | group("View.Albedo.", LIGHT / 2)},
    ],
)
def test_the_light_is_kept(keys):
    light = decode_panorama(exr(**keys), "a.exr")
    assert light.dtype == np.float32 and np.array_equal(light, LIGHT)


def test_grey_and_values_that_are_no_light():
    light = decode_panorama(exr({"Y": np.array([[2, np.nan, -1, np.inf]], "f2")}), "a.exr")
    assert np.array_equal(light, np.array([[2, 0, 0, 65504]])[..., None].repeat(3, 2))


@pytest.mark.parametrize(
    "header",
    [
        {"chromaticities": (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767)},
        {"colorInteropID": "lin_ap1_scene"},
    ],
)
def test_acescg_is_converted(header):
    red_and_white = np.array([[[0.6131, 0.0702, 0.0206], [5, 5, 5]]], "f4")
    light = decode_panorama(exr({"RGB": red_and_white}, **header), "a.exr")
    assert light[0] == pytest.approx(np.array([[1, 0, 0], [5, 5, 5]]), abs=1e-3)


def test_the_picture_is_the_display_window():
    stored, shown = (tuple(np.array(box, "i4")) for box in ([[-2, 1], [5, 4]], [[0, 0], [7, 3]]))
    light = decode_panorama(exr(dataWindow=stored, displayWindow=shown), "a.exr")
    assert np.array_equal(light, np.pad(LIGHT[:3, 2:], ((1, 0), (0, 2), (0, 0))))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (exr()[:30], "cut off"),
        (exr()[:-20], "cut off"),
        (exr({"Z": GREY}), 'channels "Z"'),
        (exr(group("left.") | group("right.")), "one R, G and B"),
        (exr(envmap=OpenEXR.ENVMAP_CUBE), "cube map"),
        (exr(chromaticities=(0.0,) * 8), "no colour space"),
        (exr({"Y": np.zeros((1, limits.IMAGE_SIDE + 1), "f2")}), "the limit"),
    ],
    ids=range(7),
)
def test_faults_are_named_and_nothing_is_printed(data, words, capfd):
    with pytest.raises(InputError, match=words):
        decode_panorama(data, "a.exr")
    assert capfd.readouterr() == ("", "")
