"""Save changes only the values that were changed, in the file's own layout."""

import pytest
from previewing import Desk
from random_edits import play

from vfxrender.errors import InputError
from vfxrender.preview import tasks
from vfxrender.resources import bundled


def desk_for(tmp_path, text, *arguments, **options):
    (path := tmp_path / "scene.yaml").write_text(text)
    return Desk(path, *arguments, **options)


def saved(tmp_path, text, *sets, variant=None, encoding="utf-8"):
    (path := tmp_path / "scene.yaml").write_bytes(text.encode(encoding))
    desk = Desk(path, variant)
    for change in sets:
        desk.set(*change.split("="))
    assert not desk.troubles()
    return desk.save().decode(encoding)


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
        ("objects.hero.effects.0.creases=2", "- twist", "- {twist: {creases: 2}}"),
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


def test_a_change_that_would_change_another_use_of_an_alias_is_refused(tmp_path):
    text = "objects:\n  a: &both {mesh: box, scale: 2}\n  b: *both\n"
    with pytest.raises(InputError, match="alias"):
        saved(tmp_path, text, "objects.a.scale=3")
    assert (tmp_path / "scene.yaml").read_text() == text


def test_a_value_that_the_file_has_since_animated_is_left_out(tmp_path):
    desk = desk_for(tmp_path, "objects: {a: {mesh: box}}\n")
    desk.set("exposure", "2")
    desk.write(text := "objects: {a: {mesh: box}}\nexposure: {from: 0, to: 1}\n")
    assert "replace an animation" in desk.troubles()[0]
    assert desk.save().decode() == text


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
        (
            "objects: {a: {mesh: box}}\ncamera: {offset: [0, 0, 5], fov: 9}\n",
            "camera.position=[0, 0, 5]",
            "offset",
            "position",
        ),
    ],
)
def test_a_key_that_takes_the_place_of_another_is_written_over_it(tmp_path, text, change, old, new):
    assert saved(tmp_path, text, change) == text.replace(old, new)


def test_a_stagger_from_piece_to_piece_has_one_control_and_a_value_that_does_not_fit_is_named(tmp_path):
    desk = desk_for(tmp_path, "objects: {a: {mesh: box, repeat: {ring: 3}, stagger: 0.1}}")
    assert [(path, one["value"]) for path, one in desk.controls.items() if "stagger" in path] == [
        ("objects.a.stagger", 0.1)
    ]
    desk.set("objects.a.stagger", "9")
    desk.set("exposure", "1")
    assert [edit["state"] for edit in desk.edits] == ["misfit", "pending"]
    assert desk.controls["exposure"]["value"] == 1


WITH_VARIABLES = """\
table: [{n: 2}, {n: 3}]
objects:
  a: {mesh: box, scale: $n, position: [$n, 0, 0], effects: [{door: {glow: $n}}]}
layers: {title: {text: Number $n}}
"""


def test_variables_are_shown_and_kept(tmp_path):
    desk = desk_for(tmp_path, WITH_VARIABLES)
    desk.look(row="2")
    for path in ("objects.a.scale", "objects.a.position"):
        assert (desk.controls[path]["type"], desk.controls[path]["value"]) == ("locked", "$n")
    assert desk.controls["layers.title.text"]["value"] == "Number $n"
    desk.set("layers.title.text", '"Row $n"')
    desk.add("objects.a.effects", "twist")
    assert desk.save().decode() == WITH_VARIABLES.replace("Number $n", '"Row $n"').replace("$n}}]", "$n}}, twist]")


@pytest.mark.parametrize("path", ["objects.a.scale", "objects.a.position", "layers.title.text"])
def test_no_value_is_written_over_a_variable(tmp_path, path):
    desk = desk_for(tmp_path, WITH_VARIABLES)
    desk.set(path, "2")
    assert "this would replace" in desk.troubles()[0]
    assert desk.save().decode() == WITH_VARIABLES


def test_an_edited_table_shows(tmp_path):
    (tmp_path / "t.csv").write_text("rate\n5")
    desk = desk_for(tmp_path, "table: t.csv\nfps: $rate")
    (tmp_path / "t.csv").write_text("rate\n12")
    desk.look()
    assert desk.scene["fps"] == 12


LISTED = """\
post:
  # soft
  - blur  # a little
  - vignette:
      radius: 0.2
seed: 1
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_entries_keep_their_comments_when_they_move(tmp_path, newline):
    desk = desk_for(tmp_path, LISTED.replace("\n", newline))
    desk.move_up("post.1")
    desk.add("post", "grain")
    desk.move_up("post.2")
    wanted = "post:\n  - vignette:\n      radius: 0.2\n  - grain\n  # soft\n  - blur  # a little\nseed: 1\n"
    assert desk.save().decode() == wanted.replace("\n", newline)
    for _ in range(3):
        desk.remove("post.0")
    assert desk.save().decode().split() == ["post:", "[]", "seed:", "1"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("", "post: [grain]\n"), ("post: []\n", "post: [grain]\n"), ("post: blur\n", "post: [blur, grain]\n"),
     ("post: [ blur ]  # c\n", "post: [ blur, grain ]  # c\n"), ("post:\n- blur\n", "post:\n- blur\n- grain\n")],
)  # fmt: skip
def test_an_effect_is_added_in_the_style_of_its_list(tmp_path, old, new):
    desk = desk_for(tmp_path, f"seed: 1\n{old}")
    desk.add("post", "grain")
    assert desk.save().decode() == f"seed: 1\n{new}"


VARIANTS = """\
objects: {a: {mesh: box, effects: [twist, door]}}
variants:
  wide: {}
  tall:
    size: 48x64
    objects.a.effects.1.glow: 3
    camera: {fov: 20}
"""


def test_each_change_goes_where_the_page_says_whichever_variant_shows(tmp_path):
    desk = desk_for(tmp_path, VARIANTS, "tall")
    desk.set("camera.zoom", "2")
    desk.set("exposure", "1", isShared=False)
    desk.set("seed", "7")
    assert [edit["destination"] for edit in desk.edits] == ["tall", "tall", None]
    desk.look(variant="wide")
    assert [desk.controls[path]["value"] for path in ("camera.zoom", "exposure", "seed")] == [1, 0, 7]
    desk.set("objects.a.effects.1.glow", "2")
    desk.look(variant="tall")
    assert desk.controls["objects.a.effects.1.glow"]["value"] == 3
    desk.look(variant="wide")
    wanted = VARIANTS.replace("door]", "{door: {glow: 2}}]").replace("20}", "20, zoom: 2}\n    exposure: 1\nseed: 7")
    assert desk.save().decode() == wanted


def test_a_list_that_a_variant_counts_in_is_reordered_only_there(tmp_path):
    desk = desk_for(tmp_path, VARIANTS)
    desk.move_up("objects.a.effects.1")
    assert 'the variant "tall" counts on this order' in desk.troubles()[0]
    desk.drop_troubled()
    desk.look(variant="tall")
    desk.move_up("objects.a.effects.1")
    assert desk.save().decode() == VARIANTS.replace("effects.1.glow: 3", "effects: [{door: {glow: 3}}, twist]")


def test_a_change_that_would_break_another_variant_is_refused(tmp_path):
    desk = desk_for(tmp_path, "layers: {a: {text: Hi}}\nvariants: {long: {}, short: {duration: 1}}\n")
    desk.set("layers.a.start", "2")
    with pytest.raises(InputError, match='in the variant "short"'):
        desk.save()


def test_what_the_command_line_sets_is_not_saved(tmp_path):
    desk = desk_for(tmp_path, "post: [blur]\nseed: 1\n", sets=("post.0.radius=0.3", "seed=2"))
    desk.add("post", "grain")
    desk.set("seed", "3")
    assert desk.save().decode() == "post: [blur, grain]\nseed: 3\n"


def test_a_default_animation_keeps_its_timing_and_still_returns_in_a_loop(tmp_path):
    text = "objects: {a: {mesh: box, effects: [door]}}\n"
    assert "{door: {progress: {from: 0, to: 0.5, start: 8%, end: 92%, ease: in_out_sine}}}" in saved(
        tmp_path, text, "objects.a.effects.0.progress.to=0.5"
    )
    looping = saved(tmp_path, f"{text}loop: true\n", "objects.a.effects.0.progress.keys.46%=0.5")
    assert "{keys: {4%: 0, 46%: 0.5, 54%: 1, 96%: 0}, ease: in_out_sine}" in looping


def test_a_parameter_stays_with_its_transition(tmp_path):
    text = "shots: [{duration: 2}, {duration: 3, transition: door}]\n"
    desk = desk_for(tmp_path, text)
    desk.set("shots.1.transition.color", "#ff0000")
    desk.write(text.replace("door", "dissolve"))
    assert desk.troubles() == ['the transition is no longer "door"']


def test_an_effect_that_the_file_has_changed_is_not_removed_unasked(tmp_path):
    desk = desk_for(tmp_path, "post: [blur, grain]\n")
    desk.remove("post.0")
    desk.write(text := "post: [{blur: {radius: 0.1}}, grain]\n")
    assert desk.troubles() == ["the file has changed it, to {blur: {radius: 0.1}}"]
    assert desk.save().decode() == text


def test_of_two_equal_effects_none_is_guessed_at(tmp_path):
    desk = desk_for(tmp_path, "post: [blur, blur]\n")
    desk.set("post.1.radius", "0.1")
    desk.write("post: [blur]\n")
    assert "not clear which" in desk.troubles()[0]


def test_subtitles_and_the_parts_of_a_drawing_have_controls(tmp_path):
    (tmp_path / "a.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello\n")
    (tmp_path / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><path id="p" d="M0 0H9V9z"/></svg>')
    text = "subtitles: a.srt\nlayers: {art: {svg: a.svg, parts: {p: {start: 1}}}}\n"
    changes = "subtitles.color=#ff000080", "subtitles.at=[50%, 900]", "layers.art.parts.p.opacity=0.5"
    wanted = text.replace("a.srt", "{file: a.srt, color: '#ff000080', at: [50%, 900]}")
    assert saved(tmp_path, text, *changes) == wanted.replace("start: 1", "start: 1, opacity: 0.5")


def test_a_dragged_layer_is_drawn_as_a_fresh_source_draws_it(tmp_path):
    shot = "{objects: {a: {mesh: box}}, layers: {tag: {rect: [300, 200], layers: {word: {text: Hi}}}}}"
    desk = desk_for(tmp_path, f"size: 128x128\nshadows: false\nshots: [{shot}]\n")
    first, source = desk.ask(tasks.draw, 3, True), tasks._WORKSPACE.source(3, is_draft=True)
    for path, value in (("at", "[20%, 30%]"), ("rect", "[500, 300]"), ("at", "[30%, 30%]")):
        desk.set(f"shots.0.layers.tag.{path}", value)
        dragged = desk.ask(tasks.draw, 3, True)
    assert tasks._WORKSPACE.source(3, is_draft=True) is source
    assert tasks._WORKSPACE.source(4, is_draft=True) is not source
    assert first != dragged == desk.ask(tasks.draw, 3, True)


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_from_both_sides_are_neither_lost_nor_misplaced(tmp_path, seed):
    play(lambda text: desk_for(tmp_path, text), seed, steps=25)
