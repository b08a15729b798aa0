"""Frames are the same whether or not earlier work is reused and hidden work is skipped.

`VFXRENDER_TEST_SEEDS=60 pytest tests/rendering/test_reuse.py` draws more random clips.
"""

import os
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from random_scenes import random_clip

from vfxrender.caching import NO_REUSE, Cache
from vfxrender.document.document import Document
from vfxrender.gpu.draw.back_faces import BackFaceTest
from vfxrender.gpu.growth.drawer import GrowthDrawer
from vfxrender.gpu.growth.occlusion import Occluders
from vfxrender.gpu.passes import floor_shadow, opaque, shadow_maps
from vfxrender.gpu.passes.backdrop import BackdropPass
from vfxrender.gpu.passes.base import Damage
from vfxrender.gpu.passes.opaque import OpaquePass
from vfxrender.gpu.passes.still_items import StillItems
from vfxrender.gpu.quality import QUALITIES
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.view import View
from vfxrender.gpu.renderer import Renderer
from vfxrender.source import open_source
from vfxrender.values import expressions

SCENES = Path(__file__).parents[2] / "scenes"
EXAMPLES = sorted(str(path.relative_to(SCENES)) for path in SCENES.rglob("*.yaml"))
EXAMPLES = [name for name in EXAMPLES if not any(part.startswith("_") for part in Path(name).parts)]
SEEDS = range(int(os.environ.get("VFXRENDER_TEST_SEEDS", "6")))
LAYOUTS = "rgba", "nv12"
PAYS_FOR, IS_SOLID_FROM = BackFaceTest.pays_for, DrawItem.is_solid_from


@pytest.fixture(autouse=True)
def only_exact_shortcuts(monkeypatch):
    """Hidden blades, back faces and peeled faces are found only nearly. Other tests bound the loss."""
    monkeypatch.delenv(NO_REUSE, raising=False)
    monkeypatch.setattr(Occluders, "captured", lambda self, drawn: None)
    monkeypatch.setattr(BackFaceTest, "pays_for", lambda self, item, crowd: False)
    monkeypatch.setattr(DrawItem, "is_solid_from", lambda self, view: False)
    for name, quality in QUALITIES.items():
        monkeypatch.setitem(QUALITIES, name, quality._replace(drops_peeled_faces=False))


def differences(scene, numbers, size=None, layout="rgba", *, reopens=True):
    """Gives, for each frame that differs between the two ways, its number, how many pixels do, and by how much."""
    source = open_source(scene, size)
    quick = list(source.frames(numbers, layout))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(NO_REUSE, "1")
        source, distinct = open_source(scene, size) if reopens else source, sorted(set(numbers), reverse=True)
        plain = dict(zip(distinct, source.frames(distinct, layout), strict=True))
    gaps = (
        np.atleast_3d(np.abs(frame.astype(int) - plain[n])).max(axis=2) for n, frame in zip(numbers, quick, strict=True)
    )
    return [(n, int((gap > 0).sum()), int(gap.max())) for n, gap in zip(numbers, gaps, strict=True) if gap.any()]


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_the_same_both_ways(monkeypatch, name):
    """To save time, a meadow has a hundredth of its blades, and the whole clip is analysed only once."""
    make = GrowthDrawer.__init__
    monkeypatch.setattr(GrowthDrawer, "__init__", lambda self, drawer, *_, **__: make(self, drawer, 0.01, 1))
    scene = Document.open(SCENES / name).scene()
    middle = scene.timeline().frames * 2 // 5
    assert not differences(scene, [middle + 9, middle, middle + 1], (128, 72), reopens=False)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_clip_is_the_same_both_ways(seed):
    keys, numbers = random_clip(seed)
    assert not differences(Document.open(keys).scene(), numbers, layout=LAYOUTS[seed % 5 % 2]), keys


def test_a_caster_that_nears_the_edge_of_its_shadow_map_throws_no_streak():
    """In this frame a particle has strayed from the outline that the map is fitted to, onto its last texel."""
    jump = {"keys": {0: [0.65, 0.52, 0.26], 5.55: [1.42, -1.37, -1.14], 5.75: [0.65, 0.52, 0.26]}, "ease": "step"}
    swell = {"keys": {0: 0.8, 5.55: 1.6, 5.65: 0.8}, "ease": "step"}
    emit = {"emit": 9, "start": 5.45, "over": 0.2, "life": 0.3, "velocity": [0, 5, 0], "spread": 60}
    objects = {
        "a": {"mesh": "cylinder", "position": jump},
        "b": {"mesh": "box", "position": [0.86, -0.49, 0.7], "scale": swell},
        "burst": {"mesh": "box", "scale": 0.3, "repeat": emit},
    }
    scene = Document.open({"size": "160x96", "fps": 10, "duration": 40, "objects": objects}).scene()
    assert not differences(scene, [58])


def test_a_wireframes_shadow_is_as_wide_whether_or_not_its_map_is_kept():
    cage = {"mesh": "box", "material": {"wireframe": True, "opacity": 0}}
    assert not differences(Document.open({"size": "160x96", "objects": {"cage": cage}}).scene(), [0], reopens=False)


@pytest.mark.parametrize(
    ("owner", "name", "broken"),
    [
        (BackdropPass, "damage", lambda self, state: Damage()),
        (OpaquePass, "damage", lambda self, state: Damage(state.tiles, inside=(state.view.eye,))),
        (View, "sees", lambda self, points, margin: points[:, 0].min() < 0),
    ],
)
def test_a_wrong_shortcut_is_noticed(monkeypatch, owner, name, broken):
    box = {"mesh": "box", "position": {"keys": {0: [-1, 0, 0], 0.15: [1, 0, 0]}, "ease": "step"}}
    color = {"keys": {0: "white", 0.25: "teal"}, "ease": "step"}
    keys = {"size": "96x64", "fps": 10, "duration": 1, "shadows": False, "background": color, "objects": {"it": box}}
    scene = Document.open(keys).scene()
    assert not differences(scene, [1, 2, 3])
    monkeypatch.setattr(owner, name, broken)
    assert differences(scene, [1, 2, 3])


@pytest.mark.parametrize("shadows", [True, False])
@pytest.mark.parametrize("progress", [0, 0.5])
def test_leaving_out_back_faces_changes_only_a_few_pixels(monkeypatch, shadows, progress):
    monkeypatch.setattr(BackFaceTest, "pays_for", PAYS_FOR)
    item = {"mesh": "cylinder", "rotation": [30, 0, 20], "effects": [{"dissolve": {"progress": progress}}]}
    scene = Document.open({"size": "320x180", "shadows": shadows, "objects": {"it": item}}).scene()
    assert all(pixels < 0.001 * 320 * 180 for _, pixels, _ in differences(scene, [0], reopens=False))


KNOT = {"mesh": "knot", "material": {"color": "white", "back_color": "red"}}
SOLIDS = {
    "still": ({"it": KNOT}, {}),
    "pieces": ({"it": KNOT | {"mesh": "box", "repeat": {"grid": [3, 1, 2]}, "each": {"scale": [-1, 1, 1]}}}, {}),
    "inside_out": ({"it": KNOT | {"mesh": "sphere", "effects": [{"displace": {"height": -2, "speed": 0}}]}}, {}),
    "twisted": ({"it": KNOT | {"scale": [-1, 1, 1], "effects": [{"twist": {"angle": 90}}]}}, {}),
    "cut_open": ({"it": KNOT | {"effects": [{"door": {"progress": 0.3, "glow": 0}}]}}, {"camera": {"elevation": 50}}),
    "from_inside": (
        {"it": KNOT | {"mesh": "box", "scale": 4}},
        {"camera": {"position": [0, 0, 1], "target": [0, 0, 0]}},
    ),
    "through_a_mirror": ({"it": KNOT}, {"ground": {"y": 0, "reflection": 1, "roughness": 0}}),
}


@pytest.mark.parametrize("name", SOLIDS)
@pytest.mark.parametrize("shadows", [True, False])
def test_a_solid_loses_its_back_faces_only_where_they_cannot_show(monkeypatch, name, shadows):
    monkeypatch.setattr(BackFaceTest, "pays_for", PAYS_FOR)
    monkeypatch.setattr(DrawItem, "is_solid_from", IS_SOLID_FROM)
    objects, keys = SOLIDS[name]
    scene = Document.open({"size": "320x180", "shadows": shadows, "objects": objects} | keys).scene()
    assert all(pixels < 0.001 * 320 * 180 for _, pixels, _ in differences(scene, [0], reopens=False))


@pytest.mark.parametrize("moved", ["-point.position.x", "abs(point.position.x) - 0.3"])
def test_a_solid_that_an_effect_turns_inside_out_keeps_its_back_faces(monkeypatch, tmp_path, moved):
    monkeypatch.setattr(DrawItem, "is_solid_from", IS_SOLID_FROM)
    hook = f"void deform(inout Point point, Params params) {{ point.position.x = {moved}; }}"
    (tmp_path / "flip.glsl").write_text(f"/*---\nsummary: Flip.\n---*/\n{hook}\n")
    scene = Document.open({"size": "160x96", "objects": {"it": KNOT | {"effects": [str(tmp_path / "flip.glsl")]}}})
    assert not differences(scene.scene(), [0], reopens=False)


def test_a_cache_refuses_what_may_close_over_an_input():
    def nested(value):
        return value

    for compute in (lambda value: value, nested, partial(max, 1)):
        with pytest.raises(TypeError, match="may close over its inputs"):
            Cache().get(compute, 2)
    assert Cache().get(abs, -2) == 2


SLIDE = {"from": [-1, 0, 1], "to": [1, 0, 1]}
WALL = {"mesh": "plane", "scale": 4, "rotation": [90, 0, 0], "position": [0, 0.5, 1.5]}
FROM_THE_FRONT = {"position": [0, 1.5, 7], "target": [0, 0, 0]}


def small(objects, **keys):
    return Document.open(
        {"size": "192x128", "duration": 1, "objects": objects, "camera": FROM_THE_FRONT} | keys
    ).scene()


def results_of(monkeypatch, owner, name):
    noted, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: noted.append(function(*given)) or noted[-1])
    return noted


@pytest.mark.parametrize("keys", [{}, {"motion_blur": 0.5}, {"quality": "high"}, {"bloom": 0.5}])
def test_what_stands_still_is_kept_while_something_passes_through_it(monkeypatch, keys):
    objects = {"still": {"mesh": "knot", "position": [0, 0, 1]}, "moving": {"mesh": "box", "position": SLIDE}}
    scene, kept = small(objects, shadows=False, **keys), results_of(monkeypatch, StillItems, "among")
    assert not differences(scene, [3, 4, 5, 6, 20, 21, 5])
    assert any(kept) == open_source(scene).device.profile.copies_textures_quicker


@pytest.mark.parametrize(("material", "hides"), [({}, True), ({"opacity": 0.9}, False)])
def test_the_floor_is_not_shaded_behind_an_opaque_plane(monkeypatch, material, hides):
    objects = {"wall": WALL | {"material": material, "position": {"from": [-2, 0.5, 1.5], "to": [2, 0.5, 1.5]}}}
    scene, hidden = small(objects | {"it": {"mesh": "box"}}), results_of(monkeypatch, floor_shadow, "tiles_behind")
    assert not differences(scene, [0, 10, 15, 16, 29])
    assert any(not tiles.empty for tiles in hidden) == hides


@pytest.mark.parametrize(
    "keys",
    [
        {"background": "sky", "camera": {"orbit": {"from": 0, "to": 90}, "elevation": {"from": 0, "to": 60}}},
        {"background": "sky", "lights": "night", "camera": {"elevation": {"from": 0, "to": 30}}},
        {"ground": {"reflection": 0.5, "roughness": 0.3}},
        {"ground": {"reflection": 0.5, "roughness": 0}},
        {"layers": {"a": {"text": "Hi", "at": ["20%", "20%"]}}, "camera": {"orbit": {"from": 0, "to": 90}}},
    ],
)
def test_the_cheaper_forms_of_the_sky_the_floor_and_the_layers_change_nothing(keys):
    objects = {"glass": {"mesh": "torus", "material": "glass", "position": SLIDE}, "it": {"mesh": "box"}}
    assert not differences(small(objects, **keys), [0, 10, 11, 29])


def test_the_constant_parts_of_an_expression_are_worked_out_once():
    wave = "random(1) + noise(i) * sin(tau * t + pi * i) - 2 ** -1 * x"
    each = {"position": [0, {"expr": wave}, 0], "scale": {"expr": "0.2 + 0.1 * random(2)"}}
    before = expressions._folded.cache_info().hits
    assert not differences(small({"it": {"mesh": "box", "repeat": {"grid": [4, 1, 3]}, "each": each}}), [0, 7, 8])
    assert expressions._folded.cache_info().hits > before


BALL = {"mesh": "sphere", "material": "glass"}
BLINK = {"keys": {0: True, 0.3: False, 0.5: True}}


@pytest.mark.parametrize("roughness", [0, 0.6])
@pytest.mark.parametrize("glass", [{}, {"visible": BLINK}], ids=["always there", "gone for a while"])
def test_still_glass_shows_what_moves_behind_it_and_on_the_floor(glass, roughness):
    box = {"mesh": "box", "scale": 0.5, "position": {"from": [-2.5, 0, -1], "to": [2.5, 0, -1]}}
    lens = BALL | {"material": {"transmission": 1, "roughness": 0.5, "thickness": 1}} | glass
    scene = small({"lens": lens, "box": box}, ground={"y": -0.5, "reflection": 0.6, "roughness": roughness})
    assert not differences(scene, [2, 3, 8, 10, 13, 16, 17, 29, 2])


def test_glass_reads_the_shadow_maps_only_while_something_is_between_it_and_the_sun(monkeypatch):
    roof = {"mesh": "box", "scale": [1.5, 0.1, 1.5], "position": {"from": [-3, 1, 0], "to": [3, 1, 0]}}
    scene = small({"ball": BALL, "roof": roof}, lights=[{"direction": [0, -1, -0.2]}], ground=False)
    found = results_of(monkeypatch, shadow_maps, "unshadowed_glass")
    assert not differences(scene, [0, 8, 9, 10, 15, 20, 21, 22, 29])
    if open_source(scene).device.profile.pixels_are_slow:
        assert (found[0], found[4], found[8]) == ({"ball"}, set(), {"ball"})


@pytest.mark.parametrize(
    ("material", "keys", "covers"),
    [
        ({}, {"bloom": 0.5}, True),
        ({}, {"motion_blur": 0.5}, True),
        ({"opacity": 0.9}, {}, False),
        ({}, {"fog": {"start": 1, "end": 9}}, False),
        ({}, {"background": "transparent"}, False),
    ],
)
def test_nothing_is_composited_behind_a_plane_that_stays_opaque(monkeypatch, material, keys, covers):
    wall = WALL | {"material": material, "position": {"from": [-2, 0.5, 0], "to": [2, 0.5, 0]}}
    scene = small({"wall": wall, "ball": BALL | {"position": [0, 0, 2]}}, **keys)
    covered = results_of(monkeypatch, opaque, "tiles_behind")
    assert not differences(scene, [0, 10, 15, 16, 29])
    is_cpu = open_source(scene).device.profile.pixels_are_slow
    assert any(not tiles.empty for tiles in covered) == (covers and is_cpu)


LETTERS = {"mesh": {"text": "Ho", "depth": 0.4}, "split": "letters", "material": KNOT["material"]}


@pytest.mark.parametrize(
    ("hook", "is_solid"),
    [
        ("point.position.y *= 0.5;", True),
        ("if (bounds.center.x > 0.0) point.clip = -1.0;", True),
        ("if (bounds.center.x > 0.0) point.position.z *= -1.0;", False),
        ("point.position.y *= 0.5; point.clip = -point.position.y;", False),
    ],
    ids=["squashed", "one gone", "one inside out", "cut open"],
)
def test_letters_lose_their_back_faces_while_each_is_whole_or_gone(monkeypatch, tmp_path, hook, is_solid):
    monkeypatch.setattr(DrawItem, "is_solid_from", IS_SOLID_FROM)
    code = f"void deform(inout Point point, Params params) {{ point.position.x += 0.01; {hook} }}"
    (tmp_path / "own.glsl").write_text(f"/*---\nsummary: Test.\nspace: world\n---*/\n{code}\n")
    scene = small({"it": LETTERS | {"effects": [str(tmp_path / "own.glsl")]}}, shadows=False)
    found = results_of(monkeypatch, BackFaceTest, "are_hidden")
    assert all(pixels < 5 for _, pixels, _ in differences(scene, [0], reopens=False))
    assert any(found) == (is_solid and open_source(scene).device.profile.faces_are_slow)


def test_grass_feels_every_collider_that_it_would_without_the_bounds_on_them(tmp_path):
    text = (SCENES.parent / "shaders/effects/grass.glsl").read_text()
    for bound in ("distance(root.position, trail.xyz) < 1.25 * trail.w + 1.4 * height", "gap < height + half_width"):
        assert bound in text
        text = text.replace(bound, "true")
    (tmp_path / "unbounded.glsl").write_text(text)
    path = {"keys": {0: [-2, 0.2, 0], 0.5: [0, 0.5, 1], 1: [2, 0.1, -0.5]}}

    def last_frame(effect, colliders):
        grass = {"density": 400, "height": 0.35, "colliders": colliders}
        field = {"mesh": "plane", "scale": 6, "effects": [{effect: grass}]}
        ball = {"mesh": "sphere", "scale": 0.7, "position": path}
        return open_source(small({"ball": ball, "field": field}, shadows=False)).frame(27).astype(int)

    pressed = last_frame("grass", ["ball"])
    assert np.abs(pressed - last_frame(str(tmp_path / "unbounded.glsl"), ["ball"])).max() <= 1
    assert np.abs(pressed - last_frame("grass", [])).max() > 50


def test_a_transition_is_as_smooth_after_its_shot_was_read_back_for_a_video():
    shot = {"duration": 1, "objects": {"it": {"mesh": "knot"}}}
    shots = [shot, shot | {"transition": {"zoom": {"duration": 0.5}}}]
    scene = Document.open({"size": "96x64", "fps": 10, "shots": shots}).scene()
    (alone,), (*_, after) = (open_source(scene).frames(numbers, "nv12") for numbers in ([6], [3, 4, 5, 6]))
    assert np.array_equal(alone, after)


def test_a_transition_draws_no_shot_that_cannot_show(monkeypatch):
    turning = {"objects": {"it": {"mesh": "box", "rotation": {"from": [0, 0, 0], "to": [0, 90, 0]}}}, "duration": 2}
    second = turning | {"background": "navy", "transition": {"black_hole": {"duration": 1}}}
    scene = Document.open({"size": "96x54", "fps": 20, "shots": [turning, second]}).scene()
    assert not differences(scene, range(19, 41))
    source, drawn, draw = open_source(scene), [], Renderer.draw
    source.frame(0)
    monkeypatch.setattr(
        Renderer,
        "draw",
        lambda self, number: drawn.extend([number] * ("it" in self.stage.objects)) or draw(self, number),
    )
    list(source.frames([20, 21, 30, 39]))
    hidden = [] if source.device.profile.pixels_are_slow else [1]
    assert drawn == [20, 21, *hidden, 30, 10, 19]
