"""The `svg` content of a layer."""

import numpy as np
import pytest
from support import scene_of

from vfxrender.compose.layers.contents.drawing import Excerpt
from vfxrender.errors import InputError
from vfxrender.source import open_source

WHITE, BLACK, BLUE, RED, GREEN = [255, 255, 255], [0, 0, 0], [0, 0, 255], [255, 0, 0], [0, 255, 0]
# The origin of its view box is not 0, so its page is 10 to the right of these numbers.
DIAGRAM = """<svg viewBox="-10 0 200 100">
<marker id="h" viewBox="0 0 2 2" refY="1" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0L2 1L0 2z"/>
</marker><path id="link" d="M40 50H120" stroke="black" stroke-width="4" marker-end="url(#h)"/>
<g id="node2"><title>db</title><rect x="142" y="30" width="40" height="40" fill="blue"/></g>
<g id="node1"><title>api</title><rect x="0" y="30" width="40" height="40" fill="blue"/>
<circle id="dot" cx="20" cy="50" r="8" fill="red"/></g></svg>"""
API, DOT, NEAR, FAR, HEAD, DB = (14, 34), (30, 50), (60, 50), (120, 50), (133, 45), (172, 50)
RAMP = {"keys": {0: 0, 1: 1}, "ease": "linear"}


@pytest.fixture
def scene(tmp_path):
    def made(text=DIAGRAM, others=None, duration=3, **keys):
        (tmp_path / "a.svg").write_text(text)
        layers = {"map": {"svg": str(tmp_path / "a.svg"), "width": "100%"} | keys} | (others or {})
        return scene_of({"size": [200, 100], "fps": 10, "duration": duration, "background": "white", "layers": layers})

    return made


def colors(source, frame, *places):
    pixels = source.frame(frame)
    return [pixels[y, x, :3].tolist() for x, y in places]


def test_it_blends_as_a_browser_does_and_is_sharp_in_a_zoom(scene):
    half = '<svg viewBox="0 0 200 100"><rect width="100.1" height="100" opacity=".5"/></svg>'
    row = open_source(scene(half, scale=50)).frame(0)[50, :, 0].astype(int)
    assert (row[:105] == 128).all() and (row[105:] == 255).all()


def test_by_parts_it_builds_up_along_the_flow_and_ends_as_it_is_at_rest(scene):
    source = open_source(
        scene(enter={"draw": {"by": "parts", "duration": 1, "stagger": 1, "ease": "linear"}}, duration=4)
    )
    places = API, NEAR, FAR, HEAD, DB
    assert colors(source, 0, *places) == [WHITE] * 5
    assert colors(source, 10, *places) == [BLUE, WHITE, WHITE, WHITE, WHITE]
    assert colors(source, 16, *places) == [BLUE, BLACK, WHITE, WHITE, WHITE]
    assert colors(source, 20, *places) == [BLUE, BLACK, BLACK, BLACK, WHITE]
    assert np.array_equal(source.frame(30), open_source(scene()).frame(0))


def test_drawn_goes_by_length_and_the_head_rides_the_tip_at_the_last(scene):
    source = open_source(scene(parts={"link": {"drawn": RAMP}}))

    def tip_and_thickness(frame):
        is_dark = source.frame(frame)[:, 50:152, :3].max(axis=2) < 128
        return np.flatnonzero(is_dark.any(axis=0))[-1] + 51, is_dark.sum(axis=0).max()

    assert tip_and_thickness(5) == (90, 4)
    assert tip_and_thickness(9) == pytest.approx((122 + 17, 17), abs=1.5)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"dot": {"opacity": 0}}, {DOT: BLUE}),
        ({"api": {"opacity": 0.2}}, {DOT: [255, 204, 204]}),
        ({"node*": {"opacity": 0}, "db": {"opacity": 1}}, {API: WHITE, DB: BLUE}),
        ({"link": {"color": "#0f0"}, "db": {"color": "red"}}, {NEAR: GREEN, HEAD: GREEN, DB: RED}),
        ({"link": {"start": 2}, "db": {"end": 1}, "api": {"start": 1}}, {HEAD: WHITE, DB: WHITE, API: BLUE}),
        ({"*": {"offset": [0, 20]}}, {(30, 70): RED, (30, 90): WHITE, API: WHITE}),
        ({"dot": {"scale": [3, 1]}}, {(8, 50): RED, (30, 40): BLUE}),
        ({"db": {"start": 0.5, "enter": {"fade": {"duration": 2.5, "ease": "linear"}}}}, {DB: [204, 204, 255]}),
        (
            {"db": {"end": 1.5, "exit": {"wipe": {"duration": 1, "ease": "linear"}}}},
            {(160, 50): WHITE, (185, 50): BLUE},
        ),
        ({"node*": {"enter": {"fade": {"by": "parts", "stagger": 1}}}}, {API: BLUE, DB: WHITE}),
    ],
    ids=range(10),
)
def test_each_key_of_a_part(scene, parts, expected):
    assert colors(open_source(scene(parts=parts)), 10, *expected) == list(expected.values())


def test_a_part_leaves_by_an_effect(scene):
    pixels = open_source(scene(parts={"db": {"end": 2, "exit": {"dissolve": {"duration": 2}}}})).frame(10)[..., :3]
    assert 0.1 < (pixels[30:70, 152:192, 1] > 200).mean() < 0.9 and pixels[34, 14].tolist() == BLUE


def test_a_layer_follows_an_edge_and_its_offset_and_children_have_the_files_units(scene):
    dot = {"ellipse": [80, 80], "color": "#0f0", "follow": "map/link", "progress": 0.25}
    pin = {"rect": [6, 6], "at": [100, 10], "color": "red"}
    pixels = open_source(scene(others={"dot": dot}, parts={"link": {"offset": [0, 30]}}, layers={"pin": pin})).frame(0)
    assert np.argwhere((pixels[..., :3] == GREEN).all(axis=2)).mean(axis=0) == pytest.approx([79.5, 69.5], abs=0.3)
    assert np.argwhere((pixels[:20, :, :3] == RED).all(axis=2)).mean(axis=0) == pytest.approx([9.5, 99.5])


def test_what_is_still_is_not_painted_again(scene, monkeypatch):
    painted, paint = [], Excerpt.paint
    monkeypatch.setattr(Excerpt, "paint", lambda mark, *rest: (painted.append(mark), paint(mark, *rest)))
    source = open_source(scene(parts={"link": {"drawn": RAMP}}))
    counts = [(source.frame(frame), len(painted))[1] for frame in (1, 2, 3, 10, 11, 12)]
    assert np.diff(counts).tolist() == [1, 1, 1, 0, 0]


def test_an_automatic_duration_waits_for_the_parts(scene):
    assert scene(duration="auto", parts={"db": {"start": 4, "enter": "fade"}}).duration == pytest.approx(6.5)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"parts": {"lnik": {"opacity": 0}}}, 'no part "lnik"; did you mean "link"'),
        ({"parts": {"queue*": {}}}, 'no part "queue*"; choose from link, node2, db'),
        ({"parts": {"db": {"start": 2.8, "enter": "fade"}}}, 'enter takes 0.5 s, but the part "db" lasts 0.2 s'),
        ({"parts": {"db": {"start": 2, "end": 1}}}, "so it never shows"),
        ({"parts": {"db": {"enter": {"fade": {"by": "words"}}}}}, "use by: parts"),
        ({"others": {"dot": {"ellipse": [9, 9], "follow": "map/lnik"}}}, 'no part "lnik"; did you mean "link"'),
        ({"others": {"dot": {"ellipse": [9, 9], "follow": "map"}}}, "name one of its parts as LAYER/PART"),
        ({"text": "<svg/>"}, "it has nothing to draw"),
    ],
    ids=range(8),
)
def test_faults_are_named(scene, keys, words):
    with pytest.raises(InputError) as error:
        scene(**keys)
    assert words in str(error.value)
