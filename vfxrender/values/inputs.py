"""These kinds read a path, and give the contents of the file that it names."""

from __future__ import annotations

from vfxrender.arrays import Floats
from vfxrender.assets.images import decode_image
from vfxrender.assets.text.files import checked_font
from vfxrender.geometry.material import Image
from vfxrender.values.kinds import InputPath, Kind
from vfxrender.values.nodes import Node
from vfxrender.values.reading import Reading


class ImageFile(Kind[Image]):
    """Reads and decodes the image that a path names."""

    wanted = "the path of a PNG, JPEG, WebP, AVIF or HEIC file"

    def read(self, node: Node, name: str, reading: Reading) -> Image:
        path = InputPath().read(node, name, reading)
        return reading.loader.once(("image", path), lambda: decode_image(reading.loader.files.read(path), str(path)))


class PanoramaFile(Kind[Floats]):
    """Reads and decodes the HDR panorama that a path names."""

    wanted = "the path of a Radiance .hdr or OpenEXR file"

    def read(self, node: Node, name: str, reading: Reading) -> Floats:
        from vfxrender.assets.panorama import decode_panorama

        path = InputPath().read(node, name, reading)
        return reading.loader.once(
            ("panorama", path), lambda: decode_panorama(reading.loader.files.read(path), str(path))
        )


class FontFile(Kind[bytes]):
    """Reads and checks the font that a path names, and gives its bytes."""

    wanted = "the path of a TrueType, OpenType, WOFF or WOFF2 file"

    def read(self, node: Node, name: str, reading: Reading) -> bytes:
        path = InputPath().read(node, name, reading)
        return reading.loader.once(("font", path), lambda: checked_font(reading.loader.files.read(path), str(path)))
