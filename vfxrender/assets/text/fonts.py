"""Sets fonts to a weight and a slant, and chooses one for each character along a list of fallbacks."""

from __future__ import annotations

import unicodedata
from functools import cached_property, lru_cache
from typing import NamedTuple

from vfxrender.assets.text.files import default_font, symbol_font, variable_font
from vfxrender.errors import InputError, quoted

_AS_TEXT, _AS_EMOJI = "\ufe0e", "\ufe0f"  # variation selectors
_REGULAR, _MEDIUM, _SEMIBOLD = 400, 500, 600
_SLANT = 0.21  # of an oblique that stands in for a missing italic: the tangent of 12 degrees

Family = str | bytes
"""A family is the name of a bundled font, or the contents of a font file."""


class Style(NamedTuple):
    """This is how a font is set."""

    weight: float | None = None  # None leaves a static font as it is, and sets a variable one to 400
    italic: bool = False
    optical_size: float | None = None  # the size in points for which a font with that axis is to be drawn


PLAIN = Style()


class Font:
    """This is one font, or the first of a collection. `native` is HarfBuzz's, and measures in `units` to the em."""

    def __init__(self, data: bytes, style: Style = PLAIN) -> None:
        import uharfbuzz

        face = uharfbuzz.Face(data)
        self.native, self.units = uharfbuzz.Font(face), face.upem
        self.has_color = bool(face.has_color_layers or face.has_color_paint or face.has_color_png)
        self._has_pictures = self.has_color or face.has_color_svg
        self._has_outlines = not {"glyf", "CFF ", "CFF2"}.isdisjoint(face.table_tags)
        self.is_emoji = self._has_pictures and not self.native.get_nominal_glyph(ord("A"))
        self.family = face.get_name(uharfbuzz.OTNameIdPredefined.TYPOGRAPHIC_FAMILY) or face.get_name(
            uharfbuzz.OTNameIdPredefined.FONT_FAMILY
        )
        self.mismatch = self._set(style)
        """This tells how far the font's own shapes are from the style: first in slant, and then in weight."""

    def _set(self, style: Style) -> tuple[bool, float]:
        """Sets the font's axes. What they cannot give is synthesised, as a browser does."""
        from uharfbuzz import StyleTag

        native, axes = self.native, {axis.tag for axis in self.native.face.axis_infos}
        wanted = {"wght": style.weight or _REGULAR, "opsz": style.optical_size}
        wanted |= {"ital": 1} if style.italic and "ital" in axes else {"slnt": -12 * style.italic}
        native.set_variations({tag: value for tag, value in wanted.items() if value and tag in axes})
        weight = native.get_style_value(StyleTag.WEIGHT)
        is_slanted = bool(native.get_style_value(StyleTag.ITALIC) or native.get_style_value(StyleTag.SLANT_ANGLE))
        if style.italic and not is_slanted and not self._has_pictures:
            native.synthetic_slant = _SLANT
        if "wght" not in axes and weight < _SEMIBOLD <= (style.weight or 0) and not self._has_pictures:
            native.synthetic_bold = 0.03, 0.03, False
        return is_slanted != style.italic, abs(weight - (style.weight or _REGULAR))

    @cached_property
    def ascent_and_descent(self) -> tuple[float, float]:
        """Gives how far its lines reach above and below the baseline, in ems."""
        extents = self.native.get_font_extents("ltr")
        return extents.ascender / self.units, -extents.descender / self.units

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
    """A stack is the fonts that a scene gives, in order and in one style, and after them Roboto and DejaVu Sans."""

    def __init__(self, families: tuple[Family, ...], style: Style, color: bool) -> None:
        """`color` says whether colour glyphs can be shown, as they can in a layer but not in a mesh."""
        self._families, self._style, self._color = families, style, color
        self.font_for = lru_cache(4096)(self._font_for)
        """Gives the font for a grapheme cluster, or None if no one font has all of it."""

    @cached_property
    def _fonts(self) -> list[Font]:
        style = self._style
        own = [
            _font(variable_font(one, style.italic) if isinstance(one, str) else one, style) for one in self._families
        ]
        if style.weight or style.italic:  # of several files of one family, the nearest in style comes first
            names = [font.family for font in own]
            own.sort(key=lambda font: (names.index(font.family), font.mismatch))
        is_bundled = any(isinstance(one, str) for one in self._families)
        return [*own, *_fallbacks(style.weight or (_REGULAR if is_bundled else _MEDIUM), style.italic)]

    @property
    def primary(self) -> Font:
        """Gives the font whose metrics place the lines."""
        return self.font_for("x") or self._fonts[0]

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
        subject = "neither its font nor the bundled ones have" if self._families else "the bundled fonts have no"
        advice = "set font to a font file that has it, or add one to a list of fonts"
        if not any(map(font_stack(self._families, color=True).missing, missing)):
            subject = "its font has only a colour picture of"
            advice = (
                "show it in a caption or a layer, or give the mesh an outline font such as the one-colour Noto Emoji"
            )
        elif any(map(_is_emoji, missing)) and self._color:
            advice = "add an emoji font with bitmaps or COLR glyphs, such as NotoColorEmoji.ttf, to font"
        elif any(map(_is_emoji, missing)):
            advice = "a mesh needs outlines, so add a one-colour font such as Noto Emoji (not Noto Color Emoji) to font"
        raise InputError(f"{subject} {_named(missing)}; {advice}")


@lru_cache(64)
def font_stack(families: tuple[Family, ...] = (), style: Style = PLAIN, *, color: bool = False) -> FontStack:
    """Gives the stack for these fonts, which remembers its choices."""
    return FontStack(families, style, color)


@lru_cache(64)
def _font(data: bytes, style: Style) -> Font:
    return Font(data, style)


@lru_cache(16)
def _fallbacks(weight: float, italic: bool) -> tuple[Font, Font]:
    symbols = Font(symbol_font(), Style(italic=italic))
    if weight > _REGULAR:
        extra = min(0.02 + (weight - _MEDIUM) * 1e-4, 0.05)  # which matches Roboto's stems
        symbols.native.synthetic_bold = extra, extra, True
    if weight == _MEDIUM and not italic:
        return Font(default_font()), symbols
    return Font(variable_font("roboto", italic), Style(weight, italic)), symbols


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
