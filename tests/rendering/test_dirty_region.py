"""Only what can have changed is drawn again, and that never shows."""

import numpy as np
import pytest
from support import scene_of

from vfxrender.geometry.mesh import Box
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.records.view import View
from vfxrender.gpu.renderer import Renderer
from vfxrender.source import open_source
from vfxrender.transforms import facing

SIZE = 100, 70


def painted(tiles):
    counts = np.zeros(SIZE[::-1], int)
    for rect in tiles:
        counts[rect.y0 : rect.y1, rect.x0 : rect.x1] += 1
    return counts


def test_tiles_cover_their_boxes_once_and_little_more():
    low = np.array([[-30.0, 50, 90, 200], [5, 20, 60, 10]])
    tiles = Tiles.of_boxes(SIZE, low, low + np.array([[35], [9]]))
    wanted = np.zeros(SIZE[::-1], int)
    wanted[0:16, 0:16] = wanted[16:32, 48:96] = wanted[48:70, 80:100] = 1
    assert np.array_equal(painted(tiles), wanted)
    assert tiles.bounds == Rect(0, 0, 100, 70)
    assert np.array_equal(painted(Tiles.whole(SIZE) - tiles), 1 - wanted)


@pytest.mark.parametrize("seed", range(8))
def test_the_bounds_of_tiles_are_those_of_their_rectangles(seed):
    tiles = Tiles(SIZE, np.random.default_rng(seed).random((5, 7)) < 0.02 * seed)
    assert tiles.bounds == Rect.around(tiles)


def test_tiles_of_a_hull_hold_the_shape_and_leave_out_the_corners_of_its_box():
    diamond = np.array([[5.0, 50, 95, 50], [35, 2, 35, 68]])
    y, x = np.mgrid[: SIZE[1], : SIZE[0]] + 0.5
    covered = painted(Tiles.of_hull(SIZE, diamond, 0))
    assert covered[np.abs(x - 50) / 45 + np.abs(y - 35) / 33 <= 1].all()
    assert not covered[[0, 0, -1, -1], [0, -1, 0, -1]].any()
    assert painted(Tiles.of_hull(SIZE, diamond, 30)).all()


@pytest.mark.parametrize(("column", "left", "right"), [(1, 0, 16), (3, 0, 32), (4, 0, 32), (5, 16, 32), (24, 80, 100)])
def test_a_texel_dirties_the_tiles_that_its_bilinear_filter_reaches(column, left, right):
    marked = np.zeros((18, 25), bool)
    marked[6, column] = True
    assert list(Tiles.of_texels(SIZE, marked)) == [Rect(left, 16, right, 32)]


def dirty_shares(scene, numbers):
    renderer = Renderer(scene)
    with renderer.device.current():
        areas = [[rect.viewport[2] * rect.viewport[3] for rect in renderer.draw(number).dirty] for number in numbers]
    return [sum(one) / (scene.size[0] * scene.size[1]) for one in areas]


def test_a_frame_at_rest_is_not_drawn():
    hole = {"black_hole": {"progress": {"from": 0, "to": 1, "start": 0.5}}}
    scene = scene_of(objects={"a": {"mesh": "box", "effects": [hole]}}, captions=[{"text": "Still"}], bloom=True)
    first, second, moving = dirty_shares(scene, (3, 4, 7))
    assert (first, second) == (1, 0)
    assert moving > 0


def test_on_a_cpu_the_floor_is_drawn_again_only_where_its_shadow_has_changed():
    ball = {"mesh": "sphere", "scale": 0.2, "position": {"from": [0, 0.1, 1.5], "to": [0.5, 0.1, 1.5]}}
    scene = scene_of(objects={"slab": {"mesh": "box", "scale": [2, 0.1, 2]}, "ball": ball}, size="320x180")
    if Renderer(scene).device.profile.frames_in_flight:
        pytest.skip("a GPU draws all of the floor that may be in shadow")
    assert 0 < dirty_shares(scene, (3, 4))[1] < 0.6
    assert np.array_equal(list(open_source(scene).frames([3, 4, 5]))[-1], open_source(scene).frame(5))


def test_the_sky_over_a_ground_that_passes_behind_the_camera_is_not_drawn_again():
    field = {"mesh": "plane", "scale": 20, "effects": [{"grass": {"density": 5, "height": 0.3}}]}
    scene = scene_of(objects={"field": field}, camera={"position": [0, 2, 6], "target": [0, 2, 0]}, size="320x180")
    assert 0.3 < dirty_shares(scene, (3, 4))[1] < 0.6


@pytest.mark.parametrize("seed", range(20))
def test_the_rectangle_round_a_box_holds_all_of_it_that_is_ahead_of_the_camera(seed):
    random = np.random.default_rng(seed)
    view, box = View(np.zeros(3), facing(random.normal(size=3)), (1, 0.7), True), Box.around(random.normal(size=(2, 3)))
    rect = view.rect_around(box.corners, 0.1, SIZE)
    right, up, ahead = view.local(random.uniform(box.low - 0.05, box.high + 0.05, (2000, 3)))
    x, y = (right / ahead + 1) * SIZE[0] / 2, (up / ahead / 0.7 + 1) * SIZE[1] / 2
    is_seen = (ahead > 0) & (x >= 0) & (x < SIZE[0]) & (y >= 0) & (y < SIZE[1])
    assert ((x >= rect.x0) & (x < rect.x1) & (y >= rect.y0) & (y < rect.y1))[is_seen].all()


def test_a_copy_takes_no_shadows_from_where_the_object_was_in_earlier_frames():
    knot = {"mesh": "knot", "position": [ramp(-3, 3), 0, 0], "effects": [{"afterimage": {"delay": 0.2}}]}
    scene = scene_of(objects={"knot": knot}, size="320x180")
    assert np.array_equal(list(open_source(scene).frames(range(10)))[-1], open_source(scene).frame(9))


def ramp(start, end):
    return {"from": start, "to": end, "ease": "linear"}


def on_box(**keys):
    return {"objects": {"a": {"mesh": "box", "material": {"emissive": "#402000"}} | keys}}


@pytest.mark.parametrize(
    "keys",
    [
        {"exposure": ramp(-1, 1)},
        {"background": ramp("red", "blue")},
        {"bloom": {"strength": ramp(0, 4)}, "exposure": 3},
        {"bloom": {"radius": ramp(0, 1)}, "exposure": 3},
        {"fog": {"density": ramp(0, 0.3)}},
        {"ground": {"y": ramp(-0.5, -0.8)}},
        {"ground": {"reflection": ramp(0, 1)}},
        {"ground": {"reflection": 1, "roughness": ramp(0, 1)}},
        {"camera": {"aperture": ramp(0, 0.2), "focus": 1}},
        {"camera": {"aperture": 0.1, "focus": ramp(1, 4)}},
        {"lights": [{"type": "sun", "direction": [-1, -2, -1], "intensity": ramp(0.2, 2)}]},
        {"captions": [{"text": "Hi", "size": 0.2, "color": ramp("red", "blue")}]},
        {"captions": [{"text": "{value}", "size": 0.2, "value": ramp(0, 99)}]},
        {"post": [{"vignette": {"strength": ramp(0, 1)}}]},
        on_box(material={"color": ramp("red", "blue")}),
        on_box(material={"opacity": ramp(0.1, 1)}),
        on_box(material={"preset": "glass", "ior": ramp(1, 2)}),
        on_box(enabled={"keys": {0: True, 0.4: False}, "ease": "step"}),
        on_box(repeat={"ring": 3, "radius": 1}, each={"color": ramp("red", "blue")}),
        on_box(effects=["hologram"]),
        on_box(effects=[{"black_hole": {"progress": 0.3}}]),
        on_box(mesh="knot", rotation=[0, 0, ramp(0, 90)]),
        on_box(mesh="cone", effects=["explode"]),
    ],
    ids=str,
)
def test_whatever_alone_changes_a_frame_in_order_equals_the_frame_alone(keys):
    scene = scene_of(on_box() | keys, size="128x96")
    before, after = open_source(scene).frames([1, 7])
    assert not np.array_equal(before, after)
    assert np.array_equal(after, open_source(scene).frame(7))
