import hashlib
import json
import shutil

from support import vfxrender

from vfxrender.batch.records import Record

TINT = "/*---\nsummary: Tint.\n---*/\nvoid shade(inout Surface surface, Params params) { surface.color = vec3(%s); }\n"


def test_only_what_changed_is_rendered(project):
    project.write("scenes/_base.yaml", "seed: 1\n")
    project.write("scenes/tint.glsl", TINT % "1, 0, 0")
    project.image("scenes/picture.png", "red")
    project.scene("scenes/based.yaml", extends="_base.yaml")
    project.scene("scenes/textured.yaml", {"texture": "picture.png"}, output="{name}.png")
    project.scene("scenes/tinted.yaml", effects=["tint.glsl"], output="{name}.png")
    commented = project.scene("scenes/deep/commented.yaml")
    for name in ("altered", "missing", "untouched"):
        project.scene(f"scenes/{name}.yaml")
    assert set(project.batch().statuses.values()) == {"rendered"}
    assert "deep/commented.mp4" in project.outputs()

    project.write("scenes/_base.yaml", "seed: 2\n")
    project.write("scenes/tint.glsl", TINT % "0, 1, 0")
    project.image("scenes/picture.png", "blue")
    commented.write_text("# A comment.\n" + commented.read_text())
    (project.out / "altered.mp4").write_bytes((project.out / "altered.mp4").read_bytes()[::-1])
    (project.out / "missing.mp4").unlink()
    changed = ("based", "textured", "tinted", "altered", "missing")
    same = {"commented": "cached", "untouched": "cached"}

    before = {path: path.read_bytes() for path in project.out.rglob("*") if path.is_file()}
    assert project.batch("--verify", status=1).statuses == dict.fromkeys(changed, "stale") | same
    assert before == {path: path.read_bytes() for path in project.out.rglob("*") if path.is_file()}
    assert project.batch().statuses == dict.fromkeys(changed, "rendered") | same
    assert (project.color("textured.png"), project.color("tinted.png")) == ((0, 0, 255), (0, 255, 0))


def test_the_order_of_parts_counts_because_later_entries_win(project):
    project.write("scenes/card.obj", "o face\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")
    scene = project.scene("scenes/a.yaml", objects="OBJECTS", output="a.png")
    template, red, blue = scene.read_text(), "face: {material: {color: red}}", "f*: {material: {color: blue}}"
    for parts, color in ((f"{red}, {blue}", (0, 0, 255)), (f"{blue}, {red}", (255, 0, 0))):
        card = f"{{card: {{mesh: card.obj, material: {{unlit: true}}, parts: {{{parts}}}}}}}"
        scene.write_text(template.replace("OBJECTS", card))
        assert project.batch().statuses == {"a": "rendered"}
        assert project.color("a.png") == color


def test_a_texture_that_a_model_names_counts(project):
    project.write("scenes/card.obj", "mtllib card.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n")
    project.write("scenes/card.mtl", "newmtl m\nKd 1 1 1\nmap_Kd skin.png\n")
    project.scene("scenes/a.yaml", objects={"card": {"mesh": "card.obj", "material": {"unlit": True}}}, output="a.png")
    for color in ((255, 0, 0), (0, 0, 255)):
        project.image("scenes/skin.png", color)
        assert project.batch().statuses == {"a": "rendered"}
        assert project.color("a.png") == color


def test_another_checkout_is_cached_without_numpy_or_opengl(project, tmp_path):
    project.image("art/picture.png", "red")
    project.scene("scenes/a.yaml", {"texture": "../art/picture.png"}, extends="vfxrender:github", effects=["twist"])
    project.write("scenes/settings.yml", "version: 2\nservices: {size: 1}\n")
    change = "--set", "objects.box.material.back_texture=art/picture.png"
    project.batch(*change)
    assert not any(str(tmp_path) in record.read_text() for record in project.records())

    fresh = shutil.copytree(project.folder, tmp_path / "elsewhere" / "fresh", copy_function=shutil.copy)
    shutil.rmtree(project.folder)
    for module in ("numpy", "moderngl"):
        (tmp_path / f"{module}.py").write_text("raise ImportError")
    done = vfxrender("batch", "scenes", "--out-dir", "out", *change, cwd=fresh, env={"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 0, done.stderr
    assert done.stderr.startswith("2 cached")

    absolute = "--set", f"objects.box.material.back_texture={fresh}/art/picture.png"
    done = vfxrender(
        "batch", fresh / "scenes", "--out-dir", fresh / "out", "--root", fresh, *absolute, cwd=tmp_path / "elsewhere"
    )
    assert done.stderr.startswith("2 cached")


def test_options_the_version_and_force_render_again_but_the_device_does_not(project):
    project.scene("scenes/a.yaml")
    project.batch()
    assert project.batch("--device", "cpu").statuses == {"a": "cached"}
    assert project.batch("--verify", "--quality", "high", status=1).statuses == {"a": "stale"}
    assert project.batch("--verify", "--set", "seed=4", status=1).statuses == {"a": "stale"}
    upgrade = project.write("next/sitecustomize.py", "import vfxrender.version; vfxrender.version.__version__ = '99'")
    assert project.batch("--verify", status=1, env={"PYTHONPATH": str(upgrade.parent)}).statuses == {"a": "stale"}
    assert project.batch("--force").statuses == {"a": "rendered"}


def test_records_that_cannot_be_trusted_are_stale(project):
    damages = {
        "cut": lambda text: text[:40],
        "later": lambda text: text.replace('"format": 1', '"format": 2'),
        "mistyped": lambda text: json.dumps(json.loads(text) | {"inputs": [3]}),
        "listed": lambda text: "[]",
    }
    for name in damages:
        project.scene(f"scenes/{name}.yaml", output="{name}.png")
    project.batch()
    for record in project.records():
        text = record.read_text()
        record.write_text(damages[json.loads(text)["scene"].removesuffix(".yaml")](text))
    assert project.batch().statuses == dict.fromkeys(damages, "rendered")


def test_a_record_of_format_1_opens():
    stored = """{"format": 1, "vfxrender": "0.1.0", "scene": "a.yaml", "variant": null, "variants": [null],
      "fingerprint": "f", "shortcut": null, "inputs": [], "effects": ["twist"], "added_later": true,
      "outputs": [{"path": "a.mp4", "bytes": 9, "frames": 2, "width": 4, "height": 6}], "files": {"a.mp4": "h"}}"""
    record = Record.decoded(stored.encode())
    assert record.files == (("a.mp4", "h"),)
    assert record.outputs[0] == ("a.mp4", 9, 2, 4, 6)
    assert record.name == hashlib.sha256(b'["a.yaml", null, ["a.mp4"]]').hexdigest()[:32] + ".json"
    assert Record.decoded(record.encoded()) == record


def test_prune_removes_only_recorded_outputs_that_no_job_makes(project):
    for name in ("gone", "renamed", "mistaken", "replaced", "kept"):
        project.scene(f"scenes/{name}.yaml", output="{name}.png")
    project.scene("scenes/shorter.yaml", output="f{frame}.png", duration=0.3)
    project.batch()
    for name in ("gone", "replaced"):
        (project.folder / f"scenes/{name}.yaml").unlink()
    project.scene("scenes/renamed.yaml", output="new.png")
    project.scene("scenes/shorter.yaml", output="f{frame}.png")
    project.write("scenes/mistaken.yaml", "objects: [")
    project.write("out/replaced.png", "someone's own")
    project.write("out/notes.txt", "someone's own")
    project.batch(status=2)
    assert {"gone.png", "renamed.png"} <= set(project.outputs())

    outside = project.write("precious.txt", "x")
    files = tuple((name, hashlib.sha256(b"x").hexdigest()) for name in ("../precious.txt", str(outside), "\0"))
    forged = Record("0", "forged.yaml", None, (None,), "", None, (), (), (), files)
    (project.out / "_vfxrender" / forged.name).write_bytes(forged.encoded())
    project.batch("--prune", status=2)
    kept = ["f0000.png", "f0001.png", "kept.png", "mistaken.png", "new.png", "notes.txt", "replaced.png"]
    assert project.outputs() == kept
    assert outside.exists()
    assert len(project.records()) == 4


def test_shards_split_the_jobs_and_their_folders_merge(project):
    names = [f"scene{number}" for number in range(6)]
    for name in names:
        project.scene(f"scenes/{name}.yaml", output="{name}.png")
    shards = []
    for number in (1, 2):
        shards.append(set(project.batch("--shard", f"{number}/2", "--prune").statuses))
        project.out.rename(project.folder / f"shard{number}")
    assert sorted([*shards[0], *shards[1]]) == names
    assert all(shards)
    for number in (1, 2):
        shutil.copytree(project.folder / f"shard{number}", project.out, dirs_exist_ok=True)
    assert project.batch("--verify").statuses == dict.fromkeys(names, "cached")
    assert project.batch("--shard", "1/1000").scenes == []

    project.scene("scenes/added.yaml", output="{name}.png")
    together = [project.start("--shard", f"{number}/2", "--force", "--prune", "--jobs", "1") for number in (1, 2)]
    for process, before in zip(together, shards, strict=True):
        scenes = json.loads(process.communicate()[0])["scenes"]
        assert {scene["scene"][7:-5] for scene in scenes} - {"added"} == before
    assert project.batch("--verify").statuses == dict.fromkeys([*names, "added"], "cached")
