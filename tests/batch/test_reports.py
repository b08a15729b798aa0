import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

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


def test_the_gallery_does_not_take_stills_of_two_sizes_for_a_sequence(project):
    project.scene("scenes/a.yaml", output=["a-1280.png", {"path": "a-1920.png", "size": "48x48"}])
    project.batch("--gallery")
    page = (project.out / "index.html").read_text()
    assert "a-1280.png" in page and "a-1920.png" in page and "2 frames" not in page


def test_the_gallery_never_replaces_someones_page(project):
    project.scene("scenes/a.yaml")
    page = project.write("out/index.html", "mine")
    assert "did not write" in project.batch("--gallery", status=2).stderr
    assert page.read_text() == "mine"
