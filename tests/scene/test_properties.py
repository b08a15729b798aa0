"""Seeded property tests of the scene reader and the animation curves."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from vfxrender.document.document import Document
from vfxrender.document.overrides import Override
from vfxrender.errors import InputError, Where
from vfxrender.files import Files
from vfxrender.values.eases import NAMES
from vfxrender.values.instant import Instant
from vfxrender.values.nodes import from_python, parse, to_python
from vfxrender.values.writing import inline

quick = settings(derandomize=True, database=None, deadline=None, max_examples=120)
HERE = Where("s.yaml", 1, 1)
SCENE = """\
duration: 1
loop: true
output: [a.mp4, {path: a.gif, fps: 25, max_bytes: 5MB}]
lights: [{type: spot, direction: {from: x, to: y}}]
camera: {position: [0, 2, 6], target: ball}
objects:
  ball: &ball
    mesh: box
    position: {expr: ["2 * cos(tau * phase)", 0.5, t]}
    material: {color: {keys: {0: red, 50%: "#f80"}, ease: spline}}
  field:
    <<: *ball
    parent: ball
    tessellation: {level: 4, near: 1, far: 9}
    effects:
      - grass: {density: 300, far: 9, colliders: [ball]}
      - afterimage
"""
PATHS = [
    *("duration", "fps", "size", "loop", "poster", "output", "output.1.fps", "background", "ground", "captions", "fog"),
    *("lights.0.direction", "objects", "objects.ball.material.color.keys", "objects.field.tessellation.far"),
    *(f"camera.{word}" for word in ("position", "offset", "target", "fov")),
    *(f"objects.field.{word}" for word in ("mesh", "scale", "fit", "parent", "rest_on", "visible", "tessellation")),
    *(f"objects.field.effects.{word}" for word in ("0", "grass.near", "grass.colliders", "afterimage.copies")),
]
words = st.sampled_from(["from", "to", "keys", "expr", "ease", "at", "value", "ball", "field", "50%", "1/t", "x", "0"])
values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers(-2, 70) | words | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)
keys = st.dictionaries(st.integers(0, 19), st.floats(-1e6, 1e6), min_size=1, max_size=6)


def is_read_or_refused_in_place(text, *changes):
    try:
        problems = []
        scene = Document.of(parse(text, HERE, problems), "s", Files(), problems).scene(changes)
    except InputError as error:
        return bool(error.problems) and all(
            problem.where.line and "\n" not in str(problem) for problem in error.problems
        )
    return scene.timeline().frames > 0


@quick
@given(st.integers(0, len(SCENE)), st.integers(0, 9), st.text(" \t\n:-,[]{}#&*!\"'0.ex%", max_size=3))
def test_any_slip_of_the_hand_is_read_or_refused(start, length, typed):
    assert is_read_or_refused_in_place(SCENE[:start] + typed + SCENE[start + length :])


@quick
@given(st.sampled_from(PATHS), values)
def test_any_value_anywhere_is_read_or_refused(path, value):
    assert is_read_or_refused_in_place(SCENE, Override(path, from_python(value, HERE)))


@quick
@given(st.recursive(st.text(), lambda inner: st.lists(inner, max_size=3), max_leaves=4))
def test_text_comes_back_from_yaml_as_it_was(value):
    assert to_python(parse(f"[{inline(from_python(value, HERE))}]", HERE, [])) == [value]


def curve(by_frame, ease, loop=False):
    animation = {"keys": {frame / 10: value for frame, value in by_frame.items()}, "ease": ease}
    scene = Document.open({"duration": 2, "fps": 10, "loop": loop, "ground": {"y": animation}}).scene()
    return scene.timeline(), scene.ground.y


@quick
@given(keys, st.sampled_from(NAMES) | st.tuples(*[st.floats(0, 1)] * 4))
def test_a_curve_passes_through_its_keys_and_holds_outside_them(by_frame, ease):
    timeline, track = curve(by_frame, ease)
    together = track.sample(timeline.moments(np.arange(20) / 10))[:, 0]
    assert together.tolist() == [Instant(timeline, frame / 10).number(track) for frame in range(20)]
    assert [together[frame] for frame in by_frame] == approx(list(by_frame.values()))
    assert len(set(together[: min(by_frame) + 1])) == len(set(together[max(by_frame) :])) == 1


@quick
@given(keys, st.floats(-9, 9))
def test_linear_keys_interpolate_and_a_loop_repeats(by_frame, time):
    timeline, track = curve(by_frame, "linear", loop=True)
    frames, numbers = zip(*sorted(by_frame.items()), strict=True)
    assert Instant(timeline, time).number(track) == approx(np.interp(time % 2 * 10, frames, numbers), abs=0.1)
