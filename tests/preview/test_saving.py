"""Save changes only the values that were changed, in the file's own layout."""

import pytest

from vfxrender.document.overrides import parse_override
from vfxrender.errors import InputError
from vfxrender.preview import tasks
from vfxrender.preview.saving import save
from vfxrender.preview.subject import Subject
from vfxrender.preview.tasks import describe
from vfxrender.resources import bundled


def saved(tmp_path, text, *sets, variant=None, encoding="utf-8"):
    path = tmp_path / "scene.yaml"
    path.write_bytes(data := text.encode(encoding))
    save(path, data, [parse_override(one) for one in sets], variant)
    return path.read_bytes().decode(encoding)


BLOCK = """\
# A comment at the top.
objects:
  hero:   # the star
    mesh: box
    scale:    2   # twice
    effects:
    - twist
    - squash: {bulge: 0.2}  # flat

exposure: 0.5
"""


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ("exposure=1.25", "exposure: 0.5", "exposure: 1.25"),
        ("objects.hero.scale=[1, 2, 3]", "scale:    2 ", "scale:    [1, 2, 3] "),
        ("objects.hero.effects.1.bulge=0.7", "{bulge: 0.2}", "{bulge: 0.7}"),
        ("objects.hero.effects.1.top=1", "{bulge: 0.2}", "{bulge: 0.2, top: 1}"),
        ("objects.hero.effects.0.angle=45", "- twist", "- {twist: {angle: 45}}"),
        ("objects.hero.material.color=#102030", "# flat\n", "# flat\n    material: {color: '#102030'}\n"),
        ("camera.orbit=30", "exposure: 0.5\n", "exposure: 0.5\ncamera: {orbit: 30}\n"),
    ],
)
def test_only_the_changed_value_is_written(tmp_path, change, old, new):
    assert saved(tmp_path, BLOCK, change) == BLOCK.replace(old, new)


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff")])
def test_the_encoding_and_line_ends_are_kept(tmp_path, encoding, mark):
    text = f"{mark}# Gr\xfc\xdfe \U0001f600\r\nobjects:\r\n  a: {{mesh: box}}\r\nexposure: 0\r\n"
    wanted = text.replace("exposure: 0\r\n", "exposure: 2\r\nseed: 4\r\n")
    assert saved(tmp_path, text, "exposure=2", "seed=4", encoding=encoding) == wanted


def test_a_base_is_left_alone(tmp_path):
    (tmp_path / "base.yaml").write_text(base := "objects:\n  a: {mesh: box, scale: 2}\n")
    assert saved(tmp_path, "extends: base.yaml\n", "objects.a.scale=3") == (
        "extends: base.yaml\nobjects: {a: {scale: 3}}\n"
    )
    assert (tmp_path / "base.yaml").read_text() == base


def test_a_shot_that_is_a_path_gets_its_changes_in_the_clip(tmp_path):
    (tmp_path / "one.yaml").write_text("objects: {a: {mesh: box}}\n")
    text = "shots:\n  - one.yaml  # first\n  - one.yaml\n"
    assert saved(tmp_path, text, "shots.0.exposure=1") == text.replace(
        "one.yaml  #", "{extends: one.yaml, exposure: 1}  #"
    )


def test_what_a_variant_sets_is_changed_in_the_variant(tmp_path):
    text = "objects: {a: {mesh: box}}\nexposure: 0\nvariants:\n  bright: {exposure: 1}\n"
    assert saved(tmp_path, text, "exposure=2", variant="bright") == text.replace("exposure: 1", "exposure: 2")


def test_the_end_of_an_animation_can_move(tmp_path):
    text = "objects: {a: {mesh: box}}\nexposure: {from: 0, to: 1, ease: linear}\n"
    assert saved(tmp_path, text, "exposure.to=2") == text.replace("to: 1", "to: 2")


@pytest.mark.parametrize(
    ("text", "change", "cause"),
    [
        ("objects: {a: {mesh: box}}\nexposure: {from: 0, to: 1}\n", "exposure=2", "replace an animation"),
        ("objects:\n  a: &both {mesh: box, scale: 2}\n  b: *both\n", "objects.a.scale=3", "alias"),
    ],
)
def test_a_change_that_would_lose_something_is_refused(tmp_path, text, change, cause):
    with pytest.raises(InputError, match=cause):
        saved(tmp_path, text, change)
    assert (tmp_path / "scene.yaml").read_text() == text


@pytest.mark.parametrize(
    ("line", "change", "new"),
    [
        ("captions: {text: Hi, size: 0.1}", "captions.0.size=0.2", "captions: {text: Hi, size: 0.2}"),
        ("captions: Hi", "captions.0.size=0.2", "captions: {text: Hi, size: 0.2}"),
        ("post: {blur: {radius: 0.1}}", "post.0.radius=0.2", "post: {blur: {radius: 0.2}}"),
    ],
)
def test_a_lone_entry_stays_without_brackets(tmp_path, line, change, new):
    assert saved(tmp_path, f"{line}\n", change) == f"{new}\n"


def test_a_lone_clip_of_a_model_is_saved(tmp_path):
    text = f"objects:\n  fox:\n    mesh: {bundled('scenes') / 'assets/fox.glb'}\n    animation: Run\n"
    wanted = text.replace("Run\n", "{clip: Run, speed: 2}\n")
    assert saved(tmp_path, text, "objects.fox.animation.0.speed=2") == wanted


@pytest.mark.parametrize(
    ("text", "change", "old", "new"),
    [
        ("captions:\n- at: [9%, 9%]  # here\n  text: Hi\n", "captions.0.position=top", "at: [9%, 9%]", "position: top"),
        ("camera: {offset: [0, 0, 5], fov: 9}\n", "camera.position=[0, 0, 5]", "offset", "position"),
    ],
)
def test_a_key_that_takes_the_place_of_another_is_written_over_it(tmp_path, text, change, old, new):
    assert saved(tmp_path, text, change) == text.replace(old, new)


def test_a_stagger_from_piece_to_piece_has_one_control_and_its_errors_name_it(tmp_path):
    (path := tmp_path / "scene.yaml").write_text("objects: {a: {mesh: box, repeat: {ring: 3}, stagger: 0.1}}")
    subject = Subject(path, (), "auto")
    controls = describe(subject, None).value["sections"][0]["controls"]
    assert [(one["path"], one["value"]) for one in controls if "stagger" in one["path"]] == [("objects.a.stagger", 0.1)]
    error = describe(subject._replace(edits=(("objects.a.stagger", "9"),)), None).error
    assert str(error).startswith("--set objects.a.stagger: ")


WITH_VARIABLES = "table: [{n: 2}, {n: 3}]\nobjects:\n  a: {mesh: box, scale: $n, position: [$n, 0, 0]}\nexposure: 0\n"


def test_a_scene_with_a_table_opens_on_its_first_row_and_keeps_its_variables(tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "_WORKSPACE", tasks._Workspace())
    assert saved(tmp_path, WITH_VARIABLES, "exposure=1") == WITH_VARIABLES.replace("exposure: 0", "exposure: 1")
    sections = describe(Subject(tmp_path / "scene.yaml", (), "cpu"), print).value["sections"]
    controls = {control["path"]: control["value"] for one in sections for control in one["controls"]}
    assert controls["objects.a.position"] == [2, 0, 0]


def test_an_edited_table_shows(tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "_WORKSPACE", tasks._Workspace())
    (tmp_path / "scene.yaml").write_text("table: t.csv\nfps: $rate")
    for rate in (5, 12):
        (tmp_path / "t.csv").write_text(f"rate\n{rate}")
        assert describe(Subject(tmp_path / "scene.yaml", (), "cpu"), print).value["fps"] == rate


@pytest.mark.parametrize("change", ["objects.a.scale=5", "objects.a.position=[2, 1, 0]"])
def test_no_value_is_written_over_a_variable(tmp_path, change):
    with pytest.raises(InputError, match=r'this would replace "\$n"'):
        saved(tmp_path, WITH_VARIABLES, change)
    assert (tmp_path / "scene.yaml").read_text() == WITH_VARIABLES
