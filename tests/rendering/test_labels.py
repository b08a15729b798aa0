"""Counters, moving captions and labels, in the picture."""

import gc
import weakref
from itertools import combinations

import numpy as np
import pytest
from support import flat, picture, scene_of

from vfxrender.geometry.callouts import DIRECTIONS, Callout, elbow, place_labels
from vfxrender.source import open_source

WHITE = {"color": "white", "unlit": True}
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def plate(text, color, **keys):
    """A caption of one colour all over, leader and all."""
    color = [code / 255 for code in color]
    return {"text": text, "color": color, "background": color, "background_opacity": 1, "fade": 0} | keys


def cover(pixels, color):
    return (pixels[..., :3] == color).all(axis=2)


def counting(text, value, **keys):
    return flat(
        {"a": {"mesh": {"text": text, "value": value, "anchor": "right"}, "material": WHITE} | keys}, height=6, size=96
    )


@pytest.mark.parametrize("effects", [[], [{"twist": {"angle": 40}}], [{"grass": {"density": 200}}]])
def test_a_counters_frame_is_its_number_whatever_came_before(effects):
    scene = scene_of(counting("{value}", {"from": 100, "to": 190}, effects=effects))
    in_order = list(open_source(scene).frames(range(10)))
    assert np.array_equal(next(open_source(scene).frames([4])), in_order[4])
    assert len({frame.tobytes() for frame in in_order}) == 10
    if not effects:
        assert np.array_equal(picture(counting("{value}", 140)), in_order[4])
        assert (
            np.array_equal(in_order[1][:, 40:], in_order[8][:, 40:])
            and in_order[1][:, 40:48].max(axis=(0, 1))[0] == 255
        )


def test_a_counter_keeps_no_old_meshes(monkeypatch):
    from vfxrender.assets.text.lettering import Lettering

    made, showing = weakref.WeakSet(), Lettering.showing
    monkeypatch.setattr(Lettering, "showing", lambda *arguments: made.add(mesh := showing(*arguments)) or mesh)
    renderer = open_source(scene_of(counting("{value}", {"from": 0, "to": 900}), duration=3))
    assert sum(1 for _ in renderer.frames(range(30))) == 30
    gc.collect()
    assert 1 <= len(made) <= 3


def test_a_caption_counts_and_glides_from_place_to_place():
    at = {"from": ["30%", "80%"], "to": [0.75, 0.2]}
    scene = scene_of(flat({}, captions=[plate("{value}", RED, value={"from": 1, "to": 1000}, at=at, size=0.08)]))
    first, last = (np.argwhere(cover(frame, RED)) + 0.5 for frame in open_source(scene).frames([0, 9]))
    assert first.mean(axis=0) == pytest.approx([160, 60], abs=0.6)
    assert last.mean(axis=0) == pytest.approx([40, 150], abs=0.6)
    assert np.ptp(last[:, 1]) - np.ptp(first[:, 1]) == pytest.approx(3 * 0.568 * 16, abs=2)


def test_a_leader_ends_on_what_it_points_at():
    objects = {"spot": {"position": {"from": [-0.5, -0.5, 0], "to": [0.5, -0.2, 0]}}}
    scene = scene_of(flat(objects, captions=[plate("Here", RED, points_at="spot", at=["50%", "10%"], size=0.08)]))
    for frame, (column, row) in zip(open_source(scene).frames([0, 9]), [(50, 150), (150, 120)], strict=True):
        lit = frame[..., 0] > 128
        assert lit[row - 1 : row + 1, column - 1 : column + 1].all() and not lit[row + 5 :].any()
        assert lit[20:row].any(axis=1).all()


def test_a_label_leaves_with_its_object():
    objects = {"a": {"mesh": "box", "enabled": {"keys": {0: True, 0.5: False}}}}
    scene = scene_of(flat(objects, height=5, captions=[plate("Box", GREEN, points_at="a")]))
    assert [cover(frame, GREEN).any() for frame in open_source(scene).frames([0, 9])] == [True, False]


def test_labels_stand_apart_beside_the_subject_and_do_not_depend_on_the_frame_rate():
    objects = {name: {"mesh": "box", "position": [0, y, 0], "material": WHITE} for y, name in enumerate("abc", -1)}
    labels = [
        plate("Label", color, points_at=name, size=0.07) for name, color in zip("abc", (RED, GREEN, BLUE), strict=True)
    ]
    scene = flat(objects, height=4, captions=labels)
    pixels, bare = picture(scene), picture(scene, captions=[])
    assert np.array_equal(pixels, picture(scene, fps=30))
    for color in (RED, GREEN, BLUE):
        own = cover(pixels, color)
        assert (own & ~cover(bare, (255, 255, 255))).sum() > 1100 and own[2:-2, 2:-2].sum() == own.sum()


def _turning(points, instants, turns):
    """Where points are in a picture two wide and one high, as they turn under a camera that looks down a little."""
    angles, (x, y, z) = 2 * np.pi * turns * np.linspace(0, 1, instants), np.array(points, float).T[..., None]
    across, toward = x * np.cos(angles) + z * np.sin(angles), z * np.cos(angles) - x * np.sin(angles)
    return np.stack([1 + across, 0.5 - y + 0.35 * toward], axis=-1)


def _side(start, end, point):
    (ax, ay), (bx, by) = (end - start).T, (point - start).T
    return np.sign(ax * by - ay * bx)


def _cross(starts, tips, a, b):
    parts = [_side(starts[i], tips[i], starts[j]) != _side(starts[i], tips[i], tips[j]) for i, j in ((a, b), (b, a))]
    return parts[0] & parts[1]


@pytest.mark.parametrize(
    ("points", "turns", "moves"),
    [
        ([(0, y, 0) for y in (-0.3, -0.1, -0.08, 0, 0.02, 0.3)], 1, False),
        (np.random.default_rng(1).uniform(-0.25, 0.25, (8, 3)), 0, False),
        ([(-0.3, 0, 0), (0, 0, 0), (0.3, 0, 0)], 1, True),
        ([(0.3, 0, 0), (0, 0, 0.3), (-0.3, 0, 0), (0, 0, -0.3)], 1, True),
    ],
    ids=["axle", "crowd", "row", "ring"],
)
def test_labels_neither_cross_nor_overlap_nor_jump(points, turns, moves):
    half, tips = np.array([0.12, 0.045]), _turning(points, 61, turns)
    subject = (tips @ DIRECTIONS.T).max(axis=0) + 0.05
    callouts = [Callout(half, np.ones(61, bool), own) for own in tips]
    paths = place_labels(callouts, subject, subject[None], 2, 1 / 15, loops=True)
    centers = np.array([paths[index] for index in range(len(points))])
    tips = _turning(points, centers.shape[1], turns)
    starts, steps = elbow(centers, half, tips), np.linalg.norm(np.diff(centers, axis=1), axis=-1)
    assert (centers > half).all() and (centers < [2, 1] - half).all()
    assert (steps.max() > 1e-9) == moves and steps.max() < 0.05 and centers[:, 0] == pytest.approx(centers[:, -1])
    for a, b in combinations(range(len(points)), 2):
        assert (np.abs(centers[a] - centers[b]) > 2 * half).any(axis=1).all()
        assert not _cross(starts, tips, a, b).any()


@pytest.mark.parametrize("turns", [0, 0.5])
def test_a_crowd_of_labels_is_not_left_in_a_tangle(turns, monkeypatch):
    monkeypatch.setattr("vfxrender.geometry.callouts.search._EFFORT", 0)  # the few rounds that a long clip gets
    points = np.random.default_rng(2).uniform(-0.35, 0.35, (32, 3)) * [1, 0, 1]
    half, tips = np.array([0.03, 0.012]), _turning(points, 41, turns)
    subject = (tips @ DIRECTIONS.T).max(axis=0) + 0.15
    callouts = [Callout(half, np.ones(41, bool), own) for own in tips]
    paths = place_labels(callouts, subject, subject[None], 2, 1 / 15, loops=False)
    centers = np.array([paths[index][::4] for index in range(len(points))])
    starts, crossings = elbow(centers, half, tips), 0
    for a, b in combinations(range(len(points)), 2):
        assert (np.abs(centers[a] - centers[b]) > 2 * half).any(axis=1).all()
        crossings += _cross(starts, tips, a, b).mean()
    assert crossings < 8  # of 496 pairs, at an average instant
