"""One mistake gives one line, with its place and what to do."""

import pytest

BOX = "objects:\n  a:\n    mesh: box\n"
MISTAKES = [
    (BOX + "    effects:\n      - squash: {progres: 1}", "5:18", 'no parameter "progres"; did you mean "progress"?'),
    (BOX + "    effects: [sqash]", "4:15", 'did you mean "squash"?'),
    (BOX + "    effects:\n      - squash:\n        progress: 1", "6:9", "indent the parameters"),
    (BOX + "    effects: [mine.glsl]", "4:15", 'cannot find "mine.glsl"'),
    (BOX + "    material:\n      color: #f80", "5:13", 'write a colour in quotes: "#f80"'),
    (BOX + "    material: {color: #f80}\n", "4:23", 'write a colour in quotes: "#f80"'),
    (BOX + "    material: #f80", "4:14", '{color: "#f80"}'),
    (BOX + "    material: {color: tomatoe}", "4:23", 'did you mean "tomato"?'),
    (BOX + "    material: {roughness: 0,5}", "4:29", "write decimals with a point"),
    (BOX + "    material: {texture: 'https://example.org/a.png'}", "4:25", "is not a local file"),
    (BOX + "\tscale: 2", "4:1", "indented with a tab; use spaces"),
    (BOX + "    mesh: knot", "4:5", 'the key "mesh" is repeated (first on line 3)'),
    (BOX + "    MESH: knot", "4:5", "is repeated"),
    (BOX + "    scale: .nan", "4:12", "write a finite number"),
    (BOX + "    scale: 1e30", "4:12", "the limit is 1e+12"),
    (BOX + "    position: {x: 1, y: 2}", "4:15", "must be a list of 3 numbers"),
    (BOX + "    position: [1, 2]", "4:15", "not a list of 2"),
    (BOX + "    rotation: [90deg, 0, 0]", "4:16", "without a unit"),
    (BOX + "    scale: {expr: time}", "4:19", 'does not know the name "time"'),
    (BOX + "    scale: {expr: t ^ 2}", "4:19", "write a power as **"),
    (BOX + "    scale: {expr: __import__('os')}", "4:19", 'no function "__import__"'),
    (BOX + "    scale: {expr: t.real}", "4:19", "holds only numbers"),
    (BOX + "    scale: {form: 0, to: 1}", "4:13", 'did you mean "from"?'),
    (BOX + "    scale: {from: 0, to: 1, ease: out_bouce}", "4:35", 'did you mean "out_bounce"?'),
    (BOX + "    scale: {from: 0, to: 1, end: 4}", "4:34", "outside the clip, which runs from 0 to 3 s"),
    (BOX + "    scale: {from: 0, to: 1, start: 2, end: 1}", "4:12", "before its start"),
    (BOX + "    scale: {keys: {1.5: 0, 50%: 1}}", "4:28", "two keys at 1.5 s"),
    (BOX + "    scale: {expr: 1 / (t - 1)}", "4:12", "scale is not finite at t = 1 s"),
    (BOX + "    scale: {expr: 1 / (t - 1)}\nloop: pingpong", "4:12", "not finite at t = 0.5 s"),
    (BOX + "    scale: {expr: 1 / (t - 0.01)}\noutput: {path: a.mp4, fps: 100}", "4:12", "at t = 0.01 s"),
    (BOX + "    scale: {expr: 9 ** 9 ** 9 ** 9}", "4:12", "not finite at t = 0 s"),
    (BOX + "    position: [0, {expr: sqrt(2 - t)}, 0]", "4:19", "not finite at t = 2.03333 s"),
    (BOX + "    material: {color: {expr: [0, log(t), 0]}}", "4:23", "not finite at t = 0 s"),
    (BOX + "    parent: a", "4:13", "parent closes a circle: a -> a"),
    (BOX + "    parent: b\n  b: {mesh: box, rest_on: a}", "5:27", "rest_on closes a circle: a -> b -> a"),
    (BOX + "    parent: pivt\n  pivot: {}", "4:13", 'there is no object "pivt"; did you mean "pivot"?'),
    (BOX + "    rest_on: b\n  b: {}", "4:14", '"b" has no mesh, so nothing can rest on it'),
    (BOX + "    effects: [{grass: {colliders: [bal]}}]\n  ball: {mesh: sphere}", "4:36", 'did you mean "ball"?'),
    (BOX + "  b: {scale: 2}", "4:3", 'the object "b" needs a mesh'),
    (BOX + "  b: {mehs: box}", "4:7", 'did you mean "mesh"?'),
    (BOX + "  b: sphere\ncamera: {target: b}", "4:6", "write {mesh: sphere}"),
    (BOX + "camera: {position: {expr: [0, 0, t - 2]}, target: a}", "4:20", "on its target at t = 2 s"),
    (BOX + "camera: {position: [0, 0, 0], target: [0, one, 0]}", "4:43", "must be a number"),
    ("camera: {position: [1, 2, 3], target: [1, 2, 3]}", "1:20", "on its target at t = 0 s"),
    ("camera: {offset: [0, 0, 0]}", "1:18", "on its target"),
    ("camera: {position: [0, 0, 5], offset: [0, 0, 5]}", "1:39", "both position and offset"),
    ("lights: [{direction: [0, 0, 0]}]", "1:22", "points nowhere"),
    ("lights: [{direction: {keys: {0: x, 2: -x}}}]", "1:22", "direction is zero at t = 1 s"),
    ("lights: [{direction: [{expr: 1 / t}, 0, 0]}]", "1:23", "not finite"),
    ("duration: 0.01", "1:11", "gives no frames"),
    ("output: {path: a.gif, fps: 0.1}", "1:9", "gives no frames"),
    ("duration: long\nposter: 20", "1:11", "must be a number"),
    ("durration: 30\nposter: 20", "1:1", 'did you mean "duration"?'),
    ("duration: 20000\nfps: slow", "2:6", "must be a number"),
    ("extend: base.yaml", "1:1", 'did you mean "extends"?'),
    ("version: 2\nnew_key: 1", "1:10", "this scene is version 2"),
    ("size: 16:9", "1:7", "such as 1280x720"),
    ("output: {pth: a.mp4}", "1:10", 'did you mean "path"?'),
    ("captions: [{text: Hi, start: 2, end: 1}]", "1:12", "never shows"),
    ("captions: [{text: Hello, world}]", "1:26", "holds a comma in quotes"),
    ("captions: [日本]", "1:12", "U+65E5"),
    ("captions: [{text: 日本, font: no.ttf}]", "1:29", "cannot find"),
    ("fps:\xa05\nseed: 1", "1:5", "no-break space"),
    ("```yaml\nfps: 5\n```", "1:1", "Markdown fence"),
    ("output: {name}.mp4", "1:9", "put a path that begins with {name} in quotes"),
    (BOX + "   scale: 2", "4:4", "check its indentation"),
    (BOX + "    parnet: b\n  b: {}", "4:5", 'did you mean "parent"?'),
    ("objects:\n  - a: {mesh: box}", "2:3", "without a dash"),
    ("- a", "1:1", "but this is a list"),
    ("fps: 1\n---\nfps: 2", "3:1", "a second YAML document"),
    ("fps: !!python/object/apply:os.getcwd []", "1:6", "tags"),
    ("fps: 1\n# caf\xe9\n".encode("latin-1"), "2:1", "save it as UTF-8"),
    ('"\\e[2J\\n": 1', "1:1", r'"\x1b[2J\n"'),
]  # fmt: skip


@pytest.mark.parametrize(("text", "place", "words"), MISTAKES, ids=[words for _, _, words in MISTAKES])
def test_one_mistake_gives_one_line(refused, text, place, words):
    (line,) = refused(text)
    assert line.startswith(f"s.yaml:{place}: ") and words in line


def test_one_run_reports_every_problem_in_order(refused):
    text = """\
size: huge
camera: {target: nobody}
objects:
  a:
    mesh: missing.png
    parent: a
    position: [x,
      y, 0]
    scale: {expr: 1 / t}
    rotation: {from: left,
      to: right}
    colour: red
  c: {scale: 2}
variants: {a/b: {}}
"""
    lines = refused(text, "objects.b.scale=2")
    assert [line.split(":")[1] for line in lines[:-1]] == [str(n) for n in (1, 2, *range(5, 15))]
    assert lines[-1].startswith('--set objects.b.scale: there is no object "b"')


def test_an_object_without_a_mesh_may_be_a_parent_or_a_target(read):
    assert list(read(BOX + "    parent: b\n  b: {}\n  c: {}\ncamera: {target: c}").objects) == ["a", "b", "c"]


def test_a_camera_key_that_does_nothing_is_a_warning(read):
    warnings = read("camera: {position: [0, 0, 4], height: 3, elevation: 20}").warnings
    assert [warning.message.split()[0] for warning in warnings] == ["height", "elevation"]


def test_a_mesh_far_from_its_origin_is_a_warning_unless_it_is_fitted(read):
    text = "objects: {a: {mesh: {curve: [[0, 4500000, 0], [1, 4500000, 0]]}}}"
    assert ["add fit" in warning.message for warning in read(text).warnings] == [True]
    assert read(text, "objects.a.fit=1").warnings == ()


def test_grass_may_part_round_what_rests_on_it(read):
    scene = read(BOX + "    effects: [{grass: {colliders: [b]}}]\n  b: {mesh: sphere, rest_on: a}")
    assert [name.text for name in scene.objects["b"].needs()] == ["a"]


@pytest.mark.parametrize(
    ("keys", "seams"),
    [
        ("position: {from: [0, 0, 0], to: [1, 0, 0]}", 1),
        ("position: [{expr: t}, 0, 0]", 1),
        ("position: [0, {from: 0, to: 360}, 0]", 1),
        ("rotation: [0, {from: 0, to: 90}, 0]", 1),
        ("rotation: [0, {from: 10, to: -710}, 0]", 0),
        ("rotation: {expr: [360 * phase, 0, 0]}", 0),
        ("scale: {expr: 2 + sin(tau * phase)}", 0),
        ("scale: {keys: {0: 1, 1: 2, 2: 1}}", 0),
    ],
)
def test_a_seam_in_a_loop_is_a_warning(read, keys, seams):
    text = f"{BOX}    {keys}\ncamera: {{orbit: {{from: 0, to: 360}}}}"
    assert [warning.where.line for warning in read(text, "loop=true").warnings] == [4] * seams
    assert read(text).warnings == read(text, "loop=pingpong").warnings == ()
