"""A clip of shots on a docs page."""

import subprocess
import sys

from PIL import Image

PAGE = """
```vfx
poster: 0.2
shots:
  - ../scenes/red.yaml
  - panes: [../scenes/red.yaml, {seed: 1}]
```
"""


def test_a_block_of_shots_keeps_its_backgrounds_takes_the_themes_and_follows_its_files(site):
    site.write("mkdocs.yml", "site_name: Test\nplugins: [vfxrender: {base: docs/_base.yaml}]\n")
    site.write("docs/index.md", PAGE)
    base = site.folder / "docs/_base.yaml"
    base.write_text(base.read_text() + "variants: {light: {background: blue}}\n")
    for name, color in (("red", (255, 0, 0)), ("lime", (0, 255, 0))):
        site.write("scenes/red.yaml", f"background: {name}\n")
        subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=site.folder, check=True)
        page = site.page("site/index.html")
        with Image.open(page.file(page.clips[0]["data-poster"])) as poster:
            assert [poster.convert("RGB").getpixel((x, 16)) for x in (15, 16)] == [color, (0, 0, 255)]
