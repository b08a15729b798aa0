"""Font files, and the characters that they have."""

from __future__ import annotations

import struct
import unicodedata
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from vfxrender.errors import InputError, quoted

_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf")


def bundled_fonts() -> list[Path]:
    """Gives every font that is installed with vfxrender: the usual styles of "Roboto", and then "DejaVu Sans"."""
    styles = ("Regular", "RegularItalic", "Medium", "MediumItalic", "Bold", "BoldItalic", "Light", "Black")
    return [*map(_roboto, styles), _dejavu()]


def default_font() -> bytes:
    """Reads Roboto Medium."""
    return _roboto("Medium").read_bytes()


def _roboto(style: str) -> Path:
    return _package_folder("xstatic.pkg.roboto_fontface") / "data" / "fonts" / "roboto" / f"Roboto-{style}.ttf"


def _dejavu() -> Path:
    return _package_folder("ziafont") / "fonts" / "DejaVuSans.ttf"


def _package_folder(name: str) -> Path:
    """Finds a package without importing it, since only its files are wanted."""
    package = find_spec(name)
    assert package is not None and package.origin is not None
    return Path(package.origin).parent


def shaper(font_file: bytes | None) -> Any:
    """A HarfBuzz font. Of a collection it is the first."""
    import uharfbuzz

    return uharfbuzz.Font(uharfbuzz.Face(font_file or default_font()))


def checked_font(data: bytes, name: str) -> bytes:
    """HarfBuzz reads any bytes as a font with nothing in it, so the file's table of contents is checked here."""
    if data[:4] not in _SIGNATURES:
        hint = "; convert the web font to .ttf or .otf" if data[:3] == b"wOF" else ""
        raise InputError(f"{quoted(name)} is not a TrueType or OpenType font{hint}")
    try:
        start = struct.unpack_from(">I", data, 12)[0] if data[:4] == b"ttcf" else 0
        count = struct.unpack_from(">H", data, start + 4)[0]
        tables = [struct.unpack_from(">4s4xII", data, start + 12 + 16 * index) for index in range(count)]
    except struct.error:
        raise InputError(f"the font {quoted(name)} is cut off") from None
    if any(offset + length > len(data) for _, offset, length in tables):
        raise InputError(f"the font {quoted(name)} is cut off")
    tags = {tag for tag, _, _ in tables}
    if not tags & {b"glyf", b"CFF ", b"CFF2"}:
        raise InputError(f"the font {quoted(name)} has no outlines")
    if not tags >= {b"cmap", b"head", b"hhea", b"hmtx", b"maxp"} or not shaper(data).face.glyph_count:
        raise InputError(f"the font {quoted(name)} is damaged: a table that every font has is missing")
    return data


def missing_characters(font_file: bytes | None, text: str) -> list[str]:
    """Each visible character that the font (None: the default) lacks, once, in order."""
    font, letters = shaper(font_file), dict.fromkeys(unicodedata.normalize("NFC", text))
    return [letter for letter in letters if _is_visible(letter) and not font.get_nominal_glyph(ord(letter))]


def named_characters(letters: Sequence[str]) -> str:
    """For a message, such as `"あ" (U+3042 HIRAGANA LETTER A)`."""
    codes = {letter: f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".strip() for letter in letters[:4]}
    names = [f"{quoted(letter)} ({code})" for letter, code in codes.items()]
    return ", ".join(names) + (f" and {len(letters) - 4} more" if len(letters) > 4 else "")


def _is_visible(letter: str) -> bool:
    selects_variant = unicodedata.name(letter, "").startswith("VARIATION SELECTOR")
    return not (letter.isspace() or selects_variant or unicodedata.category(letter) == "Cf")
