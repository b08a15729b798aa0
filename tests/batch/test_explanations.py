"""What a batch says about stale jobs, forgotten outputs and doubtful changes."""

TINT = "/*---\nsummary: Tint.\n---*/\nvoid shade(inout Surface surface, Params params) { surface.color = vec3(1); }\n"


def test_verify_names_what_changed_and_what_no_scene_makes(project):
    project.image("scenes/picture.png", "red")
    project.write("scenes/tint.glsl", TINT)
    project.scene("scenes/a.yaml", {"texture": "picture.png"}, ["tint.glsl"], output="a.png")
    for name in "bc":
        project.scene(f"scenes/{name}.yaml", output="{name}.png")
    project.batch()

    for path in (*project.folder.glob("scenes/*.yaml"), project.folder / "scenes/tint.glsl", *project.records()):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert set(project.batch("--verify").statuses.values()) == {"cached"}
    assert {one["reason"] for one in project.batch("--verify", "--set", "seed=2", status=1).scenes} == {
        "the options changed"
    }

    project.image("scenes/picture.png", "blue")
    (project.out / "b.png").unlink()
    (project.folder / "scenes/c.yaml").rename(project.folder / "scenes/d.yaml")
    done = project.batch("--verify", status=1)
    reasons = ['"picture.png" changed', '"b.png" is missing or altered', "it has not been rendered to these outputs"]
    assert [one["reason"] for one in done.scenes] == reasons
    assert 'stale scenes/a.yaml: "picture.png" changed' in done.stderr
    assert "warning: no scene makes out/c.png any more" in done.stderr


def test_each_may_add_an_object_but_warns_of_a_near_miss(project):
    project.scene("scenes/a.yaml", output="{name}.png")
    project.image("art/one.png", "red")
    for name, warns in (("boxx", True), ("box", False), ("lamp", False)):
        done = project.batch("--each", f"objects.{name}.mesh=art/*.png")
        assert done.statuses == {"one": "rendered"}
        assert (f'this adds an object "{name}"; did you mean "box"?' in done.stderr) == warns


def test_embed_never_replaces_someones_file(project):
    project.scene("scenes/a.yaml", output="{name}.png")
    page = project.write("out/a.embed.html", "mine")
    assert "did not write" in project.batch("--embed", "/clips", status=2).stderr
    assert page.read_text() == "mine"
