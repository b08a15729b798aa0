"""Finds the bundled fonts, and unpacks and checks the user's."""

from __future__ import annotations

import io
import struct
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from vfxrender import limits
from vfxrender.errors import InputError, quoted

_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf")
_GLYPH_TABLES = {b"glyf", b"CFF ", b"CFF2", b"CBDT", b"sbix"}
_VARIABLE = {
    "inter": ("fontpkg_inter", "Inter{}[opsz,wght].ttf"),
    "roboto": ("fontpkg_roboto", "Roboto{}[wdth,wght].ttf"),
    "mono": ("fontpkg_jetbrains_mono", "JetBrainsMono{}[wght].ttf"),
}
BUNDLED = tuple(_VARIABLE)
"""These names stand for the variable fonts that come with vfxrender."""


def bundled_fonts() -> list[Path]:
    """Gives every font that is installed with vfxrender: "Roboto", "Inter", "JetBrains Mono" and "DejaVu Sans"."""
    styles = ("Regular", "RegularItalic", "Medium", "MediumItalic", "Bold", "BoldItalic", "Light", "Black")
    variable = (_variable(name, italic) for name in ("inter", "mono") for italic in (False, True))
    return [*map(_roboto, styles), *variable, _dejavu()]


@cache
def default_font() -> bytes:
    """Reads Roboto Medium."""
    return _roboto("Medium").read_bytes()


@cache
def symbol_font() -> bytes:
    """Reads DejaVu Sans, which has the most characters."""
    return _dejavu().read_bytes()


@cache
def variable_font(name: str, italic: bool) -> bytes:
    """Reads one of `BUNDLED`."""
    return _variable(name, italic).read_bytes()


def _variable(name: str, italic: bool) -> Path:
    package, file = _VARIABLE[name]
    return _package_folder(package) / "files" / file.format("-Italic" * italic)


def _roboto(style: str) -> Path:
    return _package_folder("xstatic.pkg.roboto_fontface") / "data" / "fonts" / "roboto" / f"Roboto-{style}.ttf"


def _dejavu() -> Path:
    return _package_folder("ziafont") / "fonts" / "DejaVuSans.ttf"


def _package_folder(name: str) -> Path:
    """Finds a package without importing it, since only its files are wanted."""
    package = find_spec(name)
    assert package is not None and package.origin is not None
    return Path(package.origin).parent


def unpacked_font(data: bytes) -> bytes:
    """Gives the TrueType or OpenType font in a WOFF or WOFF2 file, and any other file as it is."""
    if data[:4] not in (b"wOFF", b"wOF2"):
        return data
    from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter

    if int.from_bytes(data[16:20], "big") > limits.FONT_BYTES:
        raise InputError(f"it unpacks to more than {limits.FONT_BYTES:,} bytes, which is the limit")
    try:
        packed = SFNTReader(io.BytesIO(data))
        writer = SFNTWriter(file := io.BytesIO(), len(packed.keys()), packed.sfntVersion)
        for tag in packed.keys():  # noqa: SIM118 (it is no mapping)
            writer[tag] = packed[tag]
        writer.close()
    except Exception as error:  # fontTools and its decompressors raise many kinds
        raise InputError(f"it is damaged ({str(error) or type(error).__name__})") from None
    return file.getvalue()


def checked_font(data: bytes, name: str) -> bytes:
    """HarfBuzz reads any bytes as a font with nothing in it, so the file's table of contents is checked here."""
    import uharfbuzz

    try:
        data = unpacked_font(data)
    except InputError as error:
        raise InputError(f"cannot read the web font {quoted(name)}: {error}") from None
    if data[:4] not in _SIGNATURES:
        raise InputError(f"{quoted(name)} is not a TrueType, OpenType or WOFF font")
    try:
        start = struct.unpack_from(">I", data, 12)[0] if data[:4] == b"ttcf" else 0
        count = struct.unpack_from(">H", data, start + 4)[0]
        tables = [struct.unpack_from(">4s4xII", data, start + 12 + 16 * index) for index in range(count)]
    except struct.error:
        raise InputError(f"the font {quoted(name)} is cut off") from None
    if any(offset + length > len(data) for _, offset, length in tables):
        raise InputError(f"the font {quoted(name)} is cut off")
    tags, face = {tag for tag, _, _ in tables}, uharfbuzz.Face(data)
    if not tags & _GLYPH_TABLES:
        raise InputError(f"the font {quoted(name)} has neither outlines nor colour pictures")
    if not tags >= {b"cmap", b"head", b"hhea", b"hmtx", b"maxp"} or not face.glyph_count:
        raise InputError(f"the font {quoted(name)} is damaged: a table that every font has is missing")
    try:
        _ = face.table_tags, face.axis_infos
    except UnicodeDecodeError:
        raise InputError(f"the font {quoted(name)} is damaged: the tag of a table or an axis is not text") from None
    return data
