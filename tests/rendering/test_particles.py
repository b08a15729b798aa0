"""Emitters and presets: where the pieces are, by the formulas, and what bad input is told."""

import numpy as np
import pytest
from probing import draw_items
from support import flat, picture, scene_of

from vfxrender.errors import InputError
from vfxrender.gpu.renderer import Renderer

PRESETS = ("confetti", "sparks", "snow", "bubbles")


def table(repeat, time, item=None, **keys):
    objects = {"it": {"mesh": "box", "repeat": repeat} | (item or {})}
    return draw_items(objects, time, **{"duration": 4} | keys)[0].inputs.pieces.table


def alive(*arguments, **keys):
    pieces = table(*arguments, **keys)
    return pieces.centers[pieces.sizes > 1e-9]


def test_a_piece_flies_a_parabola_under_the_scenes_gravity_and_is_gone_after_its_life():
    repeat = {"emit": 1, "start": 0.5, "velocity": [1, 4, 0]}
    item = {"scale": 0.1, "position": [0, 0, 2]}
    assert np.allclose(alive(repeat, 1.5, item), [[1, 4 - 9.81 / 2, 2]], atol=1e-4)
    assert np.allclose(alive(repeat, 1.5, item, gravity=[2, 0, 0]), [[2, 4, 2]], atol=1e-4)
    assert np.allclose(alive(repeat | {"gravity": 0, "units": "object"}, 1.5, item), [[0.1, 0.4, 2]], atol=1e-4)
    assert [len(alive(repeat, time)) for time in (0.4, 0.5, 2.4, 2.5)] == [0, 1, 1, 0]


@pytest.mark.parametrize("drag", [1e-7, 0.5, 30])
def test_drag_agrees_with_small_steps(drag):
    place, velocity, step = np.zeros(3), np.array([3.0, 5, 0]), 1e-4
    for _ in range(10_000):
        change = (np.array([0, -9.81, 0]) - drag * velocity) * step
        place, velocity = place + (velocity + change / 2) * step, velocity + change
    assert np.allclose(alive({"emit": 1, "velocity": [3, 5, 0], "drag": drag}, 1), place, atol=2e-3)


def test_they_are_born_evenly_where_the_object_then_is_and_turn_with_it():
    item = {"position": {"expr": ["t", 0, 0]}, "rotation": [90, 0, 0]}
    places = alive({"emit": 4, "over": 2, "life": 9, "gravity": 0, "velocity": [0, 1, 0]}, 1.2, item)
    assert np.allclose(places, [[0, 0, 1.2], [0.5, 0, 0.7], [1, 0, 0.2]], atol=1e-4)


def test_spread_fills_its_cone_at_one_speed_and_within_its_box():
    places = alive({"emit": 500, "velocity": [0, 0, 2], "spread": 30, "gravity": 0}, 1)
    angles = np.degrees(np.arccos(places[:, 2] / 2))
    assert np.allclose(np.linalg.norm(places, axis=1), 2, atol=1e-4)
    assert 29 < angles.max() < 30.01 and 19 < np.median(angles) < 23
    assert np.allclose(np.ptp(alive({"emit": 500, "within": [4, 0, 1]}, 0), axis=0), [4, 0, 1], atol=0.05)


def test_age_and_percentages_run_through_a_life():
    repeat = {"emit": 2, "over": 1, "life": 2}
    for scale in ({"expr": "age"}, {"from": 0, "to": 1}):
        assert np.allclose(table(repeat, 1, {"each": {"scale": scale}}).sizes, [0.5, 0.25])


def test_a_streak_lies_along_the_path():
    pieces = table({"emit": 1, "velocity": [10, 0, 0], "gravity": 0, "streak": 0.2}, 1)
    assert np.allclose(pieces.world_from_piece[0, :, 1], [3, 0, 0], atol=1e-5)


@pytest.mark.parametrize("keys", [{"over": 1, "life": 0.7}, {"life": 2.5}, {"stream": True, "life": 2.5}])
def test_a_loop_has_no_seam_however_long_they_live(keys):
    repeat = {"emit": 20, "start": 0.123, "velocity": [1, 2, 0], "spread": 40} | keys
    before, after = (np.sort(alive(repeat, time, duration=1, loop=True), axis=0) for time in (1 - 1e-6, 0))
    assert len(after) > 10 and np.allclose(before, after, atol=1e-3)


def test_a_stream_is_under_way_unless_it_has_a_start():
    assert [len(alive({"emit": 10, "stream": True}, time)) for time in (0, 3.3)] == [10, 10]
    assert [len(alive({"emit": 10, "stream": True, "start": 1}, time)) for time in (0.9, 1.5, 3.9)] == [0, 3, 10]


def test_a_cycle_gives_each_piece_the_next_colour():
    row = {"mesh": "box", "material": {"unlit": True}, "repeat": {"grid": [4, 1, 1], "spacing": 1}}
    pixels = picture(flat({"it": row | {"each": {"color": {"cycle": ["red", "lime", "blue"]}}}}, height=4, size=40))
    assert pixels[20, 5::10, :3].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 0, 0]]


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_shows_in_any_units_leaves_the_framing_alone_and_loops(name):
    def drawn(scale, **more):
        objects = {"it": {"mesh": "box", "scale": scale, "position": [0, 3 * scale, 0]}} | more
        scene = scene_of(objects=objects, size="128x72", loop=True, duration=2, shadows=False, background="#222")
        assert not scene.warnings
        return Renderer(scene)

    plain, small, large = drawn(1), drawn(1, air={"particles": name}), drawn(100, air={"particles": name})
    assert np.allclose(plain.analysis.first_view.eye, small.analysis.first_view.eye)
    assert plain.analysis.setting.floor_height == small.analysis.setting.floor_height
    without, one, other, first, last = (
        source.frame(frame).astype(int)
        for source, frame in ((plain, 5), (small, 5), (large, 5), (small, 0), (small, 20 - 1e-4))
    )
    shown = np.abs(one - without).mean()
    assert shown > 0.2 and np.abs(one - other).mean() < shown / 5 and np.abs(first - last).mean() < shown / 5


def test_an_objects_own_keys_override_its_preset_one_by_one():
    given = {"preset": "confetti", "count": 7, "colors": ["red"], "start": "50%"}
    item = scene_of(objects={"it": {"particles": given, "repeat": {"life": 1}, "mesh": "cone"}}).objects["it"]
    assert (item.pieces.count, item.repeat.start, item.repeat.life, item.repeat.over) == (7, 0.5, 1, 0.12)
    assert item.each.color.curve.values.tolist() == [[1, 0, 0]] and item.mesh.box.size < 0.1 and not item.effects
    assert not scene_of(objects={"it": {"particles": "snow", "material": {"color": "red"}}}).objects["it"].each.color


def test_the_automatic_camera_does_not_follow_what_falls_past_everything():
    spray = {"mesh": "box", "scale": 0.05, "repeat": {"emit": 50, "velocity": [0, 2, 0], "spread": 20}}
    eye = Renderer(scene_of(objects={"it": {"mesh": "box"}, "spray": spray}, duration=2)).analysis.first_view.eye
    assert np.linalg.norm(eye) < 6


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({"particles": "confeti"}, 'did you mean "confetti"'),
        ({"particles": {"count": 3}}, "needs preset"),
        ({"particles": {"preset": "snow", "count": 0}}, "count"),
        ({"particles": {"preset": "snow", "count": 10**7}}, "the limit is 500,000"),
        ({"particles": {"preset": "snow", "start": 9}}, "outside the clip"),
        ({"particles": {"preset": "snow", "colors": ["rde"]}}, "is not a colour"),
        ({"particles": "snow", "repeat": {"grid": [1, 1, 1]}}, "only the keys of emit"),
        ({"particles": "snow", "physics": True}, "physics cannot go with particles"),
        ({"mesh": "box", "repeat": {"emit": 3}, "stagger": 0.1}, "stagger cannot go with emit"),
        ({"mesh": "box", "repeat": {"emit": 3, "life": 0}, "each": {"scale": {"expr": "age"}}}, "life must be"),
        ({"mesh": "box", "repeat": {"emit": 3, "over": -1}}, "over"),
        ({"mesh": "box", "repeat": {"emit": 3, "over": 1, "stream": True}}, "a stream never ends"),
        ({"mesh": "box", "repeat": {"emit": 1000, "life": 1e6}}, "in this loop the emitter needs"),
        ({"mesh": "box", "repeat": {"emit": 3}, "each": {"scale": {"expr": "1 / age"}}}, "division by zero"),
        ({"mesh": "box", "repeat": {"emit": 3, "velocity": {"expr": ["1 / (i - 2)", 0, 0]}}}, "division by zero"),
        ({"mesh": "box", "repeat": {"ring": 3}, "each": {"scale": {"expr": "age"}}}, "repeat: {emit}"),
        ({"mesh": "box", "repeat": {"ring": 3}, "each": {"color": {"cycle": []}}}, "at least 1"),
    ],
)
def test_bad_input_gets_one_message(item, message):
    with pytest.raises(InputError) as raised:
        scene_of(objects={"it": item}, loop=True)
    (problem,) = raised.value.problems
    assert message in problem.message
