"""Line breaks, weights, spans and web fonts, which every kind of text shares."""

import io

import numpy as np
import pytest
from assets.readers import area, read
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from support import picture, scene_of

from vfxrender.analysis.caption_layout import fitted_plates
from vfxrender.assets.text.fonts import font_stack
from vfxrender.assets.text.layout import StyledText, fitting_size, set_lines
from vfxrender.errors import InputError


def bar_font(letters="I", *, variable=False, flavor=None):
    """Each letter is a bar 0.1 wide in a cell 1 wide. The variable font's bar is 0.9 wide at weight 900."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for point in ((0, 700), (100, 700), (100, 0)):
        pen.lineTo(point)
    pen.closePath()
    builder, file = FontBuilder(1000), io.BytesIO()
    builder.setupGlyphOrder([".notdef", "bar"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, letters), "bar"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "bar": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "bar": (1000, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Bar", "styleName": "Regular"})
    builder.setupPost()
    if variable:
        builder.setupFvar([("wght", 100, 100, 900, "Weight")], [])
        moves = [(0, 0), (0, 0), (800, 0), (800, 0), *[(0, 0)] * 4]
        builder.setupGvar({"bar": [TupleVariation({"wght": (0, 1, 1)}, moves)]})
    builder.font.flavor = flavor
    builder.save(file)
    return file.getvalue()


def mesh(text, files=None, **keys):
    return read({"text": text, "depth": 0} | keys, files)[0]


def lines(text, width, fonts=("mono",), **options):
    found = set_lines(StyledText(((text, font_stack(fonts)),)), width, **options)
    return [text[line.characters.start : line.characters.stop].strip() for line in found]


@pytest.mark.parametrize(("weight", "stem"), [({}, 0.4), ({"weight": "bold"}, 0.7), ({"weight": 900}, 0.9)])
def test_a_variable_font_is_regular_unless_it_is_given_a_weight(weight, stem):
    bar = mesh("I", {"v.ttf": bar_font(variable=True)}, font="v.ttf", **weight)
    assert bar.box.extent[0] == pytest.approx(stem, abs=0.002)


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_a_web_font_is_the_font_inside_it(flavor):
    data = bar_font(flavor=flavor)
    assert area(mesh("II", {"w": data}, font="w")) == pytest.approx(0.14, rel=0.01)
    with pytest.raises(InputError, match=r"web font .* damaged"):
        mesh("I", {"w.woff": data[:-40]}, font="w.woff")


def test_a_static_font_is_made_bold_and_slanted_as_a_browser_would():
    files = {"b.ttf": bar_font()}
    assert mesh("I", files, font="b.ttf", weight=700).box.extent[0] == pytest.approx(0.13, abs=0.005)
    assert mesh("I", files, font="b.ttf", italic=True).box.extent[0] == pytest.approx(0.247, abs=0.005)


def test_tracking_is_added_between_letters_only():
    bars = mesh("III", {"b.ttf": bar_font()}, font="b.ttf", tracking=0.5, baseline=True, anchor="right")
    assert np.array(bars.box)[:, :2] == pytest.approx(np.array([[-4, 0], [-0.9, 0.7]]), abs=0.002)


def test_a_baseline_keeps_a_comma_down_and_counts_spaces():
    assert mesh(",", baseline=True).box.high[1] < 0.15
    assert mesh("  I", font="mono", baseline=True, anchor="left").box.low[0] > 1.2


def test_a_mesh_wraps_at_max_width_and_shrinks_for_a_wider_word():
    files = {"b.ttf": bar_font()}
    assert mesh("II\u200bII", files, font="b.ttf", max_width=3).box.extent[:2] == pytest.approx([1.1, 1.7], abs=0.002)
    assert mesh("IIII", files, font="b.ttf", max_width=2).box.extent[:2] == pytest.approx([1.55, 0.35], abs=0.002)


def test_lines_break_by_the_unicode_rules_and_never_in_a_word():
    assert lines("Congratulations dear Alexandra", 4) == ["Congratulations", "dear", "Alexandra"]
    assert lines("10\xa0km away", 2) == ["10\xa0km", "away"]
    assert lines("字字字字。", 4, (bar_font("字。"),)) == ["字字字", "字。"]


def test_balanced_lines_leave_no_word_alone():
    assert lines("one two three four five", 11) == ["one two three four", "five"]
    assert lines("one two three four five", 11, balanced=True) == ["one two three", "four five"]


def test_text_shrinks_just_enough():
    text = StyledText((("aaaa bbbb cccc", font_stack(("mono",))),))  # a letter is 0.6 wide
    assert fitting_size(text, 100, 120, lambda *_: True, 1) == pytest.approx(50)
    assert fitting_size(text, 100, 270, lambda _, count: count <= 2, 1) == pytest.approx(50, rel=0.005)


def test_a_caption_shrinks_rather_than_break_a_word():
    scene = scene_of(size="270x480", captions=[{"text": "Congratulations Alexandra", "size": 0.08}])
    (plate,) = fitted_plates(scene.captions, scene.size)
    rows = {glyph.source: glyph.y for glyph in plate.glyphs()}
    assert rows[0] == rows[14] < rows[16] == rows[24] and plate.extent()[0] <= 270


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        ({"captions": ["talk.srt"]}, "name of a subtitle file"),
        ({"font": "Helvetica"}, "no font .Helvetica.; use inter, roboto, mono"),
        ({"objects": {"t": {"mesh": {"text": "a", "weight": {"from": 100, "to": 900}}}}}, "cannot be animated"),
    ],
)
def test_mistakes_are_named(scene, message):
    with pytest.raises(InputError, match=message):
        scene_of(scene)


def test_the_scenes_font_is_the_default_in_its_shots():
    scene = scene_of(font="mono", duration="auto", shots=[{"captions": ["a", {"text": "b", "font": "inter"}]}])
    assert [caption.font for caption in scene.shots[0].scene.captions] == [("mono",), ("inter",)]


@pytest.mark.parametrize("where", ["caption", "mesh"])
def test_a_span_has_its_own_colour(where):
    text = ["I", {"text": "I", "color": "#00ff00", "weight": 900}]
    scene = {
        "caption": {"captions": [{"text": text, "size": 0.5, "color": "red", "background_opacity": 0}]},
        "mesh": {"objects": {"t": {"mesh": {"text": text, "depth": 0}, "material": {"color": "red", "unlit": True}}}},
    }[where]
    pixels = picture(scene, background="black", camera="front", ground=False)[..., :3]
    red, green = (np.argwhere((pixels == color).all(axis=2))[:, 1] for color in ((255, 0, 0), (0, 255, 0)))
    assert red.max() < green.min() and len(green) > len(red) > 50
