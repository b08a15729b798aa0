import io

import numpy as np
import PIL.Image
import pytest
import resvg_py
from assets.drawings import GRADIENT, SAMPLER
from assets.readers import area, is_closed, model, png, read, refusal, star, volume
from support import flat, picture

from vfxrender import limits
from vfxrender.assets.svg import drawing, textures
from vfxrender.color import srgb_from_linear
from vfxrender.files import Files
from vfxrender.geometry.mesh import face_normals

RED, BLUE, BLACK = (255, 0, 0), (0, 0, 255), (0, 0, 0)
SQUARE = '<rect width="10" height="10"/>'
FULL_SIDES = drawing._SIDES


@pytest.fixture(autouse=True)
def small_pictures(monkeypatch):
    monkeypatch.setattr(drawing, "_SIDES", (256,))
    monkeypatch.setattr(textures, "_DETAIL_SIDE", 512)


def drawn(body, root='viewBox="-20 -20 60 60"', files=None, **keys):
    return read({"svg": "a.svg", "depth": 0, **keys}, {"a.svg": f"<svg {root}>{body}</svg>"} | (files or {}))


def areas(mesh):
    """By colour, in a drawing that is 1 high."""
    sizes = face_normals(mesh.positions, mesh.faces)[:, 2] / 2
    found = {
        tuple(np.rint(255 * srgb_from_linear(m.color))): sizes[first : first + n].sum() for m, first, n in mesh.batches
    }
    return pytest.approx(found, abs=6e-3)


def rendered(folder, text, size=64, camera=None, **keys):
    (folder / "a.svg").write_text(text)
    logo = {"mesh": str(folder / "a.svg"), "material": {"unlit": True}} | keys
    return picture(flat({"a": logo}, height=1, size=size, background="transparent", **(camera or {})))


def test_flat_on_a_drawing_looks_as_resvg_paints_it(tmp_path, monkeypatch):
    monkeypatch.setattr(drawing, "_SIDES", (640,))
    ours = rendered(tmp_path, SAMPLER, 320)
    painted = resvg_py.svg_to_bytes(svg_string=SAMPLER, width=320, dpi=96, skip_system_fonts=True)
    theirs = np.asarray(PIL.Image.open(io.BytesIO(painted))).astype(int)
    ours, theirs = (np.dstack([p[..., :3] * p[..., 3:] / 255, p[..., 3]]) for p in (ours, theirs))
    by_tile = np.abs(ours - theirs).max(axis=2).reshape(4, 80, 4, 80).mean(axis=(1, 3))
    assert by_tile.max() < 4, by_tile.round(1)


def test_flat_colours_are_exact_and_in_place(tmp_path):
    text = '<svg><rect width="4" height="4" fill="#28f"/><rect width="2" height="2" fill="#f80"/></svg>'
    pixels = rendered(tmp_path, text, 16)[..., :3]
    assert (pixels[1:7, 1:7] == [255, 136, 0]).all() and (pixels[9:15, 1:15] == [34, 136, 255]).all()


def test_the_sides_take_the_colour_at_their_edge_and_a_colour_replaces_a_gradient(tmp_path):
    text = f'<svg viewBox="0 0 10 10">{GRADIENT}<rect width="10" height="10" fill="url(#g)"/></svg>'
    for x, color in ((-10, RED), (10, BLUE)):
        side = rendered(tmp_path, text, camera={"position": (x, 0, 0)})[8:56, 31:33, :3]
        assert np.abs(side - color).max() <= 3
    plain = rendered(tmp_path, text, material={"unlit": True, "color": "#0f0"})
    assert (plain[4:60, 4:60, :3] == [0, 255, 0]).all()


def test_corners_are_sharp_and_curves_are_true(monkeypatch):
    monkeypatch.setattr(drawing, "_SIDES", FULL_SIDES)
    corners = np.array([[0, 0], [100, 23], [41, 37], [30, 100]])
    mesh = drawn(f'<polygon points="{" ".join(map(str, corners.ravel()))}"/><circle cx="75" cy="75" r="25"/>', "")[0]
    points = mesh.positions[:, :2] * [100, -100] + 50
    polygon, circle = points[mesh.parts == 0], points[mesh.parts == 1]
    assert len(polygon) == 4 and np.linalg.norm(polygon[:, None] - corners, axis=2).min(axis=0).max() < 0.05
    assert np.linalg.norm(circle - 75, axis=1) == pytest.approx(25, abs=0.05)


def test_the_roots_transform_and_a_rule_for_it_count_once_as_in_resvg():
    root = 'width="200" height="100" viewBox="0 0 50 50" preserveAspectRatio="none" transform="rotate(90 25 25)"'
    mesh = drawn('<style>svg {opacity: 0.5}</style><rect x="5" y="5" width="10" height="20"/>', root)[0]
    assert mesh.box.extent[0] == pytest.approx(4, rel=0.02)
    assert mesh.materials[0].opacity == pytest.approx(0.5, abs=0.01)


def test_a_drawing_with_many_filters_is_painted_only_at_the_smallest_size(monkeypatch):
    monkeypatch.setattr(drawing, "_SIDES", (128, 700))
    monkeypatch.setattr(drawing, "_FILTER_PIXELS", 700**2 * 2)
    hairline = f'{SQUARE}<path d="M1 1L9 3" stroke="red" stroke-width="0.05"/>'
    few, many = (drawn(f"<filter>{'<feOffset/>' * count}</filter>{hairline}")[0] for count in (2, 3))
    assert np.ptp(few.positions[few.parts == 1, 0]) > 0.79
    assert not np.array_equal(few.positions, many.positions)


def test_a_hairline_is_traced_from_a_larger_picture(monkeypatch):
    monkeypatch.setattr(drawing, "_SIDES", (128, 700))
    mesh = drawn(f'{SQUARE}<path d="M1 1L9 3" stroke="red" stroke-width="0.05"/>')[0]
    assert area(mesh) == pytest.approx(1, abs=1e-3) and np.ptp(mesh.positions[mesh.parts == 1, 0]) > 0.79


def test_the_view_box_crops_and_y_runs_up():
    body = '<rect x="-50" width="200" height="15" fill="red"/><rect y="15" width="200" height="99" fill="blue"/>'
    mesh = drawn(body, 'viewBox="10 10 40 20" width="8cm" height="4cm"')[0]
    assert areas(mesh) == {RED: 0.5, BLUE: 1.5} and mesh.positions[mesh.parts == 0, 1].max() == pytest.approx(0.5)


@pytest.mark.parametrize("root", ["", 'viewBox="-900 -900 2000 2000"'])
def test_a_drawing_is_found_wherever_it_lies(root):
    assert areas(drawn('<circle cx="-30" r="7" fill="red"/>', root)[0]) == {RED: np.pi / 4}


@pytest.mark.parametrize("seed", range(3))
def test_any_polygon_is_a_closed_solid(seed):
    points, size = star(np.random.default_rng(seed).uniform(0.3, 2, 12))
    mesh = drawn(f'<polygon points="{" ".join(f"{x:.9f},{y:.9f}" for x, y, _ in points)}"/>', depth=0.5)[0]
    assert is_closed(mesh) and volume(mesh) == pytest.approx(0.5 * size / np.ptp(points[:, 1]) ** 2, rel=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_later_shapes_hide_earlier_ones(seed):
    cells, body, random = {}, "", np.random.default_rng(seed)
    for x, y, width, height, color in random.integers([0, 0, 1, 1, 0], [6, 6, 5, 5, 3], (7, 5)).tolist():
        cells |= {(x + i, y + j): (RED, BLUE, BLACK)[color] for i in range(width) for j in range(height)}
        body += f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="rgb{(RED, BLUE, BLACK)[color]}"/>'
    high, colors = np.ptp([y for _, y in cells]) + 1, list(cells.values())
    assert areas(drawn(body)[0]) == {color: colors.count(color) / high**2 for color in colors}


def test_shapes_are_parts_and_those_with_an_id_are_named():
    body = f'{SQUARE}<circle r="3"/><circle id="dot" cx="20" r="3" stroke="red"/><use href="#dot" y="10"/>'
    mesh = drawn(body + '<use id="twin" href="#dot" x="10"/>')[0]
    assert mesh.part_names == ("shape_0", "dot", "shape_2", "shape_3", "twin")  # an unnamed use is fill and stroke
    assert mesh.positions[mesh.parts == 4, 0].min() > mesh.positions[mesh.parts == 1, 0].max()


@pytest.mark.parametrize(("color", "grooved"), [("black", False), ("red", True)])
def test_touching_shapes_of_one_colour_are_two_parts_with_no_groove(color, grooved):
    mesh = drawn(f'{SQUARE}<rect x="10" y="3" width="10" height="4" fill="{color}"/>', depth=0.2, bevel=0.03)[0]
    front = mesh.positions[mesh.positions[:, 2] > 0.0999]
    assert set(mesh.parts) == {0, 1} and is_closed(mesh)
    assert np.abs(front[:, 0]).min() == pytest.approx(0.03 * grooved, abs=0.004)
    assert front[:, :2].max(axis=0) == pytest.approx([0.97, 0.47], abs=0.004)


def test_a_bare_path_is_a_drawing_with_depth():
    assert model("a.SVG", f"<svg>{SQUARE}</svg>").box.extent == pytest.approx([1, 1, 0.1], abs=2e-3)


def test_text_is_set_in_the_bundled_fonts_at_its_weight():
    body = '<text font-family="Arial, sans-serif" font-size="20">I<tspan dx="5" font-weight="bold">I</tspan></text>'
    mesh, warnings = drawn(body)
    stems = [np.ptp(mesh.positions[mesh.parts == part, 0]) for part in (0, 1)]
    assert stems == pytest.approx([0.133, 0.205], abs=0.008) and not warnings


def test_colours_that_resvg_lacks_are_respelt_or_fall_back():
    fills = 'style="fill:#F00;fill:shade(0.92 0.2 0.14)"', 'fill="rgb(255 0 0 / 100%)"', 'class="a"'
    body = "".join(f'<rect x="{5 * n}" width="4" height="4" {fill}/>' for n, fill in enumerate(fills))
    mesh, warnings = drawn(body + "<style>.a {color: red; FILL: currentcolor}</style>")
    assert areas(mesh) == {RED: 3} and not warnings


def test_only_what_differs_is_warned_of():
    body = """<switch><foreignObject requiredExtensions="x"/><g/></switch><text font-family="Futura">中</text>
    <image href="b.png"/><use href="b.svg#b"/><foreignObject><img/></foreignObject>
    <g fill="red"><rect fill="var(--ink)" width="9" height="9"/></g>"""
    warnings = drawn(body)[1].splitlines()
    expected = "var(--ink)", "Futura", "中", "<img>", "b.png", '"b.svg#b"'
    assert len(warnings) == len(expected) and all(map(str.__contains__, warnings, expected))


def test_linked_images_are_read_only_through_files(tmp_path):
    (root := tmp_path / "root").mkdir()
    for path in (root / "in side.png", tmp_path / "outside.png"):
        path.write_bytes(png([[RED if path.parent == root else BLUE]]))
    outside = f'<image width="10" height="10" href="{tmp_path / "outside.png"}"/>'
    (root / "inner.svg").write_text(f'<svg viewBox="0 0 10 10">{outside}</svg>')
    text = f"""<svg viewBox="0 0 10 10"><image width="10" height="10" href="in%20side.png"/>{outside}
    <image width="10" height="10" href="inner.svg"/><filter id="f">{outside.replace("<image", "<feImage")}</filter>
    <rect width="10" height="10" filter="url(#f)"/></svg>"""
    files, warnings = Files([root]), []
    patches = drawing.trace(root / "a.svg", text.encode(), files, warnings.append).patches
    assert {patch.paint for patch in patches} == {(1, 0, 0, 1)} and root / "in side.png" in files.asked
    assert len(warnings) == 1 and "outside the folders that may be read" in warnings[0]


def test_a_drawing_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "SVG_PROBE_SECONDS", 1)
    slow = '<filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="900"/></filter>'
    text = f'<svg viewBox="0 0 9 9">{slow}' + '<rect width="9" height="9" filter="url(#f)"/>' * 50 + "</svg>"
    assert "more than 1 seconds, which is the limit" in refusal("a.svg", text)


_BOMB = f'<g id="0">{SQUARE}</g>' + "".join(f'<g id="{n + 1}">' + f'<use href="#{n}"/>' * 9 + "</g>" for n in range(12))
_LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 9}">' for n in range(9))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f'<!DOCTYPE svg [<!ENTITY a SYSTEM "a.svg">]><svg>{SQUARE}&a;</svg>', "entities are not followed"),
        (f'<!DOCTYPE svg [{_LAUGHS}]><svg id="&e9;"/>', "entities could expand"),
        ('<!DOCTYPE svg [<!ENTITY a "&b;"><!ENTITY b "&a;">]><svg/>', "entities go in a circle"),
        ('<svg><g id="a"><use href="#b"/></g><g id="b"><use href="#a"/></g></svg>', "circle: a -> b -> a"),
        (f"<svg>{_BOMB}</svg>", "elements with their uses, which is the limit"),
        ("<svg>" + "<g>" * 200, "deep, which is the limit"),
        ("<svg><rect", "cut off"),
        ("<html/>", "not SVG"),
        ("<svg><foreignObject><canvas/></foreignObject></svg>", "nothing to draw; it has HTML"),
        (f'<svg width="1e30" height="1">{SQUARE}</svg>', "its size is not between"),
    ],
    ids=range(10),
)
def test_faults_are_named(text, words):
    assert words in refusal("a.svg", text)


@pytest.mark.parametrize(("rendering", "is_enlarged"), [("", False), ('image-rendering="pixelated"', True)])
def test_a_small_raster_image_is_not_painted_again_larger(tmp_path, rendering, is_enlarged, monkeypatch):
    monkeypatch.setattr(drawing, "_SIDES", (64,))
    grain = np.random.default_rng(0).integers(0, 256, (64, 64, 3)).tolist()
    (tmp_path / "grain.png").write_bytes(png(grain))
    text = f'<svg viewBox="0 0 9 9"><image width="9" height="9" href="grain.png" {rendering}/></svg>'
    (patch,) = drawing.trace(tmp_path / "a.svg", text.encode(), Files(), print).patches
    assert (len(patch.paint.image.pixels) > 500) == is_enlarged
