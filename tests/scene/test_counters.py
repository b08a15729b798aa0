"""Counters, anchors and the fitting of captions, as far as they need no OpenGL."""

import numpy as np
import pytest

from vfxrender.analysis.caption_layout import corners, fitted_plates
from vfxrender.values.instant import Instant


def caption(text, value=1):
    return f"captions:\n  - text: '{text}'\n    value: {value}\n"


@pytest.mark.parametrize(
    ("text", "value", "shown"),
    [
        ("{value}", 1199.6, "1200"),
        ("{value:,d} stars", 1199.6, "1,200 stars"),
        ("{value:,}", 1234.4, "1,234"),
        ("${value:,.2f}", 1234.5, "$1,234.50"),
        ("{value:.0%} of {value:+.1e}", 0.256, "26% of +2.6e-01"),
        ("{value:03d} {value:#x}", 26.2, "026 0x1a"),
        ("{value:.0f} {value}", -0.3, "0 0"),
        ("{{{value}}} {{value}}", 7, "{7} {value}"),
    ],
)
def test_a_value_fills_its_formats(read, text, value, shown):
    scene = read(caption(text, value))
    assert scene.captions[0].text_at(Instant(scene.timeline(), 0)) == shown and not scene.warnings


def test_braces_mean_nothing_without_a_value(read):
    scene = read("captions: ['{value} {x']")
    assert scene.captions[0].text_at(Instant(scene.timeline(), 0)) == "{value} {x"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{value:s}", "not a format for a number"),
        ("{value:c}", "not a format for a number"),
        ("{value:.2d}", "not a format for a number"),
        ("{value:%Y}", "not a format for a number"),
        ("{value:999999999999d}", "the limit is 100"),
        ("{value}" * 17, "the limit is 16"),
        *[(text, "{{ or }} for a brace") for text in ("{count}", "{}", "{value", "a}", "{value!r}", "{value.real}")],
        ("{value:{value}}", "{{ or }} for a brace"),
    ],
)
def test_a_bad_template_is_named_in_a_caption_and_in_a_mesh(refused, text, words):
    for scene in (caption(text), f"objects:\n  a: {{mesh: {{text: '{text}', value: 1}}}}"):
        (line,) = refused(scene)
        assert line.startswith("s.yaml:2:") and words in line


def test_a_value_that_no_text_shows_is_a_warning(read):
    assert ["value does nothing" in warning.message for warning in read(caption("Hello")).warnings] == [True]


@pytest.mark.parametrize("fit", ["null", 3])
@pytest.mark.parametrize(("anchor", "share"), [("left", 0), ("center", 0.5), ("right", 1)])
def test_the_anchor_lies_at_zero(read, anchor, share, fit):
    keys = "" if fit == "null" else f", fit: {fit}"
    box = read(f"objects: {{a: {{mesh: {{text: Go on, anchor: {anchor}}}{keys}}}}}").objects["a"].mesh.box
    assert (box.low[0] + share * box.extent[0], box.center[1]) == pytest.approx((0, 0), abs=1e-5)


@pytest.mark.parametrize(
    ("keys", "texts"),
    [
        ("text: '{value:,}', anchor: right", ["7", "1,117", "9,847"]),
        ("text: '{value} of 7'", ["1111 of 7", "4080 of 7"]),
        ("text: '{value:4d}', anchor: left", ["\u2007\u2007\u20077", "1147"]),
    ],
)
def test_a_digit_stays_where_it_is_while_the_others_change(read, keys, texts):
    widest = read(f"objects: {{a: {{mesh: {{{keys}, value: {{from: 0, to: 9999}}}}, fit: 2}}}}").objects["a"].mesh
    meshes = [widest.lettering.showing(text) for text in texts]
    sevens = [mesh.positions[mesh.parts == mesh.parts.max()] for mesh in meshes]
    assert all(seven == pytest.approx(sevens[0], abs=1e-6) for seven in sevens)
    for mesh in meshes:
        assert np.array(mesh.box) == pytest.approx(np.array(widest.box))
        assert (widest.box.low - 1e-3 < mesh.positions).all() and (mesh.positions < widest.box.high + 1e-3).all()


@pytest.mark.parametrize(
    ("at", "words"), [("[300, 200]", "such as 30%"), ("[50%, 120%]", "outside the picture"), ("top", "[30%, 80%]")]
)
def test_a_place_that_is_none_is_named(refused, at, words):
    assert words in refused(f"captions: [{{text: Hi, at: {at}}}]")[0]


@pytest.mark.parametrize(
    "captions",
    [
        "[{text: Chapter two goes on with a longer journey, size: 0.3}]",
        "[{text: W, size: 0.5, at: [0, 100%]}]",
        "[{text: " + "x" * 3000 + ", position: top}]",
        "[&a {text: One, size: 0.2}, *a, *a, *a]",
        "[&a {text: One, size: 0.2, position: center}, *a, *a]",
    ],
    ids=range(5),
)
@pytest.mark.parametrize("size", [(480, 270), (200, 600)])
def test_captions_are_fitted_into_the_picture(read, captions, size):
    scene = read(f"captions: {captions}")
    extents = dict(enumerate(label.extent() for label in fitted_plates(scene.captions, size)))
    for index, corner in corners(scene.captions, extents, Instant(scene.timeline(), 0), size).items():
        assert (corner >= 0).all() and (corner + extents[index] <= size).all()


def test_only_what_would_be_cropped_is_made_smaller(read):
    scene = read("captions: [{text: One, size: 0.4, end: 1}, {text: Two, size: 0.4, start: 1}]")
    assert [label.size for label in fitted_plates(scene.captions, (1000, 500))] == [200, 200]


def test_the_most_labels_that_a_scene_may_have_stay_legible(read):
    scene = read("objects: {a: {mesh: box}}\ncaptions:\n" + "  - {text: Part, points_at: a}\n" * 64)
    assert not scene.warnings
    assert min(label.size for label in fitted_plates(scene.captions, (1920, 1080))) > 10.8


def test_a_caption_that_fits_only_illegibly_is_named(read):
    (warning,) = read('captions:\n  - "' + "line\\n" * 100 + '"').warnings
    assert warning.where.line == 2 and "too small to read" in warning.message
