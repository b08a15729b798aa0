"""Gives resvg the fonts in which a drawing's text is set: the bundled ones, and never the system's."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import Element

from vfxrender.assets.svg.styles import declared
from vfxrender.assets.text.files import bundled_fonts
from vfxrender.errors import quoted

FAMILY = "Roboto"
_AVAILABLE = re.compile(r"\b(roboto|dejavu sans|sans-serif|system-ui|inherit)\b", re.IGNORECASE)
_TYPOGRAPHIC_FAMILY = 16, 3, 1, 0x409  # the name's number, for Windows, in Unicode and in English


def font_files(folder: Path) -> list[str]:
    """Gives the files for resvg. Some styles of Roboto name no family, so copies that do are made in `folder`."""
    from fontTools.ttLib import TTFont

    paths = []
    for path in bundled_fonts():
        with TTFont(path, recalcBBoxes=False) as font:
            if not font["name"].getDebugName(_TYPOGRAPHIC_FAMILY[0]):
                font["name"].setName(FAMILY, *_TYPOGRAPHIC_FAMILY)
                font.save(path := folder / path.name)
        paths.append(str(path))
    return paths


def check_text(root: Element, warn: Callable[[str], None]) -> None:
    """Warns of text that asks for another font, or has characters that no bundled font has."""
    text = "".join("".join(element.itertext()) for element in root.iter("text"))
    letters = [letter for letter in dict.fromkeys(text) if unicodedata.category(letter)[0] in "LNPS"]
    if not letters:
        return
    import uharfbuzz

    for families in declared(root.iter(), "font-family|font"):
        if not _AVAILABLE.search(families):
            warn(f"has text in {quoted(families)}, which is set in {FAMILY}; convert it to paths to keep its font")
    known = set().union(*(uharfbuzz.Face(path.read_bytes()).unicodes for path in bundled_fonts()))
    if missing := "".join(letter for letter in letters if ord(letter) not in known):
        warn(f"has text with {quoted(missing)}, which the bundled fonts lack; convert it to paths")
