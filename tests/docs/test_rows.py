"""A scene with a table on a docs page."""

import subprocess
import sys

from PIL import Image


def test_a_block_shows_each_row_of_a_table_beside_the_page(site):
    site.write("mkdocs.yml", "site_name: Test\nplugins: [vfxrender: {base: docs/_base.yaml}]\n")
    site.write("docs/index.md", "```vfx\ntable: t.csv\nbackground: $color\n```\n")
    site.write("docs/t.csv", "color\nred\nblue\n")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=site.folder, check=True)
    page = site.page("site/index.html")
    posters = [Image.open(page.file(clip["data-poster"])).convert("RGB") for clip in page.clips]
    assert [poster.getpixel((0, 0)) for poster in posters] == [(255, 0, 0), (0, 0, 255)]
