"""Photos as phones and editors save them, for the tests of images."""

import io

import numpy as np
import PIL.Image
import PIL.ImageCms
import pillow_heif


def bgr_profile():
    """An ICC profile by which red and blue are swapped."""
    srgb = PIL.ImageCms.ImageCmsProfile(PIL.ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    return swapped.replace("sRGB".encode("utf-16-be"), "BGR ".encode("utf-16-be"))


def avif(pixels, codes=None, **options):
    """`codes` are the primaries and the transfer function."""
    PIL.Image.fromarray(pixels).save(file := io.BytesIO(), "AVIF", quality=100, subsampling="4:4:4", **options)
    return file.getvalue().replace(b"nclx\0\1\0\x0d", b"nclx" + np.array(codes or (1, 13), ">u2").tobytes())


def heic(pixels, codes=None, mode=None, **options):
    """Pixels of 16 bits are stored with 10."""
    mode = (mode or ("L" if pixels.ndim == 2 else "RGBA"[: pixels.shape[2]])) + ";16" * (pixels.itemsize == 2)
    if codes:
        options |= {"color_primaries": codes[0], "transfer_characteristics": codes[1], "matrix_coefficients": 6}
    picture = pillow_heif.from_bytes(mode, pixels.shape[1::-1], pixels.tobytes())
    picture.save(file := io.BytesIO(), quality=-1, chroma=444, **options)
    return file.getvalue()
