"""What every built-in effect on objects must do."""

import re
from pathlib import Path

import numpy as np
import pytest
from probing import WHITE, effect_file
from support import picture, scene_of

import vfxrender
from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.resources import bundled
from vfxrender.source import open_source

NAMES = builtin_names(on_picture=False)
PLAIN = {"size": "96x72", "shadows": False, "camera": {"position": [1.5, 1.2, 3.2], "target": [0.2, 0, 0]}}
BALL = {"mesh": "sphere", "scale": 0.5, "visible": False, "position": {"from": [-0.5, 0.6, 0.3], "to": [1, 0.6, 0.3]}}
CHANGED = {"float": 0.23, "int": 5, "rate": 2.2, "bool": True, "vec3": [-1, 1, 0.4], "direction": [0.3, 0.5, -1]}
CHANGED |= {"color": "#10f080", "objects": ["ball"], "image": bundled("scenes") / "assets" / "stripes.png"}


def shown(effects, frame=4, **item):
    return picture(PLAIN, frame, objects={"it": {"mesh": "box", "effects": effects} | item, "ball": BALL})


@pytest.mark.parametrize("name", NAMES)
def test_listed_bare_it_moves_and_stays_in_frame(name):
    scene = scene_of(objects={"it": {"mesh": "box", "effects": [name]}}, background="transparent", shadows=False)
    frames = np.array(list(vfxrender.frames(scene))).astype(int)
    covered = (frames[..., 3] > 8).any(axis=0)
    assert np.abs(frames[4] - frames[1]).max() > 40
    framed = frames[0, ..., 3] > 8 if builtin(name).header.grains else covered  # grains may blow out of the picture
    assert not framed[[0, -1]].any() and not framed[:, [0, -1]].any()
    assert covered.any(axis=1).mean() > 1 / 3


@pytest.mark.parametrize("name", [name for name in NAMES if {"progress", "angle"} & set(builtin(name).params)])
def test_at_its_start_it_changes_nothing(name):
    start = {"progress" if "progress" in builtin(name).params else "angle": 0}
    assert np.abs(shown([{name: start}]) - shown([])).mean() < 0.1


@pytest.mark.parametrize("name", ["door", "black_hole", "dissolve", "explode", "dust"])
def test_at_its_end_nothing_is_left(name):
    assert (shown([{name: {"progress": 1}}]) == shown([], visible=False)).all()


@pytest.mark.parametrize("name", [name for name in NAMES if builtin(name).header.entrance])
def test_an_entrance_runs_from_nothing_to_the_object_unchanged(name):
    assert (shown([{name: {"shown": 0}}]) == shown([], visible=False)).all()
    assert np.abs(shown([name], 6) - shown([])).mean() < 0.1


@pytest.mark.parametrize("name", NAMES)
def test_each_parameter_changes_something_and_its_limits_are_safe(name):
    params = builtin(name).params
    given = {word: ["ball"] for word, param in params.items() if param.type == "objects"}
    mesh = "cylinder" if name == "twist" else "box"  # its creases are for round things
    frame = {"draw": 3, "glint": 4}.get(name, 1 if builtin(name).header.entrance else 6)
    usual = shown([{name: given}], frame, mesh=mesh)
    for word, param in params.items():
        if (name, word) == ("explode", "lift"):  # it moves only parts
            on, off = (shown([{name: {"pieces": "parts", word: one}}], mesh={"text": "i"}, frame=6) for one in (1, 0))
            assert np.abs(on - off).max() > 3
            continue
        changed = [] if word in given else param.choices[-1] if param.choices else CHANGED[param.type]
        changed = 1 if word == "segments" else changed  # blades this small have no use for more
        assert np.abs(shown([{name: given | {word: changed}}], frame, mesh=mesh) - usual).max() > 3, word
        for limit in {param.min, param.max} - {None} if param.type == "float" else ():
            assert (shown([{name: given | {word: limit}}], frame, mesh=mesh)[..., 3] == 255).all(), word


@pytest.mark.parametrize("name", NAMES)
def test_it_stacks_with_itself_and_others_through_every_stage(name):
    item = {"mesh": "box", "tessellation": 3, "material": WHITE | {"wireframe": "red"}}
    frame = 5 if name == "draw" else 3  # until it fills, all that shows is a white line
    once, twice = (shown([*[name] * count, {"explode": {"progress": 0.2}}], frame, **item) for count in (1, 2))
    assert (once[..., 1] < 150).any()
    assert name == "dissolve" or np.abs(once - twice).max() > 3  # the same holes burn twice


def test_a_frame_alone_equals_the_frame_in_order(tmp_path):
    """With everything that is kept from frame to frame: cuts, shadow maps, trails, captions and unchanged pixels."""
    lift = effect_file(tmp_path, "void deform(inout Point p, Params params) { p.position.y += clock.time; }")
    objects = {
        "sheet": {"mesh": "plane", "position": [-1, 0.3, 0], "effects": ["fold", {"fold": {"direction": "z"}}]},
        "knot": {"mesh": "knot", "position": [1, 0.5, 0], "effects": ["door", {"afterimage": {"delay": 0.2}}]},
        "ball": {"mesh": "sphere", "scale": 0.3, "position": {"expr": ["t", 0, 1]}, "rest_on": "lawn", "rolling": True},
        "lawn": {"mesh": "plane", "position": [0.5, 0, 1], "effects": [lift, {"grass": {"colliders": ["ball"]}}]},
    }
    scene = scene_of(objects=objects, captions=[{"text": "Now", "start": 0.3, "end": 0.7}])
    in_order = list(vfxrender.frames(scene))
    for number in (7, 3):
        assert (next(open_source(scene).frames([number])) == in_order[number]).all()
    assert (np.array(list(open_source(scene).frames([9, 0, 5]))) == np.array(in_order)[[9, 0, 5]]).all()


def test_no_python_code_names_an_effect():
    source = "\n".join(path.read_text() for path in Path(vfxrender.__file__).parent.rglob("*.py"))
    names = set(builtin_names()) - {"blur", "draw"}  # which are entrances of layers too
    assert not re.findall(f"[\"']({'|'.join(names)})[\"']", source)
