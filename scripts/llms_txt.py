"""This hook of MkDocs adds `vfxrender guide` to the built manual, as llms.txt."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from vfxrender.reference.guide import guide


def on_post_build(config: MkDocsConfig) -> None:
    Path(config.site_dir, "llms.txt").write_text(guide(), encoding="utf-8", newline="\n")
