"""Decodes KTX2 textures in the Basis Universal codecs ETC1S and UASTC, as glTF files have them."""

from __future__ import annotations

import struct

from vfxrender.arrays import Pixels
from vfxrender.errors import InputError, quoted
from vfxrender.libraries import require

SIGNATURE = b"\xabKTX 20\xbb\r\n\x1a\n"
_HEADER = 104  # bytes, up to the end of the first level's entry


def ktx2_size(data: bytes, name: str) -> tuple[int, int]:
    """Gives the width and height that the header claims."""
    if len(data) < _HEADER:
        raise InputError(f"the image {quoted(name)} is cut off in its header")
    width, height, _, layers, faces = struct.unpack_from("<5I", data, 20)
    if layers > 1 or faces != 1:
        raise InputError(f"the image {quoted(name)} is a KTX2 array or cube map, and must be one picture")
    # The decoder takes memory for whatever size the level claims to have once it is inflated.
    if struct.unpack_from("<Q", data, 96)[0] > 16 * (width + 16) * (height + 16):
        raise InputError(f"the image {quoted(name)} is damaged: it claims more data than its pixels could need")
    return width, height


def decode_ktx2(data: bytes, name: str) -> Pixels:
    """Gives the largest mipmap level."""
    require("opengl_basisu")
    import opengl_basisu

    try:
        return opengl_basisu.open(data).transcode("rgba8").data.view("u1")
    except opengl_basisu.UnsupportedError:
        raise InputError(f"the image {quoted(name)} is KTX2, but is not encoded as ETC1S or UASTC") from None
    except (opengl_basisu.BasisuError, MemoryError):
        raise InputError(f"the image {quoted(name)} is damaged or cut off") from None
