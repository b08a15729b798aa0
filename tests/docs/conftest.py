from html.parser import HTMLParser
from urllib.parse import unquote

import pytest

BASE = """
size: 32x32
duration: 0.2
fps: 10
quality: draft
background: black
ground: false
shadows: false
"""


class Page(HTMLParser):
    """Each clip of a built page, with the elements around it; and the page's text."""

    def __init__(self, path):
        super().__init__()
        self.path, self.clips, self.text, self._open = path, [], "", []
        self.html = path.read_text()
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        if (
            tag in ("video", "img")
            and "noscript." not in self._open
            and any(name.startswith("vfx-clip") for name in self._open)
        ):
            self.clips.append(dict(attributes) | {"tag": tag, "within": list(self._open)})
        if tag not in ("img", "source", "meta", "link", "input", "br", "hr"):
            self._open.append(f"{tag}.{dict(attributes).get('class') or ''}")

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag):
        while any(name.startswith(f"{tag}.") for name in self._open) and not self._open.pop().startswith(f"{tag}."):
            pass

    def handle_data(self, data):
        self.text += data

    def file(self, url):
        assert not url.startswith("/"), "a site must work under a sub-path"
        return self.path.parent / unquote(url)


class Site:
    def __init__(self, folder):
        self.folder = folder
        (folder / ".git").mkdir(parents=True)
        self.write("docs/_base.yaml", BASE)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def page(self, name):
        return Page(self.folder / name)


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "project")
