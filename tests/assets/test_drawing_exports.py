"""What tools write into an SVG file: CSS, HTML labels, fonts and shadows."""

import base64
import io

import numpy as np
import PIL.Image
import pytest
from assets.drawings import by_resvg, by_skia, document, ink
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from vfxrender import limits
from vfxrender.errors import InputError

BLUE, RED = (0, 102, 204), (204, 51, 0)
PAINTERS = pytest.mark.parametrize("paint", [by_resvg, by_skia])
_CONTRAST = "color(from var(--b) srgb-linear clamp(0,(0.2*r + 0.7*g - 0.2)*1e9,1) 0 0 / 1)"
_STYLED = {
    ":root {--a: #06c} rect {fill: var(--a)}": BLUE,
    "rect {fill: var(--none, var(--nor, #06c))}": BLUE,
    "svg {--a: var(--b); --b: #06c} g {--b: red} rect {fill: var(--a)}": BLUE,
    "g {fill: #06c; --a: var(--b); --b: var(--a)} rect {fill: red; stroke-width: var(--a); fill: inherit}": BLUE,
    "svg {--c: 0 102 204} rect {fill: rgb(var(--c) / 100%)}": BLUE,
    "rect {fill: light-dark(#06c, red)}": BLUE,
    "svg {color-scheme: only dark} rect {fill: light-dark(red, #06c)}": BLUE,
    "rect {fill: oklch(52.2% 0.177 255.8)}": BLUE,
    "rect {fill: lab(46.2 58.6 60)}": RED,
    "rect {fill: hwb(210deg 0% 20%)}": BLUE,
    "rect {fill: color(srgb 0 40% 0.8)}": BLUE,
    "g {color: #00f} rect {fill: color-mix(in srgb, currentColor 60%, #0f0)}": (0, 102, 153),
    "rect {fill: hsl(from #c30 calc(h + 195) s l)}": BLUE,
    f"svg {{--b: #eef}} rect {{fill: color(from {_CONTRAST} srgb 0 calc(r * 0.4) calc(1 + -0.2*r))}}": BLUE,
    "rect {fill: #06c; fill: no-such-color}": BLUE,
    "g rect {fill: red} rect {fill: #06c !important}": BLUE,
    "rect:not(.a):last-child, :is(a, b) {fill: #06c} rect:hover, rect::after {fill: red}": BLUE,
    "@media screen {rect {fill: #06c}} @media (prefers-color-scheme: dark) {rect {fill: red}}": BLUE,
    "@supports (color: red) {rect {fill: #06c}} @keyframes a {rect {fill: red}}": BLUE,
    "rect {opacity: calc(1 / 2)}": (128, 128, 128),
    "rect {transform: translateX(calc(2px * 9))}": (255, 255, 255),
}


@pytest.mark.parametrize("css", _STYLED)
def test_css_gives_the_colour_that_a_browser_does(css):
    pixels = by_skia(document(f'<style>{css}</style><g><rect width="9" height="9"/></g>'))
    assert pixels[4, 4] == pytest.approx(_STYLED[css], abs=2)


@PAINTERS
def test_each_use_gives_its_own_variables_to_what_it_shows(paint):
    body = """<defs><rect id="r" width="9" height="9" fill="var(--c)"/><g id="g"><use href="#r"/></g></defs>
    <use href="#g" style="--c: #06c"/><use href="#g" x="10" style="--c: light-dark(#c30, white)"/>"""
    assert paint(document(body))[4, [4, 14]].tolist() == [list(BLUE), list(RED)]


def _label(html, size='x="50" y="20" width="100" height="60"'):
    return f'<foreignObject {size}><div xmlns="http://www.w3.org/1999/xhtml" {html}</div></foreignObject>'


@PAINTERS
def test_a_table_cell_is_centred_in_its_label_in_the_colours_of_its_css(paint):
    cell = 'style="display: table-cell; white-space: nowrap; line-height: 1.5; text-align: center">'
    css = "<style>svg {font-size: 20px; stroke: red} p {margin: 0; background: #fe9} span {color: #004}</style>"
    pixels = paint(document(css + _label(f"{cell}<span><p>HHH</p></span>")))
    assert ink(pixels) == pytest.approx([80, 43, 120, 57], abs=1.5)
    assert pixels[50, 55].tolist() == [255, 238, 153] and [0, 0, 68] in pixels[50].tolist()


def test_a_label_wraps_or_else_shrinks_to_its_box():
    words = "HHH HHH <b>HHH</b> HHH"
    wrapped = ink(by_skia(document(_label(f">{words}<br/>H"))))
    left, top, right, bottom = ink(by_skia(document(_label(f'style="display:table-cell;white-space:nowrap">{words}'))))
    assert wrapped[2] < 125 and wrapped[3] - wrapped[1] == pytest.approx(2 * 18.7 + 11.4, abs=1.5)
    assert (left, right) == pytest.approx((50, 150), abs=2) and bottom - top < 10


def test_a_flex_label_is_centred_on_its_point_and_fallbacks_are_not_drawn():
    flex = "display:flex; align-items:unsafe center; justify-content:unsafe center; width:1px; height:1px"
    html = f'style="{flex}; padding-top:30px; margin-left:120px"><div><div style="white-space:nowrap">HH HH</div></div>'
    feature = 'requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility"'
    label = _label(html, f'width="100%" height="100%" {feature}')
    body = f'<switch>{label}<text y="90">H...</text></switch><switch><g {feature}/><text y="99">No</text></switch>'
    left, top, right, bottom = ink(by_resvg(document(body)))
    assert (left + right, top + bottom) == pytest.approx((241, 61), abs=2) and bottom - top < 14


def _font(stem, flavor=None):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for point in ((0, 700), (stem, 700), (stem, 0)):
        pen.lineTo(point)
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "I"])
    builder.setupCharacterMap({ord("I"): "I"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "I": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (500, 0), "I": (900, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Roboto", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.font.flavor = flavor
    builder.save(file := io.BytesIO())
    return file.getvalue()


@PAINTERS
def test_text_is_set_in_the_face_that_the_file_embeds_or_links_to(paint, tmp_path):
    (tmp_path / "bold.woff").write_bytes(_font(800, "woff"))
    data = base64.b64encode(_font(400, "woff2")).decode()
    body = f"""<style>@font-face {{font-family: "My Block"; src: local(A), url(data:font/woff2;base64,{data})}}
    @font-face {{font-family: "My Block"; font-weight: bold; src: url("https://example.com/a.ttf"), url("bold.woff")}}
    text {{font: 100px my block, serif}} .b {{font-weight: 700}}</style>
    <text y="85">I<tspan class="b">I</tspan></text>"""
    row = paint(document(body, folder=tmp_path))[50, :, 0]
    assert np.flatnonzero(np.diff(row < 128)).tolist() == [39, 89, 169]


def test_a_damaged_font_is_named_and_another_is_used():
    warnings = []
    body = "<style>@font-face {font-family: B; src: url(data:;base64,d09GMgAB)}</style>"
    body += '<text y="50" font-family="B">H</text>'
    assert ink(by_skia(document(body, warn=warnings.append)))[3] == 50
    assert 'has a font that is left out: cannot read the web font "b"' in warnings[0]


@PAINTERS
@pytest.mark.parametrize("family", ["Fira Code, monospace", "Courier New"])
def test_monospace_has_one_width(paint, family):
    body = f'<g font-family="{family}" font-size="20"><text y="30">iiii|</text><text y="80">MMMM|</text></g>'
    pixels = paint(document(body, warn=len))
    assert ink(pixels[:50])[2] == ink(pixels[50:])[2] == pytest.approx(55, abs=1)


@PAINTERS
def test_a_spread_shadow_grows_by_its_radii(paint):
    spread = (
        '<filter id="f" x="-1" y="-1" width="3" height="3"><feMorphology operator="dilate" radius="12 6"/></filter>'
    )
    drawing = document(f'{spread}<rect x="40" y="40" width="20" height="20" filter="url(#f)"/>')
    assert np.array(ink(paint(drawing, zoom=4))) / 4 == pytest.approx([28, 34, 72, 66], abs=0.3)


def test_an_avif_image_is_drawn():
    PIL.Image.new("RGB", (16, 16), BLUE).save(file := io.BytesIO(), "avif", quality=100)
    link = f"data:image/avif;base64,{base64.b64encode(file.getvalue()).decode()}"
    assert by_skia(document(f'<image width="50" height="50" href="{link}"/>'))[20, 20] == pytest.approx(BLUE, abs=3)


_DOUBLING = "".join(f"--v{n + 1}: var(--v{n}) var(--v{n});" for n in range(60))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<style>" + "a " + "g " * 12 + "{fill: red}</style>" + "<g>" * 90 + "</g>" * 90, "style sheets takes more"),
        (f"<style>svg {{opacity: {'calc(' * 2000}1{')' * 2000}}}</style>", "nested too deeply"),
        (f"<text>{'a' * 200_001}</text>", "characters of text, which is the limit"),
        ("<style>" + "@font-face {src: url(a)}" * 101 + "</style>", "more than 100 fonts"),
    ],
    ids=range(4),
)
def test_css_and_text_have_limits(body, words, monkeypatch):
    monkeypatch.setattr(limits, "SVG_STYLE_STEPS", 50_000)
    with pytest.raises(InputError, match=words):
        document(body)


def test_variables_that_double_have_no_value():
    body = f'<rect width="9" height="9" style="--v0: a; {_DOUBLING} stroke-dasharray: var(--v60, 3)"/>'
    assert document(body).root[0].get("stroke-dasharray") == "3"
