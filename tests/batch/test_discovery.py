import os
from pathlib import Path

import pytest
from recordings import tone, write_sound

from vfxrender.batch.discovery import COMMON_KEYS, discover
from vfxrender.errors import InputError
from vfxrender.scene.clips.top_level import KEYS, READ_EARLIER


def test_any_key_of_a_scene_marks_one_unless_other_files_have_it_too(project, monkeypatch):
    for word in {*KEYS, *READ_EARLIER, *COMMON_KEYS}:
        project.write(f"{word}.yaml", f"{word}: 1")
    monkeypatch.chdir(project.folder)
    assert {entry.stem for entry in discover([Path()], Path("out"))[0]} == {*KEYS, *READ_EARLIER} - COMMON_KEYS
    assert "layers" not in COMMON_KEYS


@pytest.mark.parametrize("key", ["captions", "captions.0", "captions.0.text", "objects.name.mesh.Text"])
def test_each_refuses_a_table_for_a_text(project, monkeypatch, key):
    project.scene("a.yaml")
    project.write("people.csv", "name\nAda")
    monkeypatch.chdir(project.folder)
    with pytest.raises(InputError, match=r'write "table: people\.csv" in the scene'):
        discover([Path("a.yaml")], Path("out"), each=f"{key}=people.csv")


def test_a_search_skips_bases_hidden_names_outputs_and_other_yaml(project, monkeypatch):
    for name in ("a.yaml", "deep/b.YML", "_base.yaml", "_parts/c.yaml", ".hidden/d.yaml", ".e.yaml", "out/f.yaml"):
        project.write(name, "Objects: {}")
    project.write("flow.yaml", '{"name": {"a": 1}, "fps": 3}')
    project.write("broken.yaml", "a: [")
    project.write("mkdocs.yml", "name: objects\ntheme: {size: 2}\nformat: !!python/name:a.b\nversion: 2")
    project.write("list.yaml", "- objects")
    project.write("empty.yaml", "")
    monkeypatch.chdir(project.folder)
    entries, _ = discover([Path(), Path("a.yaml"), Path("_base.yaml")], Path("out"))
    assert [entry.name for entry in entries] == ["a.yaml", "broken.yaml", "flow.yaml", "deep/b.YML", "_base.yaml"]


@pytest.mark.parametrize(
    ("path", "each", "message"),
    [
        ("nowhere", None, 'cannot find "nowhere"'),
        (".git", None, 'there are no scenes in ".git"'),
        ("a.yaml", "objects.a.mesh=*.glb", 'found no files for "*.glb"'),
        ("a.yaml", "*.glb", "--each takes PATH=GLOB"),
    ],
)
def test_finding_nothing_is_wrong_input(project, monkeypatch, path, each, message):
    project.scene("a.yaml")
    monkeypatch.chdir(project.folder)
    with pytest.raises(InputError) as caught:
        discover([Path(path)], Path("out"), each=each)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "arguments",
    [("--shard", "3/2"), ("--jobs", "0"), ("--timeout", "nan"), ("--verify", "--prune"), ("--root", "nowhere")],
)
def test_a_wrong_option_is_one_line(project, arguments):
    project.scene("scenes/a.yaml")
    (line,) = project.batch(*arguments, status=2).stderr.splitlines()
    assert arguments[0] in line
    assert not project.out.exists()


def test_each_mirrors_the_files_paths(project, tmp_path):
    shots = tmp_path / "shots"  # outside the root, but named on the command line
    project.image(shots / "red.png", "red")
    project.image(shots / "deep" / "a: #b.png", "blue")
    project.scene("scenes/card.yaml", output="{name}.png")
    each = "--each", "objects.box.mesh=../shots/**/*.png"
    done = project.batch(*each)
    assert done.scenes[1]["outputs"][0]["path"] == "out/red.png"
    assert (project.color("red.png"), project.color("deep/a: #b.png")) == ((255, 0, 0), (0, 0, 255))
    project.image(shots / "red.png", "maroon")
    assert project.batch(*each).statuses == {"red": "rendered", "a: #b": "cached"}


def test_a_scene_reads_and_writes_only_where_it_may(project, tmp_path):
    project.image(tmp_path / "secret.png", "red")
    project.scene("scenes/good.yaml")
    project.scene("scenes/reads_up.yaml", {"texture": "../../secret.png"})
    project.scene("scenes/reads_link.yaml", {"texture": "link.png"})
    project.scene("scenes/reads_pipe.yaml", {"texture": "pipe.png"})
    project.scene("scenes/writes_up.yaml", output="../up.png")
    project.scene("scenes/writes_anywhere.yaml", output=str(tmp_path / "anywhere.png"))
    project.scene("scenes/writes_link.yaml", output="away/through.png")
    project.scene("scenes/writes_records.yaml", output="_vfxrender/a.png")
    project.write("scenes/circle.yaml", "extends: circle.yaml")
    (project.folder / "scenes/link.png").symlink_to(tmp_path / "secret.png")
    (project.folder / "scenes/linked.yaml").symlink_to(project.scene(tmp_path / "foreign.yaml"))
    os.mkfifo(project.folder / "scenes/pipe.png")
    project.out.mkdir()
    (project.out / "away").symlink_to(tmp_path)

    done = project.batch(status=2)
    errors = {Path(scene["scene"]).stem: scene["errors"][0]["message"] for scene in done.scenes if scene["errors"]}
    reasons = dict.fromkeys(("reads_up", "reads_link", "linked"), "outside the folders that may be read")
    reasons |= dict.fromkeys(("writes_up", "writes_anywhere", "writes_link"), "outside the output folder")
    reasons |= {"reads_pipe": "not a regular file", "writes_records": "records", "circle": "circle"}
    assert {name: reasons[name] in message for name, message in errors.items()} == dict.fromkeys(reasons, True)
    assert [path.name for path in tmp_path.glob("*.png")] == ["secret.png"]
    assert not (project.folder / "up.png").exists()
    assert done.statuses["good"] == "rendered"

    one = ["scenes/reads_up.yaml"]
    assert project.batch("--root", tmp_path, paths=one).statuses == {"reads_up": "rendered"}
    assert project.batch(paths=one, status=2).statuses == {"reads_up": "failed"}


def test_jobs_that_would_write_one_file_are_both_refused(project):
    project.scene("scenes/a.yaml", output="same.png")
    project.scene("scenes/deep/b.yaml", output=["b.png", "../same.png"])
    project.scene("scenes/c.yaml", variants={"dark": {}})
    project.scene("scenes/c-dark.yaml")
    project.scene("scenes/fine.yaml")
    done = project.batch(status=2)
    assert [scene["status"] for scene in done.scenes].count("failed") == 4
    assert 'scenes/a.yaml: "same.png" would also be written by scenes/deep/b.yaml' in done.stderr
    assert project.outputs() == ["fine.mp4"]


def test_a_sequence_has_the_frames_of_an_automatic_duration(project):
    write_sound(project.folder / "tone.wav", tone(0.5))
    project.scene("scenes/a.yaml", duration="auto", fps=2, audio="../tone.wav", output="f{frame}.png")
    project.batch()
    assert project.outputs() == ["f0000.png", "f0001.png"]
