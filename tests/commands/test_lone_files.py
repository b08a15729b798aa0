"""`inspect`, and `render` of a file that is not a scene."""

import json
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from assets.rigged import arm, cart, saved
from support import vfxrender

from vfxrender.document.document import Document
from vfxrender.document.overrides import parse_override
from vfxrender.document.showcase import open_scene_or_mesh
from vfxrender.errors import InputError
from vfxrender.gpu.renderer import Renderer
from vfxrender.job.targets import targets_of

LOGO = '<svg xmlns="http://www.w3.org/2000/svg"><rect width="4" height="2" fill="red"/></svg>'


def test_inspect_says_what_a_file_holds_without_opengl(tmp_path):
    gltf = arm()
    gltf["nodes"][1]["name"] = "sleeve"
    del gltf["nodes"][2]["name"]
    done = vfxrender("inspect", saved(gltf, tmp_path), "--json", env={"__EGL_VENDOR_LIBRARY_FILENAMES": "none"})
    assert json.loads(done.stdout) == {
        "triangles": 8,
        "size": [0.2, 2, 0],
        "parts": ["sleeve", "sleeve_2", "node_2", "hand.L"],
        "animations": [{"name": "Bend", "duration": 1}],
        "material_variants": [],
    }
    missing = vfxrender("inspect", tmp_path / "none.glb", "--json")
    assert missing.returncode == 2 and "none.glb" in json.loads(missing.stdout)["errors"][0]["message"]


def test_a_model_renders_alone_and_an_unplayed_animation_is_a_note(tmp_path):
    options = "--size", "64x48", "-o", "it.png", "--quality", "draft", "--set", "objects.hero.animation=[]"
    done = vfxrender("render", saved(arm(), tmp_path), *options, cwd=tmp_path)
    assert done.returncode == 0 and "warning" not in done.stderr
    assert done.stderr.startswith("note: ") and '"Bend"' in done.stderr
    assert np.ptp(np.array(PIL.Image.open(tmp_path / "it.png"))[..., :3]) > 50


def test_a_model_is_circled_and_plays_but_a_flat_thing_sways(tmp_path):
    gltf = arm()
    gltf["nodes"][1]["rotation"] = [0, 0.6, 0, 0.8]
    scene = open_scene_or_mesh(Path(saved(gltf, tmp_path))).scene()
    assert (scene.duration, scene.loop, scene.objects["hero"].animation[0].clip) == (4, "true", "Bend")
    assert scene.camera.orbit.curve.values.ravel().tolist() == [0, 360]
    (logo := tmp_path / "logo.svg").write_text(LOGO)
    scene = open_scene_or_mesh(logo).scene()
    assert scene.objects["hero"].rotation.curve and not scene.camera.orbit.curve and not scene.warnings


def test_effects_go_on_the_hero_or_on_the_picture_and_never_on_a_scene(tmp_path):
    (logo := tmp_path / "logo.svg").write_text(LOGO)
    scene = open_scene_or_mesh(logo, ["twist", "vignette", "black_hole"]).scene()
    assert [use.effect.name for use in (*scene.objects["hero"].effects, *scene.post)] == [
        "twist",
        "black_hole",
        "vignette",
    ]
    with pytest.raises(InputError, match=r'--effect: .*did you mean "black_hole"'):
        open_scene_or_mesh(logo, ["blackhole"])
    with pytest.raises(InputError, match="is a scene"):
        open_scene_or_mesh(tmp_path / "scene.yaml", ["twist"])


@pytest.mark.parametrize(
    ("color", "effects", "is_dark"),
    [("red", [], False), ("white", [], True), ("red", ["black_hole"], True), ("black", ["black_hole"], False)],
)
def test_the_backdrop_sets_off_the_file_and_its_effect(tmp_path, color, effects, is_dark):
    (drawing := tmp_path / "logo.svg").write_text(LOGO.replace("red", color))
    cutout = PIL.Image.new("RGBA", (16, 16))  # whose clear pixels are black
    cutout.paste(color, (2, 2, 9, 9))
    cutout.save(tmp_path / "logo.png")
    for path in (drawing, tmp_path / "logo.png"):
        corner = Renderer(open_scene_or_mesh(path, effects).scene(), (32, 18)).frame(0)[0, 0, :3]
        assert (corner.max() < 60) == is_dark


def test_a_model_of_another_format_is_not_taken_for_yaml(tmp_path):
    (tmp_path / "hero.FBX").write_bytes(b"Kaydara FBX Binary\0")
    with pytest.raises(InputError, match=r"hero\.FBX.*convert it to one of \.glb"):
        open_scene_or_mesh(tmp_path / "hero.FBX")


def test_a_video_is_not_written_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frames = [PIL.Image.new("RGB", (8, 8), color) for color in ("red", "blue")]
    frames[0].save("demo.gif", save_all=True, append_images=frames[1:], duration=100)
    Path("demo.mp4").write_bytes(Path("demo.gif").read_bytes())
    assert [str(targets_of(open_scene_or_mesh(Path("demo.mp4")).scene())[0].path)] == ["demo-clip.mp4"]
    Path("demo.mp4").unlink()
    assert [str(targets_of(open_scene_or_mesh(Path("demo.gif")).scene())[0].path)] == ["demo.mp4"]


def test_set_reaches_parts_with_dots_and_a_clip_that_is_only_named(tmp_path):
    objects = {"cart": {"mesh": saved(cart(), tmp_path, "cart.glb"), "parts": {"wheel.001": {"scale": 2}}}}
    objects["arm"] = {"mesh": saved(arm(), tmp_path), "animation": "Bend"}
    changes = "cart.parts.wheel.001.visible=false", "cart.parts.wheel.002.position.1=3", "arm.animation.speed=2"
    scene = Document.open({"objects": objects}).scene([parse_override(f"objects.{one}") for one in changes])
    first, second = scene.objects["cart"].parts["wheel.001"], scene.objects["cart"].parts["wheel.002"]
    assert (first.scale.constant[0], first.visible.constant[0], second.position.constant.tolist()) == (2, 0, [0, 3, 0])
    assert scene.objects["arm"].animation[0].speed.constant[0] == 2


def test_a_base_keeps_its_parts_by_exact_name_and_its_speed_under_another_clip(tmp_path):
    gltf = arm()
    gltf["nodes"][1]["name"] = "Elbow"
    base = {"mesh": saved(gltf, tmp_path), "animation": {"clip": "all", "speed": 3}, "parts": {"elbow": {"scale": 2}}}
    (tmp_path / "base.yaml").write_text(json.dumps({"objects": {"it": base}}))
    own = {"it": {"animation": "Bend", "parts": {"Elbow": {"scale": 3}}}}
    item = Document.open({"extends": str(tmp_path / "base.yaml"), "objects": own}).scene().objects["it"]
    assert list(item.parts) == ["elbow", "Elbow"]
    assert (item.animation[0].clip, item.animation[0].speed.constant[0]) == ("Bend", 3)


def test_a_sheet_of_a_video_shows_its_own_frames_to_the_end(tmp_path):
    frames = [PIL.Image.new("RGB", (60, 40), color) for color in ("red", "lime")]
    frames[0].save(tmp_path / "a.gif", save_all=True, append_images=frames[1:], duration=[6000, 1000])
    done = vfxrender("sheet", "a.gif", "-o", "sheet.png", "--at", "6.5", "--size", "60x40", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    pixels = np.array(PIL.Image.open(tmp_path / "sheet.png").convert("RGB"))
    assert (pixels == (0, 255, 0)).all(axis=2).sum() == 60 * 40
