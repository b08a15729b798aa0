"""Reads an SVG file into the plain, self-contained form that both meshes and layers are made from.

In that form there is no CSS, HTML or `switch`, every font is one that is at hand, and every image is embedded.
"""

from __future__ import annotations

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

import PIL.Image

from vfxrender import limits
from vfxrender.arrays import Pixels
from vfxrender.assets.svg import links
from vfxrender.assets.svg.cascade import apply_styles
from vfxrender.assets.svg.fonts import Fonts
from vfxrender.assets.svg.html import apply_defaults, as_text
from vfxrender.assets.svg.sheets import Sheets
from vfxrender.assets.svg.styles import Style, style_of
from vfxrender.assets.svg.tree import NAMESPACE, by_id, parse, view_box
from vfxrender.errors import InputError, quoted
from vfxrender.files import Files

_EXTENSIONS = {"http://www.w3.org/1999/xhtml"}
_NOT_DRAWN = {"title", "desc", "metadata", "style", "script", "defs"}
_TEXT = {"text", "tspan", "textPath", "a"}


class Document(NamedTuple):
    """This is a drawing that has been read."""

    root: Element
    fonts: Fonts


def load(path: Path, data: bytes, files: Files, warn: Callable[[str], None]) -> Document:
    """Reads a drawing with the images and fonts that it links to, and warns of what will be missing."""
    loader = _Loader(warn)
    try:
        root = loader.prepared(data, partial(links.linked_bytes, folder=path.parent, files=files), is_image=False)
    except RecursionError:
        raise InputError("its CSS is nested too deeply") from None
    return Document(root, loader.fonts)


class _Loader:
    """This holds what a drawing shares with those that it shows as images."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self.fonts, self._warn = Fonts(), warn
        self._image_bytes = self._image_pixels = self._characters = 0

    def prepared(self, data: bytes, read: Callable[[str], bytes], is_image: bool) -> Element:
        root = parse(data)
        sheets = Sheets(root)
        apply_styles(root, sheets, self._warn)
        apply_defaults(root)
        self.fonts.adopt(sheets.font_faces, read, self._warn).rename(root.iter())
        box = view_box(root)
        self._simplify(root, {}, (box[2], box[3]) if box else (100, 100))
        named = by_id(root)
        for element in root.iter():
            link = element.get("href", "").strip()
            if element.tag == "use" and link not in named:
                self._warn(f"refers to {quoted(link)}, which is left out: only shapes in the file itself are followed")
            if link and (element.tag == "image" or (element.tag == "feImage" and link not in named)):
                del element.attrib["href"]
                if link.startswith("data:") or not is_image:  # as in a browser
                    self._embed(element, link, read, is_image)
        return root

    def _simplify(self, element: Element, outer: Style, page: tuple[float, float]) -> None:
        style = style_of(element, outer)
        for child in (one for one in element if not _applies(one)):
            child.tag, child[:] = "desc", []  # it is not removed, since text may follow it
        if element.tag == "switch":
            element.tag, element[:] = "g", [child for child in element if child.tag not in _NOT_DRAWN][:1]
        if element.tag in ("text", "foreignObject"):
            self._characters += sum(map(len, map(str.strip, element.itertext())))
            if self._characters > limits.SVG_CHARACTERS:
                raise InputError(f"it has more than {limits.SVG_CHARACTERS:,} characters of text, which is the limit")
        if element.tag == "foreignObject":
            as_text(element, style, page, self.fonts, self._warn)
        if element.tag in _TEXT and (
            text := "".join([element.text or "", *(one.tail or "" for one in element)]).strip()
        ):
            if wanted := style.get("font-wanted"):
                setting = f"which is set in {style['font-family']}"
                self._warn(f"has text in {quoted(wanted)}, {setting}; embed its font or convert it to paths")
            self.fonts.note_text(text, style, self._warn)
        for child in element:
            self._simplify(child, style, page)

    def _embed(self, element: Element, link: str, read: Callable[[str], bytes], is_image: bool) -> None:
        try:
            is_heif = (data := read(link))[4:8] == b"ftyp"  # AVIF or HEIC, which resvg does not read
            if is_heif or links.raster_kind(data):
                pixels = links.pixels(data, link[:60])  # which refuses a damaged or oversized one
                self._image_pixels += pixels.size // 4
                data = _as_png(pixels) if is_heif else data
            elif is_image:
                return
            else:
                root = self.prepared(data, links.decoded, is_image=True)
                root.set("xmlns", NAMESPACE)
                data = tostring(root)
            element.set("href", links.encoded(data))
        except InputError as error:
            self._warn(f"has an image that is left out: {error}")
        self._image_bytes += len(element.get("href", ""))
        if self._image_bytes > limits.SVG_IMAGE_BYTES:
            raise InputError(f"its images have more than {limits.SVG_IMAGE_BYTES:,} bytes, which is the limit")
        if self._image_pixels > limits.IMAGE_PIXELS:
            raise InputError(f"its images have more than {limits.IMAGE_PIXELS:,} pixels, which is the limit")


def _as_png(pixels: Pixels) -> bytes:
    PIL.Image.fromarray(pixels).save(file := io.BytesIO(), "png", compress_level=1)
    return file.getvalue()


def _applies(element: Element) -> bool:
    """Tells whether an element's conditions hold in a browser in English. `requiredFeatures` always does."""
    element.attrib.pop("requiredFeatures", None)
    extensions = element.attrib.pop("requiredExtensions", " ".join(_EXTENSIONS)).split()
    languages = element.attrib.pop("systemLanguage", "en").lower().split(",")
    is_english = any(language.strip().partition("-")[0] == "en" for language in languages)
    return is_english and bool(extensions) and _EXTENSIONS.issuperset(extensions)
