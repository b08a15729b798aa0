"""Past a limit a scene is refused with its line; ordinary heavy scenes are not."""

import re
from pathlib import Path

import pytest

from vfxrender import limits

LAUGHS = "a0: &a0 [1, 1]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
SUM = "+".join(["sin(t)"] * 140)


def item(keys, mesh="plane"):
    return f"objects:\n  a:\n    mesh: {mesh}\n    {keys}\n"


def many(count, keys):
    return "objects:\n" + "".join(f"  o{n}: {{{keys}}}\n" for n in range(count))


PAST = {
    "a side": "size: 9000x100",
    "3,000,000 frames": "duration: 100000",
    "nested more than": "fps: " + "[" * 5000 + "]" * 5000,
    "aliases expanded": LAUGHS,
    "characters": f"exposure: {{expr: {'1+' * 600}1}}",
    "operations": "duration: 16000\n" + many(3, f"mesh: box, scale: {{expr: {SUM}}}"),
    "2,001 entries": many(2001, "mesh: box"),
    "201 variants": "variants:\n" + "".join(f"  v{n}:\n" for n in range(201)),
    "17 entries": item(f"effects: [{'twist, ' * 17}]"),
    "tessellation level or its 2 copies": item("tessellation: 64\n    effects: [afterimage, afterimage]", "knot"),
    "lower its tessellation level": many(2, "mesh: knot, tessellation: {from: 1, to: 64}"),
    "its 32 copies": many(400, "mesh: knot, effects: [{afterimage: {copies: 32}}]"),
    "48,000,000 blades": item("scale: 400\n    effects: [{grass: {density: 300, near: 900, far: 999}}]"),
    "30,000,000 blades": item(f"scale: 100\n    effects: [{'{grass: {density: 1000, near: 90, far: 99}}, ' * 3}]"),
    "25,000,000 blades": item(
        "parent: b\n    effects: [{grass: {density: 100, near: 900, far: 999}}]\n  b: {scale: 500}"
    ),
}


@pytest.mark.parametrize("words", PAST)
def test_past_a_limit(refused, words):
    (line,) = refused(PAST[words])
    assert re.match(r"s\.yaml:\d+:\d+: ", line) and words in line and "limit" in line


@pytest.mark.parametrize(
    "text",
    [
        "duration: 4000\nexposure: {expr: sin(t)}",
        item("tessellation: 64", "knot"),
        item("scale: 400\n    effects: [{grass: {density: 300, near: 5, far: 15}}]"),
        item("scale: 4000\n    effects: [{grass: {density: 300}}]"),
        item("scale: 400\n    tessellation: {level: 64, near: 5, far: 60}\n    effects: [displace]"),
        many(10, "mesh: knot, scale: 100, tessellation: {level: 64, near: 2, far: 20}"),
        many(10, "mesh: knot, tessellation: 64, visible: false"),
    ],
    ids=range(7),
)
def test_within_the_limits(read, text):
    assert read(text).warnings == ()


def test_meshes_stop_being_made_at_the_limit(refused, monkeypatch):
    monkeypatch.setattr(limits, "STORED_TRIANGLES", 40)
    (line,) = refused("objects:\n" + "".join(f"  o{n}: {{mesh: box, fit: {n}}}\n" for n in (1, 2, 3, 4, 5)))
    assert line.startswith("s.yaml:4:3: ") and "48 triangles" in line


def test_a_long_circle_is_named_without_recursion(refused):
    (line,) = refused("objects:\n" + "".join(f"  o{n}: {{parent: o{(n + 1) % 1100}}}\n" for n in range(1100)))
    assert "circle: o0 -> o1 -> o2 -> o3 -> o4 -> ... -> o1096" in line


def test_a_file_of_nothing_but_mistakes_is_cut_short(refused):
    lines = refused("".join(f"k{n}: 1\n" for n in range(20_000)))
    assert len(lines) == limits.PROBLEMS + 1 and "stopped after" in lines[-1]


def test_a_huge_file_is_not_parsed(refused):
    assert "the limit is 2,000,000" in refused("#" * (limits.SCENE_BYTES + 1))[0]


@pytest.mark.parametrize(
    ("declared", "hook", "most"),
    [
        ("copies: {count: n}", "void copy(inout Point point, int index, Params params) {}", limits.COPIES),
        ("growth: {density: n, height: n, segments: n}", "void grow(Root root, Params params) {}", limits.SEGMENTS),
    ],
)
def test_a_users_own_effect_is_held_to_the_limits(read, refused, declared, hook, most):
    Path("own.glsl").write_text(f"/*---\nparams: {{n: {{type: int, default: 1}}}}\n{declared}\n---*/\n{hook}")
    assert read(item(f"effects: [{{own.glsl: {{n: {most}}}}}]")).objects["a"].effects[0].effect.name == "own"
    (line,) = refused(item(f"effects: [{{own.glsl: {{n: {{from: 1, to: {most + 1}}}}}}}]"))
    assert line.startswith("s.yaml:4:") and f"limit of {most}" in line


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = {name: float(value.replace(",", "")) for value, name in re.findall(r"\| ([\d,e]+) \| `(\w+)` \|", page)}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}
