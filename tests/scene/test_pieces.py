"""The keys repeat, split, each and stagger: where pieces are, what time they live at, and what is refused."""

from pathlib import Path

import numpy as np
import pytest

from vfxrender.values.instant import Instant
from vfxrender.values.randomness import noise


@pytest.fixture
def pieces(read):
    """Reads one object, and gives its pieces and their moments at a time."""

    def pieces(keys, time=0.0, scene="", mesh="box"):
        scene = read(f"{{duration: 4, fps: 10, {scene} objects: {{it: {{mesh: {mesh}, {keys}}}}}}}")
        found = scene.objects["it"].pieces
        return found, found.moments(Instant(scene.timeline(), time).moments)

    return pieces


def test_a_grid_is_centred_and_counts_along_x_then_y_then_z(pieces):
    _, moments = pieces("repeat: {grid: [3, 2, 2], spacing: [1, 2, 4]}")
    expected = [[x, y, z] for z in (-2, 2) for y in (-1, 1) for x in (-1, 0, 1)]
    assert moments.pieces.centers.tolist() == expected


def test_a_ring_runs_from_z_toward_x_and_its_radius_can_be_animated(pieces):
    _, moments = pieces("repeat: {ring: 4, radius: {from: 0, to: 6, end: 2}}", 1)
    assert np.allclose(moments.pieces.centers, [[0, 0, 3], [3, 0, 0], [0, 0, -3], [-3, 0, 0]])


def test_a_scatter_fills_its_box_and_follows_the_seed(pieces):
    keys = "repeat: {scatter: 2000, within: [2, 0, 6]}"
    first, again, other = (pieces(keys, scene=f"seed: {seed},")[1].pieces.centers for seed in (1, 1, 2))
    assert (first == again).all() and not np.allclose(first, other)
    assert np.allclose([first.min(axis=0), first.max(axis=0)], [[-1, 0, -3], [1, 0, 3]], atol=0.03)
    assert abs(np.corrcoef(first[:, 0], first[:, 2])[0, 1]) < 0.08


@pytest.mark.parametrize(("split", "count"), [("letters", 8), ("words", 3), ("lines", 2)])
def test_text_splits_in_reading_order(pieces, split, count):
    found, moments = pieces(f"split: {split}", mesh='{text: "Hi all\\nyou"}')
    centers = moments.pieces.centers
    assert found.count == count
    assert centers[0, 1] > centers[-1, 1] + 0.5 and (split == "lines" or centers[0, 0] < centers[1, 0])


@pytest.mark.parametrize(
    ("stagger", "delays"),
    [
        ("0.25", [0, 0.25, 0.5, 0.75, 1]),
        ("{total: 2}", [0, 0.5, 1, 1.5, 2]),
        ("{total: 50%, order: last}", [2, 1.5, 1, 0.5, 0]),
        ("{total: 2, order: center}", [2, 1, 0, 1, 2]),
    ],
)
def test_stagger_delays_each_piece_and_holds_it_at_zero_until_then(pieces, stagger, delays):
    _, moments = pieces(f"repeat: {{grid: [5, 1, 1]}}, stagger: {stagger}", 0.9)
    assert np.allclose(moments.times, np.maximum(0.9 - np.array(delays), 0))


def test_a_random_order_uses_each_turn_once(pieces):
    delays = pieces("repeat: {ring: 9}, stagger: {total: 2, order: random}")[0].delays
    assert np.allclose(np.sort(delays), np.linspace(0, 2, 9)) and (np.diff(delays) < 0).any()


def test_in_a_loop_a_piece_wraps(pieces):
    _, moments = pieces("repeat: {ring: 3}, stagger: 3", 1, "loop: true,")
    assert np.allclose(moments.times, [1, 2, 3]) and np.allclose(moments.phases, [0.25, 0.5, 0.75])


def test_outside_a_loop_every_piece_runs_for_the_duration_less_the_stagger(pieces):
    keys = "repeat: {ring: 3}, stagger: 0.5, each: {position: [{from: 0, to: 1}, {expr: phase}, {expr: t}]}"
    for time, expected in ((1.45, [0.5, 0.95 / 2.9, 0.45 / 2.9]), (3.9, [1, 1, 1])):
        found, moments = pieces(keys, time)
        run, phase, t = found.each.position.sample(moments).T
        assert np.allclose(run, expected) and np.allclose(phase, expected)
        assert np.allclose(t, time - np.array([0, 0.5, 1]))


def test_each_knows_the_piece_and_turns_it_about_its_own_centre(pieces):
    keys = "repeat: {grid: [2, 1, 1], spacing: 4}, each: {position: {expr: [i, n, x]}, rotation: [0, 0, 90], scale: 2}"
    found, moments = pieces(keys, mesh="{curve: [[1, 0, 0], [3, 0, 0]]}")
    linear, offsets = found.transforms(moments)
    assert np.allclose(linear @ [2, 0, 0] + offsets, [[0, 2, 0], [5, 2, 4]], atol=1e-3)
    assert np.allclose(linear @ [1, 0, 0], [0, 2, 0])


def test_random_is_fixed_by_the_seed_the_key_and_the_piece(pieces):
    keys = "repeat: {ring: 500}, each: {position: {expr: [random(0), random(1), random(0)]}}"
    first, later, other = (
        found.each.position.sample(moments)
        for found, moments in (pieces(keys), pieces(keys, 2), pieces(keys, scene="seed: 5,"))
    )
    assert (first == later).all() and (first[:, 0] == first[:, 2]).all()
    assert len(np.unique(np.r_[first[:, :2], other[:, :2]])) == 2000
    assert 0 <= first.min() < 0.02 and 0.98 < first.max() < 1 and abs(first.mean() - 0.5) < 0.04


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_noise_is_smooth_and_spans_most_of_zero_to_one(dimensions):
    along = np.linspace(-40, 40, 8001)
    values = noise(0, *(along * slope for slope in (1, 0.7, 0.3)[:dimensions]))
    assert 0 <= values.min() < 0.2 and 0.8 < values.max() <= 1 and np.abs(np.diff(values)).max() < 0.03


def test_any_expression_can_use_random_and_noise(read, series):
    scene = read('exposure: {expr: "random(floor(t)) + noise(7.5, 2)"}')
    assert len(np.unique(series(scene, scene.exposure))) == 3


def test_another_form_of_repeat_replaces_the_base_or_the_written_one(read):
    Path("base.yaml").write_text("objects: {it: {mesh: box, repeat: {grid: [2, 2, 2], spacing: 3}}}")
    own = "{extends: base.yaml, objects: {it: {repeat: %s}}}"
    assert read(own % "{ring: 5}").objects["it"].pieces.count == 5
    assert read(own % "{spacing: 1}").objects["it"].pieces.count == 8
    assert read("extends: base.yaml", "objects.it.repeat.scatter=7").objects["it"].pieces.count == 7


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            "repeat: {ring: 9}, stagger: 0.5",
            "a stagger of 0.5 s over 9 pieces takes 4 s, which is longer than the clip",
        ),
        ("repeat: {ring: 9}, stagger: {total: 7}, effects: [pop]", "a stagger of 7 s is longer than the clip of 3 s"),
        ("repeat: {ring: 9}, stagger: -1", "to begin at the other end"),
        ("repeat: {grid: [1000, 1000, 1000]}, each: {scale: {expr: i}}", "1,000,000,000 pieces; the limit is 500,000"),
        ("repeat: {scatter: 400000}, tessellation: 8", "its repeat of 400,000"),
        ("repeat: {grid: [2, 2, 2], ring: 3}", "both grid and ring"),
        ("repeat: {gird: [2, 2, 2]}", 'did you mean "grid"'),
        ("repeat: {ring: 0}", "ring must be a whole number from 1"),
        ("split: letters, stagger: 0.1", "split: letters needs a text mesh"),
        ("stagger: 0.1", "stagger is for pieces"),
        ("each: {scale: {expr: i}}", "each is for pieces"),
        ("repeat: {ring: 3}, effects: [grass]", "grass grows on a whole object, so it cannot go with repeat"),
        ("repeat: {ring: 3}, rolling: true", "rolling turns one ball"),
        ("repeat: {ring: 3}, scale: {expr: i}", 'does not know the name "i" here'),
        ("repeat: {ring: 5}, each: {scale: {expr: 1 / (i - 3)}}", "scale is not finite at t = 0 s for piece 3"),
    ],
)
def test_what_cannot_work_gets_one_line(refused, keys, message):
    (line,) = refused(f"objects: {{it: {{mesh: box, {keys}}}}}")
    assert message in line


def test_only_a_real_jump_in_a_loop_is_warned_of(read):
    scene = "{loop: true, objects: {it: {mesh: box, repeat: {ring: 5}, stagger: 0.2, each: {scale: {expr: %s}}}}}"
    assert not read(scene % "fract(phase + random(0)) + i / (n - 1)").warnings
    assert "jumps" in read(scene % "i * phase").warnings[0].message
