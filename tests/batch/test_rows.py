"""Each row of a table is a job of its own."""

SCENE = "table: t.csv\nvars: {side: 32}\nsize: [$side, 32]\nduration: 0.2\nbackground: $color\noutput: '{name}.png'\n"


def statuses(project, table, *arguments, status=0):
    project.write("scenes/s.yaml", SCENE)
    project.write("scenes/t.csv", "id,color\n" + table.replace(" ", "\n"))
    project.done = project.batch(*arguments, status=status)
    return {scene["row"]: scene["status"] for scene in project.done.scenes}


def test_each_row_is_rendered_cached_failed_and_pruned_alone(project):
    assert statuses(project, "a,red b,red c,red") == dict.fromkeys("abc", "rendered")
    record = next(path for path in project.records() if '"row": "c"' in path.read_text())
    stamp = record.stat().st_mtime_ns
    assert statuses(project, "c,red a,blue b,rde", status=2) == {"a": "rendered", "b": "failed", "c": "cached"}
    (error,) = project.done.scenes[2]["errors"]
    assert (error["file"], error["line"]) == ("scenes/t.csv", 4)
    assert (project.color("s-a.png"), record.stat().st_mtime_ns) == ((0, 0, 255), stamp)
    assert statuses(project, "a,blue c,red", "--prune", "--row", "a") == {"a": "cached"}
    assert project.outputs() == ["s-a.png", "s-c.png"]
    assert statuses(project, "a,blue c,lime", "--verify", status=1) == {"a": "cached", "c": "stale"}
    assert project.done.scenes[1]["reason"] == "its row changed"
    assert statuses(project, "a,blue", "--var", "side=40") == {"a": "rendered"}
    assert project.done.scenes[0]["outputs"][0]["width"] == 40


def test_outputs_that_differ_only_in_case_stop_the_table(project):
    assert statuses(project, "b,red a,red A,red", status=2) == {None: "failed"}
    assert "differs only in case" in project.done.stderr
    assert project.outputs() == []
