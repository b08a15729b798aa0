"""How shots, transitions and panes are read, changed and refused. Nothing here draws."""

import pickle
from pathlib import Path

import pytest

from vfxrender import limits
from vfxrender.document.document import Document
from vfxrender.errors import InputError
from vfxrender.job.targets import targets_of

TINT = """
uniform float amount; // = 0.25
uniform vec3 edgeColor /* = vec3(1.0, 0.5, 0.0) */;
uniform ivec2 cells;// = ivec2(4)
uniform bool flip; // = true
// uniform float unused; // = 1
vec4 transition(vec2 uv) { return getToColor(uv); }
"""


@pytest.fixture(autouse=True)
def shot_files(read):
    Path("parts").mkdir()
    Path("parts/a.yaml").write_text(
        "size: 99x77\nfps: 7\nposter: 1.9\noutput: a.gif\nvariants: {x: {seed: 5}}\n"
        "duration: 2\ncamera: {fov: 50}\nobjects: {hero: {mesh: box}}\n"
    )
    Path("b.yaml").write_text("objects: {other: {mesh: box}}\n")
    Path("tint.glsl").write_text(TINT)


def fovs(scene):
    return [shot.scene.camera.fov.constant[0] for shot in scene.shots]


def test_a_clip_lasts_its_shots_less_its_transitions(read):
    scene = read("fps: 10\nshots: [parts/a.yaml, {extends: b.yaml, transition: fade}, {duration: 0.44}]")
    assert [span[1:] for span in scene.spans()] == [(0, 20, 0), (15, 30, 5), (45, 4, 0)]
    assert (scene.duration, scene.timeline().frames) == (4.9, 49)
    assert scene.timeline(25).frames == 50 + 75 - 12 + 11  # each is rounded at the output's own rate


def test_the_first_transition_counts_only_in_a_loop(read):
    text = "fps: 10\ntransition: fade\nshots: [b.yaml, b.yaml, {transition: cut}]"
    assert [span.overlap for span in read(text).spans()] == [0, 5, 0]
    assert read(text, "loop=true").timeline().frames == 80
    assert read(text, "loop=pingpong").timeline().frames == 85


def test_which_keys_are_the_clips_and_which_lie_beneath(read):
    scene = read("size: 64x32\nloop: true\ncaptions: Hi\ncamera: {fov: 20, zoom: 2}\nshots: [parts/a.yaml, b.yaml]")
    first = scene.shots[0].scene
    assert (first.size, first.fps, first.poster, first.seed, first.loop) == ((64, 32), 30, None, 0, "false")
    assert fovs(scene) == [50, 20]
    assert first.camera.zoom.constant[0] == 2
    assert not first.captions
    assert scene.captions[0].end == 5
    assert {path.name for path in scene.inputs} == {"s.yaml", "a.yaml", "b.yaml"}
    assert pickle.loads(pickle.dumps(scene)).timeline().frames == 150


def test_a_bases_duration_is_each_shots_default(read):
    Path("base.yaml").write_text("duration: 1\n")
    scene = read("extends: base.yaml\nshots: [parts/a.yaml, b.yaml, {panes: [b.yaml, parts/a.yaml]}]")
    assert [shot.scene.duration for shot in scene.shots] == [2, 1, 2]


def test_set_and_variants_come_last(read):
    text = "variants: {wide: {camera.fov: 70}}\nshots: [parts/a.yaml, b.yaml]"
    assert fovs(read(text, variant="wide")) == [70, 70]
    assert fovs(read(text, "shots.1.camera.fov=20", variant="wide")) == [70, 20]
    assert fovs(read(text, "shots.1=parts/a.yaml")) == [50, 50]
    assert read(text, "shots.0.duration=1").duration == 4
    for change in ("objects.hero.scale=2", "objects.hero.mesh=sphere"):
        assert [list(shot.scene.objects) for shot in read(text, change).shots] == [["hero"], ["other"]]
    nested = read("shots: [{panes: [b.yaml, b.yaml]}]", "shots.0.panes.1.seed=4", "seed=2", "shots.0.panes.0.seed=3")
    assert [pane.seed for pane in nested.shots[0].scene.panes] == [3, 2]


def test_a_transitions_name_stands_for_its_mapping(read):
    def second(text, *sets):
        found = read(text, *sets).shots[1].transition
        return found.how.file.name, found.duration

    assert second("shots: [b.yaml, {transition: fade}]", "shots.1.transition.duration=1") == ("fade", 1)
    assert second("shots: [b.yaml, {transition: tint.glsl}]", "shots.1.transition.tint.duration=1") == ("tint", 1)
    beneath = "transition: {push: {duration: 1, direction: up}}\nshots: [b.yaml, {transition: %s}]"
    assert second(beneath % "push") == second(beneath % "{push: {direction: down}}") == ("push", 1)
    assert second(beneath % "fade") == ("fade", 0.5)


def test_a_transition_files_parameters(read):
    def values(given):
        mix = read(f"shots: [b.yaml, {{transition: {{tint.glsl: {given}}}}}]").shots[1].transition.how
        return {name: track.constant.round(3).tolist() for name, track in mix.values.items()}

    assert values("{}") == {"amount": [0.25], "edgecolor": [1, 0.5, 0], "cells": [4, 4], "flip": [1]}
    given = values("{amount: 2, edgeColor: '#336699', cells: [1, 2], flip: no}")
    assert given == {"amount": [2], "edgecolor": [0.2, 0.4, 0.6], "cells": [1, 2], "flip": [0]}


def test_the_longest_pane_sets_the_duration_unless_one_is_given(read):
    assert read("panes: [parts/a.yaml, b.yaml]").duration == 3
    given = read("duration: 1\npanes: [parts/a.yaml, b.yaml]")
    assert (given.timeline().frames, [pane.duration for pane in given.panes]) == (30, [2, 1])
    assert [pane.duration for pane in read("panes: [parts/a.yaml, b.yaml]", "duration=1").panes] == [1, 1]
    assert list(read("extends: b.yaml\npanes: [{seed: 1}, {seed: 2}]").panes[1].objects) == ["other"]


def test_panes_are_laid_out_by_the_pictures_shape(read):
    scene = read("panes: [b.yaml, b.yaml, b.yaml]")
    assert boxes(scene, (100, 50)) == [(0, 0, 33, 50), (33, 0, 33, 50), (66, 0, 34, 50)]
    assert boxes(scene, (30, 60))[1] == (0, 20, 30, 20)
    grid = read("columns: 2\ngap: 4\npanes: [b.yaml, b.yaml, b.yaml]")
    assert boxes(grid, (104, 64)) == [(0, 0, 50, 30), (54, 0, 50, 30), (0, 34, 50, 30)]


def test_one_transparent_shot_needs_a_format_with_alpha(read):
    with pytest.raises(InputError, match="an MP4 cannot be transparent"):
        targets_of(read("shots: [b.yaml, {background: transparent}]"))
    assert targets_of(read("background: transparent\nshots: [{background: red}]"))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("shots: [s.yaml]", "s.yaml:1:9: this shot includes itself: s.yaml -> s.yaml"),
        ("shots: [gone.yaml]", 's.yaml:1:9: cannot find "gone.yaml"'),
        ("shots: []", "s.yaml:1:8: shots needs at least one scene"),
        ("shots: [[b.yaml]]", "s.yaml:1:9: a shot is a scene's path, or a mapping"),
        ("shots: [b.yaml]\nduration: 2", "s.yaml:2:1: a clip lasts as long as its shots"),
        ("shots: [b.yaml]\npanes: [b.yaml]", "s.yaml:2:1: panes cannot stand beside shots"),
        ("panes: [b.yaml]\nobjects: {}", "s.yaml:2:1: objects cannot stand beside panes"),
        ("gap: 2", "s.yaml:1:1: gap arranges panes"),
        ("size: 20x20\ngap: 30\npanes: [b.yaml, b.yaml]", "s.yaml:1:1: 20x20 pixels leave no room"),
        ("camra: front\nshots: [b.yaml, b.yaml]", 's.yaml:1:1: a scene has no key "camra"; did you mean "camera"?'),
        ("fps: x\nshots: [b.yaml, b.yaml]", "s.yaml:1:6: fps must be"),
        ("shots: [{duration: 0.001}]", "s.yaml:1:20: a duration of 0.001 s at 30 fps gives no frames"),
        ("shots: [{duration: x}]\ncaptions: {text: a, end: 9}", "s.yaml:1:20: duration must be"),
        ("shots: [b.yaml]\ncaptions: {text: a, end: 9}", "s.yaml:2:26: the time 9 is outside the clip"),
        ("shots:\n- duration: 0.2\n- transition: fade", "s.yaml:3:15: this transition lasts 0.5 s, longer than shot 0"),
        ("transition: fade\nshots: [b.yaml, {duration: 0.8}, b.yaml]", "s.yaml:1:13: this transition and the one at"),
        ("shots:\n- b.yaml\n- transition: fad", 's.yaml:3:15: there is no transition "fad"; did you mean "fade"?'),
        ("shots:\n- b.yaml\n- transition: blur", "s.yaml:3:15: blur is an effect on the picture"),
        ("shots:\n- b.yaml\n- transition: {duration: 1}", "s.yaml:3:16: duration goes under the transition's name"),
        ("shots:\n- b.yaml\n- transition: {tint.glsl: {amont: 1}}", 's.yaml:3:28: tint has no parameter "amont"; did'),
        ("shots:\n- b.yaml\n- transition: {tint.glsl: {cells: [1.5, 2]}}", "s.yaml:3:36: cells must be a"),
        ("shots:\n- b.yaml\n- transition: {fold: {angel: 1}}", 's.yaml:3:23: fold has no parameter "angel"'),
        ("shots: [" + "{shots: [" * 4 + "{}" + "]}" * 4 + "]", "s.yaml:1:44: shots and panes are nested more than 4"),
        ("shots: [" + "{}, " * (limits.SHOTS + 1) + "]", "s.yaml:1:8: with these the clip has more than 200"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_is_one_line_with_its_place(refused, text, line):
    (found,) = refused(text)
    assert found.startswith(line)


def test_mistakes_in_other_files_and_in_flags(refused):
    Path("parts/bad.yaml").write_text("objects:\n  x: {mesh: boxx}\n")
    assert [line[:19] for line in refused("shots: [parts/bad.yaml, parts/bad.yaml]")] == ["parts/bad.yaml:2:13"]
    Path("c.yaml").write_text("shots: [{panes: [s.yaml]}]")
    assert refused("shots: [c.yaml]") == ["c.yaml:1:18: this pane includes itself: s.yaml -> c.yaml -> s.yaml"]
    Path("mask.glsl").write_text("uniform sampler2D mask;\nuniform mat2 m;\n" + TINT.replace("{", "{ m;", 1))
    assert refused("shots: [b.yaml, {transition: mask.glsl}]")[0].startswith("mask.glsl:2:1: a transition's parameter")
    Path("mask.glsl").write_text("uniform sampler2D mask;\n" + TINT)
    assert "needs the parameter mask, an image" in refused("shots: [b.yaml, {transition: mask.glsl}]")[0]
    for change, words in {
        "duration=2": "use --frames",
        "shots.2.seed=1": 'shots has no entry "2"',
        "shots.0.size=4k": "size belongs to the whole clip",
        "objects.nobody.scale=2": 'there is no object "nobody"',
    }.items():
        (found,) = refused("shots: [b.yaml, b.yaml]", change)
        assert words in found


def boxes(scene, size):
    return [pane.box for pane in scene.nested(size=size)]


def test_shots_begin_at_their_rounded_times_and_so_never_drift():
    scene = Document.open({"fps": 29.97, "shots": [{"duration": 10}] * 60}).scene()
    assert [span.start for span in scene.spans()] == [round(299.7 * n) for n in range(60)]
    assert {span.frames for span in scene.spans()} == {299, 300}
    assert scene.timeline().frames == 17982


def test_transitions_do_not_drift_either():
    scene = Document.open({"fps": 25, "transition": "fade", "shots": [{"duration": 2}] * 41}).scene()
    assert scene.spans()[-1].start == 40 * 1.5 * 25
    assert {span.overlap for span in scene.spans()[1:]} == {12, 13}
