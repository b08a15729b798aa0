"""A batch loses nothing, and reads no secret, under its default settings."""

import json
import os
import shutil
from io import BytesIO
from pathlib import Path

import pytest
import yaml
from PIL import Image

from vfxrender.batch.discovery import discover
from vfxrender.batch.reports import as_junit, require_junit_or_nothing
from vfxrender.errors import InputError
from vfxrender.files import Files
from vfxrender.job.hashing import input_digest

CARD = "mtllib card.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"


def errors(done):
    return {Path(one["scene"]).stem: one["errors"][0]["message"] for one in done.scenes if one["errors"]}


def test_it_replaces_only_what_it_recorded_or_marked_and_never_an_input(project):
    for name in ("marked", "swapped", "texture", "unchanged", "orphan"):
        project.scene(f"scenes/{name}.yaml", output="{name}.png")
    project.scene("scenes/frames.yaml", output="f{frame}.png", duration=0.5)
    project.batch()
    for record in project.records():
        if json.loads(record.read_text())["scene"] == "marked.yaml":
            record.unlink()
    os.chmod(project.out / "marked.png", 0o640)
    for name in ("swapped", "own", "f0003"):
        project.image(f"out/{name}.png", "red")
    for name in ("own", "texture"):
        project.scene(f"scenes/{name}.yaml", output="{name}.png", background="blue")
    project.scene("scenes/frames.yaml", output="f{frame}.png")
    project.write("scenes/card.obj", CARD)
    project.write("scenes/card.mtl", "newmtl m\nmap_Kd ../out/texture.png\n")
    variants = {name: {"background": {"image": f"../out/{name}.png"}} for name in ("unchanged", "orphan", "f0004")}
    project.scene("scenes/user.yaml", objects={"card": {"mesh": "card.obj"}}, output="u.png", variants=variants)
    (project.folder / "scenes/orphan.yaml").unlink()
    with (project.folder / "scenes/unchanged.yaml").open("a") as file:
        file.write("# A comment.\n")
    texture = (project.out / "texture.png").read_bytes()

    done = project.batch("--prune", status=2)
    assert errors(done).keys() == {"swapped", "own", "texture"}
    assert "--force" in errors(done)["own"] and "is an input of scenes/user.yaml" in errors(done)["texture"]
    assert (done.statuses["marked"], done.statuses["unchanged"]) == ("rendered", "cached")
    assert (project.out / "marked.png").stat().st_mode & 0o777 == 0o640
    assert [Image.open(project.out / f"{name}.png").size for name in ("swapped", "own")] == [(4, 4)] * 2
    assert [name for name in project.outputs() if name[0] == "f"] == [f"f000{number}.png" for number in (0, 1, 3, 4)]
    assert "f0003.png and 1 more past the end" in done.stderr and "orphan.png" in project.outputs()

    assert errors(project.batch("--force", status=2)).keys() == {"texture", "unchanged"}
    assert project.color("swapped.png") == (255, 255, 255)
    assert (project.out / "texture.png").read_bytes() == texture


@pytest.mark.parametrize("is_old", [False, True], ids=["with sources", "of 0.2.0"])
def test_prune_spares_scenes_that_are_not_named_or_have_a_mistake(project, is_old):
    for name in ("gone", "moved", "deep/unnamed", "mistyped", "emptied", "keyless"):
        project.scene(f"scenes/{name}.yaml", output=f"{Path(name).name}.png")
    project.batch()
    for record in project.records() if is_old else ():
        record.write_text(json.dumps({k: v for k, v in json.loads(record.read_text()).items() if k != "sources"}))
    scenes = project.folder / "scenes"
    (scenes / "gone.yaml").unlink()
    (scenes / "moved.yaml").rename(scenes / "deep/moved.yaml")
    (scenes / "mistyped.yaml").write_text((scenes / "mistyped.yaml").read_text().replace("output", "ouptut"))
    project.write("scenes/emptied.yaml", "")
    project.write("scenes/keyless.yaml", "objets: {}")
    kept = ["deep/unnamed.png", "emptied.png", "keyless.png", "mistyped.png"]

    project.batch("--prune", "--shard", "1/1000", paths=["scenes/mistyped.yaml"])
    assert set(kept) <= set(project.outputs()) and "gone.png" not in project.outputs()
    assert errors(project.batch("--prune", status=2)).keys() == {"emptied", "keyless", "mistyped"}
    assert project.outputs() == ["deep/moved.png", *kept]


def test_prune_is_not_misled_by_a_folder_that_moved_or_a_narrower_each(project):
    project.scene("scenes/a.yaml", output="{name}.png")
    for name in ("one", "two", "gone"):
        project.image(f"art/{name}.png", "red")
    project.batch("--each", "objects.box.mesh=art/*.png", "--out-dir", "site/clips")
    shutil.move(project.folder / "site/clips", project.out)
    (project.folder / "art/gone.png").unlink()
    project.batch("--each", "objects.box.mesh=art/o*.png", "--prune")
    assert project.outputs() == ["one.png", "two.png"]


def test_a_report_replaces_only_a_report(project):
    before = project.scene("a.yaml").read_text()
    project.scene("b.yaml")
    assert "is not a JUnit report" in project.batch("--junit", "a.yaml", paths=["b.yaml"], status=2).stderr
    assert (project.folder / "a.yaml").read_text() == before and not project.out.exists()
    for text in ("", as_junit([]).decode(), "<testsuite/>"):
        require_junit_or_nothing(project.write("report.xml", text))
    with pytest.raises(InputError):
        require_junit_or_nothing(project.write("report.xml", "<project/>"))


def test_hidden_files_below_the_root_are_read_only_if_the_command_line_names_them(project, monkeypatch):
    secret = [".git/config", ".env", "scenes/.secret/a.bin", ".github/.token", "scenes/link.bin"]
    open_ = [".github/logo.png", ".demo/a.yaml", ".demo/a.png", ".set/a.png", "art/.each.png"]
    for name in (*secret[:-1], *open_):
        project.write(name, "size: 64x64")
    (project.folder / "scenes/link.bin").symlink_to("../.git/config")
    project.scene("scenes/a.yaml")
    monkeypatch.chdir(project.folder)
    sets = ["background={image: .set/a.png}", "font=scenes/link.bin"]
    files = Files(discover([Path("scenes"), Path(".demo/a.yaml")], Path("out"), None, "mesh=art/.*.png", sets)[1])
    assert all(files.read(Path(name)) for name in open_)
    for name in secret:
        with pytest.raises(InputError, match="begins with a dot"):
            files.read(Path(name))


def test_no_workflow_keeps_credentials_in_its_checkout():
    top = Path(__file__).parents[2]
    for path in (top / "docs/guides/ci.md", *top.glob(".github/workflows/*.yml")):
        _, *checkouts = path.read_text().split("actions/checkout@")
        assert checkouts
        for rest in checkouts:
            assert yaml.safe_load(rest.splitlines()[1]) == {"with": {"persist-credentials": False}}


@pytest.mark.parametrize(
    ("name", "start", "is_text"),
    [
        ("a.bin", b"AAAA", False),
        ("a.hdr", b"#?RADIANCE", False),
        ("a.ply", b"ply\nformat binary_little_endian 1.0", False),
        ("a.stl", b"solid\0", False),
        ("a.ply", b"ply\nformat ascii 1.0", True),
        ("a.YAML", b"a: 1", True),
    ],
)
def test_line_ends_count_in_every_file_but_text(name, start, is_text):
    assert len({input_digest(Path(name), BytesIO(start + end)) for end in (b"\r\n", b"\n")}) == 2 - is_text
