"""The world at an instant, and brief events in long clips."""

from pathlib import Path

import numpy as np
import pytest
from support import picture, scene_of

from vfxrender.gpu.renderer import Renderer

ASSETS = Path(__file__).parents[2] / "scenes" / "assets"
LONG = {"size": "96x54", "duration": 60, "fps": 30}
DURING = 303  # the frame at 10.1 s
PULSE = "step(10.095, t) * step(t, 10.105)"  # on for that frame alone
BOX = {"mesh": "box"}


def points_of(renderer, name, time):
    with renderer.device.current():
        return renderer.world(time).objects.shape(name).cloud.points


def grass(segments):
    keys = {"density": 60, "height": 0.5, "wind": 0, "bend": 1.5, "segments": segments}
    return {"objects": {"it": {"mesh": "plane", "effects": [{"grass": keys}]}}}


@pytest.mark.parametrize(
    ("scene", "usual", "brief"),
    [
        (lambda x: {"motion_blur": x, "objects": {"it": BOX | {"position": [{"expr": "sin(9*t)"}, 0, 0]}}}, 0, 0.5),
        (grass, 1, 8),
        (lambda x: {"objects": {"it": BOX | {"tessellation": x, "effects": [{"spherify": {"progress": 1}}]}}}, 1, 16),
        (lambda x: {"captions": [{"text": "Hello", "size": 0.3, "at": x}]}, ["50%", "50%"], ["150%", "50%"]),
    ],
    ids=["motion blur", "segments", "tessellation", "caption"],
)
def test_a_brief_value_is_drawn_as_if_it_lasted(scene, usual, brief):
    fixed = LONG | {"camera": {"position": [2, 1.5, 3], "target": [0, 0, 0]}, "shadows": False}
    stepped = (scene({"keys": {0: usual, 10.05: brief, end: usual}, "ease": "step"}) for end in (10.2, 59))
    assert np.array_equal(*(picture(one, DURING, **fixed) for one in stepped))


AWAY = {"position": [{"expr": f"9 * {PULSE}"}, 0, 0]}
FLASHING = {"position": [{"expr": "9 * sin(t)"}, 0, 0], "visible": {"expr": PULSE}}
STRAYS = {
    "a pulse": {"it": BOX | AWAY},
    "a parent's pulse": {"it": BOX | {"parent": "arm"}, "arm": AWAY},
    "a pulse of size": {"it": BOX | {"scale": {"expr": f"1 + 9 * {PULSE}"}}},
    "a flash on the way": {"it": BOX | FLASHING},
    "a parent's swing": {
        "it": BOX | {"parent": "arm", "position": [0, 3, 0]},
        "arm": {"rotation": {"expr": [f"180 * {PULSE}", 0, 0]}},
    },
    "an effect's pulse": {
        "it": BOX | {"effects": [{"explode": {"progress": {"expr": f"0.5 * {PULSE}"}, "distance": 9}}]}
    },
    "a piece's pulse": {
        "it": BOX | {"repeat": {"ring": 3}, "each": {"position": [0, {"expr": f"9 * i * {PULSE}"}, 0]}}
    },
}


@pytest.mark.parametrize("camera", [{}, {"orbit": {"from": 0, "to": 90}}, {"target": "still"}], ids=str)
@pytest.mark.parametrize("kind", STRAYS)
def test_automatic_framing_loses_nothing(kind, camera):
    renderer = Renderer(scene_of(LONG, objects=STRAYS[kind] | {"still": BOX}, camera=camera, shadows=False))
    pixels = renderer.world(10.1).view.in_picture(points_of(renderer, "it", 10.1), renderer.size)
    assert pixels.min() >= 0 and (pixels <= renderer.size).all()


def test_a_pulse_is_framed_alike_at_any_frame_rate():
    eyes = [Renderer(scene_of(LONG, objects=STRAYS["a pulse"], fps=fps)).world(0).view.eye for fps in (7, 30)]
    assert np.array_equal(*eyes)


def test_the_world_of_the_last_frame_is_kept():
    renderer = Renderer(scene_of(objects={"it": BOX | {"position": {"expr": ["t", 0, 0]}}}, background="red"))
    renderer.frame(5)
    world = renderer.world(0.5)
    assert world is renderer.world(0.5) and world.backdrop_color.tolist() == [1, 0, 0]
    assert world.objects.deformed_center("it").tolist() == [0.5, 0, 0] and world.floor_height == -0.5


@pytest.mark.parametrize("turn", [0, 50, 180])
@pytest.mark.parametrize("mesh", [str(ASSETS / "gearbox.obj"), {"text": "two\nlines"}], ids=["model", "text"])
def test_exploded_parts_stay_above_the_floor(mesh, turn):
    def heights(**keys):
        explode = {"pieces": "parts", "distance": 2, "progress": {"from": 0, "to": 1}} | keys
        item = {"mesh": mesh, "rotation": [turn, 0, 0], "effects": [{"explode": explode}]}
        renderer = Renderer(scene_of(objects={"it": item}, shadows=False))
        return [points_of(renderer, "it", time)[:, 1] for time in (0, 0.9)]

    (whole, lifted), (_, sunk) = heights(), heights(lift=False)
    assert sunk.min() < whole.min() - 0.1 and np.ptp(lifted) == pytest.approx(np.ptp(sunk), abs=1e-4)
    assert whole.min() - 1e-4 <= lifted.min() < whole.min() + 0.3 * np.ptp(whole)


@pytest.mark.parametrize(("keys", "lowest"), [({}, 2), ({"scale": 3}, 2), ({"position": [0, 0.25, 0]}, 1.75)])
def test_a_fitted_child_of_a_resting_parent_stands_on_the_ground(keys, lowest):
    objects = {
        "runner": {"rest_on": "field"},
        "it": BOX | {"fit": 1, "parent": "runner"} | keys,
        "field": {"mesh": "plane", "scale": 9, "position": [0, 2, 0]},
    }
    assert points_of(Renderer(scene_of(objects=objects)), "it", 0)[:, 1].min() == pytest.approx(lowest, abs=0.01)
