"""Only what can have changed is drawn again, and that never shows."""

import numpy as np
import pytest
from support import scene_of

from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.renderer import Renderer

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
    before, after = Renderer(scene).frames([1, 7])
    assert not np.array_equal(before, after)
    assert np.array_equal(after, Renderer(scene).frame(7))
