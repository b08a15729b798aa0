"""The order of mixed directions, the choice of fonts, and a text's pieces."""

import numpy as np
import pytest
from assets.fonts import ROCKET, color_font
from assets.readers import area, read
from support import picture

from vfxrender.assets.text.files import bundled_fonts, default_font
from vfxrender.assets.text.fonts import font_stack
from vfxrender.assets.text.layout import StyledText
from vfxrender.assets.text.plates import Plate
from vfxrender.assets.text.raster import coverage
from vfxrender.assets.text.shaping import shape
from vfxrender.errors import InputError
from vfxrender.transforms import affine

HEBREW = str.maketrans("ABCDEF", "אבגדהו")


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("ABC 2024", "2024 CBA"),
        ("go ABC DEF now", "go FED CBA now"),
        ("AB go on CD!", "!DC go on BA"),
        ("AB 1.5% CD", "DC 1.5% BA"),
        ("go AB 12 CD", "go DC 12 BA"),
        ("AB (go) CD", "DC )go( BA"),
        ("AB go (on)", "go (on) BA"),
        ("\u202eab\u202c c", "ba c"),
    ],
)
def test_mixed_directions_follow_the_unicode_algorithm(written, seen):
    """Capitals stand for Hebrew letters. A bracket is listed as it was typed, though it is drawn mirrored."""
    glyphs = shape(font_stack().clusters(written.translate(HEBREW))).glyphs
    assert "".join(written[glyph.source] for glyph in glyphs if written[glyph.source].isascii()) == seen
    assert [glyph.x for glyph in glyphs] == sorted(glyph.x for glyph in glyphs)


def test_a_year_in_arabic_reads_forward_and_the_letters_join():
    glyphs = shape(font_stack().clusters("عام 2024")).glyphs
    assert [glyph.source for glyph in glyphs] == [4, 5, 6, 7, 3, 2, 1, 0]
    assert glyphs[-1].id != shape(font_stack().clusters("ع")).glyphs[0].id


def test_a_bracket_is_mirrored_from_right_to_left():
    opening = next(glyph for glyph in shape(font_stack().clusters("א(ב")).glyphs if glyph.source == 1)
    assert opening.id == shape(font_stack().clusters(")")).glyphs[0].id


def test_a_wrapped_line_keeps_its_paragraphs_direction():
    glyphs = list(Plate(StyledText((("אבגדהו go!", font_stack()),)), 20, 100).glyphs())
    assert [glyph.source for glyph in glyphs if glyph.y > glyphs[0].y] == [9, 7, 8]


@pytest.mark.parametrize("symbol", "→✓⌘★\N{MULTIPLICATION SIGN}⇧⌥●€")
def test_everyday_symbols_need_no_font(symbol):
    mesh, warnings = read({"text": symbol, "depth": 0})
    label = Plate(StyledText(((symbol, font_stack(color=True)),)), 100, 1000)
    ink = coverage(label.glyphs(), 100, label.extent())
    assert not warnings and area(mesh) > 0.03
    assert ink.sum() / 255 / 100**2 == pytest.approx(area(mesh), rel=0.05)


def test_each_character_takes_the_first_font_that_has_it():
    dejavu = bundled_fonts()[-1].read_bytes()
    files = {"r.ttf": default_font(), "d.ttf": dejavu}

    def ink(text, font):
        return area(read({"text": text, "depth": 0, "font": font}, files)[0])

    assert ink("g ★", ["r.ttf", "d.ttf"]) == pytest.approx(ink("g", "r.ttf") + ink("★", "d.ttf"))
    assert ink("g", ["d.ttf", "r.ttf"]) == ink("g", "d.ttf") != ink("g", "r.ttf")


@pytest.mark.parametrize("kind", ["layers", "paint", "bitmap"])
def test_colour_emoji_keep_their_colours_and_leave_digits_to_the_text_font(kind, tmp_path):
    (font := tmp_path / "emoji.ttf").write_bytes(color_font(kind))
    caption = {"text": f"1 {ROCKET}", "font": font, "size": 1 / 3, "background_opacity": 0, "color": "lime"}
    pixels = picture(background="transparent", captions=[caption])
    red, green, blue = (np.argwhere((pixels == [*color, 255]).all(axis=2)) for color in 255 * np.eye(3))
    assert pixels[..., 3][pixels[..., 1] == 0].sum() / 255 == pytest.approx(32 * 32, rel=0.05)
    assert min(len(red), len(blue)) > 300
    assert red[:, 0].max() < blue[:, 0].min() and green[:, 1].max() < red[:, 1].min()


@pytest.mark.parametrize(
    ("font", "advice"), [([], "not Noto Color Emoji"), ("layers.ttf", "in a caption"), ("bitmap.ttf", "in a caption")]
)
def test_a_mesh_of_emoji_is_sent_to_a_font_that_would_work(font, advice):
    with pytest.raises(InputError, match=f"U\\+1F680 ROCKET.*{advice}"):
        read({"text": f"Go {ROCKET}", "font": font}, {f"{kind}.ttf": color_font(kind) for kind in ("layers", "bitmap")})


def centers(mesh):
    boxes = [mesh.positions[mesh.parts == part] for part in range(mesh.parts.max() + 1)]
    return np.array([(points.min(axis=0) + points.max(axis=0)) / 2 for points in boxes])


@pytest.mark.parametrize(("unit", "count"), [("letters", 14), ("words", 4), ("lines", 2)])
def test_pieces_are_numbered_in_reading_order(unit, count):
    """The first line has a ligature and an accent, and the second runs from the right."""
    x, y, _ = centers(read({"text": "office e\u0301\n\n" + "عام جديد"})[0].lettering.split(unit)).T
    first, second = x[: count // 2], x[count // 2 :]
    assert len(x) == count and y[: count // 2].min() > y[count // 2 :].max()
    assert (np.diff(first) > 0).all() and (np.diff(second) < 0).all()


def test_pieces_lie_where_the_whole_text_does():
    whole = read({"text": "Two words", "anchor": "left"})[0].transformed(affine(2 * np.eye(3), np.array([0, 1, 0])))
    assert np.array(whole.lettering.split("words").box) == pytest.approx(np.array(whole.box), abs=1e-4)
