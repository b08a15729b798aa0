import signal
import socket
import subprocess
import sys
import time
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

from PIL import Image

BOX = "objects: {box: {mesh: box, material: {unlit: true}}}"
CONFIG = """
site_name: Test
theme: {name: material, font: false}
markdown_extensions: [admonition, pymdownx.superfences, pymdownx.tabbed: {alternate_style: true}]
plugins: [vfxrender: {base: docs/_base.yaml}]
"""
NESTED = f"""
!!! note

    ```vfx
    {BOX}
    ```

=== "Tab"

    ```vfx alt="<b>A & B</b>" width=50%
    {BOX}
    ```

- item

    ```vfx
    source: true
    {BOX}
    ```

> ```vfx
> {BOX}
> ```

````markdown
```vfx
quoted: 1
```
````

Code:

    ```vfx
    indented: 1
    ```

<!--
```vfx
commented: 1
```
-->
"""


def build(site, *arguments):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", *arguments]
    done = subprocess.run(command, cwd=site.folder, capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    return done


def test_a_site_builds_and_then_comes_from_the_cache(site):
    site.write("mkdocs.yml", CONFIG)
    site.write("docs/index.md", NESTED)
    site.write("scenes/card.yaml", "extends: vfxrender:material\nobjects: {card: {mesh: ../docs/a b/red.png}}")
    deep = site.write(
        "docs/a b/deep.md",
        "```vfx\nfile: ../../scenes/card.yaml\nsource: true\n```\n"
        "```vfx\nformat: gif\noutput: {path: x.gif, size: 16x16}\nobjects: {card: {mesh: red.png}}\n```\n"
        "```vfx\nfile: ../../scenes/card.yaml\nbackground: lime\n```\n",
    )
    Image.new("RGB", (4, 4), "red").save(deep.with_name("red.png"))
    done = build(site)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("vfxrender: rendered") == 5, "the four equal blocks share one clip"

    page = site.page("site/index.html")
    for clip, around in zip(page.clips, ("div.admonition note", "div.tabbed-block", "li.", "blockquote."), strict=True):
        assert around in clip["within"]
        assert {"muted", "loop", "playsinline", "controls"} <= clip.keys()
        assert page.file(clip["src"]).is_file()
    assert page.clips[1]["aria-label"] == "<b>A & B</b>"
    assert 'style="width: 50%"' in page.html
    assert all(text in page.text for text in (BOX, "```vfx\nquoted: 1", "```vfx\nindented: 1"))
    assert "source: true" not in page.text
    assert "vfxblock" not in page.html

    deep.write_text("# A title moves every block\n\n" + deep.read_text())
    done = build(site, "--no-directory-urls", "--site-dir", "flat")
    assert (done.returncode, done.stderr.count("vfxrender: rendered")) == (0, 0)
    for page in (site.page("site/a b/deep/index.html"), site.page("flat/a b/deep.html")):
        light, dark, gif, lime = page.clips
        assert (light["within"][-1], dark["within"][-1]) == ("vfx-clip.vfx-light", "vfx-clip.vfx-dark")
        corners = [
            Image.open(page.file(clip["data-poster"])).convert("RGB").getpixel((0, 0)) for clip in (light, dark, lime)
        ]
        assert corners == [(255, 255, 255), (0x1E, 0x21, 0x29), (0, 255, 0)]
        assert Image.open(page.file(gif["src"])).size == (16, 16)
        assert "extends: vfxrender:material" in page.text


def test_mistakes_are_reported_at_the_pages_lines_and_fail_a_strict_build(site, tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "secret.png")
    site.write("mkdocs.yml", "site_name: Test\nplugins: [vfxrender]")
    site.write("docs/wrong.yaml", "fps: 5\nseeed: 1")
    site.write(
        "docs/index.md",
        "---\ntitle: Front matter\n---\n\n"
        "- item\n\n    ```vfx\n    fps: 5\n    duraton: 1\n    ```\n\n"
        "```vfx\nfile: wrong.yaml\n```\n\n"
        "```vfx\nobjects: {a: {mesh: ../../secret.png}}\n```\n\n"
        "```vfx\nfps: 5\n",
    )
    done = build(site)
    assert done.returncode == 1
    assert 'docs/index.md:9:5: a scene has no key "duraton"' in done.stderr
    assert "docs/index.md:12:1: docs/wrong.yaml:2:1: " in done.stderr
    assert "docs/index.md:17:21: " in done.stderr
    assert "outside the folders that may be read" in done.stderr
    assert "docs/index.md:20:1: this vfx block is never closed" in done.stderr


def test_serve_rebuilds_once_for_each_change_of_an_input(site):
    site.write("mkdocs.yml", "site_name: Test\nplugins: [vfxrender: {base: docs/_base.yaml, cache_dir: docs/cache}]")
    site.write("docs/index.md", "```vfx\nfile: ../scenes/later.yaml\n```")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    log, opener = site.folder / "log", build_opener(ProxyHandler({}))

    def wait_for(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)

    def served():
        try:
            return opener.open(f"http://{address}/").read().decode()
        except (URLError, ConnectionError):
            return ""

    command = [sys.executable, "-m", "mkdocs", "serve", "--livereload", "--dev-addr", address]
    with log.open("w") as stream, subprocess.Popen(command, cwd=site.folder, stderr=stream) as server:
        try:
            wait_for(lambda: "Serving on" in log.read_text() and "cannot find" in served())
            site.write("scenes/later.yaml", BOX)
            wait_for(lambda: "<video" in served())
            site.write("scenes/later.yaml", f"{BOX}\nsize: 48x48")
            wait_for(lambda: 'width="48"' in served())
            time.sleep(2)
        finally:
            server.send_signal(signal.SIGINT)
    # The first build, two changes, and one more after each because this cache lies among the pages.
    assert log.read_text().count("Building documentation") <= 5
    assert log.read_text().count("vfxrender: rendered") == 2


def test_errors_on_a_page_show_no_absolute_path_and_name_the_plug_ins_options(site, tmp_path):
    site.write("mkdocs.yml", "site_name: Test\nplugins: [vfxrender]")
    site.write("scenes/wrong.yaml", "objects: {a: {mesh: gone.glb}}")
    blocks = ["file: ../scenes/wrong.yaml", "background: transparent", "widht: 3\nfps: 5", "size: 33x33"]
    site.write("docs/index.md", "".join(f"```vfx\n{block}\n```\n\n" for block in blocks))
    command = [sys.executable, "-m", "mkdocs", "build", "-f", site.folder / "mkdocs.yml"]
    subprocess.run(command, cwd=site.folder / "scenes", capture_output=True, check=True)
    text = site.page("site/index.html").text
    assert tmp_path.name not in text and ".cache" not in text
    assert 'docs/index.md:1:1: scenes/wrong.yaml:1:21: cannot find "scenes/gone.glb"' in text
    assert "the option format: webm" in text and 'did you mean the option "width"?' in text
    assert "the clip would be 33x33" in text


def test_the_cache_drops_what_no_page_uses_and_keeps_each_quality_apart(site):
    def clips():
        return sorted(site.folder.glob(".cache/**/*.mp4"))

    site.write("mkdocs.yml", "site_name: Test\nplugins: [vfxrender: {base: docs/_base.yaml, quality: !ENV QUALITY}]")
    site.write("docs/index.md", "```vfx\nsize: 320x240\nbackground: sky\n```\n")
    site.write("docs/old.md", "```vfx\nbackground: red\n```\n")
    assert build(site).returncode == 0 and len(clips()) == 2
    page = site.page("site/index.html")
    exact = max(path.stat().st_size for path in site.folder.glob(".cache/**/*.png"))
    assert 3 * page.file(page.clips[0]["data-poster"]).stat().st_size < exact

    (site.folder / "docs/old.md").unlink()
    assert build(site).returncode == 0
    (published,) = clips()
    assert len(list(site.folder.glob(".cache/**/*.webp"))) == 1
    site.write("mkdocs.yml", (site.folder / "mkdocs.yml").read_text().replace("!ENV QUALITY", "high"))
    assert build(site).stderr.count("vfxrender: rendered") == 1
    assert len(clips()) == 2 and published in clips()
