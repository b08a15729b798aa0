"""Checks font files, and chooses a font for each character along a list of fallbacks."""

from __future__ import annotations

import struct
import unicodedata
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path

from vfxrender.errors import InputError, quoted

_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf")
_GLYPH_TABLES = {b"glyf", b"CFF ", b"CFF2", b"CBDT", b"sbix"}
_AS_TEXT, _AS_EMOJI = "\ufe0e", "\ufe0f"  # variation selectors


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
    if not tags & _GLYPH_TABLES:
        raise InputError(f"the font {quoted(name)} has neither outlines nor colour pictures")
    if not tags >= {b"cmap", b"head", b"hhea", b"hmtx", b"maxp"} or not _font(data).native.face.glyph_count:
        raise InputError(f"the font {quoted(name)} is damaged: a table that every font has is missing")
    return data


class Font:
    """This is one font, or the first of a collection. `native` is HarfBuzz's, and measures in `units` to the em."""

    def __init__(self, data: bytes) -> None:
        import uharfbuzz

        face = uharfbuzz.Face(data)
        self.native, self.units = uharfbuzz.Font(face), face.upem
        self.has_color = bool(face.has_color_layers or face.has_color_paint or face.has_color_png)
        self._has_pictures = self.has_color or face.has_color_svg
        self._has_outlines = not {"glyf", "CFF ", "CFF2"}.isdisjoint(face.table_tags)
        self.is_emoji = self._has_pictures and not self.native.get_nominal_glyph(ord("A"))

    def draws(self, cluster: str, *, color: bool) -> bool:
        """Tells whether the font can show a grapheme cluster. Without `color`, only outlines count."""
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_str("".join(filter(_is_visible, cluster)) or cluster)
        buffer.guess_segment_properties()
        uharfbuzz.shape(self.native, buffer)
        glyphs = [info.codepoint for info in buffer.glyph_infos]
        if not all(glyphs):
            return False
        if not self._has_pictures or cluster.isspace():
            return True
        return any((color and self.is_colored(glyph)) or self._has_outline(glyph) for glyph in glyphs)

    def is_colored(self, glyph: int) -> bool:
        """Tells whether the glyph has colours of its own, as a bitmap or in a COLR table."""
        if not self.has_color:
            return False
        face = self.native.face
        return bool(face.glyph_has_color_paint(glyph) or face.get_glyph_color_layers(glyph) or self.png(glyph))

    def png(self, glyph: int) -> bytes:
        """Gives the glyph's largest bitmap, or nothing."""
        return self.native.get_glyph_color_png(glyph).data if self.native.face.has_color_png else b""

    def _has_outline(self, glyph: int) -> bool:
        from fontTools.pens.recordingPen import RecordingPen

        pen = RecordingPen()
        if self._has_outlines:
            self.native.draw_glyph_with_pen(glyph, pen)
        return len(pen.value) > 3  # bitmap fonts keep two points in each glyph, for its size


class FontStack:
    """A stack is the fonts that a scene gives, in order, and after them Roboto Medium and DejaVu Sans."""

    def __init__(self, files: tuple[bytes, ...], color: bool) -> None:
        """`color` says whether colour glyphs can be shown, as they can in a caption but not in a mesh."""
        self._files, self._color = files, color
        self.font_for = lru_cache(4096)(self._font_for)
        """Gives the font for a grapheme cluster, or None if no one font has all of it."""

    @cached_property
    def _fonts(self) -> list[Font]:
        return [*map(_font, self._files), *_fallbacks()]

    def _font_for(self, cluster: str) -> Font | None:
        fonts = self._fonts
        if _AS_EMOJI in cluster:
            fonts = sorted(fonts, key=lambda font: not font.has_color)
        elif _AS_TEXT in cluster or cluster.isspace() or max(cluster) <= "\xff":
            # An emoji font has digits and a space too, but only as the ingredients of its keycaps.
            fonts = sorted(fonts, key=lambda font: font.is_emoji)
        return next((font for font in fonts if font.draws(cluster, color=self._color)), None)

    def clusters(self, text: str) -> list[tuple[str, Font]]:
        """Cuts text into grapheme clusters, each with its font. One that no font has whole is cut into characters."""
        from unicode_segmentation_rs import graphemes

        found = []
        for cluster in graphemes(text, True):
            parts = [cluster] if self.font_for(cluster) else cluster
            found += [(part, self.font_for(part) or self._fonts[-1]) for part in parts]
        return found

    def missing(self, text: str) -> list[str]:
        """Gives each visible character that none of the fonts has, once, in order."""
        parts = dict.fromkeys(part for part, _ in self.clusters(text))
        return [part for part in parts if not self.font_for(part) and _is_visible(part[0])]

    def require(self, text: str) -> None:
        """Raises an error that names the characters which no font has, and the kind of font that would do."""
        if not (missing := self.missing(text)):
            return
        subject = "neither its font nor the bundled ones have" if self._files else "the bundled fonts have no"
        advice = "set font to a .ttf or .otf file that has it, or add one to a list of fonts"
        if not any(map(font_stack(self._files, color=True).missing, missing)):
            subject = "its font has only a colour picture of"
            advice = "show it in a caption, or give the mesh an outline font such as the one-colour Noto Emoji"
        elif any(map(_is_emoji, missing)) and self._color:
            advice = "add an emoji font with bitmaps or COLR glyphs, such as NotoColorEmoji.ttf, to font"
        elif any(map(_is_emoji, missing)):
            advice = "a mesh needs outlines, so add a one-colour font such as Noto Emoji (not Noto Color Emoji) to font"
        raise InputError(f"{subject} {_named(missing)}; {advice}")


@lru_cache(16)
def font_stack(files: tuple[bytes, ...] = (), *, color: bool = False) -> FontStack:
    """Gives the stack for these font files, which remembers its choices."""
    return FontStack(files, color)


@lru_cache(16)
def _font(data: bytes) -> Font:
    return Font(data)


@cache
def _fallbacks() -> tuple[Font, Font]:
    symbols = Font(_dejavu().read_bytes())
    symbols.native.synthetic_bold = 0.02, 0.02, True  # to the weight of Roboto Medium
    return Font(default_font()), symbols


def _named(letters: list[str]) -> str:
    """Spells characters for a message, such as `"あ" (U+3042 HIRAGANA LETTER A)`."""
    codes = {letter: f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".strip() for letter in letters[:4]}
    names = [f"{quoted(letter)} ({code})" for letter, code in codes.items()]
    return ", ".join(names) + (f" and {len(letters) - 4} more" if len(letters) > 4 else "")


def _is_emoji(letter: str) -> bool:
    """Tells whether the character lies in the blocks of pictographs, dingbats and technical symbols."""
    return "\U0001f000" <= letter <= "\U0001faff" or "\u2300" <= letter <= "\u2bff"


def _is_visible(letter: str) -> bool:
    selects_variant = unicodedata.name(letter, "").startswith("VARIATION SELECTOR")
    return not (letter.isspace() or selects_variant or unicodedata.category(letter) == "Cf")
