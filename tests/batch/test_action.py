"""The GitHub Action's own steps, run as a runner would, with a folder in place of the Actions cache."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step.get("id"): step for step in ACTION["runs"]["steps"]}


class Runner:
    def __init__(self, project, temp):
        self.project, self.temp = project, temp
        (temp / "vfxrender/venv/bin").mkdir(parents=True)
        python = temp / "vfxrender/venv/bin/python"  # it drops -I, so that it finds the vfxrender under test
        python.write_text(f'#!/bin/sh\nshift\nexec "{sys.executable}" "$@"\n')
        python.chmod(0o755)

    def run(self, **given):
        """Gives the values of the steps' outputs, and keeps their `log` and `summary`."""
        values = {f"inputs.{name}": one.get("default", "") for name, one in ACTION["inputs"].items()}
        values |= {f"inputs.{name.replace('_', '-')}": value for name, value in ({"jobs": "1"} | given).items()}
        output, summary, self.log = self.temp / "output", self.temp / "summary", ""
        summary.write_text("")
        for name in ("restore", "batch", "report", "collect"):
            output.write_text("")
            env = {key: values[text.strip("${} ")] for key, text in STEPS[name]["env"].items()}
            env |= {"GITHUB_OUTPUT": output, "GITHUB_STEP_SUMMARY": summary, "GITHUB_ACTION_PATH": ROOT}
            env |= {"RUNNER_TEMP": self.temp, "GITHUB_WORKSPACE": self.project.folder}
            env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
            command = ["bash", "-eo", "pipefail", "-c", STEPS[name]["run"]]
            done = subprocess.run(
                command, cwd=self.project.folder, env=os.environ | env, capture_output=True, text=True
            )
            assert name == "batch" or done.returncode == 0, done.stderr
            self.log += done.stdout + done.stderr
            for key, _, value in (line.partition("=") for line in output.read_text().splitlines()):
                values[f"steps.{name}.outputs.{key}"] = value
        self.summary = summary.read_text()
        self.saves_segments = "steps.batch.outputs.segments" in values
        self.saves = values["steps.restore.outputs.contents"] != values["steps.collect.outputs.contents"]
        return {name: values[one["value"].strip("${} ")] for name, one in ACTION["outputs"].items()}


@pytest.fixture
def runner(project, tmp_path):
    return Runner(project, tmp_path / "temp")


def test_inputs_are_data_and_force_shares_the_cache(project, runner):
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])
    assert "inputs.force" not in STEPS["install"]["env"]["VFX_BATCH"]
    project.scene("my scenes/a.yaml")
    project.scene("-b.yaml")
    out_dir = "$(touch x); *"
    runner.run(paths="my scenes\n-b.yaml\n", out_dir=out_dir, gallery="true", set="output='{name}.png'\nseed=3")
    project.out = project.folder / out_dir
    assert project.outputs() == ["-b.png", "a.png", "index.html"]
    assert not (project.folder / "x").exists()


def test_the_cache_never_replaces_a_checked_out_file(project, runner):
    project.scene("media/a.yaml", {"color": "red"}, output="a.png")
    project.out = project.folder / "media"
    assert runner.run(paths="media", out_dir="media")["rendered"] == "1"

    shutil.rmtree(project.out)
    project.scene("media/a.yaml", {"color": "blue"}, output="a.png")
    assert runner.run(paths="media", out_dir="media")["rendered"] == "1"
    assert project.color("a.png") == (0, 0, 255) and runner.saves

    project.write("media/a.png", "committed")
    runner.run(paths="media", out_dir="media", verify="true")
    assert (project.out / "a.png").read_text() == "committed"


def test_a_folder_outside_the_workspace_is_cached(project, runner, tmp_path):
    project.scene("scenes/a.yaml", output="a.png")
    for status, saves in (("rendered", True), ("cached", False)):
        assert runner.run(out_dir=str(tmp_path / "outside"))[status] == "1" and runner.saves == saves
        shutil.rmtree(tmp_path / "outside")


def test_drawn_shots_are_kept_for_the_next_run(project, runner):
    kept = [step["with"]["path"] for step in ACTION["runs"]["steps"] if "actions/cache/" in step.get("uses", "")]
    assert kept.count("${{ runner.temp }}/vfxrender/segments") == 2
    project.write("scenes/a.yaml", "{size: 32x32, output: a.gif, shots: [{duration: 0.1, background: red}]}")
    assert runner.run()["rendered"] == "1" and runner.saves_segments
    assert list(runner.temp.glob("vfxrender/segments/*/*.segment"))
    assert runner.run()["cached"] == "1" and not runner.saves_segments


def test_mistakes_become_annotations_and_names_stay_text(project, runner):
    project.write("scenes/a,b\n::stop-commands::<i>.yaml", "fps: 5\n'<b>%0A': 1\n")
    assert runner.run()["failed"] == "1"
    (command,) = re.findall(r"^\s*::.*", runner.log, re.MULTILINE)
    place = "file=scenes/a%2Cb%0A%3A%3Astop-commands%3A%3A<i>.yaml,line=2,col=1"
    assert command.startswith(f'::error title=vfxrender,{place}::a scene has no key "<b>%250A"')
    assert "1 failed" in runner.summary and "&lt;i&gt;.yaml" in runner.summary and "<b>" not in runner.summary


def test_findings_fail_a_job_that_was_cached_unchecked_and_become_annotations(project, runner):
    project.scene("scenes/good.yaml", output="good.png")
    project.scene("scenes/bad.yaml", {"opacity": 0}, output="bad.png")
    project.batch()
    counts = runner.run(check_picture="true")
    assert (counts["cached"], counts["failed"]) == ("1", "1")
    assert re.search(
        r"^::error title=vfxrender,file=scenes/bad.yaml,line=\d+,col=\d+::unseen: the object", runner.log, re.M
    )
    jobs = json.loads(Path(counts["report"]).read_text())["scenes"]
    assert [[one["kind"] for one in job["findings"]] for job in jobs] == [["unseen"], []]
    records = [json.loads(path.read_text()) for path in project.records()]
    assert {one["scene"]: one["checked"] for one in records} == {"bad.yaml": False, "good.yaml": True}
