"""`--set`, `variants` and `extends`."""

from pathlib import Path

import pytest
from PIL import Image

from vfxrender.color import srgb_from_linear
from vfxrender.document.document import Document
from vfxrender.document.overrides import parse_override
from vfxrender.errors import InputError
from vfxrender.files import Files
from vfxrender.values.nodes import to_python

SCENE = {
    "camera": "front",
    "bloom": {"from": "0", "to": "1"},
    "objects": {
        "Hero": {"mesh": "box", "position": ["0", "0", "0"], "effects": ["squash", {"twist": {"angle": "9"}}]},
        "v1.2": {"mesh": "box", "effects": ["fx/lift.glsl", "bend", "bend"]},
    },
}


def changed(text):
    return to_python(Document.open(SCENE).resolved([parse_override(text)]))


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("objects.Hero.effects.squash.progress=0.5", "objects/Hero/effects/0", {"squash": {"progress": "0.5"}}),
        ("OBJECTS.Hero.Effects.1.angle=5", "objects/Hero/effects/1", {"twist": {"angle": "5"}}),
        ("objects.Hero.effects.1.twist.angle=5", "objects/Hero/effects/1", {"twist": {"angle": "5"}}),
        ("objects.Hero.effects.1=melt", "objects/Hero/effects", ["squash", "melt"]),
        ("objects.Hero.position.1={expr: t}", "objects/Hero/position", ["0", {"expr": "t"}, "0"]),
        ("objects.Hero.material.color=#f80", "objects/Hero/material", {"color": "#f80"}),
        ("objects.v1.2.effects.lift.height=2", "objects/v1.2/effects/0", {"fx/lift.glsl": {"height": "2"}}),
        ("objects.extra.mesh=knot", "objects/extra", {"mesh": "knot"}),
        ("camera.zoom=2", "camera", {"view": "front", "zoom": "2"}),
        ("bloom.to=3", "bloom", {"from": "0", "to": "3"}),
        ("bloom.radius=1", "bloom", {"strength": {"from": "0", "to": "1"}, "radius": "1"}),
        ("output.0.size=720p", "output", [{"path": "{name}.mp4", "size": "720p"}]),
        ("captions=a=b", "captions", "a=b"),
    ],
)
def test_set(text, path, expected):
    found = changed(text)
    for part in path.split("/"):
        found = found[int(part) if isinstance(found, list) else part]
    assert found == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("fps", "takes PATH=VALUE"),
        ("objects.hero.scale=2", 'did you mean "Hero"?'),
        ("objects.Hero.effects.sqash.progress=1", 'did you mean "squash"?'),
        ("objects.Hero.effects.2.angle=1", "it has 2, counted from 0"),
        ("objects.v1.2.effects.bend.angle=1", "listed 2 times; give its index"),
        ("lights.0.intensity=2", "preset"),
        ("extends=base.yaml", "in the scene's file"),
        ("a." * 2000 + "a=1", "more than 32 parts"),
        ("fps=[1", "not valid YAML"),
    ],
    ids=lambda value: value[:30],
)
def test_a_path_that_leads_nowhere(text, words):
    with pytest.raises(InputError) as caught:
        changed(text)
    assert words in str(caught.value)


def test_a_wrong_value_names_its_flag(refused):
    assert refused("fps: 5", "fps=fast")[0].startswith("--set fps: fps must be a number")


def test_set_comes_after_the_variant(read, refused):
    text = "fps: 5\nvariants:\n  quick: {fps: 50, seed: 3}\n  plain:\n"
    quick = read(text, "seed=4", variant="quick")
    assert (quick.fps, quick.seed, quick.variant, read(text, variant="plain").fps) == (50, 4, "quick", 5)
    assert 'did you mean "quick"?' in refused(text, variant="quik")[0]


def test_extends_merges_mappings_and_replaces_lists_and_animations(read):
    Path("shared").mkdir()
    Image.new("RGB", (2, 2)).save("shared/wood.png")
    Path("shared/_base.yaml").write_text(
        "FPS: 5\nseed: 7\ncamera: {position: [0, 0, 5], fov: 20}\nexposure: {from: 0, to: 1, ease: step}\n"
        "objects: {a: {mesh: box, material: {texture: wood.png}, effects: [twist, bend]}}"
    )
    scene = read(
        "extends: shared/_base.yaml\nfps: 9\ncamera: {offset: [0, 0, 3]}\nexposure: {expr: t}\n"
        "objects: {a: {material: {unlit: true}, effects: [melt]}, b: {mesh: box}}"
    )
    a = scene.objects["a"]
    assert (scene.fps, scene.seed, scene.camera.fov.constant[0], scene.camera.position) == (9, 7, 20, None)
    assert scene.exposure.is_computed and a.material.unlit and a.material.texture is not None
    assert [use.effect.name for use in a.effects] == ["melt"] and list(scene.objects) == ["a", "b"]
    assert scene.inputs == tuple(map(Path, ("s.yaml", "shared/_base.yaml", "shared/wood.png")))


def test_a_mistake_in_a_base_names_the_base(refused):
    Path("base.yaml").write_text("seed: 1\nfps: fast")
    assert refused("extends: base.yaml")[0].startswith("base.yaml:2:6: ")
    assert refused("extends: bse.yaml") == ['s.yaml:1:10: cannot find "bse.yaml"; did you mean "base.yaml"?']


def test_a_circle_of_extends_is_named(refused):
    Path("base.yaml").write_text("extends: ./s.yaml")
    assert refused("extends: base.yaml") == ["base.yaml:1:10: extends goes in a circle: s.yaml -> base.yaml -> s.yaml"]


@pytest.mark.parametrize(("base", "dark"), [("material", [30, 33, 41]), ("github", [13, 17, 23])])
def test_ready_made_variants_need_no_root_and_are_no_input(tmp_path, base, dark):
    (path := tmp_path / "s.yaml").write_text(f"extends: vfxrender:{base}\nvariants: {{dark: {{seed: 2}}}}")
    document = Document.open(path, Files([tmp_path]))
    scenes = [document.scene(variant=name) for name in document.variants()]
    colors = [(255 * srgb_from_linear(scene.background.top.constant)).round().tolist() for scene in scenes]
    assert (colors, scenes[1].seed, scenes[1].inputs) == ([[255] * 3, dark], 2, (path,))


def test_nothing_outside_the_roots_is_read(tmp_path):
    (root := tmp_path / "root").mkdir()
    (tmp_path / "secret.yaml").write_text("fps: 5")
    (root / "link.yaml").symlink_to(tmp_path / "secret.yaml")
    (root / "s.yaml").write_text("extends: link.yaml")
    with pytest.raises(InputError, match="outside the folders"):
        Document.open(root / "s.yaml", Files([root]))


def test_one_number_of_an_objects_unset_vector_can_be_set():
    assert changed("objects.Hero.scale.1=2")["objects"]["Hero"]["scale"] == ["1", "2", "1"]
    assert changed("objects.v1.2.position.0=3")["objects"]["v1.2"]["position"] == ["3", "0", "0"]


@pytest.mark.parametrize(
    ("change", "wanted"),
    [
        ("push.direction=up", {"push": {"direction": "up"}}),
        ("push={duration: 1}", {"push": {"duration": "1"}}),
        ("my/cube.glsl.size=2", {"my/cube.glsl": {"size": "2"}}),
        ("twist.angle.to=5", {"twist": {"angle": {"from": "0", "to": "5"}}}),
        ("angle.to=5", {"twist": {"angle": {"from": "0", "to": "5"}}}),
        ("angle.ease=linear", {"twist": {"angle": {"from": "0", "to": "9", "ease": "linear"}}}),
        ("angle={from: 1, to: 2}", {"twist": {"angle": {"from": "1", "to": "2"}}}),
        ("fade.ease=linear", {"fade": {"ease": "linear"}}),
    ],
)
def test_setting_another_transition_replaces_the_one_that_is_there(change, wanted):
    document = Document.open({"shots": [{}, {"transition": {"twist": {"angle": {"from": 0, "to": 9}}}}]})
    tree = to_python(document.resolved([parse_override(f"shots.1.transition.{change}")]))
    assert tree["shots"][1]["transition"] == wanted


@pytest.mark.parametrize("captions", ["[{text: Hi, at: [30%, 80%]}]", "{text: Hi, at: [30%, 80%]}"])
def test_setting_a_captions_position_replaces_its_at(read, captions):
    path = "captions.0.position" if captions[0] == "[" else "captions.position"
    (caption,) = read(f"captions: {captions}", f"{path}=top").captions
    assert (caption.position, caption.at) == ("top", None)
