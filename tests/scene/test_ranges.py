"""The range of an animation holds every value that it takes, however briefly, and little more."""

import numpy as np
import pytest
from support import scene_of

from vfxrender.values.expressions import FUNCTIONS, Expression
from vfxrender.values.ranges import peaks, step_times, value_range
from vfxrender.values.timeline import Moments, Timeline

OPERANDS = ["(3 * sin(t) - 1)", "(2 - 0.7 * t)", "(0.3 * t)", "2", "-3", "sin(2 * t)"]
FORMS = [f"{name}({', '.join(['{}'] * count)})" for name, one in FUNCTIONS.items() for count in one.counts[:3]]


@pytest.mark.parametrize("form", [*FORMS, *(f"{{}} {sign} {{}}" for sign in ("+", "-", "*", "/", "//", "%", "**"))])
def test_the_bounds_of_every_function_hold_its_values(form):
    random, timeline = np.random.default_rng(0), Timeline.without_frames(10)
    for _ in range(12):
        expression = Expression(form.format(*random.choice(OPERANDS, form.count("{}"))))
        times = random.uniform(0, 7, (60, 1)) + 3 * random.uniform(0, 1, (60, 1)) ** 3 * np.linspace(0, 1, 30)
        low, high = expression.bounds(Moments(timeline, times[:, 0]), Moments(timeline, times[:, -1]))
        values = expression.evaluate(Moments(timeline, times.ravel())).reshape(times.shape).T
        assert not (np.isfinite(values) & ((values < low - 1e-9) | (values > high + 1e-9))).any(), expression.text


def exposure(animation):
    scene = scene_of(exposure=animation, duration=600)
    return scene.exposure, scene.timeline()


@pytest.mark.parametrize(
    ("animation", "expected"),
    [
        ({"keys": {0: 0, 10.05: 3, 10.06: 0}, "ease": "step"}, (0, 3)),
        ({"from": 0, "to": 1, "start": 7, "end": 7.1, "ease": "out_back"}, (0, 1.1)),
        ({"from": 0, "to": 1, "start": 7, "end": 7.1, "ease": "out_elastic"}, (0, 1.3731)),
        ({"keys": {1: 0, 2: 1, 3: 1, 4: 0}, "ease": "spline"}, (0, 1.125)),
        ({"expr": "5 * exp(-((t - 123.4) * 300) ** 2)"}, (0, 5)),
        ({"expr": "step(77.7, t) * step(t, 77.701) - 2"}, (-2, -1)),
        ({"expr": "4 * phase * (1 - phase)"}, (0, 1)),
    ],
)
def test_a_range_is_tight(animation, expected):
    assert value_range(*exposure(animation))[:, 0] == pytest.approx(expected, abs=1e-4)
    assert peaks(*exposure(animation)).values[:, 0] == pytest.approx(expected, abs=1e-4)


def test_steps_follow_a_small_pulse_beside_a_large_one():
    track, timeline = exposure({"expr": "5 * exp(-((t - 100) * 9) ** 2) + exp(-((t - 333.3) * 50) ** 2)"})
    assert np.abs(step_times(track, timeline) - 333.3).min() < 0.01


def test_a_counter_has_room_for_a_number_that_it_shows_briefly():
    value = {"expr": "1 + 12345 * step(33.33, t) * step(t, 33.34)"}
    (caption,) = scene_of(captions=[{"text": "{value:,d}", "value": value}], duration=600).captions
    assert max(caption.counter.samples, key=len) == "12,346"
