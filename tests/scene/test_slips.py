"""Slips of typing that YAML or GLSL would otherwise take in silence, or blame on something else."""

from pathlib import Path

import pytest

DEFORM = "void deform(inout Point point, Params params) {}\n"


def with_effect(code):
    Path("own.glsl").write_text(f"/*---\nsummary: Mine.\n---*/\n{code}")
    return "objects: {a: {mesh: box, effects: [own.glsl]}}"


@pytest.mark.parametrize(
    ("function", "meant"),
    [
        ("void shading(inout Surface surface, Params params) {}", "void shade("),
        ("void my_shade_function(inout Surface s, Params p) {}", "void shade("),
        ("void fragment(inout Surface surface, Params params) {}", "void shade("),
        ("void triangles(Triangle face, Params params) {}", "void triangle("),
        ("float mesure(Point point, Params params) { return 0.0; }", "float measure("),
    ],
)
def test_a_function_that_is_nearly_a_hook_is_named(read, refused, function, meant):
    (warning,) = read(with_effect(DEFORM + function)).warnings
    assert warning.where[:2] == ("own.glsl", 5) and meant in warning.message
    (line,) = refused(with_effect(function))
    assert line.startswith("own.glsl:4:") and meant in line


@pytest.mark.parametrize(
    "code",
    [
        DEFORM + "float shades(float x) { return x; }",
        DEFORM + "float swelling(Params params) { return 1.0; }",
        DEFORM + "void deform_old(inout Point point, Params params) {}",
        "void shading(inout Surface s, Params p) {}\nvoid shade(inout Surface s, Params p) { shading(s, p); }",
    ],
)
def test_a_helper_is_not_taken_for_a_hook(read, code):
    assert read(with_effect(code)).warnings == ()


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("objects:\n~~hero:\n~~~~mesh: box", "2:1"),
        ("objects:\n  hero:\n  ~ mesh: box", "3:3"),
        ("objects:\n  hero:\n    mesh: box\n    effects:\n      ~~- twist", "5:7"),
        ("captions:\n~~- text: Hello\n~~~~size: 0.1", "2:1"),
    ],
)
@pytest.mark.parametrize("space", ["\N{NO-BREAK SPACE}", "\N{NARROW NO-BREAK SPACE}"])
def test_indentation_with_no_break_spaces_is_named(refused, text, place, space):
    (line,) = refused(text.replace("~", space))
    assert line.startswith(f"s.yaml:{place}:") and "no-break space" in line


def test_timing_beside_an_effects_parameters_names_the_one_to_animate(refused):
    timing, other = refused("objects: {a: {mesh: box, effects: [{drop: {start: 1, heigth: 2}}]}}")
    assert 'drop has no parameter "start"; to time it, animate shown' in timing
    assert 'did you mean "height"' in other


def test_an_effect_may_have_a_parameter_named_start(read):
    params = "{start: {type: float, default: 0}, amount: {type: float, default: {from: 0, to: 1}}}"
    Path("own.glsl").write_text(f"/*---\nparams: {params}\n---*/\n{DEFORM}")
    (use,) = read("objects: {a: {mesh: box, effects: [{own.glsl: {start: 1}}]}}").objects["a"].effects
    assert not use.values["start"].is_zero


def test_a_no_break_space_in_text_stays(read):
    assert read("captions:\n  - text: \xa0Prix\xa0:5\xa0€").captions[0].text == "\xa0Prix\xa0:5\xa0€"


@pytest.mark.parametrize(
    ("written", "lost"),
    [
        ("Fixes issue #12", "#12"),
        ("Café ★ #launch day", "#launch day"),
        ("Step # 2", "# 2"),
        ("Hello # a comment", None),
        ("Hello  #a comment", None),
        ('"Issue #12" #quoted', None),
        ("C# and F#", None),
    ],
)
def test_text_that_a_hash_cuts_short_is_named(read, written, lost):
    warnings = read(f"duration: 2 #seconds\ncaptions:\n  - text: {written}\n").warnings
    assert [(one.where.line, f'reads "{lost}" as a comment' in one.message) for one in warnings] == [(3, True)] * bool(
        lost
    )


@pytest.mark.parametrize("text", ["captions: [{text: We are #1}]\nfps: 5", "captions:\n  - text: #1 hit"])
def test_a_hash_that_leaves_nothing_whole_is_named(refused, text):
    (line,) = refused(text)
    assert 'reads "#1' in line and "in quotes" in line


@pytest.mark.parametrize(
    ("mesh", "words"),
    [
        ("{file: a.glb}", 'no key "file"'),
        ("{depth: 1, txet: Hi}", 'no key "txet"; did you mean "text"?'),
        ("{sphere: 2}", "write mesh: sphere"),
        ("{depth: 1}", "needs one of the keys"),
    ],
)
def test_a_mesh_without_a_form_names_its_key(refused, mesh, words):
    (line,) = refused(f"objects: {{a: {{mesh: {mesh}}}}}")
    assert words in line
