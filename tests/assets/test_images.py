import io
import itertools
import struct
import zlib

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
from assets.photos import bgr_profile
from assets.readers import png, quick
from hypothesis import given
from hypothesis import strategies as st

from vfxrender.assets.images import decode_image
from vfxrender.assets.panorama import decode_panorama
from vfxrender.errors import InputError

NOISE = np.random.default_rng(0).integers(0, 256, (5, 7, 3))


def raw_png(width, height, color_type, rows, extra=()):
    header = struct.pack(">IIBBBBB", width, height, 16, color_type, 0, 0, 0)
    chunks = [b"IHDR" + header, *extra, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


@quick
@given(
    st.sampled_from([(0, [0, 0, 0]), (4, [0, 0, 0, 1]), (2, [0, 1, 2]), (6, [0, 1, 2, 3])]),
    st.integers(1, 9),
    st.integers(1, 9),
)
def test_sixteen_bits_are_kept(kind, width, height):
    color_type, channels = kind
    values = np.random.default_rng(width).integers(0, 65536, (height, width, max(channels) + 1)).astype(">u2")
    pixels = decode_image(
        raw_png(width, height, color_type, b"".join(b"\0" + row.tobytes() for row in values)), "a"
    ).pixels
    assert pixels.dtype == np.uint16 and np.array_equal(pixels[..., : len(channels)], values[..., channels])
    assert len(channels) == 4 or (pixels[..., 3] == 65535).all()


def test_a_transparent_key_in_sixteen_bits():
    assert decode_image(raw_png(2, 1, 0, b"\0\1\2\1\3", [b"tRNS\1\2"]), "a").pixels[0, :, 3].tolist() == [0, 65535]


@pytest.mark.parametrize(
    ("kind", "mode", "color", "expected"),
    [
        ("PNG", "1", 1, (255, 255, 255, 255)),
        ("PNG", "LA", (90, 40), (90, 90, 90, 40)),
        ("PNG", "P", (200, 30, 60), (200, 30, 60, 255)),
        ("JPEG", "L", 90, (90, 90, 90, 255)),
        ("JPEG", "CMYK", (0, 255, 255, 0), (255, 0, 0, 255)),
        ("WEBP", "RGBA", (200, 30, 60, 128), (200, 30, 60, 128)),
    ],
)
def test_modes(kind, mode, color, expected):
    pixels = decode_image(png(PIL.Image.new(mode, (7, 5), color), kind), "a").pixels
    assert pixels.shape == (5, 7, 4) and pixels[2, 3].tolist() == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright(orientation):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    data = png(NOISE, "JPEG", exif=exif)
    expected = PIL.ImageOps.exif_transpose(PIL.Image.open(io.BytesIO(data)))
    assert np.array_equal(decode_image(data, "a").pixels[..., :3], expected)
    assert decode_image(data, "a", as_stored=True).pixels.shape == (5, 7, 4)


@pytest.mark.parametrize("bits", [8, 16])
def test_a_colour_profile_is_applied(bits):
    profile = bgr_profile()
    if bits == 8:
        pixels = decode_image(png([[[255, 0, 0]]], icc_profile=profile), "a").pixels
        assert pixels[0, 0].tolist() == pytest.approx([0, 0, 255, 255], abs=2)
    else:
        data = raw_png(1, 1, 6, struct.pack(">x4H", 65535, 30000, 0, 1234), [b"iCCPa\0\0" + zlib.compress(profile)])
        assert decode_image(data, "a").pixels[0, 0].tolist() == pytest.approx([0, 30000, 65535, 1234], abs=20)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (png(NOISE)[:-60], "cut off"),
        (b"<html>", "not a PNG, JPEG, WebP, AVIF or HEIC"),
        (raw_png(20_000, 1, 0, b""), "20,000 by 1 pixels; the limit"),
        (raw_png(12_000, 12_000, 0, b""), "12,000 by 12,000 pixels; the limit"),
        (raw_png(10**9, 10**9, 0, b""), "too large; the limit"),
    ],
    ids=range(5),
)
def test_faults_are_named(data, words):
    with pytest.raises(InputError, match=f'"a.png".*{words}'):
        decode_image(data, "a.png")


def radiance(texels, packed, size="-Y {} +X {}"):
    height, width, _ = texels.shape
    data = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{size.format(height, width)}\n".encode()
    if not packed:
        return data + texels.tobytes()
    for row in texels:
        data += bytes([2, 2, 0, width])
        for channel in row.T:
            runs = [(value, len(list(run))) for value, run in itertools.groupby(channel)]
            data += b"".join(bytes([128 + count if count > 1 else 1, value]) for value, count in runs)
    return data


@quick
@given(st.integers(8, 40), st.integers(1, 4), st.booleans(), st.booleans())
def test_a_panorama_decodes_to_its_light(width, height, packed, bottom_first):
    texels = np.random.default_rng(width).choice([0, 128, 130, 140], (height, width, 4)).astype(np.uint8)
    expected = np.where(texels[..., 3:], texels[..., :3] / 256 * 2.0 ** (texels[..., 3:] - 128.0), 0)
    data = radiance(texels[::-1], packed, "+Y {} +X {}") if bottom_first else radiance(texels, packed)
    light = decode_panorama(data, "a.hdr")
    assert light.dtype == np.float32 and np.array_equal(light, expected)
    with pytest.raises(InputError, match="cut off"):
        decode_panorama(data[:-1], "a.hdr")


def test_old_style_runs_repeat_the_last_pixel():
    red, blue = [128, 0, 0, 129], [0, 0, 128, 129]
    texels = [blue, red, [1, 1, 1, 42], [1, 1, 1, 1], [1, 1, 1, 2], blue, [1, 1, 1, 41], [1, 1, 1, 1]]
    data = b"#?RADIANCE\n\n-Y 2 +X 300\n" + bytes(np.ravel(texels).tolist())
    rows = [[(0, 0, 1)] + [(1, 0, 0)] * 299, [(1, 0, 0)] * 2 + [(0, 0, 1)] * 298]
    assert np.array_equal(decode_panorama(data, "a.hdr"), rows)


@pytest.mark.parametrize(("data", "words"), [(b"hello", "not a Radiance"), (b"#?RGBE\n\n-Y 99999 +X 99999\n", "limit")])
def test_bad_panoramas_are_named(data, words):
    with pytest.raises(InputError, match=words):
        decode_panorama(data, "a.hdr")
