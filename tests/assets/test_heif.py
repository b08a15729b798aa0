"""AVIF and HEIC photos look as a viewer shows them."""

import sys

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
from assets.photos import avif, bgr_profile, heic
from recordings import ffmpeg
from support import scene_of

from vfxrender import limits
from vfxrender.assets.images import decode_image
from vfxrender.errors import InputError

both = pytest.mark.parametrize("saved", [avif, heic])
QUARTERS = np.uint8([[[200, 60, 40], [40, 200, 60]], [[60, 40, 200], [230, 230, 230]]]).repeat(16, 0).repeat(32, 1)


def plain(*color, dtype="u1"):
    return np.full((16, 16, len(color)), color, dtype)


def color_of(data):
    pixels = decode_image(data, "a").pixels
    return (pixels[8, 8] / np.iinfo(pixels.dtype).max * 255).tolist()


@both
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright_once(saved, orientation):
    upright = PIL.Image.fromarray(QUARTERS)
    upright.getexif()[0x0112] = orientation
    pixels = decode_image(saved(QUARTERS, exif=upright.getexif().tobytes()), "a").pixels
    assert pixels[..., :3] == pytest.approx(np.asarray(PIL.ImageOps.exif_transpose(upright), int), abs=2)


@both
def test_alpha_and_grey(saved):
    assert color_of(saved(plain(200, 60, 40, 128))) == pytest.approx([200, 60, 40, 128], abs=2)
    assert color_of(saved(plain(90)[..., 0])) == pytest.approx([90, 90, 90, 255], abs=1)


def test_premultiplied_alpha_is_made_straight():
    assert color_of(heic(plain(100, 30, 20, 128), mode="RGBa")) == pytest.approx([200, 60, 40, 128], abs=3)
    assert color_of(avif(plain(200, 60, 40, 128), alpha_premultiplied=True)) == pytest.approx([200, 60, 40, 128], abs=3)


@both
def test_a_colour_profile_is_applied(saved):
    assert color_of(saved(plain(200, 60, 40), icc_profile=bgr_profile())) == pytest.approx([40, 60, 200, 255], abs=2)


@both
@pytest.mark.parametrize(
    ("codes", "color", "shown"),
    [
        ((12, 13), (200, 100, 50), (215, 93, 31)),  # Display P3
        ((1, 8), (128, 128, 128), (188, 188, 188)),  # linear
        ((9, 16), (112, 112, 112), (136, 136, 136)),  # in PQ, 50 nits, where white has 203
    ],
)
def test_a_named_colour_space_is_converted(saved, codes, color, shown):
    assert color_of(saved(plain(*color, 128), codes)) == pytest.approx([*shown, 128], abs=2)


def test_ten_bits_are_kept_in_heic():
    ramp = (np.arange(1024, dtype="u2") << 6).reshape(32, 32)
    assert decode_image(heic(ramp), "a").pixels[..., 0].ravel() == pytest.approx(np.linspace(0, 65535, 1024), abs=1)
    photo = heic(plain(200 * 257, 60 * 257, 40 * 257, 65535, dtype="u2"), icc_profile=bgr_profile())
    assert color_of(photo) == pytest.approx([40, 60, 200, 255], abs=1) and not decode_image(photo, "a").has_alpha


def test_an_avif_of_ten_bits(tmp_path):
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "16x16", "-i", "-", "-vf", "scale=out_color_matrix=bt709"]
    options = ["-pix_fmt", "yuv444p10le", "-colorspace", "bt709", "-crf", 0]
    ffmpeg(*source, *options, tmp_path / "a.avif", data=plain(200, 60, 40).tobytes())
    assert color_of((tmp_path / "a.avif").read_bytes()) == pytest.approx([200, 60, 40, 255], abs=2)


@both
def test_a_cut_off_or_oversized_one_is_named(saved, monkeypatch):
    data = saved(QUARTERS)
    for length in (40, len(data) - 10):
        with pytest.raises(InputError, match=r'"a".*cut off'):
            decode_image(data[:length], "a")
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 1000)
    with pytest.raises(InputError, match="64 by 32 pixels; the limit"):
        decode_image(data, "a")


def test_without_its_library_heic_names_the_extra(monkeypatch):
    data = heic(QUARTERS)
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(InputError, match='extra "heic"'):
        decode_image(data, "a")


@both
def test_a_scene_takes_it_wherever_it_takes_an_image(saved, tmp_path):
    (path := tmp_path / f"a.{saved.__name__.upper()}").write_bytes(saved(QUARTERS))
    objects = {"card": {"mesh": path}, "box": {"mesh": "box", "material": {"texture": path}}}
    assert scene_of(objects=objects, background={"image": path}).objects["card"].mesh.box.extent[0] == 2
