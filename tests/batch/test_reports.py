import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import yaml

ODD = '<b onclick="x"> #1 100% & [red]$x'


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href", "poster") and tag != "link"]

    def handle_data(self, data):
        self.text += data


def test_names_and_messages_stay_text_in_every_report(project):
    project.scene(f"{ODD}.yaml", output=["{name}.mp4", "{name}.png", "{name}{frame}.png"])
    project.scene("::error::a\n::warning::##[group]\x1b[31m.yaml", **{"<i>\x01": 1})
    done = project.batch("--gallery", "--junit", "reports/junit.xml", paths=["."], status=2)

    assert not re.search(r"::|##\[|[\x00-\x09\x0b-\x1f]", done.stderr + done.stdout)
    assert done.scenes[0]["scene"] == "::error::a\n::warning::##[group]\x1b[31m.yaml"
    assert done.scenes[1]["outputs"][0] == {
        "path": f"out/{ODD}.mp4",
        "bytes": (project.out / f"{ODD}.mp4").stat().st_size,
        "frames": 2,
        "width": 32,
        "height": 32,
    }

    suite = ElementTree.parse(project.folder / "reports/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert r"<i>\x01" in suite[0].find("failure").text
    assert suite[1].get("name") == f"{ODD}.yaml"

    page = Page((project.out / "index.html").read_text())
    assert "video" in page.tags
    assert not page.tags & {"b", "i"}
    assert ODD in page.text
    assert len(page.links) == 5
    assert all((project.out / unquote(urlsplit(link).path)).is_file() for link in page.links)


def test_the_gallery_never_replaces_someones_page(project):
    project.scene("scenes/a.yaml")
    page = project.write("out/index.html", "mine")
    assert "did not write" in project.batch("--gallery", status=2).stderr
    assert page.read_text() == "mine"


def test_the_actions_script_takes_its_inputs_as_data(project):
    action = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text())
    steps = action["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    (step,) = (step for step in steps if step.get("id") == "batch")

    project.scene("my scenes/a.yaml")
    project.scene("-b.yaml")
    inputs = {name: given.get("default", "") for name, given in action["inputs"].items()}
    inputs |= {"paths": "my scenes\n-b.yaml\n", "out-dir": "$(touch x); *", "gallery": "true", "jobs": "1"}
    inputs |= {"set": "output='{name}.png'\nseed=3"}
    env = {name: inputs[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]] for name, value in step["env"].items()}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], cwd=project.folder, env=os.environ | env, check=True)
    project.out = project.folder / inputs["out-dir"]
    assert project.outputs() == ["-b.png", "a.png", "index.html"]
    assert not (project.folder / "x").exists()
