"""Chooses the fonts in which a drawing's text is set: its own, or else the bundled ones, and never the system's."""

from __future__ import annotations

import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from vfxrender import limits
from vfxrender.assets.svg.expressions import split, tokens
from vfxrender.assets.svg.styles import Style, font_size, font_weight, length
from vfxrender.assets.text import fonts
from vfxrender.assets.text.files import bundled_fonts, checked_font, symbol_font
from vfxrender.assets.text.shaping import Line, shape
from vfxrender.errors import InputError, quoted

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont

FAMILY, _MONO, _SYMBOLS = "Roboto", "JetBrains Mono", "DejaVu Sans"
_BUNDLED = {FAMILY: "roboto", "Inter": "inter", _MONO: "mono"}  # the names by which `FontStack` knows them
_AVAILABLE = {name.lower(): name for name in (*_BUNDLED, _SYMBOLS)} | {
    **dict.fromkeys(("sans-serif", "ui-sans-serif", "system-ui"), FAMILY),
    **dict.fromkeys(("monospace", "ui-monospace"), _MONO),
}
_GROTESQUE = {"arial", "helvetica", "helvetica neue"}  # what exporters write for any plain font
_FIXED_WIDTH = re.compile(r"\bmono\b|\bcode\b|courier|consol|menlo|monaco")
_TYPOGRAPHIC_FAMILY = 16, 3, 1, 0x409  # the name's number, for Windows, in Unicode and in English


class Fonts:
    """These are the fonts of one drawing."""

    def __init__(self) -> None:
        self._embedded: dict[str, list[bytes]] = {}  # under names of our own, which no bundled font has
        self._used = {FAMILY, _SYMBOLS}

    def adopt(self, faces: list[dict[str, str]], read: Callable[[str], bytes], warn: Callable[[str], None]) -> Renamer:
        """Reads the fonts of a file's `@font-face` rules, and gives what finds the nearest font for a `font-family`."""
        own: dict[str, str] = {}
        if len(faces) + sum(map(len, self._embedded.values())) > limits.SVG_FONTS:
            raise InputError(f"it has more than {limits.SVG_FONTS} fonts, which is the limit")
        for face in faces:
            links = [one for one in _links(face.get("src", "")) if not re.match("(https?:)?//", one)]
            for given in _families(face.get("font-family", ""))[:1] if links else ():
                name = own.get(given, f"Embedded{len(self._embedded)}")
                try:
                    data = _relabelled(_first_font(links, read, given), name, face)
                except InputError as error:
                    warn(f"has a font that is left out: {error}")
                    continue
                own[given] = name
                self._embedded.setdefault(name, []).append(data)
        return Renamer(own | _AVAILABLE)

    def line(self, text: str, style: Style) -> Line:
        """Sets text in one style, in ems."""
        return shape(self.stack(style).clusters(text), ligatures=not length(style.get("letter-spacing")))

    def width(self, text: str, style: Style) -> float:
        size = font_size(style)
        return self.line(text, style).width * size + len(text) * length(style.get("letter-spacing"), size, size)

    def stack(self, style: Style) -> fonts.FontStack:
        families: list[fonts.Family] = []
        for name in style.get("font-family", FAMILY).split(", "):
            families += self._embedded.get(name) or [
                symbol_font() if name == _SYMBOLS else _BUNDLED.get(name, "roboto")
            ]
        is_italic = style.get("font-style", "").startswith(("italic", "oblique"))
        return fonts.font_stack(tuple(families), fonts.Style(font_weight(style.get("font-weight", "")), is_italic))

    def note_text(self, text: str, style: Style, warn: Callable[[str], None]) -> None:
        """Notes the fonts that resvg will need for the text, and warns of characters that none of them has."""
        self._used.update(style.get("font-family", FAMILY).split(", "))
        letters = "".join(letter for letter in dict.fromkeys(text) if unicodedata.category(letter)[0] in "LNPS")
        if missing := "".join(self.stack(style).missing(letters)):
            warn(f"has text with {quoted(missing)}, which the bundled fonts lack; convert it to paths")

    def files(self, folder: Path) -> list[str]:
        """Gives the files for resvg, which looks for a missing character in their order. Some are made in `folder`."""
        from fontTools.ttLib import TTFont

        paths = []
        for number, data in enumerate(data for faces in self._embedded.values() for data in faces):
            paths.append(folder / f"{number}.ttf")
            paths[-1].write_bytes(data)
        for path in bundled_fonts():
            if any(path.name.startswith(name.replace(" ", "")) for name in self._used):
                with TTFont(path, recalcBBoxes=False) as font:
                    if path.name.startswith(FAMILY) and not font["name"].getDebugName(_TYPOGRAPHIC_FAMILY[0]):
                        font["name"].setName(FAMILY, *_TYPOGRAPHIC_FAMILY)  # some of its styles name no family
                        font.save(path := folder / path.name)
                paths.append(path)
        return list(map(str, paths))


class Renamer:
    """This gives each `font-family` of a file the names of the fonts that stand for it."""

    def __init__(self, available: dict[str, str]) -> None:
        self._available = available

    def rename(self, elements: Iterable[Element]) -> None:
        """Where no font of a list is available, the list stays as written in `font-wanted`, which is inherited."""
        for element in (one for one in elements if one.get("font-family", "inherit") != "inherit"):
            wanted = _families(written := element.attrib["font-family"])
            names = [self._available[name] for name in wanted if name in self._available]
            nearest = _MONO if wanted and _FIXED_WIDTH.search(wanted[0]) else FAMILY
            element.set("font-family", ", ".join(dict.fromkeys(names or [nearest])))
            element.set("font-wanted", "" if names or _GROTESQUE.issuperset(wanted) else written)


def _families(value: str) -> list[str]:
    parts = split(tokens(value[:1000]))
    names = (" ".join(token.value for token in part if token.type in ("ident", "string")) for part in parts)
    return [name.lower() for name in names if name]


def _links(sources: str) -> list[str]:
    found = (token.arguments[:1] if getattr(token, "lower_name", "") == "url" else [token] for token in tokens(sources))
    return [token.value for one in found for token in one if token.type in ("url", "string")]


def _first_font(links: list[str], read: Callable[[str], bytes], name: str) -> bytes:
    for link in links[:-1]:
        try:
            return checked_font(read(link), name)
        except InputError:
            continue
    return checked_font(read(links[-1]), name)


def _relabelled(data: bytes, family: str, face: dict[str, str]) -> bytes:
    """Writes the family, weight and slant of the rule into its font, where both resvg and HarfBuzz look for them."""
    from fontTools.ttLib import TTFont

    try:
        font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False, fontNumber=0)
        _relabel(font, family, face)
        font.save(file := io.BytesIO())
    except Exception as error:  # fontTools raises many kinds
        raise InputError(f"the font {quoted(face['font-family'])} is damaged ({type(error).__name__})") from None
    return file.getvalue()


def _relabel(font: TTFont, family: str, face: dict[str, str]) -> None:
    from fontTools.ttLib import newTable

    font["name"] = newTable("name")
    font["name"].names = []
    for number in (1, 6):  # the family's name, and PostScript's
        font["name"].setName(family, number, *_TYPOGRAPHIC_FAMILY[1:])
    if "OS/2" in font and "fvar" not in font:
        font["OS/2"].usWeightClass = round(font_weight(face.get("font-weight", "")))
        font["OS/2"].fsSelection = int(face.get("font-style", "normal") != "normal")
