"""Kinds whose value is the content of a file."""

from __future__ import annotations

from vfxrender.arrays import Floats
from vfxrender.assets.images import decode_image
from vfxrender.assets.panorama import decode_panorama
from vfxrender.assets.text.fonts import checked_font
from vfxrender.geometry.material import Image
from vfxrender.values.kinds import InputPath, Kind, Reading
from vfxrender.values.nodes import Node


class ImageFile(Kind[Image]):
    wanted = "the path of a PNG, JPEG or WebP file"

    def read(self, node: Node, name: str, reading: Reading) -> Image:
        path = InputPath().read(node, name, reading)
        return reading.once(("image", path), lambda: decode_image(reading.files.read(path), str(path)))


class PanoramaFile(Kind[Floats]):
    wanted = "the path of a Radiance .hdr file"

    def read(self, node: Node, name: str, reading: Reading) -> Floats:
        path = InputPath().read(node, name, reading)
        return reading.once(("panorama", path), lambda: decode_panorama(reading.files.read(path), str(path)))


class FontFile(Kind[bytes]):
    wanted = "the path of a TrueType or OpenType file"

    def read(self, node: Node, name: str, reading: Reading) -> bytes:
        path = InputPath().read(node, name, reading)
        return reading.once(("font", path), lambda: checked_font(reading.files.read(path), str(path)))
