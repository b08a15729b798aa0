import numpy as np
import pytest
from assets.readers import area, is_closed, model, quick, read, refusal, star, volume
from hypothesis import given
from hypothesis import strategies as st
from support import flat, picture

from vfxrender.color import srgb_from_linear
from vfxrender.geometry.mesh import face_normals

RED, BLUE, BLACK = (255, 0, 0), (0, 0, 255), (0, 0, 0)
SQUARE = '<rect width="10" height="10"/>'


def drawn(body, root="", **keys):
    return read({"svg": "a.svg", "depth": 0, **keys}, {"a.svg": f"<svg {root}>{body}</svg>"})


def areas(body, root=""):
    """By colour, in a drawing that is 1 high."""
    mesh = drawn(body, root)[0]
    sizes = face_normals(mesh.positions, mesh.faces)[:, 2] / 2
    found = {
        tuple(np.rint(255 * srgb_from_linear(m.color))): sizes[first : first + n].sum() for m, first, n in mesh.batches
    }
    return pytest.approx(found, abs=3e-3)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<path d="M0 0h10v10H0z M2 2h5v5H2z"/>', {BLACK: 1}),
        ('<path d="M0 0h10v10H0z M2 2v5h5V2z"/>', {BLACK: 0.75}),
        ('<path d="M0 0h10v10H0z M2 2h5v5H2z" fill-rule="evenodd"/>', {BLACK: 0.75}),
        ('<path d="M0 0L10 10V0L0 10"/>', {BLACK: 0.5}),
        ('<circle r="7" fill="red"/>', {RED: np.pi / 4}),
        ('<path d="M0 0A5 5 0 0 1 0 10z"/>', {BLACK: np.pi / 8}),
        ('<path d="M0 0A5 5 0 1 1 0.001 0z"/>', {BLACK: np.pi / 4}),
        ('<path d="M0 0Q5 20 10 0"/>', {BLACK: 2 / 3}),
        ('<rect class="a" width="4" height="4"/><style>.a {fill: blue}</style>', {BLUE: 1}),
        (f'<g fill="red" transform="scale(3 1) skewX(20)"><a>{SQUARE}</a></g>', {RED: 3}),
        ('<rect x="1" y="1" width="8" height="8" fill="red" stroke="blue" stroke-width="2"/>', {RED: 0.36, BLUE: 0.64}),
        ('<path d="M0 0H8" stroke="red" stroke-width="2" stroke-linecap="square"/>', {RED: 5}),
        ('<path d="M0 0H8" stroke="red" stroke-width="2" transform="scale(1 0.5)"/>', {RED: 8}),
        ('<path d="M0 0H8" stroke="red" stroke-width="2" transform="skewX(45) scale(-1 2)"/>', {RED: 2}),
        ('<path d="M3 3h0" stroke="red" stroke-width="2" stroke-linecap="round"/>', {RED: np.pi / 4}),
        (f'{SQUARE}<path d="M3 3h0" stroke="red" stroke-width="2"/>', {BLACK: 1}),
        (f'{SQUARE}<rect width="5" height="10" fill="red" opacity="0.2"/>', {BLACK: 0.5, (51, 0, 0): 0.5}),
        (
            f'{SQUARE}<mask><circle r="9"/></mask><circle r="9" display="none"/><circle r="9" visibility="hidden"/>',
            {BLACK: 1},
        ),
        (
            f'<defs><g id="a">{SQUARE}</g></defs><use href="#a" fill="red"/><use xlink:href="#a" x="20"/>',
            {RED: 1, BLACK: 1},
        ),
        (
            f'<symbol id="a" viewBox="0 0 10 10">{SQUARE}</symbol>{SQUARE}'
            '<use href="#a" width="5" height="5" fill="red"/>',
            {RED: 0.25, BLACK: 0.75},
        ),
    ],
)
def test_what_is_painted(body, expected):
    assert areas(body) == expected


def test_the_view_box_crops_and_y_runs_up():
    body = '<rect x="-50" width="200" height="15" fill="red"/><rect y="15" width="200" height="99" fill="blue"/>'
    assert areas(body, 'viewBox="10 10 40 20" width="8cm" height="4cm"') == {RED: 0.5, BLUE: 1.5}
    mesh = drawn(body)[0]
    assert mesh.positions[mesh.parts == 0, 1].max() == pytest.approx(0.5)


@quick
@given(
    st.lists(
        st.tuples(*[st.integers(0, 6)] * 2, *[st.integers(1, 5)] * 2, st.sampled_from([RED, BLUE, BLACK])),
        min_size=1,
        max_size=7,
    )
)
def test_later_shapes_hide_earlier_ones(rectangles):
    cells, body = {}, ""
    for x, y, width, height, color in rectangles:
        cells |= {(x + i, y + j): color for i in range(width) for j in range(height)}
        body += f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="rgb{color}"/>'
    high, colors = np.ptp([y for _, y in cells]) + 1, list(cells.values())
    assert areas(body) == {color: colors.count(color) / high**2 for color in colors}
    assert is_closed(drawn(body, depth=0.2)[0])


@quick
@given(st.lists(st.floats(0.05, 2), min_size=3, max_size=30))
def test_any_polygon_is_a_closed_solid(radii):
    points, size = star(radii)
    mesh = drawn(f'<polygon points="{" ".join(f"{x:.9f},{y:.9f}" for x, y, _ in points)}"/>', depth=0.5)[0]
    assert is_closed(mesh) and volume(mesh) == pytest.approx(0.5 * size / np.ptp(points[:, 1]) ** 2, rel=0.02)


@quick
@given(
    st.lists(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=3, max_size=6), min_size=2, max_size=4)
)
def test_contours_that_touch_and_cross_are_filled_by_the_even_odd_rule(contours):
    contours = [[(0, 0), (6, 0), (6, 6), (0, 6)], *contours, [(0, 6), (1, 7), (0, 7)]]
    x, y = np.meshgrid((np.arange(300) + 0.37) / 50, (np.arange(350) + 0.61) / 50)
    inside = np.zeros(x.shape, bool)
    for (ax, ay), (bx, by) in (edge for c in contours for edge in zip(c, c[1:] + c[:1], strict=True)):
        inside ^= ((ay > y) != (by > y)) & (x < ax + (y - ay) * (bx - ax) / (by - ay or 1))
    path = "".join("M" + " ".join(f"{a},{b}" for a, b in contour) + "z" for contour in contours)
    mesh = drawn(f'<path fill-rule="evenodd" d="{path}"/>', depth=1, bevel=0)[0]
    high = 7 - np.floor(y[inside].min() * 50) / 50
    assert is_closed(mesh) and volume(mesh) * high**2 == pytest.approx(inside.sum() / 2500, rel=0.03)


def test_overlapping_shapes_of_one_colour_are_one_part():
    assert set(drawn(f'{SQUARE}<circle r="3"/><circle cx="30" r="3"/>')[0].parts) == {0, 1}


def test_a_bare_path_is_a_drawing_with_depth():
    assert model("a.SVG", f"<svg>{SQUARE}</svg>").box.extent == pytest.approx([1, 1, 0.1])


def test_the_colours_come_out_in_place(tmp_path):
    (tmp_path / "a.svg").write_text(
        '<svg><rect width="4" height="4" fill="#28f"/><rect width="2" height="2" fill="#f80"/></svg>'
    )
    logo = {"mesh": {"svg": str(tmp_path / "a.svg"), "depth": 0}, "material": {"unlit": True}}
    pixels = picture(flat({"a": logo}, height=1, size=16))[..., :3]
    assert (pixels[1:7, 1:7] == [255, 136, 0]).all() and (pixels[9:15, 1:15] == [34, 136, 255]).all()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<text>Hi</text>", "convert it to paths"),
        ('<image href="b.png"/>', "an image"),
        ('<use href="a.svg#b"/>', '"a.svg#b", which is left out'),
        ('<g clip-path="url(#c)"><circle r="1"/></g>', "clip-path"),
        ('<linearGradient id="g"><stop stop-color="red"/></linearGradient><circle r="1" fill="url(#g)"/>', "gradient"),
    ],
)
def test_what_is_not_drawn_as_written_is_warned_of(body, words):
    mesh, warnings = drawn(body + SQUARE)
    assert words in warnings and area(mesh) > 0.8


_BOMB = f'<g id="0">{SQUARE}</g>' + "".join(f'<g id="{n + 1}">' + f'<use href="#{n}"/>' * 9 + "</g>" for n in range(12))
_SCRIBBLE = " ".join(map(str, np.random.default_rng(0).integers(0, 9999, 6000)))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f'<!DOCTYPE svg [<!ENTITY a SYSTEM "a.svg">]><svg>{SQUARE}&a;</svg>', "entities are not followed"),
        ('<svg><g id="a"><use href="#b"/></g><g id="b"><use href="#a"/></g></svg>', "circle: a -> b -> a"),
        (f"<svg>{_BOMB}</svg>", "elements with their uses, which is the limit"),
        ("<svg>" + "<g>" * 200, "deep, which is the limit"),
        (f'<svg><polygon points="{_SCRIBBLE}"/></svg>', "cross more often than the limit"),
        ("<svg><rect", "cut off"),
        ("<html/>", "not SVG"),
        ("<svg/>", "nothing to draw"),
        ("<svg><text>Hi</text></svg>", "convert it to paths"),
        ('<svg><path d="M0 0 L1e30 1 1 0"/></svg>', "not a finite number"),
        ('<svg><path d="M0 0 L1e999 1 1 0"/></svg>', "not a finite number"),
    ],
    ids=range(11),
)
def test_faults_are_named(text, words):
    assert words in refusal("a.svg", text)


@pytest.mark.parametrize(
    ("sheet", "attributes"),
    [
        ("#i {fill: red} .a {fill: blue}", ""),
        (".b {fill: blue} .a {fill: red}", 'fill="blue"'),
        ("* {fill: blue} rect {fill: red}", ""),
        (".a {fill: red !important}", 'style="fill: blue"'),
        ("@import url(//a); .a {fill: red} @media (prefers-color-scheme: dark) {.b {fill: blue} .a {fill: blue}}", ""),
        ("/* .a { */ svg {fill: RED} g text {font-size: 2px}", 'fill="inherit"'),
        ("", 'style="fill:#F00;fill:color(display-p3 0.92 0.2 0.14)"'),
        ("", 'fill="rgb(255 0 0 / 1)"'),
        (".a {color: red}", 'fill="currentcolor"'),
    ],
)
def test_styles_cascade_as_in_a_browser(sheet, attributes):
    body = f'<rect id="i" class="a b" width="4" height="4" {attributes}/><style>{sheet}</style>'
    assert areas(body) == {RED: 1} and not drawn(body)[1]


@pytest.mark.parametrize(
    ("style", "named"), [("rect {fill: var(--ink)}", "var(--ink)"), ("g > rect {fill: blue}", "g > rect")]
)
def test_a_style_that_is_not_read_is_named(style, named):
    body = f'<style>{style}</style><g fill="red">{SQUARE}</g>'
    assert areas(body) == {RED: 1} and named in str(drawn(body)[1])
