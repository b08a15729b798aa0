import subprocess
import sys
import zipfile

from PIL import Image

CONFIG = """
project, version, copyright = "Test", "1", "Nobody"
extensions = ["vfxrender.docs.sphinx"]
vfx_base = "_base.yaml"
"""
INLINE = """
Title
=====

.. note::

   .. vfx::
      :alt: A <white> box
      :width: 50%
      :source:

      extends: vfxrender:github
      objects: {box: {mesh: box, material: {unlit: true}}}
"""


def build(site, builder, *arguments):
    command = [sys.executable, "-m", "sphinx", "-W", "-b", builder, "-d", "trees", *arguments, "docs", builder]
    done = subprocess.run(command, cwd=site.folder, capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    return done


def test_every_builder_gets_what_it_can_show(site):
    site.write("docs/conf.py", CONFIG)
    site.write("docs/index.rst", INLINE + "\n.. toctree::\n   :glob:\n\n   deep/*\n")
    card = site.write("docs/card.yaml", "objects: {card: {mesh: box}}\nbackground: red")
    for number in range(6):  # Sphinx reads in parallel only from six pages on
        site.write(
            f"docs/deep/page{number}.rst", f"Page\n====\n\n.. vfx::\n   :file: {'..' * (number % 2)}/card.yaml\n"
        )

    done = build(site, "dirhtml", "-j", "2")
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("vfx: rendered") == 3
    page = site.page("dirhtml/index.html")
    assert [clip["within"][-1] for clip in page.clips] == ["vfx-clip.vfx-light", "vfx-clip.vfx-dark"]
    assert page.clips[0]["aria-label"] == "A <white> box"
    assert "extends: vfxrender:github" in page.text
    assert "_static/vfx/player.js" in page.html

    card.write_text(card.read_text().replace("red", "blue"))
    assert build(site, "dirhtml").stdout.count("vfx: rendered") == 1
    for number in range(6):
        page = site.page(f"dirhtml/deep/page{number}/index.html")
        assert page.file(page.clips[0]["src"]).is_file()
        assert Image.open(page.file(page.clips[0]["data-poster"])).convert("RGB").getpixel((0, 0)) == (0, 0, 255)

    for builder in ("latex", "epub", "text"):
        done = build(site, builder)
        assert (done.returncode, done.stdout.count("vfx: rendered")) == (0, 0), done.stderr
    assert (site.folder / "latex/test.tex").read_text().count("sphinxincludegraphics") == 7
    assert len(list(site.folder.glob("latex/*.png"))) == 2
    packed = zipfile.ZipFile(site.folder / "epub/Test.epub").namelist()
    assert [name[-4:] for name in packed if "clip" in name or "vfx" in name] == [".png", ".png"]
    assert "A <white> box" in (site.folder / "text/index.txt").read_text()


def test_a_mistake_is_reported_at_its_line_in_every_build(site):
    site.write("docs/conf.py", CONFIG)
    tight = ".. vfx::\n   fps: 5\n   sed: 1\n\n   lop: true\n"
    site.write("docs/index.rst", INLINE + "      duraton: 1\n\n.. vfx:: missing.yaml\n\n" + tight)
    for builder in ("html", "text"):
        done = build(site, builder)
        assert done.returncode == 1
        assert 'docs/index.rst:14: WARNING: a scene has no key "duraton"' in done.stderr
        assert "docs/index.rst:16: WARNING: cannot find" in done.stderr
        assert 'docs/index.rst:20: WARNING: a scene has no key "sed"' in done.stderr
        assert 'docs/index.rst:22: WARNING: a scene has no key "lop"' in done.stderr


def test_a_figure_takes_a_caption_a_name_an_alignment_and_classes(site):
    site.write("docs/conf.py", CONFIG + "numfig = True\nvfx_quality = 'draft'\n")
    options = ":caption: A <white> box\n   :name: hero\n   :align: right\n   :class: wide\n   :source:"
    site.write("docs/index.rst", f"T\n=\n\nSee :numref:`hero`.\n\n.. vfx::\n   {options}\n\n   background: red\n")
    for builder in ("html", "latex", "text"):
        done = build(site, builder)
        assert done.returncode == 0, done.stderr
    page = site.page("html/index.html")
    assert "figure.wide align-right" in page.clips[0]["within"]
    assert "See Fig. 1." in page.text and "Fig. 1 A <white> box" in page.text and 'id="hero"' in page.html
    assert page.html.index("</figure>") < page.html.index("highlight-yaml")
    assert "\\caption{A \\textless{}white" in (site.folder / "latex/test.tex").read_text()


def test_myst_reports_a_mistake_at_its_line_whatever_the_options(site):
    site.write("docs/conf.py", CONFIG + "extensions += ['myst_parser']\n")
    blocks = [
        "```{vfx}\n:alt: a\n:width: 40\n\nfps: 5\nwrong1: 1\n```",
        "```{vfx}\n:alt: a\nwrong2: 1\n```",
        "```{vfx}\nfps: 5\nwrong3: 1\n```",
        "```{vfx}\n\nwrong4: 1\n```",
        "```{vfx}\n---\nalt: b\n---\nwrong5: 1\n```",
        "```{note}\n~~~{vfx}\n:alt: c\n\nwrong6: 1\n~~~\n```",
        "```{vfx}\n:alt: a\n\nwrong7: 1\n\n```",
    ]
    page = site.write("docs/index.md", "\n\n".join(["# Title", *blocks]) + "\n")
    done = build(site, "text")
    for number, line in enumerate(page.read_text().split("\n"), 1):
        assert (
            not line.startswith("wrong")
            or f'index.md:{number}: WARNING: a scene has no key "{line[:6]}"' in done.stderr
        )
