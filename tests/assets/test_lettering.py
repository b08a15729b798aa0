import io
import string

import numpy as np
import pytest
from assets.readers import area, is_closed, quick, read, volume
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from hypothesis import given
from hypothesis import strategies as st

from vfxrender.assets.text.files import default_font
from vfxrender.assets.text.fonts import font_stack
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import face_normals


def _font():
    """1000 to the em. "o" is a square with a hole, and "x" two bars that overlap; the pair "ox" is kerned."""
    boxes = {
        ".notdef": [],
        "o": [(0, 0, 600, 600), (400, 200, 200, 400)],
        "x": [(0, 200, 600, 400), (200, 0, 400, 600)],
    }
    glyphs = {}
    for name, contours in boxes.items():
        pen = TTGlyphPen(None)
        for left, bottom, right, top in contours:
            pen.moveTo((left, bottom))
            for point in ((left, top), (right, top), (right, bottom)):
                pen.lineTo(point)
            pen.closePath()
        glyphs[name] = pen.glyph()
    builder, file = FontBuilder(1000), io.BytesIO()
    builder.setupGlyphOrder(list(boxes))
    builder.setupCharacterMap({ord(name): name for name in "ox"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(boxes, (800, 0)))
    builder.setupHorizontalHeader()
    builder.addOpenTypeFeatures("feature kern { pos o x -150; } kern;")
    builder.save(file)
    return file.getvalue()


FONT = _font()


def blocks(text, font=FONT, **keys):
    return read({"text": text, "font": "a.ttf", **keys}, {"a.ttf": font})[0]


@pytest.mark.parametrize(("letter", "expected"), [("o", 0.32), ("x", 0.2)])
def test_holes_are_open_and_overlaps_count_once(letter, expected):
    assert area(blocks(letter, depth=0)) == pytest.approx(expected, rel=1e-4)
    assert volume(blocks(letter, depth=0.5, bevel=0)) == pytest.approx(expected / 2, rel=1e-4)


def test_a_bevel_takes_its_chamfer_and_leaves_the_outline():
    mesh = blocks("o", depth=0.3, bevel=0.02)
    assert mesh.box.high == pytest.approx([0.3, 0.3, 0.15], abs=1e-5) and mesh.box.center == pytest.approx(0)
    assert volume(mesh) == pytest.approx(0.32 * 0.3 - 3.2 * 0.02**2, rel=1e-4)
    assert mesh.uvs == pytest.approx(mesh.positions[:, :2] / 0.6 + 0.5, abs=1e-5)


def test_pairs_are_kerned():
    assert [blocks(pair).box.extent[0] for pair in ("xo", "ox")] == pytest.approx([1.4, 1.25], abs=1e-5)


@pytest.mark.parametrize(("align", "left"), [("left", -0.7), ("center", -0.3), ("right", 0.1)])
def test_lines_are_one_apart_and_each_letter_is_a_part(align, left):
    mesh = blocks("oo\nx\n", align=align)
    assert mesh.box.extent[1] == pytest.approx(1.6, abs=1e-5) and set(mesh.parts) == {0, 1, 2}
    assert mesh.positions[mesh.parts == 2, :2].min(axis=0) == pytest.approx([left, -0.8], abs=1e-5)


def test_every_letter_of_the_default_font_is_closed_and_bevelled():
    mesh = read({"text": " ".join(string.ascii_letters + string.digits + string.punctuation + "éßЖΩ")})[0]
    assert is_closed(mesh)
    assert set(mesh.parts[np.isclose(mesh.normals[:, 2], 0.5**0.5)]) == set(mesh.parts)
    assert np.einsum("fi,fci->fc", face_normals(mesh.positions, mesh.faces), mesh.normals[mesh.faces]).min() > -1e-9


@quick
@given(st.text(string.ascii_letters + "&@8%", min_size=1, max_size=3), st.floats(0.01, 1), st.floats(0, 0.1))
def test_any_bevel_leaves_a_closed_solid_inside_the_plain_one(text, depth, bevel):
    mesh, plain = (
        read({"text": text, "depth": depth, "bevel": bevel})[0],
        area(read({"text": text, "depth": 0})[0]) * depth,
    )
    assert is_closed(mesh) and 0.6 * plain < volume(mesh) <= plain * 1.0001


def test_curves_are_smooth_and_corners_crisp():
    def most_normals_at_a_point(letter):
        mesh = read({"text": letter, "bevel": 0})[0]
        return np.unique(mesh.positions[mesh.normals[:, 2] == 0], axis=0, return_counts=True)[1].max()

    assert (most_normals_at_a_point("O"), most_normals_at_a_point("L")) == (1, 2)


def test_missing_characters():
    assert font_stack().missing("Aあ e\u0301\n\t\u200dあ中") == ["あ", "中"]
    with pytest.raises(InputError, match=r"U\+3042 HIRAGANA LETTER A"):
        read({"text": "Aあ"})


@pytest.mark.parametrize(
    ("text", "font", "words"),
    [
        ("o", b"hello", "not a TrueType"),
        ("o", b"wOF2....", "web font"),
        ("o", default_font()[:5000], "cut off"),
        ("o", default_font().replace(b"GPOS", b"GPO\xc7", 1), "is not text"),
        (" ", FONT, "nothing to draw"),
        ("o" * 10_001, FONT, "the limit is 10,000"),
    ],
    ids=range(6),
)
def test_faults_are_named(text, font, words):
    with pytest.raises(InputError, match=words) as caught:
        blocks(text, font)
    assert len(caught.value.problems) == 1
