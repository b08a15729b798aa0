"""Decodes image files into pixels."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Ints
from vfxrender.color import srgb_from_linear
from vfxrender.errors import InputError, quoted
from vfxrender.geometry.material import Image

if TYPE_CHECKING:
    import PIL.Image
    from PIL.ImageFile import ImageFile

    from vfxrender.assets.colorimetry import ColorSpace

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".heic", ".heif")
# Some of these are read only as what models and drawings link to.
_FORMATS = ("PNG", "JPEG", "BMP", "WEBP", "AVIF", "TIFF", "GIF", "TGA")
_PIXELS_AT_ONCE = 1 << 20  # in a conversion of colours, whose floats would otherwise take gigabytes
_ORIENTATION = 0x0112
_LINEAR = re.compile("linear|g10", re.IGNORECASE)  # in the name of a profile with sRGB's primaries but not its curve
# Pillow keeps only the high bytes of 16-bit colour. Unpacked as the other byte order, the same rows give the low ones.
_LOW_BYTES = {
    "RGB;16B": ("RGB;16L", [0, 1, 2]),
    "RGBA;16B": ("RGBA;16L", [0, 1, 2, 3]),
    "LA;16B": ("RGBA", [1, 1, 1, 3]),
}


def image_pixels(data: bytes, name: str) -> int:
    """Gives the number of pixels that an image's header claims, without decoding it."""
    from vfxrender.assets import heif, ktx2

    if data.startswith(ktx2.SIGNATURE):
        width, height = ktx2.ktx2_size(data, name)
        check_size(width, height, name)
        return width * height
    if heif.is_heic(data):
        with heif.opened_heic(data, name) as file:
            width, height = file.size
        check_size(width, height, name)
        return width * height
    with _opened(data, name) as picture:
        return picture.width * picture.height


def decode_image(data: bytes, name: str, *, as_stored: bool = False) -> Image:
    """Decodes an image that messages call `name`. `as_stored` ignores its orientation and profile, as models do."""
    from vfxrender.assets import heif, ktx2

    if data.startswith(ktx2.SIGNATURE) and image_pixels(data, name):
        return Image(ktx2.decode_ktx2(data, name))
    if heif.is_heic(data) and image_pixels(data, name):
        with heif.opened_heic(data, name) as file:
            pixels, profile = heif.heic_pixels(file), file.info.get("icc_profile")
            return Image(pixels if as_stored else _converted(pixels, profile, heif.heic_color_space(file)))
    with _opened(data, name) as picture:
        packing = str(picture.tile[0].args) if picture.format == "PNG" and picture.tile else ""
        if picture.mode.startswith("I;16") or packing in _LOW_BYTES:
            pixels = _wide(picture, packing, data, name)
            if packing.startswith("RGB") and not as_stored:
                pixels = _converted(pixels, picture.info.get("icc_profile"))
        elif picture.format == "AVIF" and not as_stored:
            pixels = np.array(picture.convert("RGBA"))
            pixels = _converted(pixels, picture.info.get("icc_profile"), heif.avif_color_space(data))
        else:
            pixels = np.asarray((picture if as_stored else _in_srgb(picture)).convert("RGBA"))
        return Image(pixels if as_stored else _upright(pixels, picture.getexif().get(_ORIENTATION)))


def check_size(width: int, height: int, name: str) -> None:
    if max(width, height) > limits.IMAGE_SIDE or width * height > limits.IMAGE_PIXELS:
        raise _too_large(name, f"is {width:,} by {height:,} pixels")


def _too_large(name: str, predicate: str) -> InputError:
    limit = f"the limit is {limits.IMAGE_SIDE:,} a side and {limits.IMAGE_PIXELS:,} pixels in all"
    return InputError(f"the image {quoted(name)} {predicate}; {limit}")


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[ImageFile]:
    import PIL.Image

    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            check_size(*picture.size, name)
            yield picture
    except InputError:
        raise
    except PIL.Image.DecompressionBombError:
        raise _too_large(name, "is too large") from None
    except PIL.UnidentifiedImageError:
        kinds = "PNG, JPEG, WebP, AVIF or HEIC"
        raise InputError(f"{quoted(name)} is not a {kinds} image, or is cut off in its header") from None
    except Exception as error:  # Pillow's decoders raise errors of many classes
        raise InputError(f"the image {quoted(name)} is damaged or cut off: {error}") from None


def _wide(picture: ImageFile, packing: str, data: bytes, name: str) -> Ints:
    values = np.asarray(picture).astype(np.uint16).reshape(picture.height, picture.width, -1)
    if packing in _LOW_BYTES:
        other_packing, channels = _LOW_BYTES[packing]
        with _opened(data, name) as again:
            again.tile = [again.tile[0]._replace(args=other_packing)]
            values = values << 8 | np.asarray(again)[..., channels]
    if values.shape[2] == 4:
        return values
    pixels = np.full((picture.height, picture.width, 4), 0xFFFF, np.uint16)
    pixels[..., :3] = values
    if "transparency" in picture.info:
        pixels[(values == picture.info["transparency"]).all(axis=2), 3] = 0
    return pixels


def _in_srgb(picture: PIL.Image.Image) -> PIL.Image.Image:
    """Converts by the picture's colour profile, since phones save Display P3 and print shops CMYK."""
    if not picture.info.get("icc_profile") or picture.mode not in ("RGB", "RGBA", "CMYK"):
        return picture
    from PIL import ImageCms

    try:
        profile = ImageCms.getOpenProfile(io.BytesIO(picture.info["icc_profile"]))
        description = ImageCms.getProfileDescription(profile)
        if ("sRGB" in description and not _LINEAR.search(description)) or "transparency" in picture.info:
            return picture
        mode = "RGBA" if picture.mode == "RGBA" else "RGB"
        return ImageCms.profileToProfile(picture, profile, ImageCms.createProfile("sRGB"), outputMode=mode) or picture
    except ImageCms.PyCMSError:
        return picture  # viewers ignore a damaged profile too


def _converted(pixels: Ints, profile: bytes | None, space: ColorSpace | None = None) -> Ints:
    """Converts RGBA to sRGB in place: by its ICC profile, or else from the colour space that its file names."""
    white = np.iinfo(pixels.dtype).max
    for band in np.array_split(pixels[..., :3], -(-pixels[..., 0].size // _PIXELS_AT_ONCE)):
        if profile:
            band[:] = _by_profile(band, profile)
        elif space and not space.is_srgb:
            band[:] = np.rint(white * srgb_from_linear(space.linear_srgb(band / white).clip(0, 1)))
    return pixels


def _by_profile(colors: Ints, profile: bytes) -> Ints:
    """Pillow converts only 8 bits, so a value is interpolated between those of the 8-bit colours on its two sides."""
    import PIL.Image

    def converted(codes: Ints) -> Ints:
        narrow = PIL.Image.fromarray(codes.astype(np.uint8))
        narrow.info["icc_profile"] = profile
        return np.asarray(_in_srgb(narrow), np.int32)

    if colors.itemsize == 1:
        return converted(colors)
    codes, rest = np.divmod(colors, 257)
    below, above = converted(codes), converted(np.minimum(codes + 1, 255))
    return 257 * below + (above - below) * rest


def _upright(pixels: Ints, orientation: object) -> Ints:
    """EXIF orientations 5 to 8 are stored with rows and columns swapped."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    down, across = -1 if orientation in (3, 4, 7, 8) else 1, -1 if orientation in (2, 3, 6, 7) else 1
    return np.ascontiguousarray(pixels[::down, ::across])
