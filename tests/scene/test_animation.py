"""Animated values against numbers worked out here."""

import math
import pickle
from math import cos, pi, sin, sqrt

import numpy as np
import pytest
from pytest import approx

from vfxrender.values.eases import NAMES
from vfxrender.values.instant import Instant
from vfxrender.world.rolling import Rolling

BACK, BACK_BOTH = 1.70158, 1.70158 * 1.525


def bounce(x):
    for end, middle, lift in ((1, 0, 0), (2, 1.5, 0.75), (2.5, 2.25, 0.9375), (9, 2.625, 0.984375)):
        if x < end / 2.75:
            return 7.5625 * (x - middle / 2.75) ** 2 + lift


def powers(n):
    return (
        lambda x: x**n,
        lambda x: 1 - (1 - x) ** n,
        lambda x: (2 * x) ** n / 2 if x < 0.5 else 1 - (2 - 2 * x) ** n / 2,
    )


# In, out and in-out, each in its customary closed form.
EASES = {
    "sine": (lambda x: 1 - cos(x * pi / 2), lambda x: sin(x * pi / 2), lambda x: (1 - cos(pi * x)) / 2),
    "quad": powers(2),
    "cubic": powers(3),
    "quart": powers(4),
    "expo": (
        lambda x: 1024 ** (x - 1),
        lambda x: 1 - 1024**-x,
        lambda x: 2 ** (20 * x - 11) if x < 0.5 else 1 - 2 ** (9 - 20 * x),
    ),
    "circ": (
        lambda x: 1 - sqrt(1 - x * x),
        lambda x: sqrt(x * (2 - x)),
        lambda x: 0.5 - sqrt(0.25 - x * x) if x < 0.5 else 0.5 + sqrt(0.25 - (1 - x) ** 2),
    ),
    "back": (
        lambda x: (BACK + 1) * x**3 - BACK * x**2,
        lambda x: 1 + (BACK + 1) * (x - 1) ** 3 + BACK * (x - 1) ** 2,
        lambda x: (
            2 * x * x * ((BACK_BOTH + 1) * 2 * x - BACK_BOTH)
            if x < 0.5
            else 1 + 2 * (x - 1) ** 2 * ((BACK_BOTH + 1) * (2 * x - 2) + BACK_BOTH)
        ),
    ),
    "elastic": (
        lambda x: -(1024 ** (x - 1)) * sin((10 * x - 10.75) * 2 * pi / 3),
        lambda x: 1 + 1024**-x * sin((10 * x - 0.75) * 2 * pi / 3),
        lambda x: (
            (x >= 0.5) + (1 if x >= 0.5 else -1) * 2 ** -abs(20 * x - 10) * sin((20 * x - 11.125) * 2 * pi / 4.5) / 2
        ),
    ),
    "bounce": (
        lambda x: 1 - bounce(1 - x),
        bounce,
        lambda x: (1 - bounce(1 - 2 * x)) / 2 if x < 0.5 else (1 + bounce(2 * x - 1)) / 2,
    ),
}
FORMULAS = {
    f"{side}_{name}": f for name, fs in EASES.items() for side, f in zip(("in", "out", "in_out"), fs, strict=True)
}
FORMULAS |= {"linear": lambda x: x, "spline": lambda x: x, "step": lambda x: 0}


@pytest.fixture
def values(read, series):
    """Of a number without bounds, at each frame."""

    def values(animation, head="duration: 1\nfps: 5"):
        scene = read(f"{head}\nground: {{y: {animation}}}")
        return series(scene, scene.ground.y)

    return values


def test_a_spring_overshoots_once_and_ends_at_one(values):
    curve = np.array(values("{from: 0, to: 1, ease: spring}", "duration: 1\nfps: 201"))
    assert np.count_nonzero(np.diff(np.sign(curve[:-1] - 1))) == 1
    assert (curve[0], curve[-1]) == (0, 1) and 1.03 < curve.max() < 1.1


@pytest.mark.parametrize("name", [name for name in NAMES if name != "spring"])
def test_each_ease_follows_its_formula(values, name):
    expected = [0, *(FORMULAS[name](n / 20) for n in range(1, 20)), 1]
    assert values(f"{{from: 0, to: 1, ease: {name}}}", "duration: 1\nfps: 21") == approx(expected, abs=1e-9)


def test_a_css_ease(values):
    # At s = 0.5 the curve of (0.2, 0.9, 0.8, 1.3) passes through x = 0.5, y = 3/8 * 2.2 + 1/8.
    assert values("{from: 0, to: 1, ease: [0.2, 0.9, 0.8, 1.3]}")[2] == approx(0.95, abs=1e-6)


@pytest.mark.parametrize(
    ("animation", "expected"),
    [
        ("{from: 0, to: 8}", [0, 2, 4, 6, 8]),
        ("{from: 0, to: 8, end: 1}", [0, 2, 4, 6, 8]),
        ("{from: 1, to: 3, start: 0.2, end: 60%}", [1, 1, 2, 3, 3]),
        ("{from: 1, to: 3, start: 0.4, end: 0.4}", [1, 1, 3, 3, 3]),
        ("{keys: {100%: 0, 0: 0, 0.4: 4}}", [0, 2, 4, 2, 0]),
        ("{keys: {0: 0, 0.9: 4}}", [0, 1, 2, 3, 4]),
        ("{keys: {0.4: 7}}", [7] * 5),
        ("{keys: {0: 0, 0.4: 1, 0.6: 2}, ease: step}", [0, 0, 1, 2, 2]),
        ("{keys: [{at: 0, value: 0}, {at: 0.4, value: 4, ease: in_quad}, {at: 1, value: 0}]}", [0, 1, 4, 2, 0]),
        ("{keys: {0: 0, 0.4: 16, 1: 0}, ease: spline}", [0, 10, 16, 10, 0]),
        ("{expr: phase}", [0, 0.25, 0.5, 0.75, 1]),
        ("{expr: t * 10 + duration}", [1, 3, 5, 7, 9]),
    ],
)
def test_the_end_falls_on_the_last_frame(values, animation, expected):
    assert values(animation) == approx(expected)


@pytest.mark.parametrize("animation", ["{from: 0, to: 10}", "{expr: 10 * phase}"])
def test_loops(values, animation):
    assert values(animation, "duration: 1\nfps: 5\nloop: true") == approx([0, 2, 4, 6, 8])
    there_and_back = values(animation, "duration: 1\nfps: 10\nloop: pingpong")
    assert there_and_back == approx([0, 2, 4, 6, 8, 10, 8, 6, 4, 2])
    assert list(there_and_back[1:]) == list(there_and_back[:0:-1])


def test_a_clip_of_one_frame_shows_the_end(values):
    assert values("{from: 2, to: 5}", "duration: 0.1\nfps: 10") == 5


@pytest.mark.parametrize(("loop", "expected"), [("false", 0), ("true", 7.5), ("pingpong", 5)])
def test_times_before_zero_hold_or_wrap(read, loop, expected):
    scene = read(f"duration: 2\nloop: {loop}\nground: {{y: {{from: 0, to: 10}}}}")
    assert Instant(scene.timeline(), -0.5).number(scene.ground.y) == approx(expected)


def test_a_default_run_goes_out_and_back_in_a_loop(read, series):
    text = "duration: 1\nfps: 20\nloop: true\nobjects: {a: {mesh: box, effects: [squash]}}"
    scene = read(text)
    progress = series(scene, scene.objects["a"].effects[0].values["progress"])
    assert (progress[0], progress[10], scene.warnings) == (0, 1, ())
    assert list(progress[1:]) == list(progress[:0:-1])


def test_colours_blend_in_linear_light(read, series):
    scene = read("duration: 1\nfps: 3\nbackground: {from: black, to: '#ff8000'}")
    assert series(scene, scene.background.top)[1] == approx([0.5, 0.21586 / 2, 0], abs=1e-5)


def test_overshoot_is_clamped_to_the_range(read, series):
    scene = read("objects: {a: {mesh: box, material: {opacity: {from: 0, to: 1, ease: in_out_back}}}}")
    opacity = series(scene, scene.objects["a"].material.opacity)
    assert (opacity[10], opacity[-10], opacity.min(), opacity.max()) == (0, 1, 0, 1)


def test_vectors_animate_whole_or_by_number(read, series):
    scene = read(
        "duration: 1\nfps: 3\nobjects:\n  a:\n    mesh: box\n    position: [{from: 0, to: 2}, 5, {expr: -phase}]\n"
        "    rotation: {expr: [phase, 1, 2 * phase]}\n    scale: {from: 1, to: [3, 5, 7]}"
    )
    item = pickle.loads(pickle.dumps(scene)).objects["a"]
    middle = [series(scene, track)[1].tolist() for track in (item.position, item.rotation, item.scale)]
    assert middle == [[1, 5, -0.5], [0.5, 1, 1], [2, 3, 4]]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("2 + 3 * 4 ** 2 / 8 - -1", 9),
        ("-2 ** 2", -4),
        ("-7 % 3 + 7 // 2", 5),
        ("SIN(Pi / 6) + cos(tau)", 1.5),
        ("atan2(1, 0) + log(8, 2) + hypot(3, 4)", math.pi / 2 + 8),
        ("min(3, 1, 2) + max(3, 4) + clamp(9, 0, 2)", 7),
        ("mix(2, 4, 0.25) + smoothstep(0, 4, 1) + fract(-0.25)", 2.5 + 5 / 32 + 0.75),
    ],
)
def test_expressions(values, expression, expected):
    assert values(f'{{expr: "{expression}"}}')[0] == approx(expected)


@pytest.mark.parametrize(("loop", "time", "frame"), [("false", 0.26, 3), ("false", 1, 9), ("true", 1, 0)])
def test_a_time_takes_the_nearest_frame(read, loop, time, frame):
    assert read(f"duration: 1\nfps: 10\nloop: {loop}").timeline().frame_at(time) == frame


def test_a_ball_turns_by_its_path_over_its_radius(read):
    scene = read("objects: {a: {mesh: sphere, scale: 2, rolling: true, position: {expr: [t * pi / 2, 0, 0]}}}")
    turn = Rolling(scene.objects["a"], scene.timeline()).at(Instant(scene.timeline(), 1))
    assert turn @ [0, 1, 0] == approx([1, 0, 0], abs=1e-6)  # a quarter turn brings its top to the front


def test_a_rolling_ball_has_no_seam_in_a_loop(read):
    path = "{expr: [2 * cos(tau * phase), 0, 2 * sin(tau * phase)]}"
    scene = read(f"loop: true\nobjects: {{a: {{mesh: sphere, rolling: true, position: {path}}}}}")
    rolling = Rolling(scene.objects["a"], scene.timeline())
    assert rolling.at(Instant(scene.timeline(), 3 - 1e-6)) == approx(np.eye(3), abs=1e-3)
    assert rolling.at(Instant(scene.timeline(), 0.4)) != approx(np.eye(3), abs=0.3)
