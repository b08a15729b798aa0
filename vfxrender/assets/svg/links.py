"""Makes a drawing self-contained, so that resvg has no reason to open a file, and names what will be missing."""

from __future__ import annotations

import base64
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes
from xml.etree.ElementTree import Element, tostring

from vfxrender import limits
from vfxrender.assets.images import image_pixels
from vfxrender.assets.svg.fonts import check_text
from vfxrender.assets.svg.styles import simplify_colors
from vfxrender.assets.svg.tree import NAMESPACE, by_id, parse
from vfxrender.errors import InputError, quoted
from vfxrender.files import Files, local_path

_RASTERS = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}


def load(path: Path, data: bytes, files: Files, warn: Callable[[str], None]) -> Element:
    """Gives the drawing's root, with the images that it links to embedded."""
    root = _prepared(data, warn)
    named, size = by_id(root), 0
    for element in root.iter():
        link = element.get("href", "").strip()
        if element.tag in ("image", "feImage") and link and (element.tag == "image" or link not in named):
            del element.attrib["href"]
            try:
                element.set("href", _embedded(_linked_bytes(link, path.parent, files), link, warn))
            except InputError as error:
                warn(f"has an image that is left out: {error}")
            if (size := size + len(element.get("href", ""))) > limits.SVG_IMAGE_BYTES:
                raise InputError(f"its images have more than {limits.SVG_IMAGE_BYTES:,} bytes, which is the limit")
    return root


def _prepared(data: bytes, warn: Callable[[str], None]) -> Element:
    root = parse(data)
    simplify_colors(root, warn)
    named = by_id(root)
    for parent in root.iter():
        for child in parent:
            if child.tag == "use" and (link := child.get("href", "").strip()) not in named:
                warn(f"refers to {quoted(link)}, which is left out: only shapes in the file itself are followed")
            if child.tag == "foreignObject" and parent.tag != "switch":
                warn("has HTML, which is left out")
    check_text(root, warn)
    return root


def _linked_bytes(link: str, folder: Path, files: Files) -> bytes:
    if link.startswith("data:"):
        return _decoded(link)
    return files.read(local_path(unquote(link.removeprefix("file://")), folder), limits.SVG_IMAGE_BYTES)


def _kind(data: bytes) -> str | None:
    return next((kind for signature, kind in _RASTERS.items() if data.startswith(signature)), None)


def _decoded(link: str) -> bytes:
    kind, _, content = link.partition(",")
    try:
        return base64.b64decode(unquote(content) + "==") if kind.endswith("base64") else unquote_to_bytes(content)
    except ValueError:
        raise InputError("its data is cut off or is not base64") from None


def _embedded(data: bytes, link: str, warn: Callable[[str], None]) -> str:
    if kind := _kind(data):
        image_pixels(data, link[:60])  # which refuses a damaged or oversized one
    else:
        kind, root = "svg+xml", _prepared(data, warn)
        # As in a browser, a drawing that is shown as an image follows no links to other files.
        named = by_id(root)
        for element in (*root.iter("image"), *root.iter("feImage")):
            inner = element.attrib.pop("href", "").strip()
            if inner.startswith("data:") and _kind(content := _decoded(inner)):
                element.set("href", _embedded(content, inner, warn))
            elif element.tag == "feImage" and inner in named:
                element.set("href", inner)
        root.set("xmlns", NAMESPACE)
        data = tostring(root)
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
