"""A drawing as Skia paths: how it looks, and the order in which it builds up."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from assets.drawings import SAMPLER, by_resvg, by_skia, document

from vfxrender.assets.svg.document import load
from vfxrender.assets.svg.names import names_of
from vfxrender.assets.svg.vector.figure import Figure
from vfxrender.errors import InputError
from vfxrender.files import Files


def figure(body, root='viewBox="0 0 300 100"'):
    return Figure(Path("a.svg"), f"<svg {root}>{body}</svg>".encode(), Files(), print)


def order(drawing):
    def name(node):
        return (names_of(node.element) or ["".join(node.element.itertext()) or node.element.tag])[-1]

    return ["+".join(map(name, unit.nodes)) for unit in drawing.units]


def worst_tile(drawing, size, tiles):
    difference = np.abs(by_skia(drawing, size, 4) - by_resvg(drawing, size, 4)).max(axis=2)
    return difference.reshape(tiles[1], -1, tiles[0], 4 * size[0] // tiles[0]).mean(axis=(1, 3)).max()


def test_paints_clips_masks_and_patterns_are_as_resvg_paints_them():
    assert worst_tile(load(Path("a.svg"), SAMPLER.encode(), Files(), print), (80, 80), (4, 4)) < 4


_FILTER = '<filter id="{}" x="-.5" y="-.5" width="2" height="2">{}</filter>'
_TILES = [
    '<path d="M2 9a6 4 20 0112 0t8 0 8 4s4-9 8 0v20l-9-3h-9zm9 9c1-4 9-4 9 4Q9 30 9 20" fill="teal" stroke="red"/>',
    '<polyline points="4,30 18,8 32,30" fill="none" stroke="navy" style="marker: url(#m)"/>',
    '<text x="20" y="20" text-anchor="middle" dominant-baseline="central" font-weight="bold">H<tspan dy="4" '
    'font-size="70%" fill="red">HI</tspan> </text>',
    '<text x="2" y="24" font-family="monospace" textLength="36">ab</text>',
    '<rect x="8" y="8" width="20" height="20" fill="gold" filter="drop-shadow(3px 3px 1px #0008)"/>',
    '<rect x="8" y="8" width="20" height="20" fill="gold" filter="url(#a)"/>',
    '<rect x="8" y="8" width="20" height="20" fill="gold" filter="url(#b)"/>',
    '<g stroke="red" stroke-width="6" paint-order="stroke"><ellipse cx="20" cy="20" rx="14" ry="8" fill="cyan"/></g>',
    '<circle cx="14" cy="20" r="12" fill="gold"/><circle cx="26" cy="20" r="12" fill="cyan" '
    'style="mix-blend-mode: multiply"/>',
    '<rect x="9" y="9" width="16" height="16" transform="skewX(20) rotate(10 20 20)" visibility="inherit"/>',
]


def test_paths_markers_text_and_filters_are_as_resvg_paints_them():
    shadow = '<feDropShadow dx="4" dy="2" stdDeviation="1" flood-color="#c40" flood-opacity=".6"/>'
    glow = """<feGaussianBlur in="SourceAlpha" stdDeviation="2"/><feOffset dx="3" result="s"/>
    <feFlood flood-color="#08f"/><feComposite in2="s" operator="in"/>
    <feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge><feColorMatrix type="saturate" values=".5"/>"""
    marker = """<marker id="m" viewBox="0 0 2 2" refX="1" refY="1" markerWidth="8" markerHeight="8"
    orient="auto-start-reverse"><path d="M0 0L2 1L0 2z" fill="context-stroke"/></marker>"""
    tiles = (f'<g transform="translate({n % 5 * 40} {n // 5 * 40})">{tile}</g>' for n, tile in enumerate(_TILES))
    body = marker + _FILTER.format("a", shadow) + _FILTER.format("b", glow) + "".join(tiles)
    assert worst_tile(document(body, 'viewBox="0 0 200 80"'), (200, 80), (5, 2)) < 2.5


def test_what_only_resvg_can_paint_is_rasterised_once_and_travels_with_the_figure():
    tint = '<feComponentTransfer><feFuncG type="table" tableValues="1 1"/></feComponentTransfer>'
    shape = '<g fill="red" transform="translate(9)"><rect width="40" height="40" filter="url(#f)"/></g>'
    drawing = pickle.loads(pickle.dumps(figure(_FILTER.format("f", tint) + shape)))
    assert by_skia(drawing.root)[20, [4, 12, 46, 52]].tolist() == [[255] * 3, [255, 255, 0], [255, 255, 0], [255] * 3]


def _node(name, x, y=40):
    return f'<g id="{name}"><rect x="{x}" y="{y}" width="40" height="20" stroke="red"/></g>'


def test_a_graph_builds_up_along_its_flow_with_each_label_beside_its_owner():
    head = '<marker id="h"><path d="M0 0L3 1L0 3z"/></marker><rect width="300" height="100" fill="white"/>'
    edges = """<g fill="none" stroke="black"><path id="b-c" d="M140 45L195 20" marker-end="url(#h)"/>
    <path id="b-d" d="M195 80L140 55" marker-start="url(#h)"/>
    <path id="a-b" d="M40 50H90"/><polygon points="90,46 99,50 90,54"/></g>"""
    labels = '<text x="160" y="22" font-size="8">yes</text><text x="105" y="54" font-size="8">B</text>'
    cluster = '<g id="cluster"><rect x="190" y="2" width="60" height="96" fill="gold"/></g>'
    nodes = _node("d", 200, 70) + _node("c", 200, 10) + _node("b", 100) + _node("a", 0)
    drawing = figure(head + cluster + edges + nodes + labels)
    assert order(drawing) == ["a", "a-b+polygon", "b+B", "b-c+yes", "cluster", "c", "b-d", "d"]
    assert drawing.page_color == (255, 255, 255)


def test_a_plot_has_its_axes_before_its_data():
    def line(name, data, clip=""):
        return f'<g id="{name}"><path d="{data}" fill="none" stroke="black" {clip}/></g>'

    tick = f'<g id="xtick_1">{line("line2d_1", "M50 80v3")}<g id="text_1"><path d="M48 85h4v6z"/></g></g>'
    body = f"""<clipPath id="c"><rect x="20" y="20" width="200" height="60"/></clipPath><g id="axes_1">
    <g id="patch_2"><path d="M20 20h200v60H20z"/></g>{line("line2d_2", "M20 70L220 30", 'clip-path="url(#c)"')}
    <g id="matplotlib.axis_1">{tick}</g>{line("patch_3", "M20 20v60")}{line("patch_4", "M20 80h200")}
    <g id="legend_1">{line("line2d_3", "M30 30h9")}</g><g id="text_2"><path d="M99 4h9v9z"/></g></g>"""
    assert order(figure(body)) == ["patch_2", "patch_3+patch_4", "xtick_1", "text_2", "line2d_2", "legend_1"]


@pytest.mark.parametrize("wrapper", ["{}", '<g id="layer1">{}</g>'])
def test_without_groups_the_shapes_keep_their_order(wrapper):
    shapes = '<circle cx="90" cy="9" r="9"/><rect width="9" height="9"/><ellipse cx="50" cy="9" rx="9" ry="4"/>'
    assert order(figure(wrapper.format(shapes))) == ["circle", "rect", "ellipse"]


def test_parts_have_the_names_that_their_authors_gave():
    body = """<g id="node1"><title>api</title><use href="#glyph"/></g><defs><path id="glyph" d="M0 0h9v9z"/></defs>
    <g id="my-svg-flowchart-Log-in-3"><rect width="9" height="9" data-id="L_A_B_0"/></g>"""
    assert list(figure(body).names) == ["node1", "api", "my-svg-flowchart-Log-in-3", "Log-in", "L_A_B_0"]


_MASKS = "".join(
    f'<mask id="m{n}">' + f'<rect width="9" height="9" mask="url(#m{n + 1})"/>' * 2 + "</mask>" for n in range(20)
)


@pytest.mark.parametrize(
    "body",
    [f'{_MASKS}<g mask="url(#m0)"/>', '<path d="M0 9H300" stroke="red" stroke-dasharray="0.0001"/>'],
    ids=range(2),
)
def test_what_would_take_minutes_to_paint_is_refused(body):
    with pytest.raises(InputError, match="than the limit allows"):
        figure(body)
